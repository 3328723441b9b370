"""Symmetry reduction: permuting a type changes nothing, unless the statement can see its order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

from symnfl.logic.terms import Term, domain_of, subterms, unfold
from symnfl.logic.types import Function, Product, Seq, Type, TypeVariable, type_variables
from symnfl.search.ground.shapes import Element, Shapes

# Exchanges two elements of a type.
Swap = tuple[TypeVariable, int, int]
# A swap's effect on the elements of one type, which it takes apart unchecked, for speed.
Action = Callable[[Any], Element]

_MOST_DEFINITIONS = 2000  # polymorphic recursion can reach ever more of them


def unordered_types(candidates: Iterable[TypeVariable], roots: Iterable[Term]) -> list[TypeVariable]:
    ordered: set[TypeVariable] = set()
    waiting, names = list(roots), set()
    while waiting:
        for term in subterms(waiting.pop()):
            if term.op == "def" and term not in names:
                names.add(term)
                waiting.append(unfold(term))
            ordered.update(_whose_order_is_seen(term))
        if len(names) > _MOST_DEFINITIONS:
            return []
    return [candidate for candidate in candidates if candidate not in ordered]


def _whose_order_is_seen(term: Term) -> Iterable[TypeVariable]:
    if term.op == "index":
        return type_variables(term.args[0].type)
    if term.op == "concat" and term.args[0].op in ("universe", "sequences"):
        return type_variables(domain_of(term.args[0]))
    if term.op in ("argmin", "argmax"):
        return type_variables(term.type)
    if term.op in ("default", "at", "table"):
        return _in_default(term.type)
    return ()


def _in_default(type_: Type) -> Iterable[TypeVariable]:
    """The types whose element 0 is part of this type's default."""
    match type_:
        case Product(items):
            return [variable for item in items for variable in _in_default(item)]
        case Function(_, result):
            return _in_default(result)
    return [type_] if isinstance(type_, TypeVariable) else []


class Symmetry:
    def __init__(self, shapes: Shapes, types: Sequence[TypeVariable]) -> None:
        self.shapes, self.types = shapes, types
        self._actions: dict[tuple[Swap, Type], Action] = {}
        self._orbits: dict[tuple[Type, int | None, tuple[Swap, ...]], list[Element]] = {}

    def representatives(
        self, type_: Type, length: int | None, fixed: Sequence[tuple[Element, Type]]
    ) -> list[Element]:
        """Any value of the type becomes one of these by a renaming that keeps `fixed` as it is."""
        key = type_, length, tuple(self._swaps_that_keep(fixed, set(type_variables(type_))))
        if key not in self._orbits:
            values: Sequence[Element]
            if isinstance(type_, Seq):
                values = self.shapes.sequences(type_.item, length or 0)
            else:
                values = self.shapes.elements(type_)
            actions = [self._action(swap, type_) for swap in key[2]]
            seen: set[Element] = set()
            self._orbits[key] = [
                value for value in values if value not in seen and self._visit(value, actions, seen)
            ]
        return self._orbits[key]

    def _visit(self, start: Element, actions: Sequence[Action], seen: set[Element]) -> bool:
        seen.add(start)
        waiting = [start]
        while waiting:
            self.shapes.budget.spend(1 + 2 * len(actions))
            value = waiting.pop()
            new = [image for action in actions if (image := action(value)) not in seen]
            seen.update(new)
            waiting += new
        return True

    def _swaps_that_keep(
        self, fixed: Sequence[tuple[Element, Type]], among: set[TypeVariable]
    ) -> Iterable[Swap]:
        """Enough of them to join each element to all that it can be exchanged with."""
        for type_ in self.types:
            joined: set[int] = set()
            for a, b in combinations(range(self.shapes.count(type_)), 2) if type_ in among else ():
                self.shapes.budget.spend(1 + 3 * len(fixed))
                if (
                    a not in joined
                    and b not in joined
                    and all(self._action((type_, a, b), t)(v) == v for v, t in fixed)
                ):
                    joined.add(b)
                    yield type_, a, b

    def _action(self, swap: Swap, type_: Type) -> Action:
        if (swap, type_) not in self._actions:
            self._actions[swap, type_] = self._new_action(swap, type_)
        return self._actions[swap, type_]

    def _new_action(self, swap: Swap, type_: Type) -> Action:
        swapped, a, b = swap
        if swapped not in type_variables(type_):
            return lambda value: value
        match type_:
            case Product(items):
                parts = [self._action(swap, item) for item in items]
                return lambda value: tuple([act(x) for act, x in zip(parts, value, strict=True)])
            case Seq(item):
                act = self._action(swap, item)
                return lambda value: tuple(map(act, value))
            case Function(domain, result):
                on_domain, act = self._action(swap, domain), self._action(swap, result)
                sources = [self.shapes.positions(domain)[on_domain(x)] for x in self.shapes.elements(domain)]
                return lambda value: tuple([act(value[k]) for k in sources])
        return lambda value: b if value == a else a if value == b else value
