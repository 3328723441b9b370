"""Linear relations among exact values. They are looked for modulo a prime, and then solved exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations_with_replacement
from math import comb, prod
from operator import mul

import sympy
from flint import fmpq, fmpq_mat, nmod_mat

from symnfl.symbolic.translation import Expr, rational

_PRIME = (1 << 61) - 1
SURPLUS = 6  # equations beyond the unknowns, or two in three where there are few
_MOST_UNKNOWNS = 60
_MOST_DEGREE = 9

Exact = int | Fraction


@dataclass(frozen=True)
class Column:
    """A product of expressions, with their values at each point."""

    factors: tuple[tuple[Expr, tuple[Exact, ...]], ...]
    residues: tuple[int, ...]

    @staticmethod
    def of(expression: Expr, values: Sequence[Exact]) -> Column:
        residues = (it.numerator * pow(it.denominator, _PRIME - 2, _PRIME) % _PRIME for it in values)
        return Column(((expression, tuple(values)),), tuple(residues))

    @cached_property
    def expression(self) -> Expr:
        return sympy.Mul(*(expression for expression, _ in self.factors))

    @cached_property
    def values(self) -> list[Exact]:
        return list(map(prod, zip(*(values for _, values in self.factors), strict=True)))

    def times(self, other: Column) -> Column:
        return Column(self.factors + other.factors, tuple(map(mul, self.residues, other.residues)))


class Table:
    """A function's values at some points."""

    def __init__(self, symbols: list[Expr], points: list[list[Exact]], values: Sequence[Exact]) -> None:
        self.symbols, self.points, self.column = symbols, points, Column.of(sympy.S.One, values)
        self.monomials = cache(self._monomials)

    def _monomials(self, degree: int) -> list[Column]:
        """Lowest first."""
        axes = range(len(self.symbols))
        choices = (it for d in range(degree + 1) for it in combinations_with_replacement(axes, d))
        return [
            Column.of(
                sympy.Mul(*(self.symbols[i] for i in it)),
                [prod(point[i] for i in it) for point in self.points],
            )
            for it in choices
        ]

    def fits(self, terms: Sequence[Column], unknowns: int = _MOST_UNKNOWNS) -> Iterator[Expr]:
        """The function as `(P1 * terms[0] + P2 * terms[1] + ...) / Q`, for polynomials of a low degree."""
        informative = sum(
            map(any, zip(self.column.residues, *(term.residues for term in terms), strict=True))
        )
        room = min(informative - min(SURPLUS, max(2, informative * 2 // 3)), unknowns)
        for has_denominator in (False, True):
            copies = len(terms) + has_denominator
            degrees = [d for d in range(_MOST_DEGREE + 1) if copies * comb(d + len(self.symbols), d) <= room]
            monomials = self.monomials(degrees[-1]) if degrees else []
            above = [(m, term) for m in monomials for term in terms]
            below = [(m, self.column) for m in (monomials if has_denominator else monomials[:1])]
            if monomials and (weights := relation(above, below)):
                denominator = list(zip(weights[len(above) :], monomials, strict=False))
                if all(sum(c * m.values[i] for c, m in denominator) for i in range(len(self.points))):
                    top = zip(weights, above, strict=False)
                    numerator = sympy.Add(*(rational(-c) * m.expression * t.expression for c, (m, t) in top))
                    yield numerator / sympy.Add(*(rational(c) * m.expression for c, m in denominator))
                    return


Products = Sequence[tuple[Column, Column]]


def relation(free: Products, needed: Products) -> list[Fraction] | None:
    """Weights with which the first few products add up to 0 at every point. The last is a needed one."""
    products = [*free, *needed]
    rows = zip(
        *([a * b for a, b in zip(x.residues, y.residues, strict=True)] for x, y in products), strict=True
    )
    reduced, rank = nmod_mat([list(row) for row in rows], _PRIME).rref()
    if rank == len(products):
        return None
    pivots = [next(j for j in range(len(products)) if int(reduced[i, j])) for i in range(rank)]
    last = next((j for j in range(len(free), len(products)) if j not in pivots), None)
    if last is None:
        return None
    used = [j for i, j in enumerate(pivots) if j < last and int(reduced[i, last])]
    columns = (
        [_exact(a * b) for a, b in zip(x.values, y.values, strict=True)]
        for x, y in (products[j] for j in (*used, last))
    )
    exact, rank = fmpq_mat([list(row) for row in zip(*columns, strict=True)]).rref()
    if rank != len(used):
        return None
    weights = {j: -Fraction(int(exact[i, rank].p), int(exact[i, rank].q)) for i, j in enumerate(used)}
    return [weights.get(j, Fraction(j == last)) for j in range(last + 1)]


def _exact(value: Exact) -> fmpq:
    return fmpq(value.numerator, value.denominator)
