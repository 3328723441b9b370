"""`sqrt`, `exp`, `log` and the real roots of polynomials, with the identities that let results cancel."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cmp_to_key, reduce
from math import isqrt

from flint import fmpz

from symnfl.budget import Undecided
from symnfl.exact.algebraic import PRECISIONS, Algebraic, possible_roots, roots_over_rationals
from symnfl.exact.irrational import (
    Atom,
    Closed,
    Irrational,
    Monomial,
    as_algebraic,
    ball,
    closed,
    single,
    terms_of,
    times,
    total,
)
from symnfl.exact.limits import allow_degree, spend
from symnfl.exact.precision import at_precision
from symnfl.exact.reals import ONE, ZERO, Real, bounded, divide, power, sign

_HALF = Fraction(1, 2)
_MAX_RADICAL = 12  # exp(log(2) / n) is written as a root up to this n
_SMALL_PRIMES = [p for p in range(2, 1000) if all(p % d for d in range(2, isqrt(p) + 1))]


def _factors(x: Fraction) -> list[tuple[int, int]]:
    """A positive rational as a product of powers. Large factors may be composite, which is only less tidy."""
    found = []
    for n, side in ((x.numerator, 1), (x.denominator, -1)):
        spend(30 + n.bit_length())
        if n.bit_length() <= 64:
            found += [(int(p), side * k) for p, k in fmpz(n).factor()]
            continue
        rest = fmpz(n)
        for p in _SMALL_PRIMES:
            count = 0
            while rest % p == 0:
                step = 1
                while rest % fmpz(p) ** (2 * step) == 0:
                    step *= 2
                rest, count = rest // fmpz(p) ** step, count + step
            found += [(p, side * count)] * (count > 0)
        if rest > 1:
            found.append((isqrt(int(rest)), 2 * side) if rest.is_square() else (int(rest), side))
    return found


def sqrt(x: Real) -> Closed:
    if sign(x) <= 0:
        return ZERO
    x = closed(x)
    if isinstance(x, Fraction):
        result: Closed = ONE
        for p, k in _factors(x):
            result = times(result, Fraction(p) ** (k // 2))
            result = times(result, single(Atom("sqrt", Fraction(p)))) if k % 2 else result
        return result
    (monomial, coefficient), *others = x.ordered
    if not others and all(n % 2 == 0 for _, n in monomial.powers):
        halved = frozenset((atom, n // 2) for atom, n in monomial.powers)
        either = Irrational({Monomial(halved, times(monomial.exponent, _HALF)): ONE})
        return times(sqrt(coefficient), times(either, Fraction(either.sign())))
    scale = abs(coefficient)
    return times(sqrt(scale), single(Atom("sqrt", times(x, 1 / scale))))


def log(x: Real) -> Closed:
    if sign(x) <= 0:
        return ZERO
    x = closed(x)
    if isinstance(x, Fraction):
        return total(times(Fraction(k), single(Atom("log", Fraction(p)))) for p, k in _factors(x))
    (monomial, coefficient), *others = x.ordered
    if others:
        scale = abs(coefficient)
        return total([log(scale), single(Atom("log", times(x, 1 / scale)))])
    parts = [times(Fraction(n), _log_of_magnitude(atom)) for atom, n in monomial.powers]
    return total([log(abs(coefficient)), monomial.exponent, *parts])


def _log_of_magnitude(atom: Atom | Algebraic) -> Closed:
    if isinstance(atom, Atom) and atom.kind != "log":
        magnitude = times(atom.of, Fraction(sign(atom.of)))
        return times(log(magnitude), _HALF if atom.kind == "sqrt" else -ONE)
    if isinstance(atom, Algebraic) and not any(atom.polynomial[1:-1]):
        return times(log(abs(Fraction(atom.polynomial[0], atom.polynomial[-1]))), Fraction(1, atom.degree))
    return single(Atom("log", times(single(atom), Fraction(single(atom).sign()))))


def exp(x: Real) -> Closed:
    factors: list[Closed] = []
    exponent: dict[Monomial, Fraction] = {}
    for monomial, c in terms_of(closed(x)).items():
        base = _logged(monomial)
        if base is None or abs(c) > 10_000:
            exponent[monomial] = c
        elif c.denominator <= 2:
            factors.append(closed(power(base if c.denominator == 1 else sqrt(base), c.numerator)))
        elif isinstance(base, Fraction) and c.denominator <= _MAX_RADICAL:
            factors.append(
                closed(power(from_algebraic(Algebraic.of(base).radical(c.denominator)), c.numerator))
            )
        else:
            exponent[monomial] = c
    rest = total([Irrational(exponent)])
    return reduce(times, factors, ONE if rest == 0 else Irrational({Monomial(exponent=rest): ONE}))


def _logged(monomial: Monomial) -> Closed | None:
    """y, if the monomial is log(y)."""
    if monomial.exponent == 0 and len(monomial.powers) == 1:
        ((atom, n),) = monomial.powers
        if isinstance(atom, Atom) and atom.kind == "log" and n == 1:
            return atom.of
    return None


def from_algebraic(x: Algebraic) -> Closed:
    if x.degree == 2:
        c, b, a = map(Fraction, x.polynomial)
        return total([-b / (2 * a), times(sqrt(b * b - 4 * a * c), (x.position - _HALF) / a)])
    value = x.rational()
    return single(x) if value is None else value


def value_at(coefficients: Sequence[Real], x: Real) -> Real:
    result: Real = ZERO
    for c in reversed(coefficients):
        spend(4)
        result = bounded(result * x + c)
    return result


def real_roots(coefficients: Sequence[Real]) -> list[Real]:
    """The distinct real roots, smallest first. The polynomial 0 counts as having none."""
    kept = list(coefficients)
    while kept and sign(kept[-1]) == 0:
        kept.pop()
    if len(kept) <= 2:
        return [divide(-kept[0], kept[1])] if len(kept) == 2 else []
    allow_degree(len(kept) - 1)
    numbers = list(map(closed, kept))
    rationals = [c for c in numbers if isinstance(c, Fraction)]
    found: list[Real]
    if len(rationals) == len(numbers):
        found = list(map(from_algebraic, roots_over_rationals(rationals)))
    elif len(numbers) == 3:
        c, b, a = numbers
        discriminant = b * b - Fraction(4) * a * c
        sides = {1: (-ONE, ONE), 0: (ZERO,), -1: ()}[sign(discriminant)]
        found = [divide(side * sqrt(discriminant) - b, Fraction(2) * a) for side in sides]
    elif all(isinstance(c, Fraction) or c.algebraic for c in numbers):
        possible = map(from_algebraic, possible_roots(list(map(as_algebraic, numbers))))
        found = [x for x in possible if sign(value_at(numbers, x)) == 0]
    else:
        raise Undecided("a polynomial of degree above 2 has exp or log in its coefficients")
    return sorted(found, key=cmp_to_key(_compare))


def _compare(x: Real, y: Real) -> int:
    return sign(x - y)


def tidied(x: Real) -> Real:
    """The same number, as a `Fraction` if a little algebra shows it to be one."""
    if not isinstance(x, Irrational) or len(x.terms) > 8:
        return x
    # Roots of distinct primes are independent, so a sum of their products is as simple as it gets.
    if all(isinstance(a, Atom) and isinstance(a.of, Fraction) for m in x.terms for a, _ in m.powers):
        return x
    try:
        if not x.algebraic:
            return ZERO if x.sign() == 0 else x
        canonical = as_algebraic(x)
    except Undecided:
        return x
    negated_root = any(-x == single(atom) for monomial in x.terms for atom, _ in monomial.powers)
    return from_algebraic(canonical) if canonical.degree <= 2 or negated_root else x


def decimal(x: Real, digits: int = 6) -> str:
    """An approximation for people to read; empty if none is found."""
    for precision in PRECISIONS:
        with at_precision(precision):
            enclosure = ball(closed(x))
            if enclosure.is_finite() and enclosure.rel_accuracy_bits() > 4 * digits:
                mantissa, e, exponent = enclosure.mid().str(digits, radius=False).partition("e")
                return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
    return ""
