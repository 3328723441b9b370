"""Shrinks and explains a counterexample. Untrusted: the exact evaluator confirms whatever is shown."""
