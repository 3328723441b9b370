"""The reference meaning: exact values and the evaluator."""
