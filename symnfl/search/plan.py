"""Which sizes a statement has, and where each starts."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from symnfl.language.build import conjuncts
from symnfl.language.declarations import Parameter, Statement
from symnfl.language.terms import Term, type_variables_in
from symnfl.language.types import INT, Function, Product, Seq, Type, TypeVariable, erase
from symnfl.search.formulas.nodes import NONNEGATIVE, NONPOSITIVE, Formula
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import Owner
from symnfl.search.ground.values import NeedsBound
from symnfl.search.methods.portfolio import Portfolio
from symnfl.search.outcome import SearchOptions
from symnfl.search.symmetry import unordered_types
from symnfl.search.work import Budget, GivenUp

_SCANNED = 64  # levels, before the solver is asked
_MOST_SCANNED = 2048
_FURTHEST = 10**12
_WORK_TO_START = 400_000


def holds_values_of(type_: Type, kind: type | Type) -> bool:
    """Whether a value of the type has such parts. A function's domain is no part of it."""
    if type_ == kind or type(type_) is kind:
        return True
    match type_:
        case Product(items):
            return any(holds_values_of(item, kind) for item in items)
        case Function(_, inner) | Seq(inner):
            return holds_values_of(inner, kind)
    return False


@dataclass(frozen=True)
class Plan:
    statement: Statement
    # The parameters whose integers are tried one magnitude at a time. The others' are left to the solver.
    bounded: frozenset[str] = frozenset()
    # Likewise, variables of the claim's own quantifiers, and then those of the hypotheses'.
    quantified: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (
            *(t.name for t in self.statement.type_parameters),
            *(p.name for p in self.statement.parameters),
        )

    @cached_property
    def with_integers(self) -> frozenset[str]:
        return frozenset(p.name for p in self.statement.parameters if holds_values_of(p.variable.type, INT))

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """Type variables first."""
        statement = self.statement
        parameters = (
            p.name
            for p in statement.parameters
            if p.name in self.bounded or holds_values_of(p.variable.type, Seq)
        )
        return (*(t.name for t in statement.type_parameters), *parameters, *self.quantified, *self.assumed)

    @cached_property
    def unordered(self) -> list[TypeVariable]:
        statement = self.statement
        return unordered_types(statement.type_parameters, (*statement.hypotheses, *statement.claims))

    def first_level(self, name: str, limit: int | None, options: SearchOptions, queries: list[str]) -> int:
        """Below it, hypotheses that speak of this size alone cannot hold."""
        statement = self.statement
        facts = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)]
        budget, level = Budget(_WORK_TO_START), 0
        last = _FURTHEST if limit is None else limit
        parameter = next((p for p in statement.parameters if p.name == name), None)
        with suppress(GivenUp, NeedsBound):
            if TypeVariable(name) in statement.type_parameters:
                level = 1
                own = [f for f in facts if not f.free and type_variables_in(f) == {TypeVariable(name)}]
                while (
                    level < min(last, _MOST_SCANNED)
                    and _all_of(Grounder({name: level}, budget), own) is False
                ):
                    level += 1
            elif parameter is not None and erase(parameter.declared) == INT:
                own = [f for f in facts if f.free == {parameter.variable} and not type_variables_in(f)]
                g = Grounder({}, budget)
                while level < min(last, _MOST_SCANNED) and not _may_hold(g, own, parameter, level):
                    level += 1
                    if level == _SCANNED:
                        with suppress(NeedsBound):
                            return _least_magnitude(
                                own, parameter, range(level, last), budget, options, queries
                            )
        return level


def _all_of(g: Grounder, facts: Sequence[Term]) -> Formula:
    return g.algebra.all(g.run(fact) for fact in facts)


def _may_hold(g: Grounder, facts: Sequence[Term], parameter: Parameter, magnitude: int) -> bool:
    for value in (magnitude, -magnitude) if parameter.declared == INT else (magnitude,):
        g.fix({parameter.variable: value})
        if _all_of(g, facts) is not False:
            return True
    return False


def _least_magnitude(
    facts: Sequence[Term],
    parameter: Parameter,
    levels: range,
    budget: Budget,
    options: SearchOptions,
    queries: list[str],
) -> int:
    g = Grounder({}, budget)
    n = g.unknowns.make(parameter.declared, Owner(parameter.name))
    g.fix({parameter.variable: n})
    algebra, portfolio, formula = g.algebra, Portfolio(g.normaliser, options), _all_of(g, facts)

    def reached(level: int) -> bool:
        within = (algebra.relate(n, level, NONPOSITIVE), algebra.relate(n, -level, NONNEGATIVE))
        return portfolio.decide(algebra.all((formula, *within))) is not False

    level = (
        levels.start + bisect_left(levels, True, key=reached)
        if levels and reached(levels[-1])
        else levels.start
    )
    queries += portfolio.queries
    return level
