"""Exact numbers. An `int` is much faster than FLINT's fraction, so both are used."""

from flint import fmpq

Rational = int | fmpq


def int_if_whole(value: Rational) -> Rational:
    """An `int` wherever possible."""
    return value if type(value) is int or value.denominator != 1 else int(value.numerator)


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def size_in_bits(value: Rational) -> int:
    return value.bit_length() if isinstance(value, int) else value.height_bits()


def floor(value: Rational) -> int:
    return int(fmpq(value).floor())
