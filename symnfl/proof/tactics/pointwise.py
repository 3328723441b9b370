"""Compares sums by comparing their terms."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from symnfl.budget import Unsupported
from symnfl.logic.build import TRUE, big_operator
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Definition, Term, domain_of, fresh_variable, lam, make, open_lambda, substitute
from symnfl.logic.types import INT, REAL, is_finite
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import CLOSED, expand, negation, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import congruent, forall_intro
from symnfl.proof.tactics.recursion import unfolded_once
from symnfl.proof.tactics.solving import by_logic
from symnfl.proof.tactics.sum_linearity import ZERO, SumLinearity, normal_domain, real, sum_domains, unfolded
from symnfl.proof.tactics.term_index import TermIndex, quantities

Prover = Callable[[Term, Context], Theorem | None]
Relation = Literal["eq", "le"]
Binders = tuple[tuple[Term, Term], ...]
COMPARISONS = ("eq", "le", "lt", "ge", "gt")
MOST_DOMAINS = 3


def comparisons(
    goal: Term, context: Context, prove: Prover, *, wide: bool
) -> Iterator[tuple[Theorem, frozenset[Definition]]]:
    """Facts about whole sums that may settle the goal, each with the definitions that hide those sums."""
    for form in dict.fromkeys([goal, unfolded_once(goal)]):
        yield from _comparisons(form, context, prove, wide)


def _comparisons(
    goal: Term, context: Context, prove: Prover, wide: bool
) -> Iterator[tuple[Theorem, frozenset[Definition]]]:
    if goal.op == "eq" and (alike := _alike(*goal.args)):
        rule, unfolding = alike
        if each := prove(rule.conclusion.args[0], context):
            yield rules.modus_ponens(rule, each), unfolding
    if goal.op not in COMPARISONS or goal.args[0].type not in (INT, REAL):
        return
    relation: Relation = "eq" if goal.op == "eq" else "le"
    difference = make("sub", *(goal.args if goal.op in ("ge", "gt") else goal.args[::-1]))
    found = sorted(sum_domains(difference), key=lambda item: item[0])
    for domain in list(dict.fromkeys(domain for inner, domain in found if wide or not inner))[:MOST_DOMAINS]:
        x, inside = context.arbitrary(domain_of(domain))
        inside = inside.knowing(rules.assume(member(x, domain)))
        linearity = SumLinearity()
        for summand in _summands(difference, domain, x, context, linearity, wide):
            if each := prove(make(relation, ZERO, summand), inside):
                yield summed(((x, domain),), each), frozenset(linearity.unfolded)


def _alike(left: Term, right: Term) -> tuple[Theorem, frozenset[Definition]] | None:
    """The rule that equates two products, or two comprehensions, over one domain."""
    (a, opened), (b, more) = unfolded(left), unfolded(right)
    if a.op == b.op and a.op in ("prod", "concat") and normal_domain(a.args[0]) is normal_domain(b.args[0]):
        return rules.termwise("eq", a, make(b.op, a.args[0], *b.args[1:])), opened | more
    return None


def _summands(
    difference: Term, domain: Term, x: Term, context: Context, linearity: SumLinearity, wide: bool
) -> Iterator[Term]:
    if not (found := linearity.as_one_sum(difference, domain, x)):
        return
    summand, remainder = found
    if expand(remainder, CLOSED):
        if not wide and sum_domains(normal(remainder, CLOSED)):
            return
        # A constant is a sum too, when it is shared out by weights whose total is known.
        totals = [f.conclusion.args[0] for f in context.facts if f.conclusion.op == "eq"]
        for total in dict.fromkeys([*linearity.weights, *(t for t in totals if t.op == "sum")]):
            weight = linearity.as_one_sum(total, domain, x)
            if weight and not expand(weight[1], CLOSED):
                yield make("add", summand, make("div", make("mul", remainder, weight[0]), real(total)))
    yield summand


def summed(binders: Binders, each: Theorem) -> Theorem:
    """From `0 <= term` or `0 == term` at arbitrary members of the domains, the same for the sum."""
    for x, domain in reversed(binders):
        relation: Relation = "eq" if each.conclusion.op == "eq" else "le"
        nothing, total = (big_operator("sum", x, side, domain) for side in each.conclusion.args)
        rule = rules.termwise(relation, nothing, total)
        belongs = member(x, domain)
        everywhere = forall_intro(
            rule.conclusion.args[0], x, each if belongs is TRUE else rules.imp_intro(each, belongs)
        )
        each = rules.modus_ponens(rule, everywhere)
    return each


def totals(index: TermIndex) -> Iterator[Theorem]:
    """What each comparison that holds throughout a finite type says about the sums in sight."""
    for quantified in index.get("all", ()):
        if quantified.args[0].op != "universe" or not is_finite(domain_of(quantified.args[0])):
            continue
        x, body = open_lambda(quantified.args[2], quantified)
        is_strict = body.op == "not"
        comparison = negation(body) if is_strict else body
        if comparison.op != "le" and (
            is_strict or comparison.op != "eq" or comparison.args[0].type not in (INT, REAL)
        ):
            continue
        term = real(make("neg", comparison.args[1]) if is_strict else comparison.args[1])
        total = big_operator("sum", x, term)
        sums = [t for t in quantities(normal(total, CLOSED)) if t.op == "sum" and t.args[2].args[0].loose]
        if sums and all(t in index.get("sum", ()) for t in sums):
            with suppress(Unsupported):
                yield _total(quantified, x, term, "lt" if is_strict else comparison.op)


@lru_cache(maxsize=1 << 10)
def _total(quantified: Term, x: Term, term: Term, relation: Op) -> Theorem:
    """That the `all` of `0 <= term`, `0 == term` or `0 < term` implies the same of the sum."""
    facts, each = [rules.forall_elim(rules.assume(quantified), x)], make(relation, ZERO, term)
    if relation == "lt":
        # The sum is at least any one term.
        a = fresh_variable("a", x.type, quantified, x)
        same = make("eq", x, a)
        facts.append(rules.imp_intro(congruent(rules.assume(same), lam(x, term)), same))
        each = make("le", make("if", same, substitute(term, {x: a}), ZERO), term)
    facts = [summed(((x, quantified.args[0]),), by_logic(each, facts))]
    if relation == "lt":
        facts.append(rules.forall_elim(rules.assume(quantified), a))
    return rules.imp_intro(by_logic(make(relation, ZERO, big_operator("sum", x, term)), facts), quantified)
