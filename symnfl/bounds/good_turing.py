"""The bound of the registry's `good_turing_bound`, from the number of rows that are seen exactly once."""

from fractions import Fraction

from flint import arb

from symnfl.bounds.numbers import Real, ball, checked, round_up, upper_end, working_precision
from symnfl.errors import InputError


def good_turing_bound(n: int, r: int, singletons: int, delta: Real = 0.05) -> float:
    """1 − singletons/n + 1/n + (1 + √2) √(log(2/δ)/n), or 1. `r` only tells whether the sample can exist."""
    risk = checked(n, r, delta)
    # Between 1 and r values are repeated, unless r is 0.
    fewest, most = max(n - 2 * r, 0), n - r - (r > 0)
    if not fewest <= singletons <= most:
        possible = f"between {fewest} and {most}" if fewest < most else fewest
        raise InputError(f"with n = {n} and r = {r}, the singletons number {possible}, not {singletons}")
    with working_precision():
        deviation = upper_end((1 + arb(2).sqrt()) * (ball(2 / risk).log() / n).sqrt())
    return round_up(min(Fraction(n - singletons + 1, n) + deviation, Fraction(1)))
