"""Calls the automation for a search: within one budget, never twice alike, and not if a model refutes."""

from typing import NamedTuple

from symnfl.budget import Budget
from symnfl.logic.build import TRUE
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.models import Models
from symnfl.proof.tactics.arithmetic import Effort
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import discharge_skolems


class Attempt(NamedTuple):
    effort: Effort
    work: int


LINEAR, QUICK = Attempt(Effort.LINEAR, 150), Attempt(Effort.QUICK, 500)
# A goal at the frontier of the search gets the first. It gets the others when the search comes back to it.
BY_DEPTH = tuple(Attempt(Effort.DEEP, work) for work in (500, 1_500, 4_500))


def key_of(context: Context) -> object:
    return tuple((fact.conclusion, fact.hypotheses) for fact in context.facts)


class Checker:
    def __init__(self, statement: Statement, seed: int, work: int) -> None:
        self.seed, self.budget = seed, Budget(work)
        self.refutes = Models(statement, self.budget).refute
        self._answers: dict[tuple[Term, object], tuple[Attempt, Theorem | None]] = {}

    def prove(self, goal: Term, context: Context, attempt: Attempt) -> Theorem | None:
        self.budget.spend(1)
        for fact in (rules.truth(), *context.facts) if normal(goal) is TRUE else context.facts:
            if normal(fact.conclusion) is normal(goal):
                return rules.convert(fact, goal)
        key = goal, key_of(context)
        tried, found = self._answers.get(key, (None, None))
        if not found and (tried is None or tried < attempt):
            found = None if self.refutes(goal, context) else self._attempt(goal, context, attempt)
            self._answers[key] = attempt, found
        return found

    def gives_up_on(self, goal: Term, context: Context) -> None:
        """The automation has failed on it already."""
        self._answers[goal, key_of(context)] = BY_DEPTH[-1], None

    def _attempt(self, goal: Term, context: Context, attempt: Attempt) -> Theorem | None:
        automation = Automation(self.seed, attempt.work)
        found = automation.prove(goal, context, attempt.effort)
        self.budget.left -= automation.spent
        return found and discharge_skolems(found)
