"""A summand as rational functions of k, each times powers, factorials and binomials of linear forms."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import sympy

from symnfl.budget import Undecided, Unsupported
from symnfl.exact.evaluator import evaluate
from symnfl.logic.terms import Term, subterms, type_variables_in
from symnfl.logic.types import INT
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand
from symnfl.proof.kernel.polynomial import Polynomial
from symnfl.proof.planning.closed_forms.fractions import as_fraction, atoms_of
from symnfl.proof.planning.closed_forms.laws import power
from symnfl.proof.tactics.analysis.expressions import expression, plus, times
from symnfl.symbolic.translation import Expr, Translation

MOST_SLOPE = 4


@dataclass(frozen=True)
class Summand:
    """The product of its parts."""

    coefficient: Term  # a rational function of k
    factors: tuple[Term, ...]  # hypergeometric: each has a rational ratio from k to k + 1
    bounds: tuple[Term, ...]  # indicators of `0 <= linear form`

    @property
    def term(self) -> Term:
        return times(self.coefficient, *self.factors, *self.bounds)


def summands(body: Term, k: Term) -> list[Summand]:
    """They add up to the body. Raises `Unsupported` if it has any other part."""
    groups: dict[tuple[Term, ...], Polynomial] = {}
    for monomial, c in poly.in_order(expand(body)):
        special = tuple(atom for atom in monomial if not _is_rational(atom, k))
        rest = poly.scale(poly.unknown(*(atom for atom in monomial if atom not in special)), c)
        groups[special] = poly.add(groups.get(special, {}), rest)
    found = []
    for special, coefficient in groups.items():
        bounds = tuple(atom for atom in special if atom.op == "indicator" and atom.args[0].op == "le")
        factors = tuple(atom for atom in special if atom not in bounds)
        for bound in bounds:
            slope(bound.args[0].args[1], k)
        ratio(factors, k, Translation())
        found.append(Summand(expression(coefficient), factors, bounds))
    return found


def _is_rational(atom: Term, k: Term) -> bool:
    if atom.op == "div":
        return all(_is_rational(inner, k) for inner in atoms_of(expand(atom.args[1])))
    return atom is k or k not in atom.free


def slope(form: Term, k: Term) -> int:
    """Of a linear form with whole values; or `Unsupported`."""
    terms = expand(form)
    found = terms.pop((k,), Fraction(0))
    if form.type != INT or abs(found) > MOST_SLOPE or any(k in atom.free for atom in atoms_of(terms)):
        raise Unsupported("an argument is not linear")
    return int(found)


def ratio(factors: tuple[Term, ...], k: Term, translation: Translation) -> Expr:
    """What their product is multiplied by when k grows by 1; or `Unsupported`."""

    def of_factorial(form: Term) -> Expr:
        return sympy.rf(as_fraction(form, translation) + 1, slope(form, k))

    def of(atom: Term) -> Expr:
        if _is_rational(atom, k):
            value, symbol = as_fraction(atom, translation), translation.symbol(k)
            return value.subs(symbol, symbol + 1) / value
        match atom.op, atom.args:
            case "pow", (base, exponent) if k not in base.free:
                return as_fraction(base, translation) ** slope(exponent, k)
            case "factorial", (n,):
                return of_factorial(n)
            case "binomial", (n, r):
                rest = poly.to_term(poly.subtract(expand(n), expand(r)), INT)
                return of_factorial(n) / of_factorial(r) / of_factorial(rest)
            case "div", (_, denominator) if len(monomials := list(expand(denominator))) == 1:
                return 1 / ratio(monomials[0], k, translation)
        raise Unsupported("a factor is not hypergeometric")

    return sympy.Mul(*map(of, factors))


def with_alternating_signs(body: Term, k: Term) -> Term | None:
    """A guess at the same body, with `(-1) ** k` for the parts that depend on whether k is even."""
    polynomial = expand(body)
    guesses = {atom: guess for atom in atoms_of(polynomial) if (guess := _alternating(atom, k))}
    monomials = (times(c, *(guesses.get(atom, atom) for atom in m)) for m, c in poly.in_order(polynomial))
    return plus(*monomials) if guesses else None


def _alternating(atom: Term, k: Term) -> Term | None:
    if atom.free != {k} or type_variables_in(atom) or all(part.op != "floor" for part in subterms(atom)):
        return None
    try:
        values = [evaluate(atom, {k: i}, work=1000) for i in range(8)]
    except Undecided:
        return None
    if not all(isinstance(value, int) for value in values):
        return None
    rise = Fraction(values[2] - values[0], 2)
    swing = (values[0] + rise - values[1]) / 2
    if any(value != values[0] - swing + rise * i + swing * (-1) ** i for i, value in enumerate(values)):
        return None
    return plus(values[0] - swing, times(rise, k), times(swing, power(-1, k)))
