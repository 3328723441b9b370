"""Rewrites every sum and product that it can to its value, with a case for each exception."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from symnfl.budget import Unsupported
from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, domain_of, fresh_variable, lam, make, open_lambda, subterms, transform
from symnfl.logic.types import BOOL, REAL, Function
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import Checker
from symnfl.proof.planning.closed_forms import laws, ranges
from symnfl.proof.planning.closed_forms.equations import (
    Facts,
    NeedsCases,
    chained,
    combination,
    normalised,
    rewriting,
    truth_value,
    value_by_cases,
)
from symnfl.proof.planning.closed_forms.identities import identity, substituted
from symnfl.proof.planning.closed_forms.repeats import chance_of_repeats
from symnfl.proof.planning.closed_forms.summands import summands, with_alternating_signs
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.summation import Summation
from symnfl.proof.planning.symbols import EVALUATED, kind_of
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import plus
from symnfl.proof.tactics.analysis.laws import Laws, MissingLemma, power_of_zero
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.proof.tactics.term_index import ground_subterms

MOST_ROUNDS = 5
MOST_CASES = 12  # of one sum, along one branch
DOES_NOT_APPLY = (Unsupported, MissingLemma, NeedsCases, poly.TooBig)

Rule = Callable[[Term, Facts], Theorem]


class ClosedForms(Summation):
    def __init__(self, checker: Checker, lemmas: Lemmas, known: Laws) -> None:
        super().__init__(checker, lemmas)
        self._known = known

    def under(self, context: Context) -> Facts:
        return Facts(self.checker, self._known, context)

    def evaluated(self, term: Term, context: Context) -> Theorem:
        """`term == value`. It repeats, since a rule may know the normal form of what is left."""
        so_far = normalised(self.formula(term, context) or eq.to_normal_form(term))
        for _ in range(MOST_ROUNDS):
            step = self.formula(eq.new_side(so_far), context) if _has_work(eq.new_side(so_far)) else None
            if not step or normal(eq.new_side(step)) is eq.new_side(so_far):
                break
            so_far = chained(so_far, normalised(step))
        return so_far

    def at_top(self, term: Term, context: Context) -> Theorem | None:
        facts = self.under(context)
        is_range = term.op in ("sum", "prod") and term.args[0].op == "range" and term.type == REAL
        # The lemmas see one monomial at a time, and several may telescope only together.
        lemmas_first = not is_range or len(expand(open_lambda(term.args[2])[1])) == 1
        if lemmas_first and (found := super().at_top(term, context)):
            return found
        with suppress(*DOES_NOT_APPLY):
            if found := self._over_range(term, facts) if is_range else self._otherwise(term, facts):
                found = normalised(found)
                return self.further(found, context) if _has_work(eq.new_side(found)) else found
        return None if lemmas_first else super().at_top(term, context)

    def _by_rules(self, atom: Term, context: Context) -> Theorem | None:
        if atom.op == "sum" and atom.args[0].op == "sequences":
            with suppress(*DOES_NOT_APPLY):
                return self.further(normalised(chance_of_repeats(atom, self.under(context))), context)
        return super()._by_rules(atom, context)

    def _over_range(self, operator: Term, facts: Facts) -> Theorem | None:
        if not _has_range(normal(operator)):
            return None  # the normal form lists its terms
        if operator.op == "prod":
            return self._in_cases(ranges.product_of, operator, facts)
        k, body, within = ranges.inside(operator, facts)
        if signed := with_alternating_signs(body, k):
            return eq.under_binder(operator, k, identity(body, signed, within))
        rule = partial(ranges.sum_of, by_lemma=self._by_lemma)
        totals = (big_operator("sum", k, it.term, operator.args[0]) for it in summands(body, k))
        values = [self._in_cases(rule, total, facts) for total in totals]
        return combination(operator, plus(*map(eq.new_side, values)), *((1, value) for value in values))

    def _by_lemma(self, total: Term, facts: Facts) -> Theorem | None:
        found = super().at_top(total, facts.context)
        return found if found and not _has_range(eq.new_side(found)) else None

    def _in_cases(self, rule: Rule, operator: Term, facts: Facts, left: int = MOST_CASES) -> Theorem:
        try:
            return ranges.if_empty(operator, facts) or self.further(
                normalised(rule(operator, facts)), facts.context
            )
        except NeedsCases as needed:
            condition = needed.condition
        if not left:
            raise Unsupported("there are too many cases")

        def value(case: Facts) -> Theorem:
            special = substituted(operator, case)
            if eq.new_side(special) is eq.new_side(substituted(operator, facts)):
                return self._in_cases(rule, operator, case, left - 1)
            return chained(special, self.evaluated(eq.new_side(special), case.context))

        return value_by_cases(condition, facts, value)

    def _otherwise(self, term: Term, facts: Facts) -> Theorem | None:
        if term.op == "binomial":
            return _at_an_edge(term, facts)
        if term.type != REAL:
            return None
        if term.op == "pow" and normal(term.args[0]) is ZERO:
            law = facts.laws.at(power_of_zero, term.args[1])
            return combination(term, eq.new_side(law), (1, law))
        if term.op in ("pow", "div"):
            return _lifted(term, facts)
        if term.op not in ("sum", "prod") or term.args[0].op != "universe":
            return None
        type_, (x, body) = domain_of(term.args[0]), open_lambda(term.args[2], term)
        if term.op == "prod":
            law = facts.detached(_product_law(x, normal(body), facts))
            return combination(term, eq.new_side(law), (1, law))
        if isinstance(type_, Function) and x not in body.free:
            law = axiom_at("count_functions", [type_.domain, type_.result], [])
            return combination(term, make("mul", body, real(eq.new_side(law))), (body, law))
        return None


def _has_work(term: Term) -> bool:
    """Whether a sum or a product is left that is not just a size."""
    operators = (part for part in subterms(term) if part.op in ("sum", "prod"))
    return any(kind_of(it) in EVALUATED or it.args[2].args[0].op != "number" for it in operators)


def _has_range(term: Term) -> bool:
    return any(part.op in ("sum", "prod") and part.args[0].op == "range" for part in ground_subterms(term))


def _at_an_edge(binomial: Term, facts: Facts) -> Theorem | None:
    """The ends of a telescoping sum leave such as `binomial(n, n + 1)`."""
    n, k = binomial.args
    for margin in (poly.value_of(expand(it)) for it in (k, make("sub", n, k))):
        if margin is not None and margin <= 0 and normal(binomial).op != "number":
            return facts.prove(make("eq", binomial, number(int(margin == 0))))
    return None


def _events(term: Term) -> list[Term]:
    return [part.args[0] for part in ground_subterms(normal(term)) if part.op == "indicator"]


def _lifted(term: Term, facts: Facts) -> Theorem | None:
    """A power or a reciprocal, by cases on an equation of elements inside it, which a sum may then count."""
    equations = (it for it in _events(term.args[term.op == "div"]) if it.op == "eq" and not it.args[0].args)
    if not (event := next((it for it in equations if it.args[0].op != "number"), None)):
        return None
    start = eq.to_normal_form(term)

    def value(case: Facts) -> Theorem:
        return chained(start, rewriting(eq.new_side(start), truth_value(*case.decide(event))))

    return value_by_cases(event, facts, value)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return transform(term, lambda part, _: new if part is old else None)


def _product_law(x: Term, factor: Term, facts: Facts) -> Theorem:
    """For a factor that depends on x through one event at most."""
    if x not in factor.free:
        return facts.laws.over(x.type, laws.equal_factors, factor)
    truth = fresh_variable("b", BOOL, factor)
    for event in _events(factor):
        by_truth = _replaced(factor, event, truth)
        if x not in by_truth.free:
            return facts.laws.over(x.type, laws.two_factors, lam(x, event), lam(truth, by_truth))
    raise Unsupported("the factors take more than two values")
