"""The evaluator's oracle: closed terms that quantify over an infinite type.

The quantified variables become the parameters of a statement, which is searched like any other. So a witness
counts only once the evaluator has confirmed it.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

from symnfl.exact.numerals import numerals, thresholds
from symnfl.limits import deep_stack
from symnfl.logic.build import conjunction
from symnfl.logic.declarations import Location, Parameter, Statement
from symnfl.logic.notation import declared_type, open_big_operator
from symnfl.logic.terms import Term, domain_of, make, substitute, variable
from symnfl.logic.types import is_finite
from symnfl.search.one_size import Effort, Replan, check_size
from symnfl.search.outcome import SearchOptions
from symnfl.search.plan import Plan

_EFFORT = Effort(1_500_000, guard=300_000, ask_if_met=False)
_WORK_FOR_A_WITNESS = 600_000
_SMALL_LEVELS = range(9)
_MOST_SIZES = 200


def as_parameter(quantifier: Term, serial: int) -> tuple[Parameter, Term, Term]:
    """The variable of a quantifier over a type, with the filter and the body at it."""
    loop, body = open_big_operator(quantifier)
    declared, filters = declared_type(loop)
    # No name in a file has this form.
    parameter = Parameter(f"x'{serial}", variable(f"x'{serial}", loop.variable.type), declared)
    renaming = {loop.variable: parameter.variable}
    return parameter, substitute(conjunction(filters), renaming), substitute(body, renaming)


def is_over_infinite_type(term: Term) -> bool:
    return (
        term.op in ("all", "any") and term.args[0].op == "universe" and not is_finite(domain_of(term.args[0]))
    )


@lru_cache(maxsize=1 << 10)
def decide_closed(term: Term) -> bool | None:
    """The truth value of a term without variables or type variables, if it is found."""
    whole, existential, parameters, hypotheses = term, term.op == "any", list[Parameter](), []
    while is_over_infinite_type(term) and (term.op == "any") == existential:
        parameter, kept, term = as_parameter(term, len(parameters))
        parameters.append(parameter)
        hypotheses.append(kept)
    claim = make("not", term) if existential else term
    statement = Statement(
        "conjecture", "", Location("", 0), (), tuple(parameters), tuple(hypotheses), (claim,)
    )
    with deep_stack():
        holds = _holds(statement)
        if holds is None and _is_valid(replace(statement, parameters=(), hypotheses=()), whole, existential):
            holds = False
    return None if holds is None else holds != existential


def _is_valid(closed: Statement, term: Term, truth: bool) -> bool:
    """Whether the other truth value is impossible. Instances can show that, where no witness is confirmed."""
    plan = Plan(replace(closed, claims=(term if truth else make("not", term),)))
    with suppress(Replan):
        return check_size(plan, {}, _EFFORT, SearchOptions(), lambda _: None).status == "holds"
    return False


def _holds(statement: Statement) -> bool | None:
    try:
        finding = check_size(Plan(statement, any_length=True), {}, _EFFORT, SearchOptions(), decide_closed)
    except Replan:
        return False if _has_small_counterexample(Plan(statement)) else None
    return {"holds": True, "refuted": False}.get(finding.status)


def _has_small_counterexample(plan: Plan) -> bool:
    """Where an integer or a length cannot stay symbolic, trying some can find a witness, and no more."""
    left = _WORK_FOR_A_WITNESS
    try:
        for sizes in islice(_sizes(plan), _MOST_SIZES):
            effort = Effort(left // 2, guard=0, ask_if_met=False)
            finding = check_size(plan, sizes, effort, SearchOptions(), decide_closed)
            left -= finding.work
            if finding.status == "refuted" or left <= 0:
                return finding.status == "refuted"
    except Replan as needed:
        return _has_small_counterexample(needed.plan)
    return False


def _sizes(plan: Plan) -> Iterator[dict[str, int]]:
    levels = list(dict.fromkeys([*_SMALL_LEVELS, *thresholds(numerals(plan.statement))]))
    for count in range(1, len(levels) + 1):
        for size in product(levels[:count], repeat=len(plan.sizes)):
            if levels[count - 1] in size or count == 1:
                yield dict(zip(plan.sizes, size, strict=True))
