"""What a value rests on: fallbacks, entries of watched functions, and the oracle."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symnfl.exact.values import Value

ORACLE = "oracle"
WHOLE = "whole"  # ends the path of a function that was used whole


class Fallback(NamedTuple):
    rule: str
    # An empty sum is a fallback where it stands alone. As one term of a larger sum it is just arithmetic.
    only_alone: bool = False


class Read(NamedTuple):
    name: str
    path: tuple[Value, ...]  # one argument for each application, as in L(t)(x)


class Among(NamedTuple):
    """The provenance of the many terms of a reduction."""

    notes: list[Any]


@dataclass
class Provenance:
    fallbacks: tuple[str, ...] = ()
    reads: dict[str, set[tuple[Value, ...]]] = field(default_factory=dict)
    used_oracle: bool = False


def gather(notes: list[Any]) -> Provenance:
    """Flattens the evaluator's notes. A list among them is a remembered value's, and may be shared."""
    provenance, rules, seen = Provenance(), set(), set()
    waiting = [(notes, False)]
    while waiting:
        group, among = waiting.pop()
        if (id(group), among) in seen:
            continue
        seen.add((id(group), among))
        for note in group:
            match note:
                case list():
                    waiting.append((note, among))
                case Among(inner):
                    waiting.append((inner, True))
                case Read(name, path):
                    provenance.reads.setdefault(name, set()).add(path)
                case Fallback(rule, only_alone):
                    rules.update([] if among and only_alone else [rule])
                case _:
                    provenance.used_oracle = True
    provenance.fallbacks = tuple(sorted(rules))
    return provenance
