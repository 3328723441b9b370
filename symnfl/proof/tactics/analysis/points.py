"""Floating-point values of the unknowns that meet the facts. They steer the search; no proof uses them."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from symnfl.budget import Budget
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT
from symnfl.proof.tactics.analysis.expressions import (
    argument,
    atoms,
    atoms_of,
    is_interpreted,
    minus,
    polynomial,
    unknowns,
)

ENOUGH = 40
_MOST_REPAIRS = 25
_LARGEST_EXPONENT = 250
# Relative to the size of the terms. A fact must hold more exactly than a claim must fail.
_ROUNDING, _MARGIN, _FEW_DIGITS_LEFT = 1e-13, 1e-9, 1e-5


@lru_cache(maxsize=1 << 14)
def _monomials(term: Term) -> tuple[tuple[float, tuple[Term, ...]], ...]:
    return tuple((float(c), monomial) for monomial, c in polynomial(term).items())


@lru_cache(maxsize=1 << 14)
def _difference(comparison: Term) -> Term:
    return minus(*comparison.args[::-1])


class Point:
    """What overflows, or has no value here, is NaN."""

    def __init__(self, values: dict[Term, float]) -> None:
        self.values, self._atoms = values, dict(values)

    def moved(self, unknown: Term, value: float) -> "Point":
        return Point({**self.values, unknown: value})

    def value(self, term: Term) -> float:
        return sum(self._summands(term))

    def sign(self, term: Term, margin: float = _MARGIN) -> int:
        """0 unless it is clear."""
        summands = self._summands(term)
        total, noise = sum(summands), margin * sum(map(abs, summands)) + min(margin, _MARGIN) / 1000
        return (total > noise) - (total < -noise)

    def meets(self, formula: Term) -> bool:
        match formula.op:
            case "bool":
                return bool(formula.data)
            case "not":
                return not self.meets(formula.args[0])
            case "and":
                return all(map(self.meets, formula.args))
            case "le" | "lt" | "eq" if is_interpreted(formula):
                sign = self.sign(_difference(formula), _ROUNDING)
                return sign > 0 and formula.op != "eq" or sign == 0 and formula.op != "lt"
        return self.values.get(formula) == 1

    def breaks(self, formula: Term) -> bool:
        """Whether it is clearly false, for a comparison or a denied equation."""
        if formula.op == "not":
            return formula.args[0].op == "eq" and self._is_zero(formula.args[0])
        if formula.op not in ("le", "lt", "eq") or not is_interpreted(formula):
            return False
        sign = self.sign(_difference(formula))
        return sign < 0 or (sign > 0 if formula.op == "eq" else formula.op == "lt" and self._is_zero(formula))

    def _is_zero(self, comparison: Term) -> bool:
        return is_interpreted(comparison) and self.value(_difference(comparison)) == 0

    def _summands(self, term: Term) -> list[float]:
        try:
            return [math.prod(map(self._atom, monomial), start=c) for c, monomial in _monomials(term)]
        except OverflowError:
            return [math.nan]

    def _atom(self, atom: Term) -> float:
        if atom not in self._atoms:
            self._atoms[atom] = self._function(atom) if is_interpreted(atom) else math.nan
        return self._atoms[atom]

    def _function(self, atom: Term) -> float:
        if atom.op == "indicator":
            return float(self.meets(atom.args[0]))
        x = self.value(argument(atom))
        cancels = atom.op != "exp" and self.sign(argument(atom), _FEW_DIGITS_LEFT) == 0
        if not math.isfinite(x) or cancels and (x or atoms_of([argument(atom)], "exp")):
            return math.nan
        match atom.op:
            case "exp":
                return math.exp(x) if abs(x) < _LARGEST_EXPONENT else math.nan
            case "log":
                return math.log(x) if x > 0 else 0
            case "sqrt":
                return math.sqrt(max(x, 0))
            case "div":
                return 1 / x if x else 0
        n = self.value(atom.args[1])
        if not x:
            return float(n == 0)
        return math.pow(x, round(n)) if abs(n * math.log(abs(x))) < _LARGEST_EXPONENT else math.nan


def sample(
    facts: Sequence[Term], wanted: Iterable[Term], starts: Sequence[Point], budget: Budget
) -> list[Point]:
    """Those of `starts` that meet the facts, and more if they are few."""
    found = [point for point in starts if all(map(point.meets, facts))]
    if len(found) >= ENOUGH // 2:
        return found
    random = Random(0)
    variables = list(dict.fromkeys([*wanted, *(x for fact in facts for x in unknowns(fact))]))
    for attempt in range(2 * ENOUGH):
        if len(found) >= ENOUGH or attempt == ENOUGH // 3 and not found:
            break
        known = starts[attempt].values if attempt < len(starts) else {}
        point = Point({x: _drawn(x, random) for x in variables} | known)
        for repairs in range(_MOST_REPAIRS):
            broken = next((fact for fact in facts if not point.meets(fact)), None)
            if broken is None:
                found += [point] * all(math.isfinite(point.value(a)) for a in _numbers(facts))
            if broken is None or not unknowns(broken):
                break
            point = _repaired(point, broken, random)
            budget.spend(repairs % 8 == 0)
    return found


def _numbers(facts: Sequence[Term]) -> Iterable[Term]:
    return (atom for fact in facts for atom in atoms(fact) if atom.type != BOOL)


def _drawn(unknown: Term, random: Random) -> float:
    if unknown.type == BOOL:
        return random.randrange(2)
    if unknown.type == INT:
        return random.choice([0, 1, 1, 2, 3, -1, random.randrange(12), random.randrange(80)])
    size = random.choice(
        [random.random(), random.random(), 4 * random.random(), 10 ** random.uniform(-2, 1.6)]
    )
    return random.choice([0, 1, -size, -size, *[size] * 8])


def _repaired(point: Point, fact: Term, random: Random) -> Point:
    """Draws one unknown again, or moves it to the edge of what the fact allows, where claims are tight."""
    x = random.choice(unknowns(fact))
    comparison = fact.args[0] if fact.op == "not" else fact
    value = _drawn(x, random)
    if comparison.op in ("le", "eq") and is_interpreted(comparison) and random.random() < 0.7:
        old = point.values[x]
        here, there = (p.value(_difference(comparison)) for p in (point, point.moved(x, old + 1)))
        if math.isfinite(here - there) and here != there:
            step = here / (here - there)
            beyond = 0 if fact.op == "eq" else random.choice([0, abs(value), abs(value * step)])
            value = old + step + math.copysign(beyond, step if step else random.choice([-1, 1]))
            value = float(f"{value:.15g}") if abs(value) > 1e-12 else 0
            if x.type == INT and math.isfinite(value):
                value = math.ceil(value - 1e-9) if step > 0 else math.floor(value + 1e-9)
    return point.moved(x, float(value))
