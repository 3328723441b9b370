"""Searches for the steps of a proof, where the automation alone finds none. Untrusted."""
