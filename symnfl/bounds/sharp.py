"""The bound of the registry's `sharp_bound`, solved for the coverage."""

from fractions import Fraction

from flint import arb

from symnfl.bounds.numbers import (
    MOST_ROWS,
    Real,
    ball,
    checked,
    least_integer,
    round_up,
    strictly_inside_unit,
    upper_end,
    working_precision,
)

_FAMILY = range(64)


def sharp_bound(n: int, r: int, delta: Real = 0.05) -> float:
    """min over j of (2/s)(1 − (δw(1 − s)^r)^(1/(n − 1))), with s = 2^(−j/2) and w = 1/((j + 1)(j + 2))."""
    return round_up(_unrounded(n, r, checked(n, r, delta)))


def rows_for_sharp_bound(target: Real, delta: Real = 0.05) -> int | None:
    """The least n that meets the target with no repeats, or None beyond MOST_ROWS."""
    goal, risk = strictly_inside_unit(target, "target"), strictly_inside_unit(delta, "delta")
    rows = least_integer(lambda n: _unrounded(n, 0, risk) <= goal, 1, MOST_ROWS + 1)
    return rows if rows <= MOST_ROWS else None


def _unrounded(n: int, r: int, delta: Fraction) -> Fraction:
    best = Fraction(1)
    if n < 2:
        return best
    with working_precision():
        # At j = 0, s is 1, and a single repeat makes that member say nothing.
        for j in _FAMILY[1:] if r else _FAMILY:
            s = (arb(2) ** j).rsqrt()
            exponent = ball(delta / ((j + 1) * (j + 2))).log()
            if r:
                exponent += r * (-s).log1p()
            best = min(best, upper_end(-2 / s * (exponent / (n - 1)).expm1()))
    return best
