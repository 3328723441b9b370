"""Certified off-training-set bounds for data sets."""
