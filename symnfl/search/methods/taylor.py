"""Replaces `exp` by a Taylor polynomial on the safe side of it. That settles bounds that are tight at 0."""

from __future__ import annotations

from contextlib import suppress
from math import factorial

from flint import fmpq

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Terms, below
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser
from symnfl.search.formulas.polynomials import body, number, terms_of
from symnfl.search.formulas.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from symnfl.search.formulas.traits import TRANSCENDENTALS
from symnfl.search.methods.signs import Signs


def taylor(algebra: Functions, x: Number, degree: int) -> Number:
    """At most exp(x) if the degree is odd."""
    return algebra.sum(algebra.scale(algebra.power(x, k), fmpq(1, factorial(k))) for k in range(degree + 1))


def with_taylor_bounds(odd_degree: int, normaliser: Normaliser, whole: Node) -> Formula | None:
    """A formula that follows from this one."""
    algebra, signs = normaliser.algebra, Signs(normaliser.algebra, whole)

    def ceiling(x: Number) -> int:
        for limit in (0, 1, 2, 4, 8, 16):
            if not signs.signs(algebra.subtract(x, limit)) & POSITIVE:
                return limit
        raise ExpressionSwell

    def bound(value: Number, from_below: bool) -> Number:
        by_exp: dict[Node | None, Terms] = {}
        for (guard, atoms), c in terms_of(value).items():
            exp = next((atom for i in atoms if (atom := algebra.nodes[i]).op == "exp" and atom.support), None)
            rest = list(atoms)
            if exp is not None:
                rest.remove(exp.id)
            by_exp.setdefault(exp, {})[guard, tuple(rest)] = c
        parts = []
        for exp, terms in by_exp.items():
            factor: Number = 1
            if exp is not None:
                side = signs.signs(number(terms)) & NONZERO
                under = (side == POSITIVE) == from_below
                if side == NONZERO:
                    raise ExpressionSwell
                factor = taylor(algebra, exp.arguments[0], odd_degree)
                if not under:
                    # Lagrange's remainder, which has an even degree and so is not negative.
                    largest = fmpq(3 ** ceiling(exp.arguments[0]), factorial(odd_degree + 1))
                    factor = algebra.add(factor, algebra.power(exp.arguments[0], odd_degree + 1), largest)
            parts.append(algebra.multiply(number(terms), factor))
        return algebra.sum(parts)

    def leaf(formula: Node) -> Formula:
        if formula.op == "in" and formula.mask not in (ZERO, NONZERO):
            with suppress(ExpressionSwell):
                value = bound(normaliser.expanded(body(formula.args[0])), bool(formula.mask & NEGATIVE))
                return algebra.compare(value, formula.mask)
        return formula

    result = algebra.map_leaves(whole, leaf, TRANSCENDENTALS)
    left = isinstance(result, Node) and any(
        node.op in ("exp", "log") and node.support for node in below(result)
    )
    return None if left or result is whole else result
