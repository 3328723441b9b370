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
from symnfl.proof.planning.symbols import OVER_OUTCOMES, WITH_CLOSED_FORMS, asks_for_a_closed_form, symbols
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics.arithmetic import Effort
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.derived import discharge_skolems

DEEPEST = 4  # tactics along one branch
# No fault in a shortcut may cost a proof that the automation would find.
_FAULTS = (OutOfWork, TooBig, IllTyped, rules.Refused, RecursionError)


@dataclass(frozen=True)
class Search:
    """The ways to prove a goal of one statement's proof."""

    statement: Statement
    lemmas: tuple[Statement, ...]
    seed: int

    def directly(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        """By the automation: on the goal, or on what is left once its sums are evaluated."""
        is_asked = asks_for_a_closed_form(goal)
        if is_asked and (proof := self.in_closed_form(work, goal, state, place)):
            return proof
        automation = Automation(self.seed, work)
        if not symbols(goal).isdisjoint(OVER_OUTCOMES):
            if found := automation.prove(goal, state.context, Effort.QUICK):
                return Proof(discharge_skolems(found))
            with suppress(*_FAULTS):
                if proof := self._planner(work, state, place).evaluating(goal, state):
                    return proof
            automation.budget.allow_only(work)
        if found := automation.prove(goal, state.context):
            return Proof(discharge_skolems(found))
        is_worth_it = not is_asked and not symbols(goal).isdisjoint(WITH_CLOSED_FORMS)
        return self._by_closed_forms(goal, state, place) if is_worth_it else None

    def in_closed_form(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        """A short try by the automation comes first, which needs no sympy."""
        found = Automation(self.seed, work // 10).prove(goal, state.context, Effort.QUICK)
        return Proof(discharge_skolems(found)) if found else self._by_closed_forms(goal, state, place)

    def _by_closed_forms(self, goal: Term, state: State, place: Location) -> Proof | None:
        """It has a budget of its own, so it takes nothing from the other methods."""
        from symnfl.proof.planning.closed_forms.tactic import by_closed_forms, closed_forms

        with suppress(*_FAULTS):
            forms = closed_forms(self.statement, self.seed, state.context, place)
            if found := by_closed_forms(goal, state.context, forms):
                return Proof(discharge_skolems(found))
        return None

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
