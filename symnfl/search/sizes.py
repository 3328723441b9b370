"""The names of a statement's sizes. Each bound that the search puts on a value has a name of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symnfl.logic.declarations import Statement
from symnfl.logic.types import INT, Function, Product, Seq, Type


class SizeNames(NamedTuple):
    """`None` where the value has no such part."""

    length: str | None = None  # of its outermost sequences
    inner_length: str | None = None  # of the sequences inside those
    magnitude: str | None = None  # of its integers


def size_names(name: str, type_: Type) -> SizeNames:
    parts = list(_parts(type_, 0))
    depths = {depth for part, depth in parts if isinstance(part, Seq)}
    has_integers = any(part == INT for part, _ in parts)
    return SizeNames(
        name if depths else None,
        f"{name}.inner_lengths" if 1 in depths else None,
        (f"{name}.integers" if depths else name) if has_integers else None,
    )


def _parts(type_: Type, depth: int) -> Iterator[tuple[Type, int]]:
    """Each with the number of sequences around it. A function's domain is no part of its value."""
    yield type_, depth
    match type_:
        case Product(items):
            for item in items:
                yield from _parts(item, depth)
        case Function(_, result):
            yield from _parts(result, depth)
        case Seq(item):
            yield from _parts(item, depth + 1)


def scope_names(statement: Statement) -> set[str]:
    """What a scope may name."""
    derived = (name for p in statement.parameters for name in size_names(p.name, p.variable.type) if name)
    return {*(t.name for t in statement.type_parameters), *(p.name for p in statement.parameters), *derived}
