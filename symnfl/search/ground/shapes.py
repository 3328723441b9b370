"""Types at given sizes: how many elements they have, and which.

An element of `Bool` is a bool, of `Fin` or a type variable an int, and of a product a tuple. A function is
the tuple of its values, in the order of its domain.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import TypeAlias

from symnfl.budget import Budget, TooLarge
from symnfl.logic.types import BOOL, Fin, Function, Product, Type, TypeVariable, is_finite
from symnfl.search.limits import MAX_BITS, MAX_ELEMENTS

Element: TypeAlias = "int | tuple[Element, ...]"


class Shapes:
    def __init__(self, sizes: Mapping[str, int], budget: Budget) -> None:
        self.sizes, self.budget = sizes, budget
        self._elements: dict[Type, Sequence[Element]] = {}
        self._positions: dict[Type, dict[object, int]] = {}

    def count(self, type_: Type) -> int:
        match type_:
            case TypeVariable(name):
                return self.sizes[name]
            case Fin(size):
                return size
            case Product(items):
                return prod(map(self.count, items))
            case Function(domain, result):
                base = self.count(result)
                if base > 1 and (base.bit_length() - 1) * self.count(domain) > MAX_BITS:
                    raise TooLarge(f"the size of {type_} has more than 100,000 digits")
                return int(base ** self.count(domain)) if base > 1 else 1
        return 2

    def has_at_most(self, type_: Type, limit: int) -> bool:
        try:
            return is_finite(type_) and self.count(type_) <= limit
        except TooLarge:
            return False

    def elements(self, type_: Type) -> Sequence[Element]:
        if type_ not in self._elements:
            if not self.has_at_most(type_, MAX_ELEMENTS):
                raise TooLarge(f"{type_} has more than {MAX_ELEMENTS:,} elements to run through")
            self._elements[type_] = self._list(type_)
        return self._elements[type_]

    def _list(self, type_: Type) -> Sequence[Element]:
        match type_:
            case Product(items):
                self.budget.spend(self.count(type_))
                return list(product(*map(self.elements, items)))
            case Function(domain, result):
                return self.sequences(result, self.count(domain))
        return (False, True) if type_ == BOOL else range(self.count(type_))

    def sequences(self, item: Type, length: int) -> Sequence[tuple[Element, ...]]:
        if length <= 0:
            return [()]
        if length > MAX_ELEMENTS or self.count(item) ** min(length, 64) > MAX_ELEMENTS:
            raise TooLarge(f"there are more than {MAX_ELEMENTS:,} sequences or entries to run through")
        self.budget.spend(self.count(item) ** length * (8 + length) // 8)
        return list(product(self.elements(item), repeat=length))

    def positions(self, type_: Type) -> dict[object, int]:
        if type_ not in self._positions:
            self._positions[type_] = {element: k for k, element in enumerate(self.elements(type_))}
        return self._positions[type_]
