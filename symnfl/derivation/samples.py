"""The quantity's exact values at chosen points, within a budget of work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from math import ceil
from random import Random

from symnfl.budget import TooLarge, Undecided
from symnfl.derivation.coordinates import Axis, Coordinates, Point
from symnfl.exact.numerals import numerals
from symnfl.exact.scalars import compare
from symnfl.exact.values import Value
from symnfl.logic.terms import Term, make, subterms, unfold
from symnfl.logic.types import PROB, Fin
from symnfl.proof.planning.written_out import written_out
from symnfl.search.decide import decide_closed

WORK_TO_FIT, WORK_TO_TEST = 150_000, 500_000  # at one point
_WORK_IN_ALL = 3_000_000
_LEAST_WORK = 8_000  # at one point, once that is spent
_DENSE = (0, 16, 6, 4, 3, 2)  # by the number of whole axes: up to where every value is tried
_FAR = (8, 11, 19, 32, 45, 101)
_MOST_POINTS = 900
# Where an integer stands in one of these, the quantity may behave otherwise on each side of it.
_BRANCHING = {"eq", "le", "lt", "ge", "gt", "lesser", "greater", "abs", "range", "binomial", "factorial"}
_BRANCHING |= {"mod", "floordiv", "floor", "ceil", "at"}


class Samples:
    def __init__(self, coordinates: Coordinates, term: Term) -> None:
        self.coordinates, self.axes, self.term = coordinates, coordinates.axes, term
        self.whole = [i for i, axis in enumerate(self.axes) if axis.is_whole]
        self.dense = _DENSE[min(len(self.whole), len(_DENSE) - 1)]
        self.known: dict[Point, Value] = {}
        self._too_large: list[tuple[int, list[int]]] = []
        self._work_left = _WORK_IN_ALL
        self._flat = cache(coordinates.flat)

    def value(self, point: Point, work: int = WORK_TO_TEST) -> Value | None:
        """`None` if it takes too much work, as it then would at any larger sizes."""
        sizes = [abs(point.values[i]) for i in self.whole]
        work = work if self._work_left > 0 else _LEAST_WORK
        if point not in self.known:
            if any(work <= limit and all(map(int.__le__, least, sizes)) for limit, least in self._too_large):
                return None
            with suppress(Undecided):
                at = self.coordinates.evaluator(point, work, decide_closed)
                try:
                    self.known[point] = at.value(self.term)
                except TooLarge:
                    self._too_large.append((work, sizes))
                finally:
                    self._work_left -= min(at.evaluator.meter.spent, work)
        return self.known.get(point)

    def renew_budget(self) -> None:
        self._work_left = _WORK_IN_ALL

    def of(self, term: Term, point: Point) -> Value | None:
        """The value of a formula."""
        try:
            return self.coordinates.evaluator(point, WORK_TO_TEST).value(self._flat(term))
        except Undecided:
            return None

    def mismatches(self, formula: Term, points: Iterable[Point]) -> Iterator[Point]:
        for point in points:
            expected = self.value(point)
            if expected is not None and (found := self.of(formula, point)) is not None:
                with suppress(Undecided):
                    if compare(found, expected):
                        yield point

    @cached_property
    def numerals(self) -> list[Fraction]:
        return numerals(
            replace(self.coordinates.frame, hypotheses=(), claims=(make("eq", self.term, self.term),))
        )

    @cached_property
    def threshold(self) -> int:
        """The largest number at which the quantity may change its behaviour, as `min(n, 40)` does."""
        roots = [written_out(self.term)]
        roots += (written_out(unfold(t)) for t in subterms(*roots) if t.op == "def")
        branching = [arg for t in subterms(*roots) if t.op in _BRANCHING for arg in t.args]
        frame = replace(self.coordinates.frame, hypotheses=(), claims=tuple(branching))
        sizes = [t.type.size for t in subterms(*roots) if isinstance(t.type, Fin)]
        return max([0, *sizes, *(ceil(max(x, 1 / x)) for x in numerals(frame) if x)])

    def is_far(self, point: Point) -> bool:
        return any(abs(point.values[i]) > self.dense for i in self.whole)

    def typical(self, index: int, random: Random) -> Value:
        """A real value that is unlikely to be special."""
        axis = self.axes[index]
        sharing = next((len(own) for own, _ in self.coordinates.simplices if axis.term in own), 1)
        if axis.declared == PROB:
            return Fraction(random.randint(1, 58), 59 * sharing)
        return Fraction(random.choice((1, 1, -1)) * random.randint(8, 60), 7 if random.random() < 0.5 else 61)

    def point(self, sizes: Sequence[int], seed: int) -> Point:
        """With typical real values. The seed decides those, and the other parameters."""
        random, whole = Random(seed), dict(zip(self.whole, sizes, strict=True))
        return Point(
            tuple(whole[i] if i in whole else self.typical(i, random) for i in range(len(self.axes))), seed
        )

    @cached_property
    def probes(self) -> list[Point]:
        """Where a formula is tested: all small sizes, with the edges of each real, and some large ones."""
        random = Random(0)
        small = list(product(*(range(_start(self.axes[i]), self.dense + 1) for i in self.whole)))
        has_more = len(self.whole) < len(self.axes) or bool(self.coordinates.others)
        seeds = range(max(2, min(40, 60 // len(small))) if has_more else 1)
        points = [self.point(sizes, seed + 100 * i) for i, sizes in enumerate(small) for seed in seeds]
        edges: list[Point] = []
        for point in points[:: max(1, len(seeds) // 4)]:
            reals = [i for i in range(len(self.axes)) if i not in self.whole]
            edges += (moved(point, {i: value}) for i in reals for value in self._special(self.axes[i]))
            for _ in range(4 * (len(reals) > 1)):
                edges.append(moved(point, {i: random.choice(self._special(self.axes[i])[:3]) for i in reals}))
        edges = random.sample(edges, min(len(edges), _MOST_POINTS))
        far = [self.point(sizes, 7) for sizes in self._far_sizes()]
        admitted = filter(self.coordinates.admits, dict.fromkeys([*points[:_MOST_POINTS], *edges, *far]))
        return sorted(admitted, key=lambda point: sum(abs(point.values[i]) for i in self.whole))

    def _special(self, axis: Axis) -> list[Fraction]:
        usual = (Fraction(k, 2) for k in (0, 2, 1, -2, 4))
        return [value for value in dict.fromkeys([*usual, *self.numerals[:6]]) if axis.admits(value)]

    def _far_sizes(self) -> Iterator[tuple[int, ...]]:
        count, centres = len(self.whole), {self.threshold, *(int(x) for x in self.numerals[:8])}
        near = (centre + step for centre in centres for step in (-1, 0, 1, 2))
        for size in sorted({*range(self.dense + 1, _FAR[0]), *_FAR, *near, 2 * self.threshold + 3}):
            if size > self.dense and count:
                yield tuple(size + i for i in range(count))
                yield tuple(size + count - i for i in range(count))
                for axis, other in product(range(count), dict.fromkeys([2, 3, self.dense, size // 2])):
                    yield tuple(size if i == axis else other for i in range(count))
                    if self.axes[self.whole[axis]].least is None:
                        yield tuple(-size if i == axis else other for i in range(count))


def moved(point: Point, values: dict[int, Value]) -> Point:
    return replace(point, values=tuple(values.get(i, value) for i, value in enumerate(point.values)))


def _start(axis: Axis) -> int:
    return -3 if axis.least is None else axis.least
