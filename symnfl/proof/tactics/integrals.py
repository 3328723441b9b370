"""Integrates a piecewise polynomial, whose pieces end where a linear function changes its sign."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from symnfl.budget import Budget, Unsupported
from symnfl.logic.build import FALSE, TRUE, conjunction, number
from symnfl.logic.terms import Term, make, open_lambda, transform
from symnfl.logic.types import INT, REAL, Product, Seq
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.domains import MOST_LISTED
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.derived import discharge_skolems, skolem_axiom
from symnfl.proof.tactics.solving import by_logic
from symnfl.proof.tactics.term_index import ground_subterms, quantifiers

MOST_ORDERS = 24
_POLYNOMIAL = Seq(Product((REAL, INT)))
Points = tuple[Term, ...]


class _Test(NamedTuple):
    """A comparison in the integrand, the point where it changes, and its truth on either side."""

    formula: Term
    point: Term
    before: Term
    after: Term


def integrated(integral: Term, budget: Budget) -> Theorem:
    """Its value, by cases on the order of the limits and of the points where the pieces meet."""
    value, cases = None, []
    for points in _orders(integral, budget):
        budget.spend(10)
        condition = conjunction(make("le", a, b) for a, b in pairwise(points))
        here, facts = _in_order(integral, points)
        denied = (q for q, asserted in quantifiers(normal(facts[0].conclusion, CLOSED)) if not asserted)
        case = make("implies", condition, make("eq", integral, here))
        cases.append(discharge_skolems(by_logic(case, [*facts, *map(skolem_axiom, denied)])))
        value = make("if", condition, here, value) if value else here
    assert value is not None
    return by_logic(make("eq", integral, value), cases)


def laws(integral: Term, budget: Budget) -> list[Theorem]:
    """The axioms that would give its value, for when their hypotheses need other facts."""
    return [fact for points in _orders(integral, budget) for fact in _in_order(integral, points)[1]]


def _orders(integral: Term, budget: Budget) -> list[Points]:
    """Each order that the limits and the points may have."""
    x, body = open_lambda(integral.args[0], integral)
    orders: list[Points] = [()]
    for point in dict.fromkeys([*integral.args[1:], *_points(normal(body, CLOSED), x, budget)]):
        orders = [
            (*order[:i], point, *order[i:])
            for order in orders
            for i in range(len(order) + 1)
            if all(_may_precede(p, point) for p in order[:i])
            and all(_may_precede(point, p) for p in order[i:])
        ]
        if len(orders) > MOST_ORDERS or len(orders[0]) > MOST_LISTED + 1:
            raise Unsupported("the integrand has too many pieces")
    return orders


def _may_precede(a: Term, b: Term) -> bool:
    return normal(make("le", a, b), CLOSED) is not FALSE


def _points(body: Term, x: Term, budget: Budget) -> Iterator[Term]:
    budget.spend(1)
    if test := _test_in(body, x):
        yield test.point
        for truth in {test.before: None, test.after: None}:
            yield from _points(_given(body, test, truth), x, budget)


def _test_in(body: Term, x: Term) -> _Test | None:
    for formula in ground_subterms(body):
        if formula.op in ("le", "eq") and formula.args[0].type == REAL and x in formula.free:
            rest = expand(formula.args[1], CLOSED)
            slope = rest.pop((x,), Fraction(0))
            if slope and x not in poly.to_term(rest).free:
                sides = (
                    (FALSE, FALSE) if formula.op == "eq" else (FALSE, TRUE) if slope > 0 else (TRUE, FALSE)
                )
                return _Test(formula, poly.to_term(poly.scale(rest, -1 / slope), REAL), *sides)
    return None


def _given(body: Term, test: _Test, truth: Term) -> Term:
    return normal(transform(body, lambda t, _: truth if t is test.formula else None), CLOSED)


def _in_order(integral: Term, points: Points) -> tuple[Term, list[Theorem]]:
    """Its value if the points are in this order, and the axioms that say so."""
    f, a, b = integral.args
    first, last = sorted((points.index(a), points.index(b)))
    pieces = [_piece(integral, points[: j + 1]) for j in range(first, last)]
    cuts = make("list", *points[first : last + 1], type=Seq(REAL))
    law = axiom_at("integral_of_pieces", [], [f, cuts, make("list", *pieces, type=Seq(_POLYNOMIAL))])
    claim = law.conclusion.args[1] if law.conclusion.op == "implies" else law.conclusion
    value = normal(claim.args[1], CLOSED)
    if points[first] is a:
        return value, [law]
    return make("neg", value), [law, axiom_at("integral_reversed", [], [f, a, b])]


def _piece(integral: Term, passed: Points) -> Term:
    """The integrand just after these points, as a list of coefficients and exponents."""
    x, body = open_lambda(integral.args[0], integral)
    body = normal(body, CLOSED)
    while test := _test_in(body, x):
        body = _given(body, test, test.after if test.point in passed else test.before)
    terms = []
    for monomial, coefficient in poly.in_order(expand(body, CLOSED)):
        exponent = number(0)
        for factor in monomial:
            if x in factor.free:
                exponent = make("add", exponent, _exponent(factor, x))
        constant = poly.scale(poly.unknown(*(f for f in monomial if x not in f.free)), coefficient)
        terms.append(make("tuple", poly.to_term(constant, REAL), exponent))
    return make("list", *terms, type=_POLYNOMIAL)


def _exponent(factor: Term, x: Term) -> Term:
    if factor is x:
        return number(1)
    if factor.op == "pow" and factor.args[0] is x and x not in factor.args[1].free:
        return factor.args[1]
    raise Unsupported("the integrand is not a piecewise polynomial")
