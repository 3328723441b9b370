"""Settle a statement size by size: ground, simplify, decide."""
