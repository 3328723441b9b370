"""Splits a goal: into the two cases of an induction, or by whether an event holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

from symnfl.budget import OutOfWork
from symnfl.logic.build import FALSE, number
from symnfl.logic.declarations import Block, Case, Cases, Fix, Induct, Location, Step
from symnfl.logic.terms import Term, make, subterms
from symnfl.logic.types import INT, Seq
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import LINEAR
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.symbols import OVER_OUTCOMES, symbols
from symnfl.proof.state import Proof, State, StepFailed
from symnfl.proof.steps import Runner

MOST_COUNTERS, MOST_EVENTS = 2, 2
_WORK_FOR_THE_SCHEME = 800


class _Unproved(BaseException):
    """Leaves the runner at once, which would report an `Exception` and go on."""


def _give_up(failed: StepFailed) -> None:
    raise failed if failed.internal else _Unproved


def run_step(goal: Goal, step: Step) -> tuple[Theorem, list[Block]] | None:
    """Runs the step, and searches for a proof of each goal that it leaves."""
    found: list[Block] = []

    def close(formula: Term, state: State, _place: Location) -> Proof:
        with suppress(OutOfWork):
            if proof := goal.solve(formula, state):
                found.append(proof.steps)
                return proof
        raise _Unproved

    runner = Runner(goal.checker.seed, _WORK_FOR_THE_SCHEME, _give_up, keep_going=False, close=close)
    try:
        return runner.block((step,), goal.formula, goal.state, goal.place), found
    except _Unproved:
        return None


def counters(formula: Term) -> list[Term]:
    """The variables that induction might help with: those in exponents, ranges and the like."""
    parts = list(subterms(normal(formula)))
    recurring = [t.args[-1] for t in parts if t.op in ("pow", "factorial", "range", "entries", "sequences")]
    recurring += [t.args[0] for t in parts if t.op == "binomial"]
    recurring += [t.args[1] for t in parts if t.op == "apply" and t.args[0].op == "def"]
    variables = (x for term in recurring for x in sorted(term.free, key=order))
    return [x for x in dict.fromkeys(variables) if x.type == INT or isinstance(x.type, Seq)]


def by_induction(goal: Goal) -> Proof | None:
    # A sequence's new entry takes the next variable, which nothing else may then take.
    _, inside = goal.context.arbitrary(INT)
    for step in _inductions(goal):
        if found := run_step(replace(goal, state=replace(goal.state, context=inside)), step):
            theorem, (base, onward, *_) = found
            return Proof(theorem, (replace(step, base=base, step=(*step.step, *onward) if onward else ()),))
    return None


def _inductions(goal: Goal) -> Iterator[Induct]:
    if "ih" in goal.state.named:
        return
    for n in counters(goal.formula)[:MOST_COUNTERS]:
        if isinstance(n.type, Seq):
            entry, _ = goal.context.arbitrary(n.type.item)
            yield Induct(goal.place, n, (), (), (Fix(goal.place, (entry,)),))
        elif goal.checker.prove(make("le", number(0), n), goal.context, LINEAR):
            yield Induct(goal.place, n, (), (), ())
            if others := [x for x in sorted(goal.formula.free, key=order) if x.type == INT and x is not n]:
                yield Induct(goal.place, n, tuple(others), (), ())


def by_cases(goal: Goal) -> Proof | None:
    for event in islice(chain(_first_values(goal), _events(goal)), MOST_EVENTS):
        step = Cases(goal.place, (Case(goal.place, event, ()), Case(goal.place, None, ())))
        if found := run_step(goal, step):
            cases = (replace(case, proof=steps) for case, steps in zip(step.cases, found[1], strict=False))
            return Proof(rules.convert(found[0], goal.formula), (replace(step, cases=tuple(cases)),))
    return None


def _first_values(goal: Goal) -> Iterator[Term]:
    """An induction that starts above 0 meets its real base case in the step, where `ih` says nothing."""
    hypothesis = goal.state.named.get("ih")
    if hypothesis and hypothesis.conclusion.op == "implies":
        condition, context = hypothesis.conclusion.args[0], goal.context
        limits = [t.data for t in subterms(condition) if t.op == "number" and t.type == INT and t.data]
        for n, limit, below in product(counters(goal.formula), limits, (1, 0)):
            event = make("eq", n, number(limit - below)) if n.type == INT else FALSE
            if goal.checker.prove(make("or", event, condition), context, LINEAR):
                if not goal.checker.prove(condition, context, LINEAR) and event not in goal.state.assumptions:
                    yield event
                return


def _events(goal: Goal) -> Iterator[Term]:
    """A sum may have a closed form in one case, such as that of an input which is not in the sample."""
    formula = normal(goal.formula)
    if not symbols(formula).isdisjoint(OVER_OUTCOMES):
        for event in (t.args[0] for t in subterms(formula) if t.op in ("indicator", "if")):
            sides = (event, make("not", event))
            if not event.loose and all(goal.checker.refutes(side, goal.context) for side in sides):
                yield event
