"""Compares two sums term by term, and leaves the terms to the search."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symnfl.logic.build import TRUE, big_operator, number
from symnfl.logic.declarations import Have
from symnfl.logic.terms import Term, domain_of, make
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import expand
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import LINEAR, QUICK
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.written_out import ONE, written_out
from symnfl.proof.state import Proof
from symnfl.proof.tactics.conversions import cut
from symnfl.proof.tactics.pointwise import COMPARISONS, summed
from symnfl.proof.tactics.sum_linearity import ZERO, SumLinearity, real, sum_domains

MOST_DOMAINS = 4
_MULTIPLES = (Fraction(1, 2), Fraction(-1, 2), Fraction(1), Fraction(-1))


def termwise(goal: Goal) -> Proof | None:
    formula = written_out(goal.formula)
    if formula.op not in COMPARISONS or formula.args[0].type not in (INT, REAL):
        return None
    lower, upper = formula.args[::-1] if formula.op in ("ge", "gt") else formula.args
    domains = sorted(sum_domains(make("sub", upper, lower)), key=lambda item: item[0])
    for domain in list(dict.fromkeys(domain for _, domain in domains))[:MOST_DOMAINS]:
        x, _ = goal.context.arbitrary(domain_of(domain))
        for sides, totals in _terms(lower, upper, domain, x, goal):
            each = big_operator("all", x, make("eq" if formula.op == "eq" else "le", *sides), domain)
            if goal.checker.refutes(each, goal.context):
                continue
            at_x = rules.forall_elim(rules.assume(each), x)
            if member(x, domain) is not TRUE:
                at_x = rules.modus_ponens(at_x, rules.assume(member(x, domain)))
            total = summed(((x, domain),), at_x)
            known = goal.context.refocused().knowing(*totals, total)
            whole = goal.checker.prove(formula, known, QUICK)
            if whole and (terms := goal.subgoal(each)):
                steps = (
                    Have(goal.place, None, each, terms.steps),
                    Have(goal.place, None, total.conclusion, ()),
                )
                return Proof(rules.convert(cut(whole, terms.theorem), goal.formula), steps)
    return None


def _terms(
    lower: Term, upper: Term, domain: Term, x: Term, goal: Goal
) -> Iterator[tuple[tuple[Term, Term], list[Theorem]]]:
    """Pairs of terms whose sums are the two sides, each with the totals that make them so."""
    linearity = SumLinearity()
    (a, below), (b, above) = (linearity.as_one_sum(t, domain, x) or (ZERO, real(t)) for t in (lower, upper))
    rest = make("sub", above, below)
    weights = dict(_distributions(make("add", a, b), domain, x, goal))
    totals = list(weights.values())
    shared = [b]
    if expand(rest):
        # A constant is a sum too, when it is shared out by weights.
        shares = list(weights)
        for total in dict.fromkeys([*linearity.weights, big_operator("sum", x, ONE, domain)]):
            if (weight := linearity.as_one_sum(total, domain, x)) and not expand(weight[1]):
                shares.append(make("div", weight[0], total))
        shared += (make("add", b, make("mul", rest, share)) for share in shares)
    yield from (((a, term), totals) for term in shared)
    # Two distributions have one total, so any multiple of their difference may be added.
    for p, q in list(combinations(weights, 2))[:1]:
        for multiple in _MULTIPLES:
            nothing = make("mul", number(multiple, REAL), make("sub", p, q))
            yield from (((a, make("add", term, nothing)), totals) for term in shared[:2])


def _distributions(summand: Term, domain: Term, x: Term, goal: Goal) -> Iterator[tuple[Term, Theorem]]:
    factors = (f for monomial in expand(summand) for f in monomial)
    for weight in dict.fromkeys(f for f in factors if x in f.free and f.op in ("apply", "prod")):
        is_one = make("eq", big_operator("sum", x, real(weight), domain), ONE)
        if total := goal.checker.prove(is_one, goal.context, LINEAR):
            yield real(weight), total
