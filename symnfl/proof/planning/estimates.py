"""Replaces one term of a comparison, however deep in its sums, by a lemma's bound or value for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from symnfl.logic.build import big_operator
from symnfl.logic.declarations import Have, Use
from symnfl.logic.terms import Term, fresh_variable, make
from symnfl.logic.types import INT, REAL, Seq
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import LINEAR, QUICK
from symnfl.proof.planning.claims import Instance
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.patterns import match
from symnfl.proof.planning.simplifier import opened
from symnfl.proof.planning.symbols import OVER_FUNCTIONS, symbols
from symnfl.proof.planning.written_out import written_out
from symnfl.proof.state import Proof
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.conversions import cut
from symnfl.proof.tactics.matching import Binding, bare
from symnfl.proof.tactics.pointwise import COMPARISONS, summed
from symnfl.proof.tactics.sum_linearity import real

MOST_EXAMINED, MOST_TRIED = 40, 4
_ARITHMETIC = ("add", "sub", "mul", "neg", "div", *COMPARISONS)


@dataclass(frozen=True)
class _Estimate:
    term: Term
    lemma: Instance | None
    # How the outermost sum that changed, or else the term that was replaced, compares with its replacement.
    comparison: Callable[[], Theorem | None]


def by_estimate(goal: Goal) -> Proof | None:
    formula, context = written_out(goal.formula), goal.context
    if formula.op not in COMPARISONS or formula.args[0].type not in (INT, REAL):
        return None
    tried = 0
    for estimate in goal.remembered(_plausible):
        if not (comparison := estimate.comparison()):
            continue
        known = context.refocused().knowing(comparison, rules.assume(estimate.term))
        if whole := goal.checker.prove(formula, known, QUICK):
            if rest := goal.subgoal(estimate.term):
                named = estimate.lemma.named(goal.place) if estimate.lemma else ()
                cited = (Use(goal.place, named),) if named else ()
                link = Have(goal.place, None, comparison.conclusion, cited)
                steps = link, Have(goal.place, None, estimate.term, rest.steps)
                return Proof(rules.convert(cut(whole, rest.theorem), goal.formula), steps)
            if (tried := tried + 1) == MOST_TRIED:
                break
    return None


def _plausible(goal: Goal) -> list[_Estimate]:
    """Bounds come before equations, which no model can rule out."""
    formula = written_out(goal.formula)
    found = islice(_estimates(make(formula.op, *map(real, formula.args)), goal.context, goal), MOST_EXAMINED)
    different = {normal(it.term): it for it in found if normal(it.term) is not normal(formula)}
    plausible = (it for it in different.values() if not goal.checker.refutes(it.term, goal.context))
    return sorted(plausible, key=lambda it: bool(it.lemma and it.lemma.theorem.conclusion.op == "eq"))


def _estimates(term: Term, context: Context, goal: Goal) -> Iterator[_Estimate]:
    if term.type == REAL:
        yield from _by_a_lemma(term, context, goal)
        yield from _off_the_sample(term, goal)
    if term.op in _ARITHMETIC and term.args[0].type == REAL:
        for i, part in enumerate(term.args):
            for inner in _estimates(part, context, goal):
                whole = make(term.op, *term.args[:i], inner.term, *term.args[i + 1 :])
                yield _Estimate(whole, inner.lemma, inner.comparison)
    elif term.op == "sum":
        x, body, inside = opened(term, context)
        for inner in _estimates(body, inside, goal):
            comparison = partial(_of_sums, x, term.args[0], body, inner, inside, goal)
            yield _Estimate(big_operator("sum", x, inner.term, term.args[0]), inner.lemma, comparison)


def _by_a_lemma(term: Term, context: Context, goal: Goal) -> Iterator[_Estimate]:
    for claim in goal.lemmas.having(symbols(goal.formula)):
        # No model can refute a rewriting, so there would be too many to try.
        is_worth_it = claim.formula.op != "eq" or goal.lemmas.is_particular(claim)
        for side, pattern in claim.sides if is_worth_it else ():
            found = islice(match(pattern, term, Binding()), 3) if pattern.op == bare(term).op else ()
            for binding in (whole for it in found for whole in claim.completed(it, context, goal.formula)):
                goal.checker.budget.spend(1)
                lemma = claim.at(binding)
                if lemma and not any(goal.checker.refutes(premise, context) for premise in lemma.premises):
                    other = written_out(real(lemma.theorem.conclusion.args[1 - side]))
                    yield _Estimate(other, lemma, partial(goal.summation.detached, lemma, context))


def _off_the_sample(term: Term, goal: Goal) -> Iterator[_Estimate]:
    """An event includes its part off the sample, whose average over all functions is known."""
    if bare(term).op != "indicator" or OVER_FUNCTIONS not in symbols(goal.formula):
        return
    variables = sorted(term.free, key=order)
    for x, s in ((x, s) for x in variables for s in variables if s.type == Seq(x.type)):
        y = fresh_variable("y", x.type, term)
        unseen = make("not", big_operator("any", y, make("eq", y, x), make("entries", s)))
        part = make("mul", real(make("indicator", unseen)), term)
        comparison = partial(goal.checker.prove, make("le", part, term), Context(), LINEAR)
        yield _Estimate(part, None, comparison)


def _of_sums(
    x: Term, domain: Term, body: Term, inner: _Estimate, inside: Context, goal: Goal
) -> Theorem | None:
    if not (comparison := inner.comparison()):
        return None
    known, new = inside.refocused().knowing(comparison), inner.term
    claims = [make("eq", body, new)] if comparison.conclusion.op == "eq" else []
    for claim in claims or [make("le", body, new), make("le", new, body)]:
        if each := goal.checker.prove(claim, known, QUICK):
            return summed(((x, domain),), each)
    return None
