"""Real algebraic numbers, each as its minimal polynomial and its place among that polynomial's real roots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_mpoly_ctx, fmpz_poly

from symnfl.budget import TooLarge
from symnfl.exact.limits import MAX_PRECISION, allow_bits, allow_degree, spend
from symnfl.exact.precision import at_precision

_RING = fmpz_mpoly_ctx.get(("x", "y", "z"), "lex")
_X, _Y, _Z = _RING.gens()
PRECISIONS = tuple(1 << k for k in range(6, MAX_PRECISION.bit_length(), 2))


@dataclass(frozen=True, slots=True)
class Algebraic:
    """Canonical, so `==` compares values."""

    polynomial: tuple[int, ...]  # irreducible and primitive; the constant first, a positive coefficient last
    position: int

    @staticmethod
    def of(x: Fraction) -> Algebraic:
        return Algebraic((-x.numerator, x.denominator), 0)

    @property
    def degree(self) -> int:
        return len(self.polynomial) - 1

    def rational(self) -> Fraction | None:
        return Fraction(-self.polynomial[0], self.polynomial[1]) if self.degree == 1 else None

    def ball(self) -> arb:
        """An enclosure, at flint's working precision."""
        return _real_balls(self.polynomial, ctx.prec)[self.position]

    def __add__(self, other: Algebraic) -> Algebraic:
        return _solve(_Z - _X - _Y, self, other, lambda: self.ball() + other.ball())

    def __mul__(self, other: Algebraic) -> Algebraic:
        return _solve(_Z - _X * _Y, self, other, lambda: self.ball() * other.ball())

    def __pow__(self, n: int) -> Algebraic:
        allow_degree(n)
        return (
            self if n == 1 else _solve(_Z - _X**n, self, Algebraic.of(Fraction(0)), lambda: self.ball() ** n)
        )

    def inverse(self) -> Algebraic:
        return _identify(fmpz_poly(list(reversed(self.polynomial))), lambda: 1 / self.ball())

    def radical(self, n: int) -> Algebraic:
        """The positive n-th root of a positive number."""
        allow_degree(n * self.degree)
        spread = [0] * (n * self.degree + 1)
        spread[::n] = self.polynomial
        return _identify(fmpz_poly(spread), lambda: self.ball().root(n))


def ball_of(x: Fraction) -> arb:
    return arb(fmpq(x.numerator, x.denominator))


def roots_over_rationals(coefficients: Sequence[Fraction]) -> list[Algebraic]:
    """The distinct real roots of a polynomial that is not 0, in no particular order."""
    return _roots(fmpq_poly([fmpq(c.numerator, c.denominator) for c in coefficients]).numer())


def possible_roots(coefficients: Sequence[Algebraic]) -> list[Algebraic]:
    """Numbers among which are all real roots of a polynomial whose last coefficient is not 0."""
    irrational = [c for c in dict.fromkeys(coefficients) if c.degree > 1]
    ring = fmpz_mpoly_ctx.get(("v", len(irrational) + 1), "lex")
    unknown, *names = ring.gens()
    scale = 1
    for c in coefficients:
        scale *= c.polynomial[1] if c.degree == 1 else 1
    norm = ring.constant(0)
    for c in reversed(coefficients):
        value = c.rational()
        norm = norm * unknown + (scale * names[irrational.index(c)] if value is None else int(scale * value))
    degree = len(coefficients) - 1
    for i, c in enumerate(irrational):
        degree *= c.degree
        allow_degree(degree)
        norm = norm.resultant(_at(c.polynomial, names[i]), i + 1)
    return _roots(_univariate(norm, 0))


def _at(polynomial: Sequence[int], x: Any) -> Any:
    return sum(c * x**k for k, c in enumerate(polynomial))


def _univariate(polynomial: Any, variable: int) -> fmpz_poly:
    by_power = {int(powers[variable]): c for powers, c in polynomial.terms()}
    return fmpz_poly([by_power.get(k, 0) for k in range(max(by_power) + 1)])


def _solve(relation: Any, x: Algebraic, y: Algebraic, enclose: Callable[[], arb]) -> Algebraic:
    allow_degree(x.degree * y.degree)
    in_z = relation.resultant(_at(x.polynomial, _X), "x").resultant(_at(y.polynomial, _Y), "y")
    return _identify(_univariate(in_z, 2), enclose)


def _identify(polynomial: fmpz_poly, enclose: Callable[[], arb]) -> Algebraic:
    """The root that `enclose` encloses: the last one left as the enclosures shrink."""
    candidates = _roots(polynomial)
    for precision in PRECISIONS:
        with at_precision(precision):
            target = enclose()
            candidates = [c for c in candidates if not (c.ball() < target or c.ball() > target)]
        if len(candidates) == 1:
            return candidates[0]
    raise TooLarge(f"two algebraic numbers agree to {MAX_PRECISION:,} bits")


def _roots(polynomial: fmpz_poly) -> list[Algebraic]:
    allow_degree(polynomial.degree())
    allow_bits(polynomial.degree() * polynomial.height_bits())
    spend(100 + 50 * polynomial.degree() ** 2)
    found = []
    for factor, _ in polynomial.factor()[1]:
        key = tuple(map(int, (factor if factor.leading_coefficient() > 0 else -factor).coeffs()))
        found += [Algebraic(key, k) for k in range(len(_real_balls(key, PRECISIONS[0])))]
    return found


@lru_cache(maxsize=1 << 10)
def _real_balls(polynomial: tuple[int, ...], precision: int) -> tuple[arb, ...]:
    with at_precision(precision):
        if len(polynomial) == 2:
            return (arb(fmpq(-polynomial[0], polynomial[1])),)
        # Arb isolates every root, gives the real ones an imaginary part of exactly 0, and sorts those.
        roots: list[Any] = fmpz_poly(list(polynomial)).complex_roots()
        return tuple(z.real for z, _ in roots if z.imag.is_zero())
