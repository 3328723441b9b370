"""A polynomial of known sign, with the way in which the checker can derive it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from flint import fmpq

from symnfl.coq.certificates.polynomials import ONE, Polynomial
from symnfl.coq.certificates.syntax import Syntax, integer

Sign = Literal["zero", "not negative", "positive", "not zero"]


@dataclass(frozen=True)
class Refutation:
    certificate: Syntax
    # The slots and decided atoms that it rests on, and the facts, as the complements of their positions.
    uses: frozenset[int]


@dataclass(frozen=True, eq=False)
class Constraint:
    sign: Sign
    polynomial: Polynomial
    combination: Syntax
    uses: frozenset[int] = frozenset()

    @staticmethod
    def in_slot(slot: int, sign: Sign, polynomial: Polynomial) -> Constraint:
        return Constraint(sign, polynomial, ("Constraint", slot), frozenset([slot]))

    @staticmethod
    def square(root: Polynomial) -> Constraint:
        return Constraint("not negative", root * root, ("Square", root.as_real()))

    @staticmethod
    def constant(value: fmpq) -> Constraint:
        """The value is positive."""
        return Constraint("positive", ONE.scaled(value), ("Constant", integer(int(value.p)), int(value.q)))

    def __add__(self, other: Constraint) -> Constraint:
        signs = {self.sign, other.sign}
        sign: Sign = "positive" if "positive" in signs else "zero" if signs == {"zero"} else "not negative"
        if "not zero" in signs:  # the other is an equation
            sign = "not zero"
        combination = "Plus", self.combination, other.combination
        return Constraint(sign, self.polynomial + other.polynomial, combination, self.uses | other.uses)

    def __mul__(self, other: Constraint) -> Constraint:
        signs = {self.sign, other.sign}
        sign: Sign = "zero" if "zero" in signs else other.sign if self.sign == "positive" else self.sign
        combination = "Times", self.combination, other.combination
        return Constraint(sign, self.polynomial * other.polynomial, combination, self.uses | other.uses)

    def multiple(self, factor: Polynomial) -> Constraint:
        """Of an equation."""
        combination = "Multiple", factor.as_real(), self.combination
        return Constraint("zero", self.polynomial * factor, combination, self.uses)

    def scaled(self, factor: fmpq) -> Constraint:
        """Only an equation takes a negative factor."""
        if factor == 1:
            return self
        return Constraint.constant(factor) * self if factor > 0 else self.multiple(ONE.scaled(factor))

    def restricted(self, decided: Mapping[int, bool]) -> Constraint:
        indicators = [x for m in self.polynomial.terms for x in m if x % 2 == 0 and x in decided]
        if not indicators:
            return self
        return replace(self, polynomial=self.polynomial.restricted(decided), uses=self.uses.union(indicators))

    def holds_at(self, value: fmpq) -> bool:
        if self.sign in ("zero", "not zero"):
            return bool(value == 0) == (self.sign == "zero")
        return bool(value > 0 if self.sign == "positive" else value >= 0)

    @property
    def is_absurd(self) -> bool:
        return self.polynomial.degree == 0 and not self.holds_at(self.polynomial.constant)

    @property
    def refutation(self) -> Refutation:
        return Refutation(("Absurd", self.combination), self.uses)


def total(weighted: Iterable[tuple[Constraint, fmpq]]) -> Constraint:
    return reduce(Constraint.__add__, [constraint.scaled(weight) for constraint, weight in weighted])


def by_cases(head: tuple[Syntax, ...], slot: int, cases: Iterable[Refutation | None]) -> Refutation | None:
    """The cases are refuted one by one. If one does not rest on the slot, it serves for all."""
    found = []
    for case in cases:
        if case is None or slot not in case.uses:
            return case
        found.append(case)
    uses = frozenset().union(*(case.uses for case in found)) - {slot}
    return Refutation((*head, *(case.certificate for case in found)), uses)
