"""The static site, and statements as typeset mathematics."""
