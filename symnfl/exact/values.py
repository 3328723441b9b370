"""Exact values, and the order of finite types.

Bool            bool
Int, Fin[n]     int
Real            Fraction, or a `Symbolic`
A * B, Seq[A]   tuple
A -> B          Table, or a `Rule` that only the evaluator can apply
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any

from symnfl.budget import TooLarge
from symnfl.exact.limits import MAX_ELEMENTS, spend
from symnfl.exact.reals import ZERO, Symbolic, bounded, power
from symnfl.logic.build import number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type, is_finite, parts

# A term's type says which of the above its value is; Python's types cannot follow that.
Value = Any

MOST_LISTED = 1 << 12
_LONGEST_FULL_LIST = 64


class Rule(ABC):
    """A function that is computed when it is applied."""

    __slots__ = ()

    @abstractmethod
    def term(self) -> Term: ...


class Table:
    """A function that has its result type's default except at the listed keys. The first match counts."""

    __slots__ = ("_hash", "default", "entries", "literal", "literal_keys")

    def __init__(self, entries: Iterable[tuple[Value, Value]], default: Value) -> None:
        first: dict[Value, Value] = {}
        for key, value in entries:
            first.setdefault(key, value)
        self.literal_keys: bool = all(map(is_literal, first))
        self.entries = {k: v for k, v in first.items() if v != default} if self.literal_keys else first
        self.literal: bool = self.literal_keys and all(map(is_literal, self.entries.values()))
        self.default = default
        self._hash: int | None = None

    def __call__(self, key: Value) -> Value:
        """The value at a literal key, in a table of literal keys."""
        return self.entries.get(key, self.default)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or not self.literal_keys:
            return self is other
        return self.entries == other.entries

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.entries.items()))
        return self._hash

    def __repr__(self) -> str:
        return f"Table({self.entries})"


def is_literal(value: Value) -> bool:
    """Whether Python's `==` and `hash` on it are the language's equality."""
    kind = type(value)
    if kind is tuple:
        return all(map(is_literal, value))
    return bool(value.literal) if kind is Table else kind in (bool, int, Fraction)


@lru_cache(maxsize=1 << 10)
def default(type_: Type) -> Value:
    """0, False, element 0, the empty sequence, or these pointwise. It is a finite type's first element."""
    match type_:
        case Product(items):
            return tuple(map(default, items))
        case Function(_, result):
            return Table((), default(result))
        case Seq():
            return ()
    return False if type_ == BOOL else ZERO if type_ == REAL else 0


@lru_cache(maxsize=1 << 10)
def cardinality(type_: Type) -> int:
    match type_:
        case Fin(size):
            return size
        case Product(items):
            return bounded(prod(map(cardinality, items)))
        case Function(domain, result):
            return 1 if cardinality(result) == 1 else _power(cardinality(result), cardinality(domain))
    if type_ != BOOL:
        raise ValueError(f"{type_} has no fixed, finite size")
    return 2


def _power(base: int, exponent: int) -> int:
    result = power(Fraction(base), exponent)
    assert isinstance(result, Fraction)
    return result.numerator


def has_at_most(type_: Type, limit: int) -> bool:
    """Whether it is a finite type of at most so many elements."""
    try:
        return is_finite(type_) and cardinality(type_) <= limit
    except TooLarge:
        return False


def is_listable(type_: Type, room: int = MOST_LISTED) -> bool:
    """Whether its functions are small enough to be worth writing out."""
    if isinstance(type_, Function):
        return has_at_most(type_.domain, room) and is_listable(
            type_.result, room // cardinality(type_.domain)
        )
    return all(is_listable(part, room) for part in parts(type_))


@lru_cache(maxsize=1 << 8)
def _listed(type_: Type) -> tuple[Value, ...] | None:
    return tuple(_generate(type_)) if has_at_most(type_, MOST_LISTED) else None


def elements(type_: Type) -> Iterable[Value]:
    """A finite type's elements in order: False first; tuples and tables in dictionary order."""
    return _listed(type_) or _generate(type_)


def _generate(type_: Type) -> Iterable[Value]:
    if not has_at_most(type_, MAX_ELEMENTS):
        raise TooLarge(f"{type_} has more than {MAX_ELEMENTS:,} elements to run through")
    match type_:
        case Fin(size):
            return range(size)
        case Product(items):
            return product(*map(elements, items))
        case Function(domain, result):
            return _tables(domain, result) if cardinality(result) > 1 else [default(type_)]
    return False, True


def _tables(domain: Type, result: Type) -> Iterator[Table]:
    keys, zero = tuple(elements(domain)), default(result)
    large = cardinality(Function(domain, result)) > MOST_LISTED  # the others are listed once, and free
    for row in product(elements(result), repeat=len(keys)):
        if large:
            spend(len(keys))
        yield Table(zip(keys, row, strict=True), zero)


def sequences(item: Type, length: int) -> Iterable[Value]:
    """All sequences of one length, in dictionary order. A negative length counts as 0."""
    if length <= 0:
        return [()]
    if length > MAX_ELEMENTS or cardinality(item) ** min(length, 64) > MAX_ELEMENTS:
        raise TooLarge(f"there are more than {MAX_ELEMENTS:,} sequences or entries to run through")
    spend(length)
    return product(elements(item), repeat=length)


def index(value: Value, type_: Type) -> int:
    """The position of a literal value in its finite type."""
    match type_:
        case Product(items):
            position = 0
            for part, item in zip(value, items, strict=True):
                position = position * cardinality(item) + index(part, item)
            return bounded(position)
        case Function(domain, result) if value.entries:
            base, last = cardinality(result), cardinality(domain) - 1
            spend(10 * len(value.entries))
            return sum(
                index(v, result) * _power(base, last - index(k, domain)) for k, v in value.entries.items()
            )
        case Function():
            return 0
    return int(value)


def sort_key(value: Value, type_: Type) -> Any:
    """Orders literal values of any type: as `index` does on finite ones, and shorter sequences first."""
    match type_:
        case Product(items):
            return tuple(map(sort_key, value, items))
        case Seq(item):
            return len(value), tuple(sort_key(entry, item) for entry in value)
        case Function(domain, result) if has_at_most(domain, MOST_LISTED):
            return tuple(sort_key(value(key), result) for key in elements(domain))
        case Function(domain, result):
            return sorted((sort_key(k, domain), sort_key(v, result)) for k, v in value.entries.items())
    return value


def rows(table: Table, type_: Function) -> list[tuple[Value, Value]]:
    """A table's listed entries, in the order of their keys."""
    if not table.literal_keys:
        return list(table.entries.items())
    return sorted(table.entries.items(), key=lambda entry: sort_key(entry[0], type_.domain))


def to_term(value: Value, type_: Type) -> Term:
    """A closed term with this value."""
    if isinstance(value, Symbolic | Rule):
        return value.term()
    match type_:
        case Fin():
            return make("element", data=int(value), type=type_)
        case Product(items):
            return make("tuple", *map(to_term, value, items))
        case Seq(item):
            return make("list", *(to_term(entry, item) for entry in value), type=type_)
        case Function(domain, result):
            if isinstance(domain, Fin) and domain.size <= _LONGEST_FULL_LIST:
                entries = [(key, value(key)) for key in range(domain.size)]
            else:
                entries = rows(value, type_)
            cells = (cell for k, v in entries for cell in (to_term(k, domain), to_term(v, result)))
            return make("table", *cells, type=type_)
    return make("bool", data=bool(value)) if type_ == BOOL else number(value, INT if type_ == INT else REAL)
