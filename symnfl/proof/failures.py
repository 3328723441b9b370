"""Describes a step that did not go through: a small case in which it is false, and what it lacks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from symnfl.counterexamples.refutation import refute
from symnfl.counterexamples.shrink import shrink
from symnfl.logic.build import conjunction, conjuncts, constraint
from symnfl.logic.declarations import Induct, Parameter, Statement, steps_in
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, substitute, variable
from symnfl.proof.goals import names_for, readable, shown_goal
from symnfl.proof.outcome import StepFailure
from symnfl.proof.state import Cited, State, StepFailed
from symnfl.proof.subgoals import Subgoal, by_logic, termwise
from symnfl.proof.tactics.automation import Automation
from symnfl.search.outcome import SearchOptions

WORK_FOR_A_PART = 2_000  # in the automation's units, for each part of a goal and each hypothesis of a lemma
MOST_INSTANCES = 2  # of one citation, that are looked at


def described(failed: StepFailed, statement: Statement) -> StepFailure:
    state, goal = failed.state, failed.goal
    # Without a written proof the step is the statement, which is shown and searched anyway.
    if goal is None or statement.proof is None:
        return StepFailure(failed.place, failed.reason, internal=failed.internal)
    counterexample: tuple[str, ...] = ()
    notes: list[str] = []
    if failed.unproved:
        with suppress(Exception):  # a fault in the search must not hide the failure
            counterexample = _counterexample(goal, state.assumptions, statement)
        with suppress(Exception):
            notes += _notes(Subgoal(goal, state), statement, is_false=bool(counterexample))
    reason = _reason(failed, statement, is_false=bool(counterexample))
    shown = shown_goal(goal, state, statement)
    return StepFailure(failed.place, reason, counterexample, notes=tuple(notes), **vars(shown))


def _reason(failed: StepFailed, statement: Statement, *, is_false: bool) -> str:
    if failed.reason:
        return f"this step is false: {failed.reason}" if is_false else failed.reason
    step = next((it for it in steps_in(statement.proof or ()) if it.place == failed.place), None)
    where = ""
    if isinstance(step, Induct):
        where = " in its base case" if step.variable in failed.state.values else " in its step case"
    if is_false:
        return f"this step is false{where}" if step else "the goal that its steps leave is false"
    advice = "split it with `have` or `calc`, or cite a lemma with `by`"
    if step:
        return f"the automation cannot prove this step{where}; {advice}"
    return "the automation cannot prove the goal that its steps leave; add a step at the end"


def _notes(whole: Subgoal, statement: Statement, *, is_false: bool) -> Iterator[str]:
    part = by_logic(whole, _follows)
    term = termwise(part)
    # The attempt also matches the citations against the elements that the notes speak of.
    if term is not whole and _follows(term.goal, term.state):
        term = part
    for citation in whole.state.cited:
        yield from _about_citation(citation, term, is_false=is_false)
    if (ih := whole.state.named.get("ih")) and (unmet := _unmet(ih.conclusion, term.state)):
        yield f"`ih` {_needs(unmet, term)}"
    if term is not part:
        assumed = (*term.state.assumptions, *term.can_be_drawn)
        fails = not is_false and _counterexample(term.goal, assumed, statement)
        verdict = "; that is false, so the sums must be compared as wholes" if fails else ""
        yield f"term by term, it needs {_quoted(term.closed(term.goal), whole)}{verdict}"
    elif part.is_part:
        yield f"the part that is left is {_quoted(part.closed(part.goal), whole)}"


def _about_citation(citation: Cited, at: Subgoal, *, is_false: bool) -> Iterator[str]:
    name = citation.name
    if citation.fact:
        if unmet := _unmet(citation.fact.conclusion, at.state):
            yield f"`{name}` {_needs(unmet, at)}"
    elif citation.matched:
        # The automation's own variables mean nothing to the reader.
        known = conjunction([at.goal, *at.state.assumptions]).free
        found = dict.fromkeys(it.conclusion for it in citation.matched if it.conclusion.free <= known)
        for instance in list(found)[:MOST_INSTANCES]:
            matched = f"`{name}` matched as {_quoted(at.closed(_claim(instance)), at)}"
            if unmet := _unmet(instance, at.state):
                yield f"{matched}, but that {_needs(unmet, at)}"
            elif not is_false:
                yield matched
    elif not is_false:
        lemma = citation.source
        names = {
            x: f"?{lemma.parameters[i].name if isinstance(lemma, Statement) else i + 1}"
            for i, x in enumerate(citation.arguments)
            if x in citation.unknowns
        }
        claim = _quoted(_claim(citation.formula), at, names)
        yield f"`{name}` matched nothing: it says {claim}; if it does apply, give its arguments"


def _follows(goal: Term, state: State) -> bool:
    return Automation(0, WORK_FOR_A_PART).prove(goal, state.context) is not None


def _unmet(fact: Term, state: State) -> list[Term]:
    """Those of the hypotheses in front of it that do not follow."""
    if fact.op != "implies":
        return []
    return [it for it in conjuncts(fact.args[0]) if not _follows(it, state)] + _unmet(fact.args[1], state)


def _claim(fact: Term) -> Term:
    return _claim(fact.args[1]) if fact.op == "implies" else fact


def _needs(unmet: list[Term], at: Subgoal) -> str:
    return f"needs {_quoted(at.closed(conjunction(unmet)), at)}, which the automation cannot prove"


def _quoted(formula: Term, at: Subgoal, unknowns: Mapping[Term, str] = {}) -> str:
    lets = at.state.lets
    return f"`{show(readable(formula, lets), {**names_for([formula], lets), **unknowns})}`"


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
