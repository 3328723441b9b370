"""A Positivstellensatz certificate: a linear combination of squares and of products of constraints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from symnfl.coq.certificates.constraints import Constraint
from symnfl.coq.certificates.monomial_signs import cofactors, implied_sign
from symnfl.coq.certificates.polynomials import ONE, Monomial, Polynomial
from symnfl.coq.certificates.simplex import Simplex

_MOST_CANDIDATES = 400


def by_products(constraints: Sequence[Constraint]) -> Constraint | None:
    """An absurd constraint that follows from them."""
    unknowns, simplex = sorted({x for it in constraints for x in it.polynomial.unknowns}), Simplex()
    signs = [sign for x in unknowns if (sign := implied_sign(Polynomial.of(x), constraints, simplex))]
    inequalities = _distinct([*(it for it in constraints if it.sign != "zero"), *signs])
    pairs = [a * b for a, b in combinations_with_replacement(inequalities, 2)]
    candidates = [*constraints, *pairs, *map(Constraint.square, _roots(constraints, unknowns))]
    candidates += _multiples([it for it in constraints if it.sign == "zero"], candidates)
    useful = _cancelling(_distinct(candidates))
    return Simplex().contradiction(useful) if len(useful) <= _MOST_CANDIDATES else None


def _distinct(constraints: Sequence[Constraint]) -> list[Constraint]:
    return list({(it.sign, it.polynomial): it for it in reversed(constraints)}.values())[::-1]


def _roots(constraints: Sequence[Constraint], unknowns: Sequence[int]) -> Iterator[Polynomial]:
    """Of the squares that are likely to help."""
    present = {m for it in constraints for m in it.polynomial.terms}
    squared = [Polynomial.of(*m[::2]) for m in sorted(present) if m and m[::2] == m[1::2]]
    yield from squared
    for a, b in combinations([*squared, ONE], 2):
        yield from (a - b, a + b)


def _multiples(equations: Sequence[Constraint], others: Sequence[Constraint]) -> list[Constraint]:
    """Those that share a monomial with another constraint."""
    present = {m for it in others for m in it.polynomial.terms}
    return [
        equation.multiple(Polynomial.of(*factor))
        for equation in equations
        for factor in cofactors(present, filter(None, equation.polynomial.terms))
    ]


def _cancelling(constraints: list[Constraint]) -> list[Constraint]:
    """Without those that have a monomial which no other can cancel."""
    while True:
        holders: defaultdict[tuple[Monomial, bool], int] = defaultdict(int)
        for it in constraints:
            for m, c in it.polynomial.terms.items():
                for sign in (True, False) if it.sign == "zero" else (bool(c > 0),):
                    holders[m, sign] += 1

        def cancels(it: Constraint, holders: dict[tuple[Monomial, bool], int] = holders) -> bool:
            if it.sign == "zero":
                return all(holders[m, True] + holders[m, False] > 2 for m in it.polynomial.terms if m)
            return all(holders[m, bool(c < 0)] for m, c in it.polynomial.terms.items() if m)

        kept = [it for it in constraints if cancels(it)]
        if len(kept) == len(constraints):
            return kept
        constraints = kept
