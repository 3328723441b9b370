"""Linear feasibility in exact arithmetic, with each monomial as an unknown of its own.

This is Dutertre and de Moura's method. A solver would do, but for the multipliers that a certificate needs.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from flint import fmpq

from symnfl.coq.certificates.constraints import Constraint, total
from symnfl.coq.certificates.polynomials import Monomial, Polynomial

# A strict bound is kept by this margin. Should that matter, Coq refuses the certificate.
_MARGIN = fmpq(1, 2**200)
_ZERO = fmpq(0)

Weighted = list[tuple[Constraint, fmpq]]


class _Bound(NamedTuple):
    value: fmpq
    constraint: Constraint
    weight: fmpq  # this multiple of its polynomial is the distance from the bound


class Simplex:
    """Keeps its tableau from one question to the next, since they differ little."""

    def __init__(self) -> None:
        self._columns: dict[Hashable, int] = {}
        self._values: list[fmpq] = []
        self._rows: dict[int, dict[int, fmpq]] = {}
        self._forms: dict[Polynomial, tuple[int, fmpq]] = {}

    def contradiction(self, constraints: Sequence[Constraint]) -> Constraint | None:
        conflict = self.conflict(constraints)
        return total(conflict) if conflict else None

    def value(self, m: Monomial) -> fmpq | None:
        """At the point that the last feasible question found."""
        return fmpq(1) if not m else self._values[self._columns[m]] if m in self._columns else None

    def conflict(self, constraints: Sequence[Constraint]) -> Weighted | None:
        """Multiples whose sum is absurd. It passes over what is only known not to be 0."""
        lower: dict[int, _Bound] = {}
        upper: dict[int, _Bound] = {}
        for constraint in constraints:
            if not any(constraint.polynomial.terms):
                if constraint.is_absurd:
                    return [(constraint, fmpq(1))]
            elif constraint.sign != "not zero":
                self._bound(constraint, lower, upper)
        for x, low in lower.items():
            if x in upper and upper[x].value < low.value:
                return [(low.constraint, low.weight), (upper[x].constraint, upper[x].weight)]
        for x in sorted((lower.keys() | upper.keys()) - self._rows.keys()):
            if x in lower and self._values[x] < lower[x].value:
                self._move(x, lower[x].value)
            elif x in upper and self._values[x] > upper[x].value:
                self._move(x, upper[x].value)
        return self._repair(lower, upper)

    def _bound(self, constraint: Constraint, lower: dict[int, _Bound], upper: dict[int, _Bound]) -> None:
        x, slope = self._form(constraint.polynomial)
        value = (
            (_MARGIN if constraint.sign == "positive" else _ZERO) - constraint.polynomial.constant
        ) / slope
        if (slope > 0 or constraint.sign == "zero") and (x not in lower or lower[x].value < value):
            lower[x] = _Bound(value, constraint, 1 / slope)
        if (slope < 0 or constraint.sign == "zero") and (x not in upper or upper[x].value > value):
            upper[x] = _Bound(value, constraint, -1 / slope)

    def _form(self, p: Polynomial) -> tuple[int, fmpq]:
        """A column, and the slope with which the polynomial depends on it."""
        if p not in self._forms:
            terms = {m: c for m, c in p.terms.items() if m}
            slope = terms[min(terms)]
            key = Polynomial(terms).scaled(1 / slope) if len(terms) > 1 else min(terms)
            if isinstance(key, Polynomial) and key not in self._columns:
                row: dict[int, fmpq] = {}
                for m, c in key.terms.items():
                    x = self._column(m)
                    _add_to(row, self._rows.get(x) or {x: fmpq(1)}, c)
                self._rows[x := self._column(key)] = row
                self._values[x] = sum((c * self._values[y] for y, c in row.items()), _ZERO)
            self._forms[p] = self._column(key), slope
        return self._forms[p]

    def _column(self, key: Hashable) -> int:
        if key not in self._columns:
            self._columns[key] = len(self._values)
            self._values.append(_ZERO)
        return self._columns[key]

    def _move(self, x: int, value: fmpq) -> None:
        change, self._values[x] = value - self._values[x], value
        for basic, row in self._rows.items():
            if x in row:
                self._values[basic] += row[x] * change

    def _repair(self, lower: dict[int, _Bound], upper: dict[int, _Bound]) -> Weighted | None:
        """By Bland's rule, which cannot cycle."""
        values, bounded = self._values, sorted(lower.keys() | upper.keys())
        while True:
            for basic in bounded:
                is_low = basic in lower and values[basic] < lower[basic].value
                if is_low or (basic in upper and values[basic] > upper[basic].value):
                    break
            else:
                return None
            broken, row = (lower if is_low else upper)[basic], self._rows[basic]
            conflict = [(broken.constraint, broken.weight)]
            for x in sorted(row):
                limit = (upper if (row[x] > 0) == is_low else lower).get(x)
                if limit is None or limit.value != values[x]:
                    self._move(x, values[x] + (broken.value - values[basic]) / row[x])
                    self._pivot(basic, x)
                    break
                conflict.append((limit.constraint, limit.weight * abs(row[x])))
            else:
                return conflict

    def _pivot(self, basic: int, x: int) -> None:
        row = self._rows.pop(basic)
        slope = row.pop(x)
        solved = {basic: 1 / slope, **{y: -c / slope for y, c in row.items()}}
        for other in self._rows.values():
            if x in other:
                _add_to(other, solved, other.pop(x))
        self._rows[x] = solved


def _add_to(row: dict[int, fmpq], other: dict[int, fmpq], factor: fmpq) -> None:
    for x, c in other.items():
        if (new := row.get(x, _ZERO) + c * factor) != 0:
            row[x] = new
        else:
            row.pop(x, None)
