"""Searches for the steps of a proof, where the automation alone finds none. Untrusted.

search, planner                     what is tried, in what order and how deep
termwise, estimates, citing,        the tactics that branch: each takes a `goals.Goal` to a `Proof`
splitting, witnesses
simplifier, summation               rewriting under binders, and closed forms of sums
lemmas, claims, symbols             which lemmas bear on a term
patterns, written_out               matching them against it
checker, models                     the automation within a budget, spared the goals that a model refutes
"""
