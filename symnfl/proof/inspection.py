"""The goal and the facts at a line of a proof. No step is proved, and no solver is called."""

import re
from dataclasses import dataclass, replace

from symnfl.frontend.loader import Module
from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.build import FALSE, conjunction, conjuncts
from symnfl.logic.declarations import Block, Fix, Induct, Location, Statement, Use, steps_in
from symnfl.logic.terms import Term
from symnfl.logic.types import Seq
from symnfl.proof.goals import shown_goal
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.outcome import Goal
from symnfl.proof.state import State, StepFailed
from symnfl.proof.steps import Runner


@dataclass(frozen=True)
class ProofPoint:
    statement: Statement
    line: int  # where the step starts; outside the proof, the statement's line
    before: Goal | None  # None if an earlier step does not fit its goal
    after: tuple[Goal, ...] = ()  # what the step leaves to prove: its own claim or cases, then the goal
    misfit: str = ""  # why this step, or the earlier one, does not fit


def goals_at(module: Module, line: int) -> ProofPoint | None:
    """What is in force at a line, if all steps before it hold. None outside the module's statements."""
    statement = next((it for it in module.statements if 0 <= line - it.place.line < len(it.lines)), None)
    if statement is None:
        return None
    make_room_for_deep_terms()
    starts = [step.place.line for step in steps_in(statement.proof or ())]
    opens_block = re.match(r"\s*(proof|base|step)\s*:\s*(#|$)", statement.lines[line - statement.place.line])
    if opens_block and (later := [start for start in starts if start > line]):
        start = min(later)
    else:
        start = max((start for start in starts if start <= line), default=statement.place.line)
    tracer = _Tracer(statement, start)
    tracer.block(statement.proof or (), conjunction(statement.claims), State.of(statement), statement.place)
    if opens_block:
        return ProofPoint(statement, line, tracer.before, (), "" if tracer.before else tracer.misfit)
    return ProofPoint(statement, start, tracer.before, tuple(tracer.after), tracer.misfit)


class _Tracer(Runner):
    """Takes each goal as proved, and notes those around the steps of one line."""

    def __init__(self, statement: Statement, line: int) -> None:
        super().__init__(0, 0, self._note, keep_going=True)
        self._statement, self._line = statement, line
        self._within = False  # the step that is being taken stands on the line
        self.before: Goal | None = None
        self.after: list[Goal] = []
        self.misfit = ""

    def _note(self, failed: StepFailed) -> None:
        if self.before is None or failed.place.line == self._line:
            self.misfit = f"line {failed.place.line}: {failed.reason}"

    def block(self, steps: Block, goal: Term, state: State, place: Location) -> Theorem:
        is_on_line = bool(steps) and steps[0].place.line == self._line
        if self.before is None and (is_on_line or place.line == self._line):
            self.before, self.misfit = shown_goal(goal, state, self._statement), ""
        if self._within and not is_on_line:
            self.after.append(shown_goal(goal, state, self._statement))
        if self.before and not is_on_line:
            return _granted(goal)
        outer, self._within = self._within, is_on_line
        theorem = super().block(steps, goal, state, place)
        self._within = outer
        return theorem

    def _induct(self, step: Induct, goal: Term, state: State) -> Theorem:
        match step.step:
            case (Fix() as entry, *rest) if isinstance(step.variable.type, Seq):
                # The scheme takes this step itself, so an empty one stands on its line.
                step = replace(step, step=(entry, Use(entry.place, ()), *rest))
        return super()._induct(step, goal, state)

    def _close(self, goal: Term, *_: object) -> Theorem:
        return _granted(goal)

    def _by_logic(self, goal: Term, *_: object) -> Theorem:
        return _granted(goal)

    def _at_once(self, premise: Term, state: State) -> Theorem | None:
        """Only what is a fact already, so a cited lemma may show a hypothesis that its step would meet."""
        facts = {normal(fact.conclusion, CLOSED) for fact in state.context.facts}
        return _granted(premise) if facts.issuperset(conjuncts(normal(premise, CLOSED))) else None


def _granted(goal: Term) -> Theorem:
    return rules.by_contradiction(rules.assume(FALSE), goal)
