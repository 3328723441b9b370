"""Polynomials with rational coefficients, whose unknowns are terms."""

import zlib
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from symnfl.logic.build import number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL, Type

MOST_MONOMIALS = 4000

# Factors with repeats, in `order`. An indicator is its own square, so its repeats are dropped.
Monomial = tuple[Term, ...]
Polynomial = dict[Monomial, Fraction]


class TooBig(Exception):
    """A normal form that is not worth computing."""


@lru_cache(maxsize=1 << 17)
def order(term: Term) -> tuple[int, tuple[tuple[int, str], ...], int]:
    """Sorts by shape, then by the age of the variables, so that renaming seldom reorders a term.

    Distinct terms can tie, as two definitions of one name do, so nothing sound may depend on it.
    """
    if term.op == "var":
        return zlib.crc32(str(term.type).encode()), (term.data[::-1],), term.fingerprint
    if not term.args:
        return term.fingerprint, (), term.fingerprint
    parts = [order(arg) for arg in term.args]
    shape = hash((zlib.crc32(f"{term.op}{term.data}".encode()), *(part[0] for part in parts)))
    return shape, tuple(dict.fromkeys(name for part in parts for name in part[1])), term.fingerprint


def constant(value: int | Fraction) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def unknown(*factors: Term) -> Polynomial:
    return {_monomial(factors): Fraction(1)}


def _monomial(factors: Iterable[Term]) -> Monomial:
    ordered = sorted(factors, key=order)
    return tuple(f for i, f in enumerate(ordered) if f.op != "indicator" or not i or f is not ordered[i - 1])


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    if len(total) > MOST_MONOMIALS:
        raise TooBig
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def add(*polynomials: Polynomial) -> Polynomial:
    return _collect(item for polynomial in polynomials for item in polynomial.items())


def scale(polynomial: Polynomial, factor: int | Fraction) -> Polynomial:
    return {monomial: c * factor for monomial, c in polynomial.items()} if factor else {}


def subtract(a: Polynomial, b: Polynomial) -> Polynomial:
    return add(a, scale(b, -1))


def multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > 4 * MOST_MONOMIALS or max(map(len, a), default=0) > 64:
        raise TooBig
    return _collect((_monomial(m + n), c * d) for m, c in a.items() for n, d in b.items())


def product(polynomials: Iterable[Polynomial]) -> Polynomial:
    return reduce(multiply, polynomials, constant(1))


def value_of(polynomial: Polynomial) -> Fraction | None:
    """The value of a constant polynomial."""
    return None if any(polynomial.keys()) else polynomial.get((), Fraction(0))


def in_order(polynomial: Polynomial) -> list[tuple[Monomial, Fraction]]:
    """The constant comes last."""
    return sorted(polynomial.items(), key=lambda item: (not item[0], [order(f) for f in item[0]]))


def has_integer_unknowns(polynomial: Polynomial) -> bool:
    return all(factor.type == INT for monomial in polynomial for factor in monomial)


def to_term(polynomial: Polynomial, wanted: Type | None = None) -> Term:
    """An `Int` where that is evident. Ask for an `Int` only when the value is known to be whole."""
    whole = has_integer_unknowns(polynomial) and all(c.denominator == 1 for c in polynomial.values())
    type_ = INT if whole and wanted != REAL else REAL
    summands = []
    for monomial, coefficient in in_order(polynomial):
        factors = [f if f.type == type_ else make("to_real", f) for f in monomial]
        if coefficient != 1 or not factors:
            factors.insert(0, number(coefficient, type_))
        summands.append(reduce(lambda a, b: make("mul", a, b), factors))
    term = balanced("add", summands) if summands else number(0, type_)
    return make("floor", term) if wanted == INT and type_ == REAL else term


def balanced(op: Op, terms: list[Term]) -> Term:
    half = (len(terms) + 1) // 2
    return terms[0] if len(terms) == 1 else make(op, balanced(op, terms[:half]), balanced(op, terms[half:]))
