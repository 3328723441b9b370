"""Polynomials that take only whole values, on which to branch when a model makes one a fraction."""

import math
from collections.abc import Iterator, Sequence

from flint import fmpq, fmpz_mat

from symnfl.coq.certificates.constraints import Constraint
from symnfl.coq.certificates.polynomials import Monomial, Polynomial, is_whole


def whole_forms(constraints: Sequence[Constraint], tight: Sequence[Constraint]) -> Iterator[Polynomial]:
    """First those that the tight constraints fix, since branching on single unknowns may never end.

    Then each constraint's own, so that a common factor of its coefficients is seen.
    """
    yield from _fixed_by(tight)
    for constraint in constraints:
        if terms := {m: c for m, c in constraint.polynomial.terms.items() if _is_whole(m)}:
            yield _primitive(Polynomial(terms))
    yield from (Polynomial.of(x) for it in constraints for x in sorted(it.polynomial.unknowns) if is_whole(x))


def _is_whole(m: Monomial) -> bool:
    return bool(m) and all(map(is_whole, m))


def _primitive(p: Polynomial) -> Polynomial:
    coefficients = p.terms.values()
    return p.scaled(
        fmpq(math.lcm(*(int(c.q) for c in coefficients)), math.gcd(*(int(c.p) for c in coefficients)))
    )


def _fixed_by(equations: Sequence[Constraint]) -> Iterator[Polynomial]:
    """A basis of the whole forms that are constant wherever the equations hold, by Hermite's normal form."""
    rows = [_primitive(it.polynomial) for it in equations if it.polynomial.degree]
    monomials = sorted({m for row in rows for m in row.terms if m})
    whole = [i for i, m in enumerate(monomials) if _is_whole(m)]
    if len(whole) < 2:
        return
    matrix = fmpz_mat([[row.terms[m].p if m in row.terms else 0 for m in monomials] for row in rows])
    directions, count = matrix.nullspace()
    if count:
        moves = fmpz_mat([[directions[i, j] for j in range(count)] for i in whole])
        reduced, basis = moves.hnf(True)
        for moved, form in zip(reduced.tolist(), basis.tolist(), strict=True):
            if not any(moved):
                yield Polynomial({monomials[i]: fmpq(c) for i, c in zip(whole, form, strict=True)})
