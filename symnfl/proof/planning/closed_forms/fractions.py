"""Identities of rational functions: a denominator is cleared once its irreducible factors are not 0."""

from functools import lru_cache

import sympy

from symnfl.budget import Unsupported
from symnfl.logic.build import FALSE, number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.polynomial import Polynomial
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import QUICK
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import Facts, NeedsCases, combination
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import equal, expression, minus, nonzero, over, times
from symnfl.proof.tactics.analysis.laws import branch
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.symbolic.translation import Expr, Translation, rational

MOST_MONOMIALS = 80  # of what sympy is asked to factor, since nothing counts its work


def atoms_of(polynomial: Polynomial) -> list[Term]:
    """Outermost first."""
    atoms = {atom for monomial in polynomial for atom in monomial}
    return sorted(atoms, key=lambda atom: (-atom.depth, poly.order(atom)))


def as_fraction(term: Term, translation: Translation) -> Expr:
    """A rational function, with a symbol for each atom that is no reciprocal."""

    def of(atom: Term) -> Expr:
        return 1 / as_fraction(atom.args[1], translation) if atom.op == "div" else translation.symbol(atom)

    return sympy.Add(*(sympy.Mul(rational(c), *map(of, m)) for m, c in expand(term).items()))


@lru_cache(maxsize=1 << 10)
def factors(term: Term) -> tuple[tuple[Term, int], ...]:
    """Primes, -1 and irreducible polynomials in its atoms, with their exponents."""
    if len(expand(term)) > MOST_MONOMIALS:
        raise Unsupported("the polynomial is too long to factor")
    translation = Translation()
    top, bottom = sympy.fraction(sympy.cancel(as_fraction(term, translation)))
    # Each factor gets the sign that it has for large integers and small reals, so that -1 is seldom one.
    typical = {
        symbol: sympy.Integer(100 + atom.fingerprint % 97) ** (1 if atom.type == INT else -1)
        for symbol, atom in translation.terms.items()
    }
    found: list[tuple[Term, int]] = []
    for part, sign in ((top, 1), (bottom, -1)):
        content, irreducibles = sympy.factor_list(part)
        pieces = []
        for piece, count in irreducibles:
            flip = -1 if piece.xreplace(typical) < 0 else 1
            content *= flip**count
            pieces.append((flip * piece, count))
        pieces += sympy.factorrat(content, limit=1000).items()
        found += [(normal(real(translation.term(piece))), sign * int(count)) for piece, count in pieces]
    return tuple(found)


def is_not_zero(term: Term, facts: Facts) -> Theorem:
    """Or `NeedsCases`, for one of its factors; or `Unsupported`, if it is 0."""
    term = normal(real(term))
    atom = term.args[0] if term.op == "to_real" else term
    if atom.op == "pow":
        base, n = atom.args
        both = facts.detached(
            facts.laws.at(laws.exponents_add, base, n, make("neg", n)), is_not_zero(base, facts)
        )
        return _has_inverse(term, laws.power(base, make("neg", n)), (-1, both))
    if found := facts.prove(nonzero(term)):
        return found
    pieces = factors(term)
    if not expand(term) or (ZERO, 1) in pieces:
        raise Unsupported("a denominator is 0")
    if [count for piece, count in pieces if piece.op != "number"] == [1] and not _has_quotient(term):
        if not facts.prove(equal(term, 0)):
            if _is_linear(term) or not (found := facts.prove(nonzero(term), QUICK)):
                raise NeedsCases(normal(equal(term, 0)))
            return found
        raise Unsupported("a denominator is 0")
    inverse = times(
        *(over(1, piece) if count > 0 else piece for piece, count in pieces for _ in range(abs(count)))
    )
    for piece, _ in pieces:
        is_not_zero(piece, facts)
    return _has_inverse(term, inverse, (1, cleared(minus(times(term, inverse), 1), facts)))


def _has_quotient(term: Term) -> bool:
    return any(atom.op == "div" for atom in atoms_of(expand(term)))


def _is_linear(term: Term) -> bool:
    return all(len(monomial) < 2 for monomial in expand(term))


def _has_inverse(term: Term, inverse: Term, reason: tuple[int, Theorem]) -> Theorem:
    is_zero = rules.assume(equal(term, 0))
    absurd = combination(0, 1, reason, (times(-1, inverse), is_zero))
    return eq.converted(rules.imp_intro(eq.converted(absurd, FALSE), is_zero.conclusion), nonzero(term))


def cancels(term: Term, facts: Facts) -> Theorem:
    """`term * (1 / term) == 1`."""
    term = normal(real(term))
    law = axiom_at("reciprocal", [], [term])
    condition = law.conclusion.args[0]
    return branch(law, eq.converted(is_not_zero(term, facts), condition))


def divided(unknown: Term, by: Term, equation: Theorem, facts: Facts) -> Theorem:
    """From `unknown * by == value`, that `unknown == value / by`."""
    inverse = over(1, by)
    value = times(eq.new_side(equation), inverse)
    return combination(unknown, value, (inverse, equation), (times(-1, unknown), cancels(by, facts)))


def cleared(term: Term, facts: Facts) -> Theorem:
    """`term == 0`, if that is so as a rational function of its atoms; else `Unsupported`."""
    facts.checker.budget.spend(1)
    polynomial = expand(term)
    if not polynomial:
        return combination(term, 0)
    inverse = next((atom for atom in atoms_of(polynomial) if atom.op == "div"), None)
    if inverse is None:
        raise Unsupported("the two sides differ")
    denominator, r = expand(inverse.args[1]), poly.unknown(inverse)
    unit = poly.multiply(denominator, r)
    degree = max(monomial.count(inverse) for monomial in polynomial)
    # With f r = 1: Σ g_i r^i = r^d Σ g_i f^(d - i) - (f r - 1) Σ g_i r^i Σ_{j < d - i} (f r)^j.
    numerator: Polynomial = {}
    cofactor: Polynomial = {}
    for i in range(degree + 1):
        part = {m: c for m, c in polynomial.items() if m.count(inverse) == i}
        g = {tuple(atom for atom in m if atom is not inverse): c for m, c in part.items()}
        numerator = poly.add(numerator, poly.product([g, *[denominator] * (degree - i)]))
        cofactor = poly.add(cofactor, *(poly.product([part, *[unit] * j]) for j in range(degree - i)))
    facts.checker.budget.spend((len(numerator) + len(cofactor)) // 10)
    is_unit = cancels(inverse.args[1], facts)
    rest = cleared(expression(numerator), facts)
    weights = times(number(1, REAL), *[inverse] * degree), expression(poly.scale(cofactor, -1))
    return combination(term, 0, (weights[0], rest), (weights[1], is_unit))
