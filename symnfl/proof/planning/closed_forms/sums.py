"""Rewrites every sum and product that it can to its value, with a case for each exception."""

from collections.abc import Callable
from contextlib import suppress

from symnfl.budget import Unsupported
from symnfl.logic.build import big_operator
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import Term, open_lambda, subterms
from symnfl.logic.types import REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import Checker
from symnfl.proof.planning.closed_forms import counting, ranges
from symnfl.proof.planning.closed_forms.equations import (
    Facts,
    NeedsCases,
    chained,
    combination,
    normalised,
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
from symnfl.proof.tactics.analysis.laws import Laws, MissingLemma
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.term_index import ground_subterms
from symnfl.symbolic.translation import SYMPY_ERRORS

MOST_ROUNDS = 5
MOST_CASES = 12  # of one sum, along one branch
DOES_NOT_APPLY = (Unsupported, MissingLemma, NeedsCases, poly.TooBig, IllTyped, rules.Refused, *SYMPY_ERRORS)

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
            if found := self._over_range(term, facts) if is_range else counting.simpler(term, facts):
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
        totals = (big_operator("sum", k, it.term, operator.args[0]) for it in summands(body, k))
        values = [self._in_cases(self._sum_of, total, facts) for total in totals]
        return combination(operator, plus(*map(eq.new_side, values)), *((1, value) for value in values))

    def _sum_of(self, total: Term, facts: Facts) -> Theorem:
        try:
            return ranges.sum_of(total, facts, self._by_lemma)
        except Unsupported:
            return ranges.without_a_bound(total, facts)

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


def _has_work(term: Term) -> bool:
    """Whether a sum or a product is left that is not just a size."""
    operators = (part for part in subterms(term) if part.op in ("sum", "prod"))
    return any(kind_of(it) in EVALUATED or it.args[2].args[0].op != "number" for it in operators)


def _has_range(term: Term) -> bool:
    return any(part.op in ("sum", "prod") and part.args[0].op == "range" for part in ground_subterms(term))
