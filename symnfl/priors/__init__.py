"""Rao's question for a user's own prior."""
