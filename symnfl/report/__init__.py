"""A run as a page to read and share, and statements as LaTeX. Presentation only."""
