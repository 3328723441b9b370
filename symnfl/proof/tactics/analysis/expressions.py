"""A real expression in normal form is a polynomial in atoms: unknowns, and functions of such expressions."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from symnfl.logic.build import number
from symnfl.logic.terms import Term, make, transform
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import CLOSED, expand
from symnfl.proof.kernel.polynomial import Polynomial
from symnfl.proof.tactics.sum_linearity import ZERO, real

ONE = number(1, REAL)
FUNCTIONS = frozenset({"exp", "log", "sqrt", "pow", "div"})
_CONNECTIVES = frozenset({"add", "sub", "mul", "neg", "to_real", "number", "bool", "not", "and", "le", "lt"})

Operand = Term | int | Fraction


def _term(value: Operand) -> Term:
    return real(value) if isinstance(value, Term) else number(value, REAL)


def plus(*values: Operand) -> Term:
    return reduce(lambda a, b: make("add", a, b), map(_term, values or (0,)))


def times(*values: Operand) -> Term:
    return reduce(lambda a, b: make("mul", a, b), map(_term, values or (1,)))


def minus(a: Operand, b: Operand) -> Term:
    return make("sub", _term(a), _term(b))


def over(a: Operand, b: Operand) -> Term:
    return make("div", _term(a), _term(b))


def exp(a: Operand) -> Term:
    return make("exp", _term(a))


def log(a: Operand) -> Term:
    return make("log", _term(a))


def sqrt(a: Operand) -> Term:
    return make("sqrt", _term(a))


def at_most(a: Operand, b: Operand) -> Term:
    return make("le", _term(a), _term(b))


def below(a: Operand, b: Operand) -> Term:
    return make("lt", _term(a), _term(b))


def equal(a: Operand, b: Operand) -> Term:
    return make("eq", _term(a), _term(b))


def nonzero(a: Term) -> Term:
    return make("not", equal(0, a))


def polynomial(term: Term) -> Polynomial:
    return expand(term, CLOSED)


def expression(p: Polynomial) -> Term:
    return poly.to_term(p, REAL)


@lru_cache(maxsize=1 << 14)
def expanded(term: Term) -> Term:
    return expression(polynomial(term))


def value_of(term: Term) -> Fraction | None:
    return poly.value_of(polynomial(term))


def as_comparison(formula: Term) -> Term | None:
    """A formula in normal form as `0 <= e`, `0 < e` or `0 == e`."""
    if formula.op == "not" and formula.args[0].op == "le":
        return below(0, expanded(minus(*formula.args[0].args)))
    if formula.op in ("le", "eq") and is_interpreted(formula):
        return make(formula.op, ZERO, expanded(minus(*formula.args[::-1])))
    return None


def is_interpreted(term: Term) -> bool:
    """Whether its value follows from its arguments' here. Any other term is an unknown."""
    if term.op == "eq":
        return term.args[0].type in (INT, REAL)
    return term.op in _CONNECTIVES or term.op in FUNCTIONS or term.op == "indicator"


@lru_cache(maxsize=1 << 14)
def outer_atoms(term: Term) -> tuple[Term, ...]:
    if not is_interpreted(term) or term.op in FUNCTIONS or term.op == "indicator":
        return (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in outer_atoms(arg)))


@lru_cache(maxsize=1 << 14)
def atoms(term: Term) -> tuple[Term, ...]:
    """At every depth, each after those in its arguments."""
    found: list[Term] = []
    for atom in outer_atoms(term):
        found += [inner for arg in atom.args for inner in atoms(arg)] if is_interpreted(atom) else []
        found.append(atom)
    return tuple(dict.fromkeys(found))


def atoms_of(terms: Iterable[Term], *ops: str) -> list[Term]:
    return list(dict.fromkeys(atom for term in terms for atom in atoms(term) if atom.op in ops))


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> tuple[Term, ...]:
    return tuple(atom for atom in atoms(term) if not is_interpreted(atom))


def argument(atom: Term) -> Term:
    """Of a function: a reciprocal's denominator, and a power's base."""
    return atom.args[atom.op == "div"]


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Unknowns are not entered, so the others stay the unknowns that the facts speak of."""
    return transform(term, lambda t, _: new if t is old else None if is_interpreted(t) else t)


def coefficients(term: Term, atom: Term) -> list[Term]:
    """Of the atom's powers, from the zeroth."""
    found: dict[int, Polynomial] = {}
    for monomial, c in polynomial(term).items():
        found.setdefault(monomial.count(atom), {})[tuple(f for f in monomial if f is not atom)] = c
    return [expression(found.get(k, {})) for k in range(max(found, default=0) + 1)]


def solved_for(atom: Term, term: Term) -> Term | None:
    """The value of the atom that makes the expression zero, if the expression is linear in it."""
    parts = coefficients(term, atom)
    if len(parts) != 2 or any(atom in atoms(part) for part in parts):
        return None
    return expanded(over(times(-1, parts[0]), parts[1]))


def root_of(zero: Term, t: Term) -> Term | None:
    """Where the expression vanishes, if t is reached by undoing linear functions, exp, log and sqrt."""
    holders = [atom for atom in outer_atoms(zero) if t in unknowns(atom)]
    value = solved_for(holders[0], zero) if len(holders) == 1 else None
    if not value or holders[0] is t:
        return value
    inverse = {"exp": log(value), "log": exp(value), "sqrt": times(value, value), "div": over(1, value)}
    if holders[0].op not in inverse:
        return None
    return root_of(expanded(minus(argument(holders[0]), inverse[holders[0].op])), t)


def with_denominator(term: Term, reciprocal: Term, degree: int, product: Term) -> Term:
    """The expression times a power of the denominator, with `product` for that times its reciprocal."""
    parts = enumerate(coefficients(term, reciprocal))
    return plus(*(times(c, *[product] * k, *[argument(reciprocal)] * (degree - k)) for k, c in parts))


@lru_cache(maxsize=1 << 12)
def factors(term: Term) -> tuple[Fraction, dict[Term, int]]:
    """A constant, and irreducible polynomials with their exponents: a denominator's is negative."""
    for reciprocal in (atom for atom in outer_atoms(term) if atom.op == "div"):
        degree = len(coefficients(term, reciprocal)) - 1
        c, above = factors(expanded(with_denominator(term, reciprocal, degree, ONE)))
        d, beneath = factors(argument(reciprocal))
        found = {f: above.get(f, 0) - degree * beneath.get(f, 0) for f in above | beneath}
        return (c / d**degree if d else d), {f: k for f, k in found.items() if k}
    p = polynomial(term)
    if len(p) <= 1:
        [(monomial, c)] = p.items() or [((), Fraction(0))]
        return c, dict(Counter(map(real, monomial)))
    return _irreducible_factors(p, sorted(outer_atoms(term), key=poly.order))


def _irreducible_factors(p: Polynomial, variables: list[Term]) -> tuple[Fraction, dict[Term, int]]:
    from flint import fmpq, fmpq_mpoly_ctx

    def fraction(c: fmpq) -> Fraction:
        return Fraction(int(c.p), int(c.q))

    def read(terms: Iterable[tuple[Iterable[int], fmpq]]) -> Term:
        powers = ((zip(variables, degrees, strict=True), c) for degrees, c in terms)
        return expanded(
            plus(*(times(fraction(c), *(x for x, k in ks for _ in range(k))) for ks, c in powers))
        )

    ring = fmpq_mpoly_ctx.get(("x", len(variables)))
    terms = {tuple(map(m.count, variables)): fmpq(c.numerator, c.denominator) for m, c in p.items()}
    constant, found = ring.from_dict(terms).factor()
    return fraction(constant), {read(factor.terms()): int(k) for factor, k in found}
