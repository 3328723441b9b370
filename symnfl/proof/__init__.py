"""Proofs for all sizes: the kernel, and the untrusted tactics around it."""
