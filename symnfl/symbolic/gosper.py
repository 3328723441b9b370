"""Gosper's algorithm, with the unknown multipliers of Zeilberger's.

See Petkovšek, Wilf and Zeilberger, "A = B", chapters 5 and 6. The work is bounded by the degrees, so it ends.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy.concrete.gosper import gosper_normal
from sympy.polys.matrices import DomainMatrix

from symnfl.symbolic.translation import Expr

MOST_DEGREE = 12
MOST_SYMBOLS = 6


@dataclass(frozen=True)
class Certificate:
    """`r(k) h(k) = Σ multipliers[i] others[i](k) h(k) + T(k + 1) - T(k)`, where `T(k) = factor(k) h(k)`."""

    multipliers: tuple[Expr, ...]
    factor: Expr


def certificate(k: Expr, ratio: Expr, r: Expr, others: Sequence[Expr] = ()) -> Certificate | None:
    """`ratio` is `h(k + 1) / h(k)`. It, `r` and the `others` are rational functions."""
    if len(sympy.Tuple(ratio, r, *others).free_symbols) > MOST_SYMBOLS:
        return None
    common = sympy.lcm_list([sympy.denom(sympy.cancel(it)) for it in (r, *others)])
    top, bottom = sympy.fraction(sympy.cancel(ratio * common / common.subs(k, k + 1)))
    if (
        top == 0
        or max(sympy.degree(top, k), sympy.degree(bottom, k)) > MOST_DEGREE
        or _is_wide(k, top * bottom)
    ):
        return None
    a, b, c = gosper_normal(top, bottom, k, polys=False)
    b = b.subs(k, k - 1)
    wanted, *spare = (sympy.cancel(c * common * it) for it in (r, *others))
    degree = (
        max(sympy.degree(it, k) for it in (wanted, *spare)) - max(sympy.degree(it, k) for it in (a, b)) + 2
    )
    if degree > MOST_DEGREE:
        return None
    steps = [a * (k + 1) ** j - b * k**j for j in range(max(degree, 1) + 1)]
    if (weights := _combination(k, [*steps, *spare], wanted)) is None:
        return None
    solution = sympy.Add(*(weight * k**j for j, weight in enumerate(weights[: len(steps)])))
    multipliers = tuple(map(sympy.factor, weights[len(steps) :]))
    return Certificate(multipliers, sympy.factor(b * solution / (c * common)))


def _is_wide(k: Expr, polynomial: Expr) -> bool:
    """Roots that lie far apart by a whole number give the normal form as high a degree."""
    shifts = [factor.subs(k, 0) / factor.diff(k) for factor in linear_factors(k, polynomial)]
    gaps = (sympy.expand(a - b) for a in shifts for b in shifts)
    return any(gap.is_Integer and gap > MOST_DEGREE for gap in gaps)


def linear_factors(k: Expr, polynomial: Expr) -> list[Expr]:
    return [factor for factor, _ in sympy.factor_list(polynomial)[1] if sympy.degree(factor, k) == 1]


def _combination(k: Expr, polynomials: Sequence[Expr], wanted: Expr) -> list[Expr] | None:
    """Weights, free of k, with which the polynomials add up to the wanted one. Earlier ones are preferred."""
    columns = [sympy.Poly(it, k).all_coeffs()[::-1] for it in (*polynomials, wanted)]
    height = max(map(len, columns))
    rows = [[column[i] if i < len(column) else 0 for column in columns] for i in range(height)]
    reduced, pivots = DomainMatrix.from_list_sympy(height, len(columns), rows).to_field().rref()
    if len(polynomials) in pivots:
        return None
    values = dict(zip(pivots, reduced.to_Matrix()[:, -1], strict=False))
    return [values.get(j, sympy.S.Zero) for j in range(len(polynomials))]
