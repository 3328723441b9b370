"""Comparisons of real expressions that hold exp, log, sqrt, powers and quotients.

Lowest first:

    expressions       such an expression as a polynomial in its atoms; factors and substitution
    points            floating-point values that meet the facts, to guess signs and drop false subgoals
    laws              the general lemmas that the rest needs, found by what they say
    enclosures        rational bounds on exp and log of a numeral
    scope             the facts in force, and what the solver gets from them
    simplification    rewriting to one form, and clearing denominators
    derivatives       the rules of differentiation
    calculus          an inequality from the sign of a derivative
    inequalities      the search over all these methods
    sums              signs and orders of sums, and Jensen's inequality by tangents
    tactic            the way in
"""
