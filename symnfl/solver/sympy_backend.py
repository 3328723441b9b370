"""A second opinion from sympy's polynomial rings on the identities that the search found."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Literal

from symnfl.solver.cvc5_backend import Opinion

# Each term is a coefficient and the rows that are multiplied.
Sum = tuple[tuple[Fraction, tuple[int, ...]], ...]


@dataclass(frozen=True)
class Row:
    """A quantity, in terms of earlier rows. A truth value counts as 0 or 1.

    kind        it is
    variable    any number
    function    a number that depends on the others in a way that no polynomial does, such as a maximum
    case        one of the events of its `group`, no two of which happen together
    test        a `case` that is decided by the others, such as the sign of a number
    sum         the value of `terms`
    """

    kind: Literal["variable", "function", "case", "test", "sum"]
    terms: Sum = ()
    group: int = 0


@dataclass(frozen=True)
class Identity:
    """That the last row is 0."""

    rows: tuple[Row, ...]


def second_opinion(identity: Identity) -> Opinion:
    """It may take very long, so call it in a process that can be killed."""
    from sympy import QQ, ring

    unknowns = [row for row in identity.rows if row.kind != "sum"]
    polynomials, *generators = ring([f"x{i}" for i in range(len(unknowns))] or "x", QQ)
    events = {i: row.group for i, row in enumerate(unknowns) if row.kind in ("case", "test")}

    def reduced(polynomial: Any) -> Any:
        """An event is its own square, and excludes the others of its group."""
        terms: dict[tuple[int, ...], Any] = {}
        for exponents, c in polynomial.items():
            groups = [group for i, group in events.items() if exponents[i]]
            if len(set(groups)) == len(groups):
                key = tuple(min(k, 1) if i in events else k for i, k in enumerate(exponents))
                terms[key] = terms.get(key, 0) + c
        return polynomials.from_dict(terms)

    values: list[Any] = []
    for row in identity.rows:
        value = polynomials.zero if row.kind == "sum" else generators.pop(0)
        for c, factors in row.terms:
            start = polynomials(QQ(c.numerator, c.denominator))
            value += prod((values[i] for i in factors), start=start)
        values.append(reduced(value) if events and row.terms else value)
    if not values[-1]:
        return "confirmed"
    # What is left may still be 0 by a law of the functions, which are unknowns here.
    left = {unknowns[i].kind for exponents in values[-1] for i, k in enumerate(exponents) if k}
    return "contradicted" if left <= {"variable", "case"} else "undecided"
