"""From an expression that is right for typical values to a formula that has a case for each exception."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, islice

import sympy

from symnfl.budget import Undecided, Unsupported
from symnfl.derivation.coordinates import Point
from symnfl.derivation.forms import forms
from symnfl.derivation.samples import Samples, moved
from symnfl.exact.reals import RATIONAL
from symnfl.logic.build import conjunction
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make, subterms
from symnfl.logic.types import BOOL, INT
from symnfl.proof.planning.closed_forms.counting import replaced
from symnfl.proof.tactics.matching import cast
from symnfl.proof.tactics.sum_linearity import real
from symnfl.symbolic.translation import Expr, Translation

MOST_CASES = 14
_DEEPEST = 3
_MOST_FORMS, _MOST_GUESSES = 6, 2


@dataclass(frozen=True)
class Region:
    """Where some conditions hold. An equation among them gives one axis in terms of the others."""

    conditions: tuple[Term, ...] = ()
    solved: tuple[tuple[int, Term], ...] = ()

    def within(self, other: Region) -> Region:
        return Region(self.conditions + other.conditions, self.solved + other.solved)

    def holds(self, samples: Samples, point: Point) -> bool:
        return not self.conditions or bool(samples.of(conjunction(self.conditions), point))

    def points(self, samples: Samples, near: Iterable[Point]) -> list[Point]:
        """Those of its points that the equations move these to."""
        found: dict[Point, None] = {}
        for point in near:
            for axis, term in reversed(self.solved):
                value = samples.of(term, point)
                point = moved(point, {axis: value}) if isinstance(value, RATIONAL) else point
            if samples.coordinates.admits(point) and self.holds(samples, point):
                found[point] = None
        return list(found)

    def substituted(self, samples: Samples, term: Term) -> Term:
        for axis, value in self.solved:
            term = replaced(term, samples.axes[axis].term, value)
        return term


_EVERYWHERE = Region()
# Expressions that may be right at the typical points of a region.
Source = Callable[[Region], Iterable[Expr]]


def relation(op: str, difference: Expr, translation: Translation) -> Term:
    """`difference op 0`, with no minus sign on either side, and with a variable on the left."""
    constant, rest = sympy.expand(difference).as_coeff_Add()
    content, rest = rest.as_content_primitive()
    left = sympy.Add(*(it for it in sympy.Add.make_args(rest) if not it.could_extract_minus_sign()))
    if left == 0 and rest != 0:
        mirrored = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}.get(op, op)
        return relation(mirrored, -difference, translation)
    if left == rest and (single := rest.as_coeff_Mul())[0] != 1:
        left, rest, content = single[1], single[1], content * single[0]
    right = left - rest - constant / content
    if left != rest and constant > 0:
        left, right = left + constant / content, left - rest
    return translation.term(sympy.Rel(left, right, op, evaluate=False))


class Cases:
    def __init__(
        self, samples: Samples, translation: Translation, source: Source, hints: Iterable[Term]
    ) -> None:
        """`hints` are conditions on which the quantity is known to branch."""
        self._samples, self._translation, self._source, self._hints = (
            samples,
            translation,
            source,
            list(hints),
        )

    def formula(self, region: Region = _EVERYWHERE, depth: int = 0) -> Term | None:
        for expression in islice(self._source(region), _MOST_GUESSES):
            if found := self._repaired(expression, region, depth):
                return found
        return None

    def _repaired(self, expression: Expr, region: Region, depth: int) -> Term | None:
        samples = self._samples
        special = self._special(expression)
        points = region.points(samples, samples.probes)
        points += (
            it
            for case in special
            for it in region.within(case).points(samples, points[:: len(points) // 40 + 1])
        )
        points = [point for point in dict.fromkeys(points) if samples.value(point) is not None]
        best: tuple[Term, set[Point]] | None = None
        for term in forms(expression, self._translation, samples.coordinates)[:_MOST_FORMS]:
            wrong = set(samples.mismatches(term, points))
            if not wrong:
                return term
            best = best if best and len(best[1]) <= len(wrong) else (term, wrong)
        if not best or depth == _DEEPEST or len(best[1]) == len(points):
            return None
        term, wrong = best
        cases = self._covering(wrong, points, [*self._edges(), *special])
        cases = cases or self._covering(wrong, points, [*special, *self._sides(), *self._edges()])
        branches = []
        for case in cases:
            if not (value := self.formula(region.within(case), depth + 1)):
                return None
            if not any(samples.mismatches(value, points)):
                return value
            branches.append((case.conditions[0], value))
            region = region.within(Region((make("not", case.conditions[0]),)))
        for condition, value in reversed(branches):
            term = make(
                "if", condition, *((value, term) if value.type == term.type else map(real, (value, term)))
            )
        return term if cases else None

    def _covering(self, wrong: set[Point], points: list[Point], candidates: list[Region]) -> list[Region]:
        """A few of the candidates that hold wherever the formula is wrong, and in little else; or none."""
        inside = {case: {it for it in points if case.holds(self._samples, it)} for case in candidates}
        near = {point for point in wrong if not self._samples.is_far(point)}
        inside = {
            case: held
            for case, held in inside.items()
            if len(held) < len(points) and (case.solved and held & near or 3 * len(held & wrong) > len(held))
        }
        chosen: list[Region] = []
        left = set(wrong)
        while left and inside and len(chosen) < MOST_CASES:
            case = max(
                inside,
                key=lambda it: (len(inside[it] & left), -len(inside[it]), -len(show(it.conditions[0]))),
            )
            if inside[case].isdisjoint(left):
                break
            chosen.append(case)
            left -= inside.pop(case)
        return [] if left else sorted(chosen, key=candidates.index)

    def _edges(self) -> Iterator[Region]:
        """The values at which every point around was tested too, so that no exception hides between."""
        for axis in self._samples.axes:
            symbol = self._translation.symbol(axis.term)
            values = range(axis.least or 0, max(self._samples.dense - 1, 2)) if axis.is_whole else (0, 1)
            for value in values if axis.least is not None or not axis.is_whole else ():
                yield from self._equation(symbol - value)

    def _special(self, expression: Expr) -> list[Region]:
        """Where a denominator or a base is 0, or a hinted equation holds."""
        translation = self._translation
        vanishing = [power.base for power in expression.atoms(sympy.Pow) if not power.exp.is_positive]
        for hint in self._hints:
            if hint.op == "eq" and hint.args[0].type != BOOL and hint.args[0].op == "number":
                vanishing.append(translation.expression(hint.args[1]))
        parts = (
            part for it in vanishing for part in sympy.fraction(sympy.together(it)) if part.is_polynomial()
        )
        factors = dict.fromkeys(factor for part in parts for factor, _ in sympy.factor_list(part)[1])
        return [
            case for factor in sorted(factors, key=sympy.default_sort_key) for case in self._equation(factor)
        ]

    def _equation(self, zero: Expr) -> Iterator[Region]:
        translation = self._translation
        with suppress(Unsupported):
            condition = relation("==", zero, translation)
            for i, axis in reversed(list(enumerate(self._samples.axes))):
                symbol = translation.symbol(axis.term)
                if not (slope := zero.diff(symbol)).is_Rational or not slope:
                    continue
                if value := cast(translation.term(sympy.expand(symbol - zero / slope)), axis.term.type):
                    yield Region((condition,), ((i, value),))
                    return
            yield Region((condition,))

    def _sides(self) -> Iterator[Region]:
        translation, samples = self._translation, self._samples
        whole = [translation.symbol(samples.axes[i].term) for i in samples.whole]
        differences = [a - b + step for a, b in combinations(whole, 2) for step in (0, 1, -1)]
        differences += (n - c for n in whole for c in dict.fromkeys([0, *map(int, samples.numerals[:8])]))
        for hint in self._hints:
            if hint.op in ("le", "lt", "ge", "gt"):
                steps = (0, 1, -1) if hint.args[0].type == INT else (0,)
                differences[:0] = (translation.expression(make("sub", *hint.args)) + step for step in steps)
            else:
                yield from (Region((it,)) for it in (hint, make("not", hint)))
        for difference in differences:
            with suppress(Unsupported):
                yield from (Region((relation(op, difference, translation),)) for op in ("<", ">", "<=", ">="))


def conditions_in(term: Term) -> list[Term]:
    """Those on which a number branches, taken apart."""
    found = [t.args[0] for t in subterms(term) if t.op in ("indicator", "if") and not t.loose]
    for condition in found:
        found += condition.args if condition.op in ("not", "and", "or") else ()
    return [it for it in dict.fromkeys(found) if it.op not in ("not", "and", "or")]


def from_term(term: Term, samples: Samples, translation: Translation) -> Source:
    """For a term with no sum in it: each of its conditions is taken as it is at a typical point."""

    def source(region: Region) -> Iterator[Expr]:
        typical = samples.point([2 * samples.threshold + 20 + 3 * i for i in range(len(samples.whole))], 1)
        for point in region.points(samples, [typical, *reversed(samples.probes)])[:1]:
            decided = term
            for condition in conditions_in(term):
                decided = replaced(decided, condition, make("bool", data=bool(samples.of(condition, point))))
            with suppress(Undecided):
                yield translation.expression(region.substituted(samples, decided))

    return source
