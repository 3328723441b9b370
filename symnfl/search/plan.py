"""Which sizes a statement has, and where each starts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from symnfl.budget import Budget, Undecided
from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Term, type_variables_in
from symnfl.logic.types import INT, TypeVariable
from symnfl.search.formulas.nodes import Formula
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.quantifiers import ASSUMED
from symnfl.search.ground.values import NeedsBound
from symnfl.search.outcome import SearchOptions
from symnfl.search.size_facts import SizeFacts
from symnfl.search.sizes import SizeNames, size_names
from symnfl.search.symmetry import unordered_types

_SCANNED = 64  # levels, before the solver is asked
_MOST_SCANNED = 2048
_FURTHEST = 10**12
_WORK_TO_START = 1_000_000


@dataclass(frozen=True)
class Plan:
    statement: Statement
    # The parameters whose integers are tried one magnitude at a time. The others' are left to the solver.
    bounded: frozenset[str] = frozenset()
    # Likewise, quantified variables.
    quantified: tuple[str, ...] = ()
    far: bool = False  # whether to ask the solver where the sizes start, since no small ones will do
    any_length: bool = False  # whether sequences stay symbolic too, which serves if none is run through

    @cached_property
    def of_parameters(self) -> dict[str, SizeNames]:
        return {p.name: size_names(p.name, p.variable.type) for p in self.statement.parameters}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The type variables and the parameters, each followed by its sizes."""
        own = (size for name, sizes in self.of_parameters.items() for size in (name, *sizes) if size)
        return (*(t.name for t in self.statement.type_parameters), *dict.fromkeys(own))

    @cached_property
    def with_integers(self) -> frozenset[str]:
        return frozenset(name for name, sizes in self.of_parameters.items() if sizes.magnitude)

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """Type variables first."""
        names: list[str | None] = [t.name for t in self.statement.type_parameters]
        for name, sizes in self.of_parameters.items():
            names += () if self.any_length else (sizes.length, sizes.inner_length)
            names += (sizes.magnitude,) if name in self.bounded else ()
        return (*filter(None, names), *self.quantified)

    @cached_property
    def assumed(self) -> list[str]:
        """The quantified variables whose small values cover no size wholly: see `ASSUMED`."""
        return [name.removeprefix(ASSUMED) for name in self.quantified if name.startswith(ASSUMED)]

    @cached_property
    def unordered(self) -> list[TypeVariable]:
        statement = self.statement
        return unordered_types(statement.type_parameters, (*statement.hypotheses, *statement.claims))

    def first_level(self, name: str, limit: int | None, options: SearchOptions, queries: list[str]) -> int:
        """Below it, the hypotheses cannot hold."""
        statement = self.statement
        facts = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)]
        budget, level = Budget(_WORK_TO_START), 0
        last = _FURTHEST if limit is None else limit
        integers = {p.name: p for p in statement.parameters if p.variable.type == INT}
        with suppress(Undecided, NeedsBound):
            if TypeVariable(name) in statement.type_parameters:
                level = 1
                own = [f for f in facts if not f.free and type_variables_in(f) == {TypeVariable(name)}]
                while (
                    level < min(last, _MOST_SCANNED)
                    and _all_of(Grounder({name: level}, budget), own) is False
                ):
                    level += 1
            elif name in integers:
                facts, g = [f for f in facts if not type_variables_in(f)], Grounder({}, budget)
                own = [f for f in facts if f.free == {integers[name].variable}]
                while level < min(last, _SCANNED) and not _may_hold(g, own, integers[name], level):
                    level += 1
            if self.far or level == (_SCANNED if name in integers else _MOST_SCANNED):
                size_facts = SizeFacts(statement, options, budget)
                level = size_facts.least(name, range(level, last))
                queries += size_facts.portfolio.queries
        return level


def _all_of(g: Grounder, facts: Sequence[Term]) -> Formula:
    return g.algebra.all(g.formula(fact) for fact in facts)


def _may_hold(g: Grounder, facts: Sequence[Term], parameter: Parameter, magnitude: int) -> bool:
    for value in (magnitude, -magnitude) if parameter.declared == INT else (magnitude,):
        g.fix({parameter.variable: value})
        if _all_of(g, facts) is not False:
            return True
    return False
