"""The way in: evaluates a goal's sums, and proves what is left."""

from contextlib import suppress

from symnfl.budget import OutOfWork, Unsupported
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import BY_DEPTH, Checker
from symnfl.proof.planning.closed_forms.equations import (
    Facts,
    NeedsCases,
    by_cases,
    chained,
    combination,
    rewriting,
)
from symnfl.proof.planning.closed_forms.identities import identity
from symnfl.proof.planning.closed_forms.recurrences import unevaluated, unrolled
from symnfl.proof.planning.closed_forms.sums import DOES_NOT_APPLY, ClosedForms
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.symbols import OVER_OUTCOMES, symbols
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import minus
from symnfl.proof.tactics.analysis.laws import Laws
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.sum_linearity import ZERO

WORK = 10_000
MOST_CASES = 4


def closed_forms(statement: Statement, seed: int, context: Context, place: Location) -> ClosedForms:
    lemmas = Lemmas(context.cited, context.lemmas, place.file)
    return ClosedForms(Checker(statement, seed, WORK), lemmas, Laws(context.lemmas))


def by_closed_forms(goal: Term, context: Context, forms: ClosedForms) -> Theorem | None:
    with suppress(OutOfWork, *DOES_NOT_APPLY):
        if not forms.checker.refutes(goal, context):
            return _proved(goal, forms.facts(context), forms)
    return None


def _proved(goal: Term, context: Context, forms: ClosedForms) -> Theorem:
    top = whnf(goal)
    if top.op == "and":
        return rules.convert(rules.conj_intro(*(_proved(it, context, forms) for it in top.args)), goal)
    if top.op == "eq" and top.args[0].type in (INT, REAL):
        return eq.converted(_equation(top.args[0], top.args[1], context, forms), goal)
    simpler = forms.evaluated(goal, context)
    is_simpler = eq.new_side(simpler) is not normal(goal)
    if is_simpler and (found := forms.checker.prove(eq.new_side(simpler), context, BY_DEPTH[-1])):
        return eq.backwards(simpler, found)
    raise Unsupported("what is left was not proved")


def _equation(left: Term, right: Term, context: Context, forms: ClosedForms) -> Theorem:
    facts = forms.under(context)
    so_far = forms.evaluated(minus(left, right), context)
    if not symbols(eq.new_side(so_far)).isdisjoint(OVER_OUTCOMES):
        raise Unsupported("a sum is left")
    return combination(left, right, (1, chained(so_far, _is_zero(eq.new_side(so_far), facts, MOST_CASES))))


def _is_zero(difference: Term, facts: Facts, cases_left: int) -> Theorem:
    so_far = eq.to_normal_form(difference)
    try:
        for atom in unevaluated(difference):
            if step := unrolled(atom, facts):
                so_far = chained(so_far, rewriting(eq.new_side(so_far), step))
    except NeedsCases as needed:
        if not cases_left:
            raise
        # A recurrence may fail at a few values, where the sums are short enough to list.
        special = identity(difference, ZERO, facts.assuming(needed.condition))
        general = _is_zero(difference, facts.assuming(make("not", needed.condition)), cases_left - 1)
        return by_cases(needed.condition, special, general)
    return chained(so_far, identity(eq.new_side(so_far), ZERO, facts))
