"""Turns a kernel derivation into a Coq proof. A fault here can lose a confirmation, and cannot make one."""
