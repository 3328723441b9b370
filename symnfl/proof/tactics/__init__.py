"""Proof search. Untrusted: it can only ask the kernel, so a fault here loses a proof and never makes one."""
