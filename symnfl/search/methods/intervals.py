"""Shows a formula false on a bounded box by halving it until Arb's balls settle every piece."""

from __future__ import annotations

from collections import deque
from typing import Literal

from flint import arb, fmpq

from symnfl.exact.precision import at_precision
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model, satisfies
from symnfl.search.formulas.nodes import Node, Number, Poly, blocks_of, parts_of
from symnfl.search.formulas.numeric import Enclosure, Valuation
from symnfl.search.formulas.polynomials import ONE, body
from symnfl.search.formulas.rationals import Rational, floor, int_if_whole
from symnfl.search.formulas.rewrite import facts_in
from symnfl.search.formulas.sign_sets import NEGATIVE, POSITIVE
from symnfl.search.formulas.traits import QUANTIFIERS
from symnfl.search.methods.regions import is_linear_fact

Box = dict[Node, tuple[Rational, Rational]]

_MOST_DIMENSIONS = 6
_NARROWEST = fmpq(1, 1 << 40)


def _bounding_box(algebra: Functions, formula: Node) -> Box | None:
    """A simplex's last entry is left out, since the others fix it."""
    variables = [w for block in blocks_of(algebra.variables_in(formula.support)) for w in block]
    lows: dict[Node, Rational] = {v: 0 for v in variables if v.op == "choice" or not v.signs & NEGATIVE}
    highs: dict[Node, Rational] = {v: 1 for v in variables if v.unit}
    highs |= {v: v.size - 1 for v in variables if v.op == "choice"}
    facts = [
        (body(subject).terms, side)
        for subject, signs in facts_in(parts_of("and", formula)).items()
        if is_linear_fact(algebra, subject, signs)
        and all(atom.op in ("real", "int") for atom in algebra.mentioned(body(subject)))
        for side, excluded in ((1, NEGATIVE), (-1, POSITIVE))
        if not signs & excluded
    ]
    for terms, side in facts * 3:
        row = {algebra.nodes[atoms[0]]: side * c for (_, atoms), c in terms.items() if atoms}
        for variable, c in row.items():
            others = [(v, d, highs if d > 0 else lows) for v, d in row.items() if v is not variable]
            if all(v in ends for v, _, ends in others):
                bound = -fmpq(side * terms.get(ONE, 0) + sum(d * ends[v] for v, d, ends in others)) / c
                bounds, tighter = (lows, max) if c > 0 else (highs, min)
                bounds[variable] = tighter(bound, bounds.get(variable, bound))
    free = [v for v in variables if not (v.simplex and v is v.simplex[-1])]
    if len(free) > _MOST_DIMENSIONS or any(v not in lows or v not in highs for v in free):
        return None
    return {
        v: (fmpq(lows[v]), fmpq(highs[v])) if v.op == "real" else (-floor(-lows[v]), floor(highs[v]))
        for v in free
    }


class _OnBox(Valuation):
    """Also bounds `x * log(x)` near 0, where the log alone has no bound."""

    def number(self, value: Number) -> Enclosure:
        if type(value) is not Poly:
            return value
        nodes, rest = self.logic.nodes, {}
        total: Enclosure = 0
        for (guard, atoms), c in value.terms.items():
            pair = next(
                (
                    (i, x)
                    for i in atoms
                    if nodes[i].op == "log" and (x := _factor_of_log(nodes[i])) and x.id in atoms
                ),
                None,
            )
            if pair is None or type(ball := self.atom(pair[1])) is not arb or not ball.is_finite():
                rest[guard, atoms] = c
                continue
            others = list(atoms)
            others.remove(pair[0])
            others.remove(pair[1].id)
            total = total + super().number(Poly({(guard, tuple(others)): c})) * _x_log_x(ball)
        return total + super().number(Poly(rest))


def _factor_of_log(log: Node) -> Node | None:
    named = argument.named if type(argument := log.arguments[0]) is Poly else None
    return named[1] if named and named[0] == 1 else None


def _x_log_x(x: arb) -> arb:
    """It is 0 up to 0, falls until 1 / e, and then rises."""
    low, high = (end * end.log() if end > 0 else arb(0) for end in (x.lower(), x.upper()))
    turn = arb(-1).exp()
    return low.union(high) if x < turn or x > turn else low.union(high).union(-turn)


def _halves(box: Box) -> list[Box] | None:
    wide = [v for v, (low, high) in box.items() if high - low > _NARROWEST]
    if not wide:
        return None
    variable = max(wide, key=lambda v: (v.op != "real", box[v][1] - box[v][0]))
    low, high = box[variable]
    middle = fmpq(low + high) / 2 if variable.op == "real" else (low + high) // 2
    return [box | {variable: (low, middle)}, box | {variable: (middle + (variable.op != "real"), high)}]


def subdivide(algebra: Functions, formula: Node) -> Model | Literal[False] | None:
    whole = None if formula.traits & QUANTIFIERS else _bounding_box(algebra, formula)
    if whole is None:
        return None
    simplices = blocks_of(v for v in whole if v.simplex)
    waiting = deque([whole] if all(low <= high for low, high in whole.values()) else [])
    with at_precision(80):
        while waiting:
            box = waiting.popleft()
            algebra.budget.spend(30 + 12 * len(box))
            spans = dict(box)
            for *others, last in simplices:
                spans[last] = max(0, 1 - sum(box[v][1] for v in others)), 1 - sum(box[v][0] for v in others)
            if any(high < low for low, high in spans.values()):
                continue
            if all(low == high for v, (low, high) in box.items() if v.op == "choice"):
                balls = {
                    v: low if low == high else arb(low).union(arb(high)) for v, (low, high) in spans.items()
                }
                if _OnBox(algebra, balls).holds(formula) is False:
                    continue
                centre = {
                    v: int_if_whole(fmpq(low + high) / 2) if v.op == "real" else low
                    for v, (low, high) in box.items()
                }
                centre |= {
                    last: int_if_whole(1 - sum(centre[v] for v in others)) for *others, last in simplices
                }
                inside = all(v.op == "choice" or algebra.signs(x) & v.signs for v, x in centre.items())
                if inside and satisfies(algebra, centre, formula):
                    return dict(centre)
            if (halves := _halves(box)) is None:
                return None
            waiting += halves
    return False
