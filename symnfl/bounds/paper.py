"""The bounds of Roos, Grünwald, Myllymäki and Tirri: B of Eq. 2, and Theorem 2's closed form.

Δ(n, r, p) sums t(k) = Bin(k; n, p) f(n, r, k). Both factors are log-concave in k: the ratio of
successive values of f's uncapped form, (k + 1)(n − k + r) / ((k + 1 − r) n), falls, and capping at 1
keeps that. So log t lies above its chords and below their extensions, and a few values of k around
the peak enclose the whole sum. Every step is in Arb, and so is every comparison with δ.
"""

from fractions import Fraction
from itertools import pairwise
from math import ceil, comb, isqrt, perm

from flint import arb

from symnfl.bounds.numbers import (
    MOST_ROWS,
    Real,
    ball,
    checked,
    least_decimal,
    least_integer,
    round_up,
    strictly_inside_unit,
    upper_end,
    working_precision,
)

_MOST_EXACT_ROWS = 300
_FINEST_EFFORT = 14


def paper_bound(n: int, r: int, delta: Real = 0.05) -> float:
    """The least p of six digits with Δ(n, r, p) ≤ δ, and 1 if there is none."""
    risk, series = checked(n, r, delta), DeltaSeries(n, r)
    return float(least_decimal(lambda p: p >= 1 or series.is_at_most(risk, p)))


def closed_form_bound(n: int, r: int, delta: Real = 0.05) -> float:
    """3 √((log(4/δ) + 2r log n) / (2n)). It may exceed 1."""
    risk = checked(n, r, delta)
    with working_precision():
        return round_up(upper_end(3 * ((ball(4 / risk).log() + 2 * r * arb(n).log()) / (2 * n)).sqrt()))


def rows_for_paper_bound(target: Real, delta: Real = 0.05) -> int | None:
    """The least n of six digits that meets the target with no repeats, or None beyond MOST_ROWS."""
    goal, risk = strictly_inside_unit(target, "target"), strictly_inside_unit(delta, "delta")

    def suffices(rows: Fraction) -> bool:
        return rows > MOST_ROWS or (rows >= 1 and DeltaSeries(int(rows), 0).is_at_most(risk, goal))

    rows = ceil(least_decimal(suffices))
    return rows if rows <= MOST_ROWS else None


def exact_delta(n: int, r: int, p: Fraction) -> Fraction:
    """Δ term by term, for small n."""

    def f(k: int) -> Fraction:
        return Fraction(1) if k < r else min(Fraction(comb(k, r) * perm(n, k - r), n ** (k - r)), Fraction(1))

    return sum((comb(n, k) * p**k * (1 - p) ** (n - k) * f(k) for k in range(n + 1)), Fraction(0))


class DeltaSeries:
    """Δ(n, r, ·) on 0 < p < 1. It keeps the part of each term that does not depend on p."""

    def __init__(self, n: int, r: int) -> None:
        self.n, self.r = n, r
        self._log_coefficients: dict[int, arb] = {}
        with working_precision():
            self._log_n = arb(n).log()
            self._log_n_factorial = _log_factorial(n)
            self._log_r_factorial = _log_factorial(r)

    def is_at_most(self, delta: Fraction, p: Fraction) -> bool:
        """True only when certain. A tie too close to settle counts as False, which rounds B up."""
        with working_precision():
            limit = ball(delta)
            for effort in range(_FINEST_EFFORT + 1):
                low, high = self.enclose(p, effort)
                if high <= limit:
                    return True
                if low > limit:
                    return False
        return self.n <= _MOST_EXACT_ROWS and exact_delta(self.n, self.r, p) <= delta

    def enclose(self, p: Fraction, effort: int) -> tuple[arb, arb]:
        """Balls below and above Δ, from about 2^effort terms for each standard deviation of k."""
        with working_precision():
            log_odds, log_none = ball(p / (1 - p)).log(), self.n * ball(1 - p).log()

            def log_term(k: int) -> arb:
                return self._log_coefficient(k) + k * log_odds + log_none

            # The enclosure is valid wherever the points lie; their place only decides its width.
            peak = least_integer(lambda k: log_term(k + 1) < log_term(k), -1, self.n)
            spread = isqrt(ceil(peak * (1 - p)))
            stride = 1 << max(spread.bit_length() - 1 - effort, 0)
            negligible = log_term(peak) - (6 + 3 * effort)
            points = {peak: log_term(peak)}
            for direction, end in ((-stride, 0), (stride, self.n)):
                k = peak
                while k != end and not points[k] < negligible:
                    k = min(max(k - k % stride + direction, 0), self.n)
                    points[k] = log_term(k)
            return _log_concave_sum(sorted(points.items()), self.n)

    def _log_coefficient(self, k: int) -> arb:
        """log(C(n, k) f(n, r, k))."""
        if k not in self._log_coefficients:
            n, r = self.n, self.r
            log_k_factorial = _log_factorial(k)
            value = self._log_n_factorial - log_k_factorial - _log_factorial(n - k)
            if k > r:
                subsets = log_k_factorial - self._log_r_factorial - _log_factorial(k - r)
                distinct = self._log_n_factorial - _log_factorial(n - k + r) - (k - r) * self._log_n
                value += (subsets + distinct).min(arb(0))
            self._log_coefficients[k] = value
        return self._log_coefficients[k]


def _log_factorial(k: int) -> arb:
    return arb(k + 1).lgamma()


def _log_concave_sum(points: list[tuple[int, arb]], last: int) -> tuple[arb, arb]:
    """Enclose t(0) + … + t(last), given log t at two or more increasing points."""
    terms = [log.exp() for _, log in points]
    slopes = [(right - left) / (k - j) for (j, left), (k, right) in pairwise(points)]
    low = high = sum(terms, arb(0))
    for i, ((j, _), (k, _)) in enumerate(pairwise(points)):
        if between := k - j - 1:
            low += terms[i] * _geometric(slopes[i], between)
            ceilings = [terms[i] * _geometric(slopes[i - 1], between)] if i else []
            if i + 1 < len(slopes):
                ceilings.append(terms[i + 1] * _geometric(-slopes[i + 1], between))
            high += ceilings[0].min(ceilings[-1]) if ceilings else between
    high += terms[0] * _geometric(-slopes[0], points[0][0])
    high += terms[-1] * _geometric(slopes[-1], last - points[-1][0])
    return low, high


def _geometric(slope: arb, count: int) -> arb:
    """e^slope + … + e^(count · slope)."""
    if slope > 0 or slope < 0:
        return (count * slope).expm1() / -(-slope).expm1()
    return count * (count * slope).union(arb(0)).exp()
