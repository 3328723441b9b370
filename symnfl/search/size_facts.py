"""What the hypotheses say about sizes and numbers alone, with each `card` and `len` an unknown integer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from itertools import starmap
from typing import cast

from symnfl.budget import Budget, Unsupported
from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Statement
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import Term, make, transform, type_variables_in, variable
from symnfl.logic.types import INT, NAT, REAL, Product, Seq, Type, TypeVariable
from symnfl.search.formulas.nodes import Formula, Number
from symnfl.search.formulas.sign_sets import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import SymbolicVariable
from symnfl.search.ground.values import NeedsBound
from symnfl.search.methods.portfolio import Portfolio
from symnfl.search.outcome import SearchOptions


class SizeFacts:
    """May raise `GivenUp`."""

    def __init__(self, statement: Statement, options: SearchOptions, budget: Budget) -> None:
        g = Grounder({}, budget)
        self.algebra, self.portfolio = g.algebra, Portfolio(g.normaliser, options)
        types = [t.name for t in statement.type_parameters]
        lengths = [p.name for p in statement.parameters if isinstance(p.variable.type, Seq)]
        declared: dict[Term, Type] = {variable(name, INT): NAT for name in (*types, *lengths)}
        declared |= {p.variable: p.declared for p in statement.parameters if p.variable.type in (INT, REAL)}
        values = {v: g.unknowns.make(type_, SymbolicVariable(v.data[0])) for v, type_ in declared.items()}
        g.fix(values)
        self.sizes = {v.data[0]: cast(Number, value) for v, value in values.items() if v.type == INT}
        self.known = [g.algebra.compare(self.sizes[name], POSITIVE) for name in types]
        for part in (part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)):
            # An integer's exponent may be a `card`, but not a variable.
            with suppress(IllTyped, NeedsBound, Unsupported):
                fact = transform(part, _unknown_size)
                if fact.free <= values.keys() and not type_variables_in(fact):
                    self.known.append(g.formula(fact))

    def _within(self, name: str, level: int) -> Formula:
        if name not in self.sizes:
            return True
        ends = ((level, NONPOSITIVE), (-level, NONNEGATIVE))
        return self.algebra.all(self.algebra.relate(self.sizes[name], end, signs) for end, signs in ends)

    def _beyond(self, name: str, level: int) -> Formula:
        return name not in self.sizes or self.algebra.negate(self._within(name, level))

    def _allow(self, *conditions: Formula) -> bool:
        """`False` only if these contradict the hypotheses."""
        return self.portfolio.attempt(self.algebra.all((*self.known, *conditions)), 0) is not False

    def allow_beyond(self, searched: Mapping[str, int], limits: Mapping[str, int]) -> bool:
        """`False` only if, within the limits, the hypotheses keep every size at most what was searched."""
        outside = self.algebra.any(starmap(self._beyond, searched.items()))
        return self._allow(outside, *starmap(self._within, limits.items()))

    def first_corner(self, wanted: Mapping[str, int], furthest: int) -> dict[str, int]:
        """Small sizes that the hypotheses allow together, each at least the wanted one where it can be."""
        for name, level in wanted.items():
            if self._allow(reaches := self._beyond(name, level - 1)):
                self.known.append(reaches)
        corner = {}
        for name, level in wanted.items():
            corner[name] = self.least(name, range(level, level + furthest))
            self.known.append(self._within(name, corner[name]))
        return corner if self._allow() else dict(wanted)

    def least(self, name: str, levels: range) -> int:
        """By bisection: the first of the levels that is allowed, or the one that follows them."""

        def reached(level: int) -> bool:
            return self._allow(self._within(name, level))

        doubled = (1 << k for k in range(len(levels).bit_length() + 1))
        far_enough = next((count for count in doubled if reached(levels.start + count - 1)), 0)
        return levels.start + bisect_left(levels[:far_enough], True, key=reached)


def _unknown_size(term: Term, _binders: int) -> Term | None:
    if term.op == "card":
        return _count(term.data)
    return variable(term.args[0].data[0], INT) if term.op == "len" and term.args[0].op == "var" else None


def _count(type_: Type) -> Term:
    if isinstance(type_, Product):
        return reduce(lambda a, b: make("mul", a, b), map(_count, type_.items))
    return variable(type_.name, INT) if isinstance(type_, TypeVariable) else make("card", data=type_)
