"""A condition on one number, as a union of intervals."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby, pairwise

import sympy

from symnfl.derivation.coordinates import Axis, Point
from symnfl.derivation.samples import WORK_TO_FIT, Samples
from symnfl.exact.evaluator import evaluate
from symnfl.logic.build import FALSE, conjunction, number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import PROB
from symnfl.proof.tactics.sum_linearity import real
from symnfl.symbolic.translation import Expr, Translation

_DENSE = 64
_FARTHEST = 1 << 24
_MOST_INTERVALS = 8


def disjunction(terms: Sequence[Term]) -> Term:
    return reduce(lambda a, b: make("or", a, b), terms) if terms else FALSE


def of_a_real(samples: Samples, polynomials: Sequence[Expr], translation: Translation) -> Term | None:
    """Its truth is the same between two neighbouring roots, so one value there decides it."""
    [axis] = samples.axes
    x = translation.symbol(axis.term)
    ends = [sympy.S.Zero, sympy.S.One] if axis.declared == PROB else []
    if not all(it.is_polynomial(x) and sympy.Poly(it, x).domain.is_Numerical for it in polynomials):
        return None
    whole = sympy.Poly(sympy.Mul(*polynomials, *(x - end for end in ends)), x).sqf_part()
    roots = [it for it in whole.real_roots() if not ends or 0 <= it <= 1]
    near = [Fraction(str(it.evalf(40))) for it in roots] or [Fraction(0)]
    between = [near[0] - 1, *((a + b) / 2 for a, b in pairwise(near)), near[-1] + 1]
    limits = [real(translation.term(it)) for it in roots]
    # Even positions are the open intervals, and odd ones the roots.
    values = [evaluate(limits[i // 2]) if i % 2 else between[i // 2] for i in range(2 * len(roots) + 1)]
    positions = range(1, len(values) - 1) if ends else range(len(values))
    truths = {i: samples.value(Point((values[i],))) for i in positions}
    if None in truths.values():
        return None
    failing = [i for i in positions if not truths[i]]
    if failing and all(i % 2 for i in failing) and len(failing) < len(positions) // 2:
        return conjunction(make("not", make("eq", axis.term, limits[i // 2])) for i in failing)
    intervals = []
    for first, *rest in (list(run) for holds, run in groupby(positions, key=truths.get) if holds):
        last = rest[-1] if rest else first
        if first == last and first % 2:
            intervals.append(make("eq", axis.term, limits[first // 2]))
            continue
        low = (limits[(first - 1) // 2], bool(first % 2)) if first > positions[0] else None
        high = (limits[last // 2], bool(last % 2)) if last < positions[-1] else None
        intervals.append(_interval(axis.term, low, high))
    return disjunction(intervals)


def _interval(x: Term, low: tuple[Term, bool] | None, high: tuple[Term, bool] | None) -> Term:
    """Each end comes with whether it is included."""
    if low and not high:
        return make("ge" if low[1] else "gt", x, low[0])
    sides = [make("le" if low[1] else "lt", low[0], x)] if low else []
    return conjunction([*sides, *([make("le" if high[1] else "lt", x, high[0])] if high else [])])


def of_an_integer(samples: Samples) -> Term | None:
    """From its truth at each small value, and at larger ones that lie ever farther apart."""
    [axis] = samples.axes
    truths = _truths(samples, axis)
    values = sorted(truths)
    runs = [(holds, list(run)) for holds, run in groupby(values, key=truths.get)]
    if len(values) < 6 or len(runs) > _MOST_INTERVALS:
        return None
    intervals = []
    for first, last in ((run[0], run[-1]) for holds, run in runs if holds):
        low = (number(first), True) if first > values[0] else None
        high = (number(last), True) if last < values[-1] else None
        is_single = first == last and high and (low or axis.least is not None)
        intervals.append(
            make("eq", axis.term, number(first)) if is_single else _interval(axis.term, low, high)
        )
    return disjunction(intervals)


def _truths(samples: Samples, axis: Axis) -> dict[int, bool]:
    ladder = [*range(_DENSE), *(int(_DENSE * 1.5**k) for k in range(_FARTHEST.bit_length() + 7))]
    ladder += (int(c) + step for c in samples.numerals for step in (-1, 0, 1, 2))
    truths: dict[int, bool] = {}

    def ask(n: int) -> bool:
        if axis.admits(n) and (truth := samples.value(Point((n,)), WORK_TO_FIT)) is not None:
            truths[n] = truth
        return n in truths

    for n in sorted({*ladder, *(-n for n in ladder)}, key=abs):
        ask(n)
    for _ in range(_MOST_INTERVALS * _FARTHEST.bit_length()):
        gaps = ((a + b) // 2 for a, b in pairwise(sorted(truths)) if truths[a] != truths[b] and b - a > 1)
        if (middle := next(gaps, None)) is None:
            return truths
        if not ask(middle):
            break
    return {}
