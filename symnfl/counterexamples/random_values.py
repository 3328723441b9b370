"""Random values of declared types, and small changes to them.

A point is a table of choices, each filed under the path to the part of a parameter that it decides. A missing
choice is drawn when it is first needed, so a learner gets entries only where it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from random import Random

from symnfl.budget import TooLarge
from symnfl.counterexamples.simpler_values import Path, normalised
from symnfl.counterexamples.templates import random_function
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.values import (
    MOST_LISTED,
    Table,
    Value,
    cardinality,
    default,
    elements,
    has_at_most,
    to_term,
)
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, NAT, PROB, REAL, Function, Product, Refined, Seq, Type, erase
from symnfl.search.sizes import SizeNames
from symnfl.search.witness import function_term, has_distribution

LENGTH = "length"  # ends the path of a sequence's length
_WRITTEN_OUT = 32  # a table with so few entries is drawn at once
_LONGEST = 4096
_GRAINS = (1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 8, 10, 20, 100)
_SCALES = (1, 1, 1, 2, 2, 4, 16)


class _LazyEntries(dict[Value, Value]):
    def __init__(self, draw: Callable[[Value], Value]) -> None:
        self._draw = draw

    def get(self, key: Value, _default: Value = None, /) -> Value:
        if key not in self:
            self[key] = self._draw(key)
        return self[key]


class _LazyTable(Table):
    """Good enough to steer by. What is judged in the end is a term with the entries that were read."""

    def __init__(self, draw: Callable[[Value], Value], default: Value) -> None:
        super().__init__((), default)
        self.entries = _LazyEntries(draw)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)


class Source:
    """Draws for one point and its neighbours. The reals share a denominator, since ties break claims."""

    def __init__(self, random: Random, numerals: Sequence[Fraction], integers: Sequence[int]) -> None:
        self.random, self.numerals, self.integers = random, numerals, integers
        self.grain, self.scale = random.choice(_GRAINS), random.choice(_SCALES)

    def draw(self, type_: Type) -> Value:
        random, grain = self.random, self.grain
        if isinstance(type_, Refined) and isinstance(type_.carrier, Function):
            return self._weights(cardinality(erase(type_.carrier.domain)))
        if type_ == PROB:
            return Fraction(
                random.choice((0, grain, random.randint(0, grain), random.randint(0, grain))), grain
            )
        if erase(type_) in (INT, REAL):
            sign = -1 if type_ != NAT and random.random() < 0.25 else 1
            return sign * (self._real() if type_ == REAL else self._integer())
        return random.random() < 0.5 if type_ == BOOL else random.randrange(cardinality(type_))

    def _integer(self) -> int:
        random = self.random
        return random.choice(self.integers) if random.random() < 0.1 else random.randint(0, 2 + self.scale)

    def _real(self) -> Fraction:
        random, kind = self.random, self.random.random()
        if kind < 0.1 and self.numerals:
            return random.choice(self.numerals)
        if kind < 0.15:
            return Fraction(10) ** random.randint(-4, 4)
        grain = 1 if kind < 0.35 else self.grain
        return Fraction(random.randint(kind < 0.6, grain * self.scale), grain)

    def _weights(self, count: int) -> tuple[Fraction, ...]:
        random, kind = self.random, self.random.random()
        if kind < 0.2:
            weights = [1] * count
        elif kind < 0.35:
            weights = [random.choice((1, 10, 100, 1000)) for _ in range(count)]
        else:
            weights = [int(kind < 0.5 and count <= _WRITTEN_OUT)] * count
            support = random.sample(range(count), random.randint(min(2, count), count))
            for _ in range(min(max(self.grain, 2), 20)):
                weights[random.choice(support)] += 1
        total = sum(weights)
        return tuple([Fraction(weight, total) for weight in weights])

    def near(self, choice: Value, type_: Type) -> Value:
        random = self.random
        step = Fraction(random.choice((1, -1)), 2 ** random.randint(0, 7))
        if random.random() < 0.2 or not isinstance(type_, Refined) and type_ not in (INT, REAL):
            return self.draw(type_)
        if isinstance(choice, tuple):
            weights = list(choice)
            giver, receiver = random.randrange(len(choice)), random.randrange(len(choice))
            moved = min(abs(step), weights[giver]) if step > 0 else weights[giver] / 2
            weights[giver] -= moved
            weights[receiver] += moved
            return tuple(weights)
        if erase(type_) == INT:
            moved = choice + (int(choice * step) or (1 if step > 0 else -1))
            return moved if type_ == INT else abs(moved)
        moved = choice + step * random.choice((1, 1, abs(choice) or 1))
        return moved if type_ == REAL else min(max(moved, Fraction(0)), Fraction(1))


class Point:
    def __init__(
        self,
        source: Source,
        choices: Mapping[Path, Value],
        sizes: Mapping[str, SizeNames],
        limits: Mapping[str, int],
    ) -> None:
        """A path starts with a parameter's name, under which `sizes` has the names of its `limits`."""
        self.source, self.choices, self._sizes, self._limits = source, dict(choices), sizes, limits
        self.read: dict[Path, Type] = {}

    @property
    def size(self) -> int:
        """How many numbers and elements were read."""
        choices = (self.choices[path] for path in self.read)
        return sum(len(choice) if isinstance(choice, tuple) else 1 for choice in choices)

    def neighbour(self) -> Point:
        """With one or two of the choices that were read changed."""
        source, choices = self.source, dict(self.choices)
        for path in source.random.choices(list(self.read), k=source.random.choice((1, 1, 2))):
            choices[path] = source.near(choices[path], self.read[path])
        return Point(source, choices, self._sizes, self._limits)

    def _choice(self, type_: Type, path: Path, size: str | None = None, most: int | None = None) -> Value:
        choice = self.choices[path] if path in self.choices else self.source.draw(type_)
        limit = self._limits.get(size or "", most)
        self.choices[path] = choice if limit is None or abs(choice) <= limit else choice % (limit + 1)
        self.read[path] = type_
        return self.choices[path]

    def value(self, declared: Type, path: Path, in_sequence: bool = False) -> Value:
        sizes = self._sizes[path[0]]
        match declared:
            case Refined("Dist", Function(domain)):
                if not has_at_most(erase(domain), MOST_LISTED):
                    raise TooLarge(f"{declared} has too many entries to draw")
                return normalised(
                    dict(zip(elements(erase(domain)), self._choice(declared, path), strict=True))
                )
            case Product(items):
                return tuple([self.value(item, (*path, i), in_sequence) for i, item in enumerate(items)])
            case Seq(item):
                size = sizes.inner_length if in_sequence else sizes.length
                length = self._choice(NAT, (*path, LENGTH), size, _LONGEST if len(path) == 1 else 5)
                return tuple([self.value(item, (*path, i), True) for i in range(length)])
            case Function(domain, result):
                return self._function(erase(domain), result, path, in_sequence)
        return self._choice(declared, path, sizes.magnitude if erase(declared) == INT else None)

    def _function(self, domain: Type, result: Type, path: Path, in_sequence: bool) -> Value:
        def entry(key: Value) -> Value:
            return self.value(result, (*path, key), in_sequence)

        if has_at_most(domain, _WRITTEN_OUT):
            return Table([(key, entry(key)) for key in elements(domain)], default(erase(result)))
        if path not in self.choices:
            unlimited = self._sizes[path[0]].magnitude not in self._limits
            self.choices[path] = random_function(domain, result, self.source.random) if unlimited else None
        if self.choices[path] is None:
            return _LazyTable(entry, default(erase(result)))
        return Evaluator().value(self.choices[path], settled=False)

    def term(self, value: Value, declared: Type, path: Path) -> Term:
        """A closed term for a value that was drawn at this path."""
        type_ = erase(declared)
        match declared:
            case Product(items):
                return make("tuple", *(self.term(value[i], t, (*path, i)) for i, t in enumerate(items)))
            case Seq(item):
                return make(
                    "list", *(self.term(v, item, (*path, i)) for i, v in enumerate(value)), type=type_
                )
            case Function(domain, result) if isinstance(value, Table):
                assert isinstance(type_, Function)
                complete, constrained = not isinstance(value, _LazyTable), has_distribution(result)
                keys = elements(erase(domain)) if complete else list(value.entries)
                rows = {to_term(k, type_.domain): self.term(value(k), result, (*path, k)) for k in keys}
                if constrained:
                    other = self.term(self.value(result, (*path, None)), result, (*path, None))
                else:
                    other = to_term(default(type_.result), type_.result)
                return function_term(rows, other, type_, complete=complete, default_serves=not constrained)
        return to_term(value, type_)
