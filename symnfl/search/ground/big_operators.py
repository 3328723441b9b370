"""Sums, products, extremes, lists and finite quantifiers, in which each element has a guard."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any, cast

from symnfl.budget import TooLarge
from symnfl.logic.build import TRUE
from symnfl.logic.terms import Term, domain_of
from symnfl.logic.types import Seq
from symnfl.search.formulas.nodes import Formula, Number, Poly
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symnfl.search.ground.context import Context
from symnfl.search.ground.values import Code, Scope, V, Value
from symnfl.search.limits import MAX_ELEMENTS

# Runs of elements. The elements of a run count only where its guard holds.
Runs = Sequence[tuple[Formula, Sequence[Value]]]
# A guard, an element, and the body's value there.
Rows = Iterator[tuple[Formula, Value, V]]

_PACE = 256  # elements between two estimates of the work that remains


def domain_code(g: Context, domain: Term) -> Callable[[Scope], Runs]:
    element = domain_of(domain)
    args = [g.compiled(arg).run for arg in domain.args]
    numbers = cast("list[Code[Number]]", args)
    if domain.op == "universe":
        runs: list[tuple[Formula, Sequence[Value]]] = []

        def universe(_: Scope) -> Runs:
            if not runs:
                runs.append((True, g.shapes.elements(element)))
            return runs

        return universe
    if domain.op == "entries":
        return lambda scope: g.values.lengths(args[0](scope))
    if domain.op == "sequences":
        assert isinstance(element, Seq)
        return lambda scope: [
            (c, g.shapes.sequences(element.item, n)) for c, n in g.values.integers(numbers[0](scope))
        ]
    return lambda scope: _range(g, numbers[0](scope), numbers[1](scope))


def _range(g: Context, start: Number, stop: Number) -> Runs:
    algebra = g.algebra
    if type(start) is Poly and type(width := algebra.subtract(stop, start)) is not Poly:
        return [(True, [algebra.add(start, k) for k in _bounded(0, int(width))])]
    if type(start) is int and type(stop) is int:
        return [(True, _bounded(start, stop))]
    starts, stops = ([n for _, n in g.values.integers(end)] for end in (start, stop))
    return [
        (algebra.all((algebra.relate(start, k, NONPOSITIVE), algebra.relate(stop, k, POSITIVE))), (k,))
        for k in _bounded(min(starts, default=0), max(stops, default=0))
    ]


def _bounded(start: int, stop: int) -> range:
    if stop - start > MAX_ELEMENTS:
        raise TooLarge(f"a range has more than {MAX_ELEMENTS:,} elements")
    return range(start, max(start, stop))


def enumeration(g: Context, term: Term) -> Code[Value]:
    """The code that runs through every element of the operator's domain."""
    combine = _COMBINE[term.op]
    domain = domain_code(g, term.args[0])
    keep, body = (g.compiled(function.args[0]) for function in term.args[1:])
    filtered, kept, value = term.args[1].args[0] is not TRUE, cast("Code[Formula]", keep.run), body.run
    cost, budget, both = 1 + (keep.operations + body.operations) // 6, g.budget, g.algebra.all
    exhaustive = term.op not in ("all", "any")

    def rows(scope: Scope) -> Rows[Value]:
        for outer, elements in domain(scope):
            for start in range(0, len(elements) if outer is not False else 0, _PACE):
                before = budget.spent
                run = elements[start : start + _PACE] if len(elements) > _PACE else elements
                budget.spend(cost * len(run))
                for element in run:
                    inner = element, scope
                    guard = kept(inner) if filtered else True
                    if outer is not True:
                        guard = both((outer, guard))
                    if guard is not False:
                        yield guard, element, value(inner)
                if (
                    start
                    and exhaustive
                    and (budget.spent - before) * (len(elements) - start) > 4 * _PACE * budget.limit
                ):
                    raise budget.exhausted()

    return lambda scope: combine(g, term, rows(scope))


def _all(g: Context, term: Term, rows: Rows[Formula]) -> Value:
    return g.algebra.all(v if c is True else g.algebra.implies(c, v) for c, _, v in rows)


def _any(g: Context, term: Term, rows: Rows[Formula]) -> Value:
    return g.algebra.any(v if c is True else g.algebra.all((c, v)) for c, _, v in rows)


def _product(g: Context, term: Term, rows: Rows[Number]) -> Value:
    result: Number = 1
    for guard, _, value in rows:
        factor = value if guard is True else g.algebra.select(guard, value, 1)
        result = g.algebra.multiply(result, factor)
    return result


def _extreme(g: Context, term: Term, rows: Rows[Number]) -> Value:
    algebra = g.algebra
    pick = algebra.maximum if term.op == "max" else algebra.minimum
    cases = [(guard, value) for guard, _, value in rows]
    certain = [value for guard, value in cases if guard is True]
    if len(certain) == len(cases):
        return pick(certain) if certain else 0
    constants = [(guard, value) for guard, value in cases if type(value) is not Poly]
    if len(constants) == len(cases):
        constants.sort(key=lambda case: case[1], reverse=term.op == "max")
        return algebra.total(g.values.prioritised(constants)[0])
    # An element that is left out stands in as one that is kept, which changes nothing.
    stand_in = certain[0] if certain else algebra.total(g.values.prioritised(cases)[0])
    return pick([algebra.select(guard, value, stand_in) for guard, value in cases])


def _first_best(g: Context, term: Term, rows: Rows[Number]) -> Value:
    algebra, table = g.algebra, list(rows)
    strictly, weakly = (POSITIVE, NONNEGATIVE) if term.op == "argmax" else (NEGATIVE, NONPOSITIVE)
    if table and all(guard is True and type(value) is not Poly for guard, _, value in table):
        return (max if term.op == "argmax" else min)(table, key=itemgetter(2))[1]
    cases = [(algebra.negate(algebra.any([guard for guard, _, _ in table])), g.values.default(term.type))]
    for i, (guard, element, value) in enumerate(table):
        beats = (
            algebra.implies(other_guard, algebra.relate(value, other, strictly if j < i else weakly))
            for j, (other_guard, _, other) in enumerate(table)
            if j != i
        )
        cases.append((algebra.all((guard, algebra.all(beats))), element))
    return g.values.merge(cases, term.type)


def _concatenation(g: Context, term: Term, rows: Rows[Value]) -> Value:
    result: Value = ()
    pending: list[Value] = []
    for guard, _, part in rows:
        if guard is True and type(part) is tuple:
            g.budget.spend(len(part) // 8)
            pending += part
            continue
        part = g.values.merge([(guard, part), (g.algebra.negate(guard), ())], term.type)
        result = g.values.append(g.values.append(result, tuple(pending), term.type), part, term.type)
        pending.clear()
    return g.values.append(result, tuple(pending), term.type) if result else tuple(pending)


_COMBINE: dict[str, Callable[[Context, Term, Rows[Any]], Value]] = {
    "sum": lambda g, _, rows: g.algebra.total((guard, value) for guard, _, value in rows),
    "all": _all,
    "any": _any,
    "prod": _product,
    "min": _extreme,
    "max": _extreme,
    "argmin": _first_best,
    "argmax": _first_best,
    "concat": _concatenation,
}
