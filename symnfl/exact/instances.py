"""A statement at given sizes and values, and the evaluator's word on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symnfl.exact.evaluator import Evaluator, Oracle
from symnfl.exact.limits import DEFAULT_WORK
from symnfl.exact.values import Value, is_listable, to_term
from symnfl.logic.build import TRUE, conjunction, constraint
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Term, substitute, substitute_types
from symnfl.logic.types import Fin, Type, TypeVariable, substitute_type


@dataclass(frozen=True)
class Instance:
    sizes: dict[str, int]  # by type variable
    values: dict[str, Term]  # by parameter: closed terms, with `Fin` for each type variable


@dataclass(frozen=True)
class Judgement:
    meets_hypotheses: bool  # and what the parameters' types say
    claim_holds: bool  # True, and not evaluated, when a hypothesis fails
    fallbacks: tuple[str, ...] = ()
    used_oracle: bool = False
    # For each watched parameter that was applied, the arguments that mattered: see `grounds.Read`.
    reads: Mapping[str, set[tuple[Value, ...]]] = field(default_factory=dict, compare=False, repr=False)
    work: int = field(default=0, compare=False, repr=False)

    @property
    def refutes(self) -> bool:
        return self.meets_hypotheses and not self.claim_holds


class Sized:
    """A statement with sizes for its type variables. Only with all of them can it be evaluated."""

    def __init__(self, statement: Statement, sizes: Mapping[str, int]) -> None:
        self.statement = statement
        self.sizes = {t.name: sizes[t.name] for t in statement.type_parameters if t.name in sizes}
        self.types: dict[TypeVariable, Type] = {TypeVariable(name): Fin(n) for name, n in self.sizes.items()}
        self._terms: dict[Term, Term] = {}
        self.variables = {p.name: self.term(p.variable) for p in statement.parameters}
        self.premises = self.term(conjunction(statement.premises))
        self.claim = self.term(conjunction(statement.claims))

    def term(self, general: Term) -> Term:
        if general not in self._terms:
            self._terms[general] = substitute_types(general, self.types) if self.types else general
        return self._terms[general]

    def type(self, general: Type) -> Type:
        return substitute_type(general, self.types)

    def restated(self, fixed: Mapping[str, Term] = {}, conditions: Iterable[Term] = ()) -> Statement:
        """The statement at these sizes, with closed terms for some parameters, and with more hypotheses."""
        values = {self.variables[name]: value for name, value in fixed.items()}
        parameters, hypotheses = [], []
        for general in self.statement.parameters:
            parameter = Parameter(general.name, self.variables[general.name], self.type(general.declared))
            if parameter.name in fixed:
                hypotheses.append(constraint(parameter.variable, parameter.declared))
            else:
                parameters.append(parameter)
        hypotheses += [*map(self.term, self.statement.hypotheses), *conditions]
        return replace(
            self.statement,
            type_parameters=tuple(t for t in self.statement.type_parameters if t not in self.types),
            parameters=tuple(parameters),
            hypotheses=tuple(substitute(term, values) for term in hypotheses if term is not TRUE),
            claims=tuple(substitute(self.term(claim), values) for claim in self.statement.claims),
            scope=tuple(item for item in self.statement.scope if item[0] not in {*self.sizes, *fixed}),
            lets=(),
            proof=None,
            triggers=(),
            auto_lemmas=(),
            background=(),
        )

    def values(self, instance: Instance, oracle: Oracle | None = None) -> dict[str, Value]:
        evaluator = Evaluator(oracle=oracle)
        for name, var in self.variables.items():
            if instance.values[name].type != var.type or instance.values[name].free:
                raise ValueError(f"{name} needs a closed term of type {var.type}")
        return {name: evaluator.value(instance.values[name], settled=False) for name in self.variables}

    def tables(self, instance: Instance, oracle: Oracle | None = None) -> dict[str, Value]:
        """The values, with each small function written out."""
        values, evaluator = self.values(instance, oracle), Evaluator(oracle=oracle)
        small = (name for name, var in self.variables.items() if is_listable(var.type))
        return values | {name: evaluator.value(instance.values[name]) for name in small}

    def instance(self, values: Mapping[str, Value]) -> Instance:
        return Instance(dict(self.sizes), {n: to_term(values[n], v.type) for n, v in self.variables.items()})

    def evaluator(
        self,
        values: Mapping[str, Value],
        oracle: Oracle | None = None,
        work: int = DEFAULT_WORK,
        watched: Iterable[str] = (),
    ) -> Evaluator:
        bound = {var: values[name] for name, var in self.variables.items()}
        return Evaluator(bound, oracle=oracle, work=work, watched=[self.variables[n] for n in watched])

    def judge(self, evaluator: Evaluator) -> Judgement:
        before = evaluator.meter.left
        meets, grounds = evaluator.traced(self.premises)
        holds, reads = True, grounds.reads
        fallbacks, used_oracle = set(grounds.fallbacks), grounds.used_oracle
        if meets:
            holds, grounds = evaluator.traced(self.claim)
            fallbacks.update(grounds.fallbacks)
            used_oracle |= grounds.used_oracle
            for name, paths in grounds.reads.items():
                reads.setdefault(name, set()).update(paths)
        return Judgement(
            meets, holds, tuple(sorted(fallbacks)), used_oracle, reads, before - evaluator.meter.left
        )


def sized_at(statement: Statement, sizes: Mapping[str, int]) -> Sized:
    """A `Sized`, shared with the other callers that give the types these sizes."""
    return _sized(statement, tuple([(t.name, sizes[t.name]) for t in statement.type_parameters]))


@lru_cache(maxsize=64)
def _sized(statement: Statement, sizes: tuple[tuple[str, int], ...]) -> Sized:
    return Sized(statement, dict(sizes))


def judge(
    statement: Statement, instance: Instance, oracle: Oracle | None = None, *, work: int = DEFAULT_WORK
) -> Judgement:
    """Whether the instance meets the hypotheses and the claim; or `Undecided`."""
    sized = sized_at(statement, instance.sizes)
    return sized.judge(sized.evaluator(sized.values(instance, oracle), oracle, work))
