"""Sign analysis: the signs that a number may have, as a bit mask."""

from symnfl.search.formulas.rationals import Rational

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY_SIGN = 3, 5, 6, 7


def sign_of(value: Rational) -> int:
    return ZERO if not value else POSITIVE if value > 0 else NEGATIVE


def mirrored(signs: int) -> int:
    """The signs of the negated number."""
    return signs & ZERO | (signs & NEGATIVE) << 2 | signs >> 2


def product_signs(a: int, b: int) -> int:
    return (a | b) & ZERO | (b if a & POSITIVE else 0) | (mirrored(b) if a & NEGATIVE else 0)
