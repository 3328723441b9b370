"""What all parts of the grounder share. `Grounder` completes it with the compiler."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from symnfl.budget import Budget
from symnfl.logic.terms import Term
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Number, Poly
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.ground.shapes import Shapes
from symnfl.search.ground.unknowns import Unknowns
from symnfl.search.ground.values import TOP, Code, Scope, Value, Values


@dataclass(slots=True)
class Compiled:
    run: Code[Value]
    operations: int  # in one run, leaving out those that charge the budget themselves


class Context(ABC):
    def __init__(self, sizes: Mapping[str, int], budget: Budget, simplify: bool) -> None:
        self.budget, self.simplify = budget, simplify
        self.algebra = Functions(budget)
        self.normaliser = Normaliser(self.algebra)
        self.shapes = Shapes(sizes, budget)
        self.values = Values(self.algebra, self.shapes)
        self.unknowns = Unknowns(self.values)
        self.parameters: dict[Term, Value] = {}
        # Numbers with the signs at which an operation on them does not fall back on a convention.
        self.side_conditions: dict[Poly, int] = {}
        self.integrating = False  # an integral cannot be cut under a quantifier, so finite ones are expanded

    @abstractmethod
    def compiled(self, term: Term) -> Compiled: ...

    def run(self, term: Term, scope: Scope = TOP) -> Value:
        return self.compiled(term).run(scope)

    def formula(self, term: Term, scope: Scope = TOP) -> Formula:
        """The value of a term of type `Bool`."""
        return cast(Formula, self.compiled(term).run(scope))

    def guarded(self, value: Number, safe_signs: int) -> Number:
        """The operand of a division, a root or a log, in the form in which it was first seen."""
        if type(value) is Poly:
            value = self.normaliser.representative(value) if self.simplify else value
            if type(value) is Poly:
                self.side_conditions[value] = safe_signs
        return value
