"""Closed terms of the checker's types, as nested tuples that start with a constructor's name."""

from collections.abc import Iterator, Mapping
from typing import Any

# A number is a `positive`.
Syntax = str | int | tuple[Any, ...]


def integer(value: int) -> Syntax:
    return ("Zpos" if value > 0 else "Zneg", abs(value)) if value else "Z0"


def integer_value(literal: Syntax) -> int:
    return 0 if not isinstance(literal, tuple) else literal[1] if literal[0] == "Zpos" else -literal[1]


def fraction(numerator: int, denominator: int) -> Syntax:
    whole = "ToReal", ("ZNumber", integer(numerator))
    return whole if denominator == 1 else ("RMul", whole, ("Inverse", denominator))


def table(type_: str, entries: Mapping[int, Any], filler: Syntax) -> Syntax:
    if not entries:
        return "@Empty", type_
    even, odd = (
        {key >> 1: it for key, it in entries.items() if key > 1 and key & 1 == bit} for bit in (0, 1)
    )
    return "@Node", type_, table(type_, even, filler), entries.get(1, filler), table(type_, odd, filler)


def parts(*roots: Syntax) -> Iterator[tuple[Any, ...]]:
    """Each compound part, at least once."""
    seen, waiting = set(), list(roots)
    while waiting:
        if isinstance(part := waiting.pop(), tuple) and id(part) not in seen:
            seen.add(id(part))
            yield part
            waiting += part[1:]
