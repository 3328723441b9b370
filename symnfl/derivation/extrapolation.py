"""Whether the values that are known reach far enough for a formula that merely fits them to be shown."""

from collections.abc import Collection

from symnfl.derivation.coordinates import Point
from symnfl.derivation.samples import Samples, moved
from symnfl.exact.scalars import compare
from symnfl.logic.terms import make, subterms
from symnfl.logic.types import INT, REAL
from symnfl.proof.planning.written_out import written_out
from symnfl.proof.tactics.pointwise import COMPARISONS


def is_tested_far_enough(samples: Samples, fitted: Collection[Point] = ()) -> bool:
    if not any(all(point.values[i] > samples.threshold for i in samples.whole) for point in samples.known):
        return False
    return all(_passes(samples, fitted, i) and _has_settled(samples, i) for i in samples.whole)


def _passes(samples: Samples, fitted: Collection[Point], axis: int) -> bool:
    """Whether a value is known beyond those that were fitted. A 0 says too little, unless all are 0."""
    telling = [point for point, value in samples.known.items() if value or not fitted] or list(samples.known)
    reached = max((point.values[axis] for point in telling if point in fitted), default=0)
    return any(point.values[axis] > reached for point in telling)


def _has_settled(samples: Samples, axis: int) -> bool:
    """Whether no two numbers that it compares still draw closer, as a harmonic sum does to 20."""

    def lead(point: Point) -> int:
        """How far this axis is ahead of the others."""
        return int(2 * point.values[axis] - sum(point.values[i] for i in samples.whole))

    parts = subterms(written_out(samples.term))
    compared = [it for it in parts if it.op in (*COMPARISONS, "lesser", "greater") and not it.loose]
    farthest = max(samples.known, key=lead)
    before = moved(farthest, {axis: farthest.values[axis] - 2})
    for gap in (make("abs", make("sub", *it.args)) for it in compared if it.args[0].type in (INT, REAL)):
        earlier, later = samples.of(gap, before), samples.of(gap, farthest)
        if earlier is None or later is None or compare(later, earlier) < 0:
            return False
    return True
