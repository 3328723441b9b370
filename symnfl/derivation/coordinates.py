"""A statement's parameters as single numbers: `D: Dist[Fin[3]]` is two, and a type variable is its size."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from random import Random

from symnfl.counterexamples.random_values import Point as RandomPoint
from symnfl.counterexamples.random_values import Source
from symnfl.exact.evaluator import Evaluator, Oracle
from symnfl.exact.values import Value, elements, has_at_most, to_term
from symnfl.logic.build import conjunction, number
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make, substitute, substitute_types, variable
from symnfl.logic.types import (
    INT,
    NAT,
    PROB,
    REAL,
    Fin,
    Function,
    Product,
    Refined,
    Seq,
    Type,
    TypeVariable,
    erase,
    substitute_type,
    type_variables,
)
from symnfl.search.sizes import size_names

_MOST_ENTRIES = 16  # of a function or a sequence that is taken apart


@dataclass(frozen=True)
class Axis:
    term: Term  # a variable, or the `card` of a type variable
    declared: Type

    @property
    def is_whole(self) -> bool:
        return self.term.type == INT

    @property
    def least(self) -> int | None:
        return 1 if self.term.op == "card" else 0 if self.declared in (NAT, PROB) else None

    def admits(self, value: Value) -> bool:
        is_whole_enough = not self.is_whole or value.denominator == 1
        return (
            is_whole_enough
            and (self.least is None or value >= self.least)
            and (self.declared != PROB or value <= 1)
        )


@dataclass(frozen=True)
class Point:
    values: tuple[Value, ...]  # along the axes
    seed: int = 0  # of the other parameters' random values


class Coordinates:
    def __init__(self, frame: Statement) -> None:
        self._entries: dict[Term, Term] = {}  # what each new variable stands for
        self.simplices: list[tuple[list[Term], Term]] = []  # a `Dist`: its variables, and its last entry
        self._parameters: list[Parameter] = []
        self._constraints: list[Term] = []
        lengths = {it.args[0].args[0]: int(it.args[1].data) for it in frame.hypotheses}
        self._values = {
            p.variable: self._apart(p.variable, p.declared, lengths.get(p.variable)) for p in frame.parameters
        }
        hypotheses = (*map(self.flat, frame.hypotheses), *self._constraints)
        self.frame = replace(frame, parameters=tuple(self._parameters), hypotheses=hypotheses)
        numbers = [p for p in self._parameters if p.variable.type in (INT, REAL)]
        self.others = [p for p in self._parameters if p not in numbers]
        self.axes = [Axis(make("card", data=it), NAT) for it in frame.type_parameters]
        self.axes += (Axis(p.variable, p.declared) for p in numbers)

    def _apart(self, part: Term, declared: Type, length: int | None = None) -> Term:
        """The part, built from variables of its own."""
        type_ = erase(declared)
        match declared:
            case Product(items):
                return make(
                    "tuple", *(self._apart(make("project", part, data=i), t) for i, t in enumerate(items))
                )
            case Seq(item) if length is not None and length <= _MOST_ENTRIES:
                return make(
                    "list",
                    *(self._apart(make("at", part, number(i)), item) for i in range(length)),
                    type=type_,
                )
            case Function(domain, _) | Refined("Dist", Function(domain, _)) if _is_small(erase(domain)):
                keys = [to_term(key, erase(domain)) for key in elements(erase(domain))]
                entries = [make("apply", part, key) for key in keys]
                if isinstance(declared, Function):
                    values = [self._apart(entry, declared.result) for entry in entries]
                else:
                    values = [self._apart(entry, PROB) for entry in entries[:-1]]
                    self.simplices.append((list(values), entries[-1]))
                    values.append(reduce(lambda a, b: make("sub", a, b), values, number(1, REAL)))
                    self._constraints += [make("le", number(0, REAL), values[-1])] * (len(values) > 2)
                return make(
                    "table", *(it for pair in zip(keys, values, strict=True) for it in pair), type=type_
                )
        new = part if part.op == "var" else variable(show(part), type_)
        self._entries[new] = part
        self._parameters.append(Parameter(new.data[0], new, declared))
        return new

    def flat(self, term: Term) -> Term:
        return substitute(term, self._values)

    def restored(self, term: Term) -> Term:
        """In the statement's own parameters."""
        return substitute(term, self._entries)

    def axes_in(self, *terms: Term) -> list[Axis]:
        return [it for it in self.axes if it.term.op == "card" or any(it.term in t.free for t in terms)]

    def evaluator(self, point: Point, work: int, oracle: Oracle | None = None) -> AtPoint:
        along = dict(zip((axis.term for axis in self.axes), point.values, strict=True))
        types = {it.data: Fin(size) for it, size in along.items() if it.op == "card"}
        values = {it: value for it, value in along.items() if it.op == "var"}
        source = Source(Random(point.seed), (), (1, 2))
        source.scale = 2
        for p in self.others:
            drawn = RandomPoint(source, {}, {p.name: size_names(p.name, p.variable.type)}, {})
            values[_at(p.variable, tuple(types.items()))] = drawn.value(
                substitute_type(p.declared, types), (p.name,)
            )
        return AtPoint(Evaluator(values, oracle=oracle, work=work), types)

    def admits(self, point: Point) -> bool:
        return all(map(Axis.admits, self.axes, point.values)) and (
            not self.frame.hypotheses
            or self.evaluator(point, 10_000).value(conjunction(self.frame.hypotheses))
        )


@dataclass(frozen=True)
class AtPoint:
    evaluator: Evaluator
    types: Mapping[TypeVariable, Type]

    def value(self, term: Term) -> Value:
        """Or `Undecided`."""
        return self.evaluator.value(_at(term, tuple(self.types.items())))


@lru_cache(maxsize=1 << 12)
def _at(term: Term, types: tuple[tuple[TypeVariable, Type], ...]) -> Term:
    return substitute_types(term, dict(types)) if types else term


def _is_small(domain: Type) -> bool:
    return not any(type_variables(domain)) and has_at_most(domain, _MOST_ENTRIES)
