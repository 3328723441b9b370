"""Describes a step that did not go through, and looks for a small case in which it is false."""

from contextlib import suppress
from dataclasses import replace

from symnfl.counterexamples.refutation import refute
from symnfl.counterexamples.shrink import shrink
from symnfl.logic.build import conjunction, conjuncts, constraint
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, substitute, variable
from symnfl.proof.goals import shown_goal
from symnfl.proof.outcome import StepFailure
from symnfl.proof.state import StepFailed
from symnfl.search.outcome import SearchOptions


def described(failed: StepFailed, statement: Statement) -> StepFailure:
    state, goal = failed.state, failed.goal
    # Without a written proof the step is the statement, which is shown and searched anyway.
    if goal is None or statement.proof is None:
        return StepFailure(failed.place, failed.reason, internal=failed.internal)
    counterexample: tuple[str, ...] = ()
    with suppress(Exception):  # a fault in the search must not hide the failure
        counterexample = _counterexample(goal, state.assumptions, statement) if failed.unproved else ()
    reason = "this step is false" if counterexample else failed.reason
    return StepFailure(failed.place, reason, counterexample, **vars(shown_goal(goal, state, statement)))


def _counterexample(goal: Term, assumptions: tuple[Term, ...], statement: Statement) -> tuple[str, ...]:
    step = _as_statement(goal, assumptions, statement)
    found = refute(step, SearchOptions(effort="light")).counterexample
    if found is None:
        return ()
    found = shrink(step, found)
    sizes = (f"{name} = Fin[{size}]" for name, size in found.sizes.items())
    return (*sizes, *(f"{name} = {show(value)}" for name, value in found.values.items()))


def _as_statement(goal: Term, assumptions: tuple[Term, ...], statement: Statement) -> Statement:
    """The claim that the step's assumptions imply its goal."""
    declared = {p.variable: p.declared for p in statement.parameters}
    free = conjunction([*assumptions, goal]).free
    parameters: dict[Term, Parameter] = {}
    for x in sorted(free, key=lambda x: (x not in declared, x.data[::-1])):
        name = x.data[0]
        while any(name == p.name for p in parameters.values()):
            name += "_"
        # A declared type helps the search, but only counts while it is still assumed.
        still_declared = x in declared and set(conjuncts(constraint(x, declared[x]))) <= set(assumptions)
        parameters[x] = Parameter(name, variable(name, x.type), declared[x] if still_declared else x.type)
    typed = {part for x, p in parameters.items() for part in conjuncts(constraint(x, p.declared))}
    renaming = {x: p.variable for x, p in parameters.items()}
    return replace(
        statement,
        parameters=tuple(parameters.values()),
        hypotheses=tuple(substitute(a, renaming) for a in assumptions if a not in typed),
        claims=(substitute(goal, renaming),),
        lets=(),
        scope=(),
        proof=None,
    )
