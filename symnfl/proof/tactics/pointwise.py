"""Compares sums by comparing their terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import Literal

from symnfl.language.build import TRUE, conjunction, number, reduction
from symnfl.language.terms import Definition, Term, domain_of, instantiate, make
from symnfl.language.types import INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import generalise, parts
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.sight import quantities
from symnfl.proof.tactics.spreading import ZERO, Spreading, real

Prover = Callable[[Term, Context], Theorem | None]
Relation = Literal["eq", "le"]
Binders = tuple[tuple[Term, Term], ...]
MOST_DOMAINS = 3
MOST_EVENTS = 4


def comparisons(
    goal: Term, context: Context, prove: Prover
) -> Iterator[tuple[Theorem, frozenset[Definition]]]:
    """Facts about whole sums that may settle the goal, each with the definitions that hide those sums."""
    if goal.op not in ("eq", "le", "lt", "ge", "gt") or goal.args[0].type not in (INT, REAL):
        return
    relation: Relation = "eq" if goal.op == "eq" else "le"
    difference = make("sub", *(goal.args if goal.op in ("ge", "gt") else goal.args[::-1]))
    found = sorted(Spreading().domains(difference), key=lambda item: item[0])
    for domain in list(dict.fromkeys(domain for _, domain in found))[:MOST_DOMAINS]:
        x, inside = context.arbitrary(domain_of(domain))
        inside = inside.knowing(rules.assume(member(x, domain)))
        spreading = Spreading()
        for summand in _summands(difference, domain, x, context, spreading):
            if each := prove(make(relation, ZERO, summand), inside):
                yield summed(((x, domain),), each), frozenset(spreading.unfolded)


def _summands(
    difference: Term, domain: Term, x: Term, context: Context, spreading: Spreading
) -> Iterator[Term]:
    if not (spread := spreading.spread(difference, domain, x)):
        return
    summand, remainder = spread
    if expand(remainder, frozenset()):
        # A constant is a sum too, when it is shared out by weights whose total is known.
        totals = [f.conclusion.args[0] for f in context.facts if f.conclusion.op == "eq"]
        for total in dict.fromkeys([*spreading.weights, *(t for t in totals if t.op == "sum")]):
            weight = spreading.spread(total, domain, x)
            if weight and not expand(weight[1], frozenset()):
                yield make("add", summand, make("div", make("mul", remainder, weight[0]), real(total)))
    yield summand


def summed(binders: Binders, each: Theorem) -> Theorem:
    """From `0 <= term` or `0 == term` at arbitrary members of the domains, the same for the sum."""
    for x, domain in reversed(binders):
        relation: Relation = "eq" if each.conclusion.op == "eq" else "le"
        nothing, total = (reduction("sum", x, side, domain) for side in each.conclusion.args)
        rule = rules.termwise(relation, nothing, total)
        belongs = member(x, domain)
        everywhere = generalise(
            rule.conclusion.args[0], x, each if belongs is TRUE else rules.discharge(belongs, each)
        )
        each = rules.modus_ponens(rule, everywhere)
    return each


def signs_of_sums(problem: Problem, prove: Prover) -> Iterator[Theorem]:
    """For sums that share a non-negative weight: each region of their events' Venn diagram has weight >= 0."""
    groups: dict[tuple[Binders, Term], tuple[Context, dict[Term, None]]] = {}
    sums = {
        q: None
        for formula in problem.facts
        for q in sorted(quantities(formula), key=poly.order)
        if q.op == "sum"
    }
    for term in sums:
        binders: Binders = ()
        inside = problem.context
        while term.op == "sum":
            x, inside = inside.arbitrary(domain_of(term.args[0]))
            inside = inside.knowing(rules.assume(member(x, term.args[0])))
            binders, term = (*binders, (x, term.args[0])), instantiate(term.args[2], x)
        for factors in expand(term, problem.unfolding):
            weight = poly.to_term(poly.unknown(*(f for f in factors if f.op != "indicator")), REAL)
            events = groups.setdefault((binders, weight), (inside, {}))[1]
            events.update((f.args[0], None) for f in factors if f.op == "indicator")
    for (binders, weight), (inside, events) in groups.items():
        if len(events) > MOST_EVENTS or not (positive := prove(make("le", ZERO, weight), inside)):
            continue
        regions = (conjunction(sides) for sides in product(*((e, make("not", e)) for e in events)))
        claims = conjunction(make("le", ZERO, make("if", region, weight, ZERO)) for region in regions)
        if each := rules.solve(claims, [positive], problem.unfolding, "linear", rlimit=500_000):
            yield from (summed(binders, part) for part in parts(each))
