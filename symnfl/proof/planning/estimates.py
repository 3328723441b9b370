"""Replaces one term of a comparison, however deep in its sums, by a lemma's bound or value for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from symnfl.logic.build import big_operator
from symnfl.logic.declarations import Have, Use
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.lemmas import Instance, symbols
from symnfl.proof.planning.patterns import match
from symnfl.proof.planning.simplifier import opened
from symnfl.proof.planning.written_out import written_out
from symnfl.proof.state import Proof
from symnfl.proof.tactics.arithmetic import Effort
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
    lemma: Instance
    # How the outermost sum that changed, or else the term that was replaced, compares with its replacement.
    comparison: Callable[[], Theorem | None]


def by_estimate(goal: Goal) -> Proof | None:
    formula, context = written_out(goal.formula), goal.context
    if formula.op not in COMPARISONS or formula.args[0].type not in (INT, REAL):
        return None
    found = islice(_estimates(make(formula.op, *map(real, formula.args)), context, goal), MOST_EXAMINED)
    different = {normal(it.term): it for it in found if normal(it.term) is not normal(formula)}
    ordered = sorted(different.values(), key=lambda it: it.lemma.theorem.conclusion.op == "eq")
    tried = 0
    for estimate in ordered:
        if goal.checker.refutes(estimate.term, context) or not (comparison := estimate.comparison()):
            continue
        known = context.refocused().knowing(comparison, rules.assume(estimate.term))
        if whole := goal.checker.prove(formula, known, Effort.QUICK):
            if rest := goal.subgoal(estimate.term):
                cited = (Use(goal.place, named),) if (named := estimate.lemma.named(goal.place)) else ()
                link = Have(goal.place, None, comparison.conclusion, cited)
                steps = link, Have(goal.place, None, estimate.term, rest.steps)
                return Proof(rules.convert(cut(whole, rest.theorem), goal.formula), steps)
            if (tried := tried + 1) == MOST_TRIED:
                break
    return None


def _estimates(term: Term, context: Context, goal: Goal) -> Iterator[_Estimate]:
    if term.type == REAL:
        yield from _by_a_lemma(term, context, goal)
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
        for side, pattern in claim.sides:
            for binding in islice(match(pattern, term, Binding()), 3) if pattern.op == bare(term).op else ():
                goal.checker.budget.spend(1)
                lemma = claim.at(binding)
                if lemma and not any(goal.checker.refutes(premise, context) for premise in lemma.premises):
                    other = written_out(real(lemma.theorem.conclusion.args[1 - side]))
                    yield _Estimate(other, lemma, partial(goal.summation.detached, lemma, context))


def _of_sums(
    x: Term, domain: Term, body: Term, inner: _Estimate, inside: Context, goal: Goal
) -> Theorem | None:
    if not (comparison := inner.comparison()):
        return None
    known, new = inside.refocused().knowing(comparison), inner.term
    claims = [make("eq", body, new)] if comparison.conclusion.op == "eq" else []
    for claim in claims or [make("le", body, new), make("le", new, body)]:
        if each := goal.summation.prove(claim, known, Effort.QUICK):
            return summed(((x, domain),), each)
    return None
