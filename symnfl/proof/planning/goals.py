"""What a search passes around: goals, the plans that reduce one to others, and proofs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from symnfl.logic.declarations import Location
from symnfl.logic.terms import Term
from symnfl.proof.planning.checker import Attempt, Checker, key_of
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.summation import Summation
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics.context import Context

_T = TypeVar("_T")


@dataclass(frozen=True)
class Goal:
    """A formula with no connective or quantifier at its top, but for `any`."""

    formula: Term
    state: State
    place: Location
    checker: Checker
    lemmas: Lemmas
    summation: Summation
    memory: dict[object, list[Any]]
    attempt: Attempt  # for what is left when a tactic has done its part
    solve: Callable[[Term, State], Proof | None]  # the search, one step less deep

    @property
    def context(self) -> Context:
        return self.state.context

    def remembered(self, candidates: Callable[["Goal"], list[_T]]) -> list[_T]:
        """They are the same each time that the search comes back to this goal."""
        key = candidates, self.formula, key_of(self.context)
        if key not in self.memory:
            self.memory[key] = candidates(self)
        return self.memory[key]

    def subgoal(self, formula: Term) -> Proof | None:
        return self.solve(formula, self.state)


Tactic = Callable[[Goal], Proof | None]
