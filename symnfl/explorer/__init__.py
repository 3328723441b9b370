"""Counterexamples to look at and play with."""
