"""What a search passes around: goals, the plans that reduce one to others, and proofs."""

from collections.abc import Callable
from dataclasses import dataclass

from symnfl.logic.declarations import Location
from symnfl.logic.terms import Term
from symnfl.proof.planning.checker import Checker
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.summation import Summation
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics.context import Context


@dataclass(frozen=True)
class Goal:
    """A formula with no connective or quantifier at its top, but for `any`."""

    formula: Term
    state: State
    place: Location
    checker: Checker
    lemmas: Lemmas
    summation: Summation
    solve: Callable[[Term, State], Proof | None]  # the search, one step less deep

    @property
    def context(self) -> Context:
        return self.state.context

    def subgoal(self, formula: Term) -> Proof | None:
        return self.solve(formula, self.state)


Tactic = Callable[[Goal], Proof | None]
