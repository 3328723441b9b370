"""What a goal may be proved from."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, variable
from symnfl.logic.types import Type
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.derived import parts
from symnfl.proof.tactics.schemas import Schema


@dataclass(frozen=True)
class Context:
    facts: tuple[Theorem, ...] = ()
    # The facts from this position on were named for this goal, so a hard problem is tried on them first.
    focus: int = 0
    reserve: tuple[Theorem, ...] = ()  # facts with many instances, used only when the others do not suffice
    cited: tuple[Schema, ...] = ()
    auto_lemmas: tuple[Schema, ...] = ()
    lemmas: tuple[Statement, ...] = ()  # earlier statements, in which a tactic may look for a law
    points: int = 0  # how many variables the automation has fixed

    def knowing(self, *theorems: Theorem) -> Context:
        return replace(self, facts=(*self.facts, *(part for t in theorems for part in parts(t))))

    def reserving(self, *theorems: Theorem) -> Context:
        return replace(self, reserve=(*self.reserve, *theorems))

    def with_reserve(self) -> Context:
        return replace(self, reserve=()).knowing(*self.reserve)

    def refocused(self) -> Context:
        return replace(self, focus=len(self.facts))

    def arbitrary(self, type_: Type) -> tuple[Term, Context]:
        """A variable that no fact mentions. Its name repeats from goal to goal, which keeps caches warm."""
        return variable("x", type_, 10**6 + 100 * self.points), replace(self, points=self.points + 1)
