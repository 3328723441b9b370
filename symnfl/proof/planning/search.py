"""The way in: what is tried on a goal, and in what order."""

from contextlib import suppress
from dataclasses import dataclass, replace

from symnfl.budget import OutOfWork
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import Term
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.planning.checker import Checker
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.planner import Planner
from symnfl.proof.planning.symbols import OVER_OUTCOMES, symbols
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics.arithmetic import Effort
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.derived import discharge_skolems

DEEPEST = 4  # tactics along one branch


@dataclass(frozen=True)
class Search:
    """The ways to prove a goal of one statement's proof."""

    statement: Statement
    lemmas: tuple[Statement, ...]
    seed: int

    def directly(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        """By the automation: on the goal, or on what is left once its sums are evaluated."""
        automation = Automation(self.seed, work)
        if not symbols(goal).isdisjoint(OVER_OUTCOMES):
            if found := automation.prove(goal, state.context, Effort.QUICK):
                return Proof(discharge_skolems(found))
            # No fault in this shortcut may cost a proof that the automation would find.
            with suppress(OutOfWork, TooBig, IllTyped, rules.Refused, RecursionError):
                if proof := self._planner(work, state, place).evaluating(goal, state):
                    return proof
            automation.budget.allow_only(work)
        found = automation.prove(goal, state.context)
        return found and Proof(discharge_skolems(found))

    def deeply(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        planner = self._planner(work, state, place)
        planner.checker.gives_up_on(goal, state.context)
        state = replace(state, context=state.context.with_reserve())
        with suppress(OutOfWork):
            for depth in range(DEEPEST + 1):
                if proof := planner.solve(goal, state, depth):
                    return proof
        return None

    def thoroughly(self, work: int, more: int, goal: Term, state: State, place: Location) -> Proof | None:
        return self.directly(work, goal, state, place) or self.deeply(more, goal, state, place)

    def _planner(self, work: int, state: State, place: Location) -> Planner:
        lemmas = Lemmas(state.context.cited, self.lemmas, place.file)
        return Planner(Checker(self.statement, self.seed, work), lemmas, place)
