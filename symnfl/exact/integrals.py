"""Integrals of piecewise polynomials.

The integrand is run on a symbol that stands for every point just right of some start. Each comparison that it
makes notes where its answer may next change; the nearest such point ends the piece and starts the next.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count, zip_longest

from symnfl.budget import Undecided
from symnfl.exact.functions import real_roots, value_at
from symnfl.exact.limits import allow_degree, spend
from symnfl.exact.reals import ONE, ZERO, Real, Symbolic, bounded, floor, sign
from symnfl.logic.terms import Term

_SERIALS = count()


@dataclass(eq=False)
class Piece:
    start: Real
    end: Real
    # An inner integral starts later, and its polynomials have the outer one's as coefficients.
    serial: int = field(default_factory=lambda: next(_SERIALS))


@dataclass(frozen=True, slots=True)
class Polynomial(Symbolic):
    """A polynomial in the variable of integration, on the inside of one piece."""

    piece: Piece
    coefficients: tuple[Real, ...]

    def _is_inside(self, other: Real) -> bool:
        return not isinstance(other, Polynomial) or other.piece.serial <= self.piece.serial

    def __add__(self, other: Real) -> Real:
        if not self._is_inside(other):
            return other + self
        pairs = zip_longest(self.coefficients, _coefficients(other, self.piece), fillvalue=ZERO)
        return _polynomial(self.piece, [a + b for a, b in pairs])

    def __mul__(self, other: Real) -> Real:
        if not self._is_inside(other):
            return other * self
        theirs = _coefficients(other, self.piece)
        allow_degree(len(self.coefficients) + len(theirs) - 2)
        spend(4 * len(self.coefficients) * len(theirs))
        product: list[Real] = [ZERO] * (len(self.coefficients) + len(theirs) - 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(theirs):
                product[i + j] += a * b
        return _polynomial(self.piece, product)

    def sign(self) -> int:
        piece = self.piece
        for root in real_roots(self.coefficients):
            if sign(root - piece.start) > 0 and sign(root - piece.end) < 0:
                piece.end = root
        # Just right of the start, the first derivative that is not 0 there gives the sign.
        derivative = self.coefficients
        while derivative:
            if found := sign(value_at(derivative, piece.start)):
                return found
            derivative = tuple(Fraction(k) * c for k, c in enumerate(derivative))[1:]
        return 0

    def nearby_integer(self) -> int:
        return floor(value_at(self.coefficients, self.piece.start))

    def inverse(self) -> Real:
        raise Undecided("an integrand is not a piecewise polynomial: it divides by its variable")

    def term(self) -> Term:
        raise Undecided("an integrand has a quantifier over an infinite type")


def _coefficients(x: Real, piece: Piece) -> tuple[Real, ...]:
    return x.coefficients if isinstance(x, Polynomial) and x.piece is piece else (x,)


def _polynomial(piece: Piece, coefficients: Sequence[Real]) -> Real:
    kept = list(map(bounded, coefficients))
    while len(kept) > 1 and kept[-1] == 0:
        kept.pop()
    return kept[0] if len(kept) == 1 else Polynomial(piece, tuple(kept))


def integral(integrand: Callable[[Real], Real], lower: Real, upper: Real) -> Real:
    if sign(upper - lower) < 0:
        return -integral(integrand, upper, lower)
    result: Real = ZERO
    while sign(upper - lower) > 0:
        spend(100)
        piece = Piece(lower, upper)
        coefficients = _coefficients(integrand(Polynomial(piece, (ZERO, ONE))), piece)
        primitive = [ZERO, *(c * Fraction(1, k + 1) for k, c in enumerate(coefficients))]
        result = bounded(result + value_at(primitive, piece.end) - value_at(primitive, lower))
        lower = piece.end
    return result
