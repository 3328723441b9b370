"""The kernel: all the code that a proof trusts, beside the terms and the solver.

rules       the only makers of a `Theorem`
normal      rewriting to a normal form of the same value, with `polynomial` and `sums`
encoding    normal forms as quantifier-free SMT-LIB
../axioms.nfl   what the built-ins mean
"""
