"""Describes a step that did not go through, and looks for a small case in which it is false."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from symnfl.counterexamples.shrink import shrink
from symnfl.logic.build import conjunction, conjuncts, constraint
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, instantiate, lam, open_lambda, rebuild, substitute, variable
from symnfl.proof.outcome import StepFailure
from symnfl.proof.state import StepFailed
from symnfl.search.driver import search
from symnfl.search.outcome import SearchOptions


def described(failed: StepFailed, statement: Statement) -> StepFailure:
    state = failed.state
    facts = [fact.conclusion for fact in (*state.context.facts, *state.context.reserve)]
    shown = dict.fromkeys(_shown(fact, state.lets) for fact in facts)
    # Without a written proof the step is the statement, which is searched anyway.
    counterexample = _counterexample(failed, statement) if failed.unproved and statement.proof else ()
    reason = "this step is false" if counterexample else failed.reason
    return StepFailure(failed.place, reason, _shown(failed.goal, state.lets), tuple(shown), counterexample)


def _shown(formula: Term, lets: dict[Term, str]) -> str:
    """With calls of lambdas carried out, except for those that have a name."""

    @cache
    def tidy(term: Term) -> Term:
        if term in lets or not term.args:
            return term
        if term.op == "lambda":
            x, body = open_lambda(term)
            return lam(x, tidy(body), term.binder_name)
        inner = term.args[0]
        if term.op == "apply" and inner.op == "lambda" and inner not in lets:
            return tidy(instantiate(*term.args))
        if term.op == "project" and inner.op == "tuple":
            return tidy(inner.args[term.data])
        return rebuild(term, tuple(map(tidy, term.args)))

    return show(tidy(formula), lets)


def _counterexample(failed: StepFailed, statement: Statement) -> tuple[str, ...]:
    step = _as_statement(failed, statement)
    found = search(step, SearchOptions(effort="light")).counterexample
    if found is None:
        return ()
    found = shrink(step, found)
    sizes = (f"{name} = Fin[{size}]" for name, size in found.sizes.items())
    return (*sizes, *(f"{name} = {show(value)}" for name, value in found.values.items()))


def _as_statement(failed: StepFailed, statement: Statement) -> Statement:
    """The claim that the step's assumptions imply its goal. The other facts follow from them."""
    assumptions = failed.state.assumptions
    declared = {p.variable: p.declared for p in statement.parameters}
    free = conjunction([*assumptions, failed.goal]).free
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
        claims=(substitute(failed.goal, renaming),),
        lets=(),
        scope=(),
        proof=None,
    )
