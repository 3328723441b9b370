"""Values at which to instantiate a universal hypothesis: those that the rest of the statement mentions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import TYPE_CHECKING

from flint import fmpq

from symnfl.logic.types import INT, REAL, Function, Product, Seq, Type, erase, is_finite
from symnfl.search.ground.shapes import Value

if TYPE_CHECKING:
    from symnfl.search.ground.grounder import Grounder

_MOST_NUMBERS = 12
_MOST_INSTANCES = 512


def instances(g: Grounder, type_: Type) -> list[Value]:
    """Any list is sound. It is fixed when it is first asked for, so that instances do not breed instances."""
    pools = g.quantifiers.pools
    if type_ not in pools:
        seen = [part for value, whole in _mentioned(g) for part in _parts(g, value, whole, type_)]
        if type_ in (INT, REAL):
            seen = [g.algebra.canonical(x) for x in (*seen, 0, 1)]
        if type_ == INT:
            known = [k for k in seen if type(k) is int and abs(k) < 64]
            seen += range(min(known), max(known))
        limit = _MOST_NUMBERS if type_ == REAL else _MOST_INSTANCES
        pools[type_] = list(islice(dict.fromkeys([*seen, *_small(g, type_)]), limit))
    return pools[type_]


def _mentioned(g: Grounder) -> Iterator[tuple[Value, Type]]:
    for owner in g.unknowns.owners:
        for table in owner.tables if not owner.depth else ():
            yield from ((key, table.domain) for key in list(table.entries))
    yield from ((value, erase(declared)) for value, declared in g.quantifiers.witnesses.values())
    yield from ((value, parameter.type) for parameter, value in g.parameters.items())


def _parts(g: Grounder, value: Value, whole: Type, wanted: Type) -> Iterator[Value]:
    if whole == wanted:
        yield value
    elif type(value) is tuple:
        for position, part in enumerate(value):
            match whole:
                case Product(items):
                    yield from _parts(g, part, items[position], wanted)
                case Function(_, inner) | Seq(inner):
                    yield from _parts(g, part, inner, wanted)


def _small(g: Grounder, type_: Type) -> list[Value]:
    if g.shapes.has_at_most(type_, _MOST_INSTANCES):
        return list(g.shapes.elements(type_))
    match type_:
        case Product(items):
            return list(islice(product(*(instances(g, item) for item in items)), _MOST_INSTANCES))
        case Seq(item):
            return [(), *((x,) for x in instances(g, item)[:16])]
        case Function(domain, result):
            constants = [(lambda _, y=y: y) for y in instances(g, result)[:8]]
            uniform = result == REAL and is_finite(domain)
            return [*constants, *([lambda _: fmpq(1, g.shapes.count(domain))] if uniform else [])]
    return [fmpq(1, 2)] if type_ == REAL else [0]
