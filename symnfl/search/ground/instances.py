"""Ground instances for a universal hypothesis: the values that the rest of the statement mentions."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice, product
from typing import cast

from flint import fmpq

from symnfl.logic.types import INT, REAL, Function, Product, Seq, Type, erase, is_finite
from symnfl.search.formulas.nodes import Number
from symnfl.search.ground.context import Context
from symnfl.search.ground.values import Value, constant_function

_MOST_NUMBERS = 12
_MOST_INSTANCES = 512


class Instances:
    def __init__(self, g: Context) -> None:
        self.g = g
        self.skolem_constants: dict[Hashable, tuple[Value, Type]] = {}
        self._known: dict[Type, list[Value]] = {}

    def of(self, type_: Type) -> list[Value]:
        """Any list is sound. It is fixed when first asked for, so that there is no matching loop."""
        if type_ not in self._known:
            seen = [part for value, whole in self._mentioned() for part in _parts(value, whole, type_)]
            if type_ in (INT, REAL):
                seen = [self.g.algebra.canonical(cast(Number, x)) for x in (*seen, 0, 1)]
            if type_ == INT:
                known = [k for k in seen if type(k) is int and abs(k) < 64]
                seen += range(min(known), max(known))
            limit = _MOST_NUMBERS if type_ == REAL else _MOST_INSTANCES
            self._known[type_] = list(islice(dict.fromkeys([*seen, *self._small(type_)]), limit))
        return self._known[type_]

    def _mentioned(self) -> Iterator[tuple[Value, Type]]:
        for symbolic in self.g.unknowns.symbolic_variables:
            for table in symbolic.tables if not symbolic.depth else ():
                yield from ((key, table.domain) for key in list(table.entries))
        yield from ((value, erase(declared)) for value, declared in self.skolem_constants.values())
        yield from ((value, parameter.type) for parameter, value in self.g.parameters.items())

    def _small(self, type_: Type) -> list[Value]:
        shapes = self.g.shapes
        if shapes.has_at_most(type_, _MOST_INSTANCES):
            return list(shapes.elements(type_))
        match type_:
            case Product(items):
                return list(islice(product(*map(self.of, items)), _MOST_INSTANCES))
            case Seq(item):
                return [(), *((x,) for x in self.of(item)[:16])]
            case Function(domain, result):
                constants = list(map(constant_function, self.of(result)[:8]))
                uniform = result == REAL and is_finite(domain)
                return [*constants, *([lambda _: fmpq(1, shapes.count(domain))] if uniform else [])]
        return [fmpq(1, 2)] if type_ == REAL else [0]


def _parts(value: Value, whole: Type, wanted: Type) -> Iterator[Value]:
    if whole == wanted:
        yield value
    elif type(value) is tuple:
        for position, part in enumerate(value):
            match whole:
                case Product(items):
                    yield from _parts(part, items[position], wanted)
                case Function(_, inner) | Seq(inner):
                    yield from _parts(part, inner, wanted)
