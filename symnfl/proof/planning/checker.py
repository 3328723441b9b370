"""Calls the automation for a search: within one budget, never twice alike, and not if a model refutes."""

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

WORK = {Effort.LINEAR: 150, Effort.QUICK: 500, Effort.WIDE: 1_200, Effort.DEEP: 4_500}


def key_of(context: Context) -> object:
    return tuple((fact.conclusion, fact.hypotheses) for fact in context.facts)


class Checker:
    def __init__(self, statement: Statement, seed: int, work: int) -> None:
        self.seed, self.budget = seed, Budget(work)
        self.refutes = Models(statement, self.budget).refute
        self._answers: dict[tuple[Term, object], tuple[Effort, Theorem | None]] = {}

    def prove(self, goal: Term, context: Context, effort: Effort) -> Theorem | None:
        self.budget.spend(1)
        for fact in (rules.truth(), *context.facts) if normal(goal) is TRUE else context.facts:
            if normal(fact.conclusion) is normal(goal):
                return rules.convert(fact, goal)
        key = goal, key_of(context)
        tried, found = self._answers.get(key, (None, None))
        if not found and (tried is None or tried < effort):
            found = None if self.refutes(goal, context) else self._attempt(goal, context, effort)
            self._answers[key] = effort, found
        return found

    def gives_up_on(self, goal: Term, context: Context) -> None:
        """The automation has failed on it already."""
        self._answers[goal, key_of(context)] = Effort.DEEP, None

    def _attempt(self, goal: Term, context: Context, effort: Effort) -> Theorem | None:
        automation = Automation(self.seed, WORK[effort])
        found = automation.prove(goal, context, effort)
        self.budget.left -= automation.budget.spent
        return found and discharge_skolems(found)
