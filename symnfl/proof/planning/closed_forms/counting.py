"""Rules for sums and products over finite types, and for the terms that stand in their way."""

from symnfl.budget import Unsupported
from symnfl.logic.build import TRUE, number
from symnfl.logic.terms import Term, domain_of, fresh_variable, lam, make, open_lambda, transform
from symnfl.logic.types import BOOL, INT, REAL, Function, is_set
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import (
    Facts,
    chained,
    combination,
    rewriting,
    truth_value,
    value_by_cases,
)
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import ONE
from symnfl.proof.tactics.analysis.laws import power_of_zero
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.proof.tactics.term_index import ground_subterms

MOST_EVENTS = 6


def simpler(term: Term, facts: Facts) -> Theorem | None:
    """`term == value`, if one of the rules applies at its top."""
    if term.op == "binomial":
        return _at_an_edge(term, facts)
    if term.op == "indicator" and len(term.free) == 1:
        # Such as that all of three values were seen.
        seen = [it for it in _events(term) if it.op == "all" and it.args[0].op == "entries"]
        is_nested = any(atom.args[0] not in seen for monomial in expand(term) for atom in monomial)
        return _lifted(term, seen, facts) if is_nested else None
    if term.type != REAL:
        return None
    if term.op == "pow" and normal(term.args[0]) is ZERO:
        return _as_value(term, facts.laws.at(power_of_zero, term.args[1]))
    if term.op in ("pow", "div"):
        events = _events(term.args[term.op == "div"])
        return _lifted(term, [it for it in events if it.op == "eq" and it.args[0].op == "var"], facts)
    if term.op == "sum" and term.args[0].op == "sequences":
        return _number_of_samples(term, facts)
    if term.op not in ("sum", "prod") or term.args[0].op != "universe":
        return None
    type_, (x, body) = domain_of(term.args[0]), open_lambda(term.args[2], term)
    if term.op == "prod":
        return _as_value(term, facts.detached(_product_law(x, normal(body), facts)))
    if isinstance(type_, Function) and x not in body.free:
        law = axiom_at("count_functions", [type_.domain, type_.result], [])
        return combination(term, make("mul", body, real(eq.new_side(law))), (body, law))
    return _by_agreements(term, x, body, facts) if is_set(type_) else None


def _as_value(term: Term, law: Theorem) -> Theorem:
    return combination(term, eq.new_side(law), (1, law))


def _number_of_samples(total: Term, facts: Facts) -> Theorem | None:
    s, body = open_lambda(total.args[2], total)
    if s in body.free:
        return None
    x = fresh_variable("x", domain_of(make("entries", s)))
    law = facts.detached(facts.laws.over(x.type, laws.weights_multiply, lam(x, ONE), *total.args[0].args))
    return combination(total, make("mul", body, eq.new_side(law)), (body, law))


def _by_agreements(total: Term, f: Term, body: Term, facts: Facts) -> Theorem | None:
    """A sum over labellings, of what depends only on how many of their labels are right."""
    k = fresh_variable("k", INT, total, f)
    for count in (it for it in ground_subterms(body) if it.op == "sum" and f in it.free):
        by_count = replaced(body, count, k if count.type == INT else real(k))
        x, each = open_lambda(count.args[2], count, k)
        if f in by_count.free or count.args[0].op != "universe" or x.type != domain_of(f):
            continue
        labels = [TRUE, *(event for event in _events(each) if f not in event.free)]
        for label in (it for event in labels for it in (event, make("not", event))):
            law = facts.laws.over(x.type, laws.by_agreements, lam(x, label), lam(k, by_count))
            law = facts.detached(law)
            if normal(eq.new_side(law)) is normal(total):
                return combination(total, law.conclusion.args[0], (-1, law))
    return None


def _at_an_edge(binomial: Term, facts: Facts) -> Theorem | None:
    """The ends of a telescoping sum leave such as `binomial(n, n + 1)`."""
    n, k = binomial.args
    for margin in (poly.value_of(expand(it)) for it in (k, make("sub", n, k))):
        if margin is not None and margin <= 0 and normal(binomial).op != "number":
            return facts.prove(make("eq", binomial, number(int(margin == 0))))
    return None


def _events(term: Term) -> list[Term]:
    return [part.args[0] for part in ground_subterms(normal(term)) if part.op == "indicator"]


def _lifted(term: Term, events: list[Term], facts: Facts) -> Theorem | None:
    """By cases on an event inside it, so that a sum around it can count that event."""
    if not 0 < len(events) <= MOST_EVENTS:
        return None
    start, event = eq.to_normal_form(term), events[0]

    def value(case: Facts) -> Theorem:
        return chained(start, rewriting(eq.new_side(start), truth_value(*case.decide(event))))

    return value_by_cases(event, facts, value)


def replaced(term: Term, old: Term, new: Term) -> Term:
    return transform(term, lambda part, _: new if part is old else None)


def _product_law(x: Term, factor: Term, facts: Facts) -> Theorem:
    """For a factor that depends on x through one event at most."""
    if x not in factor.free:
        return facts.laws.over(x.type, laws.equal_factors, factor)
    truth = fresh_variable("b", BOOL, factor)
    for event in _events(factor):
        by_truth = replaced(factor, event, truth)
        if x not in by_truth.free:
            return facts.laws.over(x.type, laws.two_factors, lam(x, event), lam(truth, by_truth))
    raise Unsupported("the factors take more than two values")
