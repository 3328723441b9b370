"""How complicated a value is, and simpler ones to try in its place. Types keep their `Dist` and `Prob`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, islice, pairwise
from math import gcd, lcm
from typing import NamedTuple

from symnfl.exact.provenance import WHOLE
from symnfl.exact.reals import Symbolic, floor
from symnfl.exact.values import Table, Value, elements, has_at_most, rows
from symnfl.logic.types import (
    BOOL,
    INT,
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

Path = tuple[Value, ...]  # positions in tuples and sequences, and keys in tables

_IRRATIONAL_HEIGHT = 10**40
_DENOMINATORS = (*range(2, 13), 16, 20, 25, 50, 100, 1000, 10**4, 10**6)


class Complexity(NamedTuple):
    """Smaller is simpler, and an earlier field outweighs the later ones."""

    extent: int = 0  # integers' magnitudes and sequences' lengths
    support: int = 0  # real entries of tables that are not 0
    height: int = 0  # numerators and denominators
    rest: int = 0

    @staticmethod
    def total(parts: Iterator[Complexity]) -> Complexity:
        return Complexity(*map(sum, zip(*parts, strict=True)))


def height(x: Value) -> int:
    if isinstance(x, Symbolic):
        return _IRRATIONAL_HEIGHT * x.term().depth
    return int(2 * (abs(x.numerator) + x.denominator - 1) + (x < 0))


def complexity(value: Value, type_: Type, in_table: bool = False) -> Complexity:
    match type_:
        case Refined(_, carrier):
            return complexity(value, carrier, in_table)
        case Product(items):
            return Complexity.total(complexity(v, t, in_table) for v, t in zip(value, items, strict=True))
        case Seq(item):
            inner = Complexity.total(complexity(entry, item, in_table) for entry in value)
            return inner._replace(extent=inner.extent + len(value))
        case Function(_, result) if isinstance(value, Table):
            inner = Complexity.total(complexity(entry, result, True) for entry in value.entries.values())
            return inner._replace(rest=inner.rest + len(value.entries))
        case Function():
            return Complexity()
    if type_ == REAL:
        return Complexity(support=int(in_table and value != 0), height=height(value))
    if type_ == INT and not in_table:
        return Complexity(extent=abs(value), rest=int(value < 0))
    return Complexity(height=height(value)) if type_ == INT else Complexity(rest=int(value))


def places(value: Value, type_: Type, path: Path = ()) -> Iterator[tuple[Path, Value, Type]]:
    """Each part of a value that can be changed alone, outermost first. A distribution is one part."""
    if isinstance(erase(type_), Function) and not (isinstance(value, Table) and value.literal_keys):
        return
    yield path, value, type_
    match type_:
        case Product(items):
            for position, item in enumerate(items):
                yield from places(value[position], item, (*path, position))
        case Seq(item):
            for position, entry in enumerate(value):
                yield from places(entry, item, (*path, position))
        case Function(domain, result):
            for key, entry in rows(value, Function(erase(domain), result)):
                yield from places(entry, result, (*path, key))


def part_at(value: Value, path: Path) -> Value:
    """`None` if a sequence has since become too short."""
    for step in path:
        if not isinstance(value, Table) and step >= len(value):
            return None
        value = value(step) if isinstance(value, Table) else value[step]
    return value


def replaced(value: Value, path: Path, new: Value) -> Value:
    if not path:
        return new
    step, rest = path[0], path[1:]
    if isinstance(value, Table):
        return Table((value.entries | {step: replaced(value(step), rest, new)}).items(), value.default)
    return (*value[:step], replaced(value[step], rest, new), *value[step + 1 :])


def alternatives(value: Value, type_: Type) -> Iterator[Value]:
    """Values of the same type, roughly the simplest first. Not all are simpler than this one."""
    match type_:
        case Refined("Dist", Function() as carrier):
            yield from _distributions(value, Function(erase(carrier.domain), REAL))
        case Refined(name, carrier):
            inside = (x for x in alternatives(value, carrier) if x >= 0)
            yield from (x for x in inside if name == "Nat" or x <= 1)
        case Seq():
            yield from map(tuple, _shortened(value))
        case Function(domain, result):
            for kept in _shortened(rows(value, Function(erase(domain), result))):
                yield Table(kept, value.default)
            if result == REAL:
                yield from _rescaled(value)
        case Fin():
            yield from range(min(value, 8))
    if type_ == BOOL:
        yield False
    elif type_ == INT:
        yield from (0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8)
        distance, side = abs(value), 1 if value > 0 else -1
        yield from (side * (distance - (distance >> k)) for k in range(min(distance.bit_length(), 64)))
    elif type_ == REAL:
        yield from sorted({*SMALL_FRACTIONS, *nearby_fractions(value)}, key=lambda x: (height(x), x))


SMALL_FRACTIONS = frozenset(Fraction(n, d) for n in range(-4, 5) for d in range(1, 5))


def _shortened(items: Sequence[Value]) -> Iterator[list[Value]]:
    """Without everything, then without each half, each quarter and so on."""
    size = len(items)
    while size and len(items) // size <= 32:
        for start in range(0, len(items), size):
            yield [*items[:start], *items[start + size :]]
        size //= 2


def _rescaled(table: Table) -> Iterator[Table]:
    entries = table.entries.values()
    if entries and all(isinstance(x, Fraction) for x in entries):
        common = Fraction(gcd(*(x.numerator for x in entries)), lcm(*(x.denominator for x in entries)))
        for unit in (common, max(map(abs, entries))):
            yield Table(((key, x / unit) for key, x in table.entries.items()), table.default)


def _rational(x: Value) -> Fraction:
    return Fraction(floor(x * Fraction(10**12)), 10**12) if isinstance(x, Symbolic) else Fraction(x)


def nearby_fractions(x: Value) -> Iterator[Fraction]:
    """Stern-Brocot ancestors, thinned out: the simplest fraction in any interval around x is an ancestor."""
    target = _rational(x)
    side, rest = 1 if target >= 0 else -1, abs(target)
    (p, q), (r, s) = (0, 1), (1, 0)
    for _ in range(24):
        whole = int(rest)
        steps = {*range(1, min(whole, 6) + 1), *(whole - (whole >> k) for k in range(1, 24)), whole} - {0}
        yield from (side * Fraction(p + j * r, q + j * s) for j in sorted(steps))
        (p, q), (r, s) = (r, s), (p + whole * r, q + whole * s)
        if rest == whole:
            return
        rest = 1 / (rest - whole)


def _distributions(table: Table, type_: Function) -> Iterator[Table]:
    weights = {key: _rational(weight) for key, weight in rows(table, type_)}
    support = sorted(weights, key=lambda key: -weights[key])
    everything = list(elements(type_.domain)) if has_at_most(type_.domain, 64) else support
    for key in dict.fromkeys([*support[:8], *everything[:8]]):
        yield normalised({key: 1})
    for pair in islice(combinations(support, 2), 15):
        yield normalised(dict.fromkeys(pair, 1))
    for kept in _shortened(support[::-1]):
        if any(weights[key] for key in kept):
            yield normalised(dict.fromkeys(kept, 1))
            yield normalised({key: weights[key] for key in kept})
    for receiver, giver in islice(combinations(support, 2), 15):
        yield normalised(weights | {receiver: weights[receiver] + weights[giver], giver: 0})
        yield normalised(weights | {giver: weights[receiver] + weights[giver], receiver: 0})
    yield normalised(dict.fromkeys(support, 1))
    yield normalised(dict.fromkeys(everything, 1))
    if len(support) == 2:
        for share in sorted(nearby_fractions(weights[support[0]]), key=height):
            yield normalised({support[0]: share, support[1]: 1 - share})
    for denominator in _DENOMINATORS:
        yield normalised(_rounded(weights, denominator))
        if len(support) <= 4 and denominator <= 8:
            for cuts in combinations(range(1, denominator), len(support) - 1):
                shares = (b - a for a, b in pairwise((0, *cuts, denominator)))
                yield normalised(dict(zip(support, shares, strict=True)))


def _rounded(weights: Mapping[Value, Fraction], denominator: int) -> dict[Value, int]:
    """Whole shares, by largest remainder."""
    shares = {key: int(weight * denominator) for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: shares[key] - weights[key] * denominator)
    for key in by_remainder[: denominator - sum(shares.values())]:
        shares[key] += 1
    return shares


def normalised(weights: Mapping[Value, Value]) -> Table:
    total = _rational(sum(weights.values(), Fraction(0))) or Fraction(1)
    return Table(((key, weight * (1 / total)) for key, weight in weights.items()), Fraction(0))


class Renaming:
    """Gives each element of a type variable a new position, or `None` to drop it."""

    def __init__(
        self, types: Mapping[TypeVariable, Type], positions: Mapping[TypeVariable, Sequence[int | None]]
    ) -> None:
        self._old, self._positions = types, positions

    def value(self, value: Value, type_: Type) -> Value:
        """A dropped element becomes element 0, and a table loses its entry there."""
        match type_:
            case TypeVariable() if type_ in self._positions:
                return self._positions[type_][value] or 0
            case Product(items):
                return tuple(map(self.value, value, items))
            case Seq(item):
                return tuple(self.value(entry, item) for entry in value)
            case Refined("Dist", Function(domain)):
                merged: dict[Value, Value] = {}
                for key, weight in self._entries(value, domain, REAL):
                    merged[key] = merged.get(key, Fraction(0)) + weight
                return normalised(merged)
            case Function(domain, result) if isinstance(value, Table):
                return Table(self._entries(value, domain, result), value.default)
        return value

    def _entries(self, table: Table, domain: Type, result: Type) -> Iterator[tuple[Value, Value]]:
        old_domain = erase(substitute_type(domain, self._old))
        # Element 0 may move, so the keys that give it by default count too.
        listed = not any(type_variables(result)) or not has_at_most(old_domain, 1 << 12)
        for key in table.entries if listed else elements(old_domain):
            if not self._is_dropped(key, domain):
                yield self.value(key, erase(domain)), self.value(table(key), result)

    def _is_dropped(self, key: Value, type_: Type) -> bool:
        match type_:
            case TypeVariable() if type_ in self._positions:
                return self._positions[type_][key] is None
            case Product(items):
                return any(map(self._is_dropped, key, items))
            case Seq(item):
                return any(self._is_dropped(entry, item) for entry in key)
            case Function(_, result):
                return any(self._is_dropped(entry, result) for entry in key.entries.values())
        return False


def literal_tables(values: Mapping[str, Value]) -> list[str]:
    """The names of the functions whose reads the evaluator can record."""
    return [name for name, value in values.items() if isinstance(value, Table) and value.literal_keys]


def by_first_step(paths: set[Path]) -> dict[Value, set[Path]]:
    below: dict[Value, set[Path]] = {}
    for first, *rest in paths:
        below.setdefault(first, set()).update([tuple(rest)] if rest else [])
    return below


def only_read(table: Table, paths: set[Path]) -> Table:
    """The table with its default wherever it was not read. The paths are a `Judgement`'s."""
    if any(path[:1] == (WHOLE,) for path in paths):
        return table
    below = by_first_step(paths)
    kept = ((key, entry) for key, entry in table.entries.items() if key in below)
    return Table(((k, only_read(v, below[k]) if isinstance(v, Table) else v) for k, v in kept), table.default)
