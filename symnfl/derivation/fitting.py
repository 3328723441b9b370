"""Expressions that fit exact values: sums of a few known terms, each times a rational function.

A fit has more equations than unknowns, and what it gives is then tested at larger sizes than it has seen.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, combinations, islice, permutations, product

import sympy

from symnfl.budget import Unsupported
from symnfl.derivation.cases import Region
from symnfl.derivation.coordinates import Point
from symnfl.derivation.linear import SURPLUS, Column, Table
from symnfl.derivation.recurrences import closed_forms, solutions
from symnfl.derivation.samples import WORK_TO_FIT, Samples
from symnfl.exact.reals import RATIONAL
from symnfl.symbolic.translation import Expr, Translation, rational

_SIDES = (1, 30, 11, 6, 4, 3)  # of the grid of sizes, by its dimension
_MOST_POINTS = 130
_MOST_FITS = 30
_PERIODS = range(2, 7)
_PASSES = ((9, 1800), (40, 150))  # how many unknowns, and how many pairs of terms


class Fitter:
    def __init__(self, samples: Samples, translation: Translation) -> None:
        self._samples, self._translation = samples, translation
        self.fitted: set[Point] = set()

    def __call__(self, region: Region) -> Iterator[Expr]:
        samples = self._samples
        free = [i for i in range(len(samples.axes)) if i not in dict(region.solved)]
        symbols = [self._translation.symbol(samples.axes[i].term) for i in free]
        whole = [symbol for i, symbol in zip(free, symbols, strict=True) if i in samples.whole]
        # The smallest sizes are often exceptions, and so are those below a threshold.
        for skipped in dict.fromkeys({0: [0], 1: [1, samples.threshold + 1, 0]}.get(len(whole), [1, 2])):
            samples.renew_budget()
            points = self._points(region, free, skipped)
            held_out = self._outermost(points, free)
            if not (points := [point for point in points if point not in held_out]):
                continue
            self.fitted.update(points)
            values = [Fraction(samples.known[point]) for point in points]
            table = Table(symbols, [[point.values[i] for i in free] for point in points], values)
            is_constant = len(set(values)) == 1 and (len(values) > SURPLUS or not whole)
            fits = [rational(values[0])] if is_constant else self._fits(table, points, whole)
            tests = [*held_out, *self._far_off(region, points)]
            for found in islice(fits, _MOST_FITS):
                with suppress(Unsupported):
                    if not any(samples.mismatches(self._translation.term(found), tests)):
                        yield found
                        return

    def _outermost(self, points: list[Point], free: list[int]) -> list[Point]:
        """The last along each whole axis, of those that say something: many a formula is 0 where n > m."""
        telling = [point for point in points if self._samples.known[point]]
        ends = {
            i: max(point.values[i] for point in telling) for i in self._samples.whole if telling and i in free
        }
        return [point for point in telling if any(point.values[i] == end for i, end in ends.items())]

    def _far_off(self, region: Region, fitted: list[Point]) -> list[Point]:
        samples = self._samples
        least = {i: min(point.values[i] for point in fitted) for i in samples.whole}
        far = region.points(samples, filter(samples.is_far, samples.probes))
        return [point for point in far if all(point.values[i] >= least[i] for i in least)]

    def _points(self, region: Region, free: list[int], skipped: int) -> list[Point]:
        samples = self._samples
        moving = [i for i in samples.whole if i in free]
        reals = len(free) - len(moving)
        side = min(_SIDES[min(len(moving), len(_SIDES) - 1)], 12 if reals else _MOST_POINTS)
        starts = [(samples.axes[i].least or 0) + skipped for i in samples.whole]
        sides = (
            range(start, start + (side if i in moving else 1))
            for i, start in zip(samples.whole, starts, strict=True)
        )
        grid = sorted(product(*sides), key=sum)
        repeats = max(2, _MOST_POINTS // len(grid)) if reals or samples.coordinates.others else 1
        near = (
            samples.point(sizes, 1000 + i * repeats + j)
            for i, sizes in enumerate(grid)
            for j in range(repeats)
        )
        known = (
            it for it in region.points(samples, near) if isinstance(samples.value(it, WORK_TO_FIT), RATIONAL)
        )
        return list(islice(known, _MOST_POINTS))

    def _fits(self, table: Table, points: list[Point], whole: list[Expr]) -> Iterator[Expr]:
        def columns(expressions: Iterable[Expr]) -> Iterator[Column]:
            for expression in expressions:
                values = [self._samples.of(self._translation.term(expression), point) for point in points]
                if len(exact := [it for it in values if isinstance(it, RATIONAL)]) == len(points):
                    yield Column.of(expression, exact)

        one = Column.of(sympy.S.One, [1] * len(points))
        yield from table.fits([one])
        if not whole:
            return
        if len(table.symbols) == 1 and not self._samples.coordinates.others:
            for terms in solutions(table):
                yield from table.fits([one, *columns(terms)])
            yield from closed_forms(table)
        reals = [symbol for symbol in table.symbols if symbol not in whole]
        known = list(columns(dict.fromkeys(_terms(whole, reals, self._samples.numerals))))
        for n, period in product(whole, {int(c) for c in self._samples.numerals if c in _PERIODS}):
            steps = [sympy.floor((n + r) / period) for r in range(period)]
            yield from (fit for step in columns(steps) for fit in table.fits([step], _PASSES[0][0]))
            yield from table.fits([one, *columns(steps[1:])])
        # A chance is often a count over a power.
        totals = list(columns(dict.fromkeys(base**-n for n in whole for base in (*whole, 2) if base != n)))
        # Few unknowns come first, since many can fit by chance.
        for unknowns, most in _PASSES:
            singles = (choice for it in known for choice in ([it], [one, it]))
            products = ([a.times(b)] for a, b in _pairs(known))
            sums = (choice for a, b in _pairs(known) for choice in ([one, a, b], [one, a.times(b)]))
            shares = ([total, total.times(it)] for total in totals for it in known)
            for choice in chain(singles, shares, islice(products, most), islice(sums, most)):
                yield from table.fits(choice, unknowns)


def _pairs(columns: list[Column]) -> Iterator[tuple[Column, Column]]:
    """Those of the earliest first."""
    return ((columns[i], later) for j, later in enumerate(columns) for i in range(j))


def _terms(whole: list[Expr], reals: list[Expr], numerals: list[Fraction]) -> Iterator[Expr]:
    """What counting and independent trials usually give, the commonest first."""
    binomial, factorial = sympy.binomial, sympy.factorial
    for n in whole:
        yield 2**n
        yield from (base**n for x in reals for base in (x, 1 - x))
    for n, m in permutations(whole, 2):
        falling = factorial(n) * binomial(m, n)
        yield from (binomial(m, n), m**n, m**-n, (1 - 1 / m) ** n, falling, falling / m**n)
    for n in whole:
        yield from (binomial(2 * n, n), 2**-n, (-1) ** n, factorial(n), 3**n, 4**n, 4**-n, 1 / factorial(n))
        yield from (base**n for x in reals for base in (x * (1 - x), 1 - 2 * x, 1 + x))
        yield from (base**n for x, y in combinations(reals, 2) for base in (x + y, x * y, 1 - x - y))
    for n, m in permutations(whole, 2):
        yield from ((m - 1) ** n, (m + 1) ** n, (1 - 2 / m) ** n, binomial(n + m, n), 1 / binomial(m, n))
        yield from (sympy.Min(n, m), 2 ** (n * m), 2 ** (m - n))
    for n, m, r in permutations(whole, 3):
        yield from (binomial(n + m, r), binomial(n - m, r), (1 - m / r) ** n, (m / r) ** n)
    for n in whole:
        yield from (n**n, n**-n, (n - 1) ** n, (1 - 1 / n) ** n, binomial(n, sympy.floor(n / 2)))
        yield from (2 ** (n * n), 2 ** sympy.floor(n * (n - 1) / 2))
        yield from (sympy.Rational(c.numerator, c.denominator) ** n for c in numerals[:4] if c not in (0, 1))
