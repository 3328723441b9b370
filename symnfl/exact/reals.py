"""Real numbers: a `Fraction`, or a `Symbolic` that acts like one under `+`, `-` and `*`.

Python's `==` on a `Symbolic` compares how it is written. Only `sign` compares values.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import TypeVar

from symnfl.exact.limits import MAX_BITS, allow_bits
from symnfl.logic.terms import Term

ZERO, ONE = Fraction(0), Fraction(1)
RATIONAL = (int, Fraction)


class Symbolic(ABC):
    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Real) -> Real: ...

    @abstractmethod
    def __mul__(self, other: Real) -> Real: ...

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def inverse(self) -> Real:
        """Of a number known not to be 0."""

    @abstractmethod
    def nearby_integer(self) -> int:
        """One within 2 of the number."""

    @abstractmethod
    def term(self) -> Term: ...

    def __radd__(self, other: Real) -> Real:
        return self + other

    def __rmul__(self, other: Real) -> Real:
        return self * other

    def __neg__(self) -> Real:
        return self * -ONE

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other


Real = Fraction | Symbolic
Number = TypeVar("Number", bound=int | Real)


def bounded(x: Number) -> Number:
    """The number itself, unless it is too long."""
    if isinstance(x, RATIONAL):
        bits = (abs(x.numerator) | x.denominator).bit_length()
        if bits > 256:
            allow_bits(bits)
    return x


def sign(x: Real) -> int:
    return (x.numerator > 0) - (x.numerator < 0) if isinstance(x, Fraction) else x.sign()


def divide(x: Real, y: Real) -> Real:
    if sign(y) == 0:
        return ZERO
    if isinstance(y, Fraction):
        return bounded(x / y if isinstance(x, Fraction) else x * (1 / y))
    return ONE if x == y else x * y.inverse()


def power(x: Real, n: int) -> Real:
    if n < 0:
        return power(divide(ONE, x), -n)
    if isinstance(x, Fraction):
        largest = max(abs(x.numerator), x.denominator)
        if largest == 1:
            return x ** (n and 2 - n % 2)
        allow_bits(int(min(n, MAX_BITS + 1) * math.log2(largest)))
        return x**n
    result: Real = ONE
    for bit in f"{n:b}":
        result = bounded(result * result * x if bit == "1" else result * result)
    return result


def floor(x: Real) -> int:
    if isinstance(x, Fraction):
        return math.floor(x)
    n = x.nearby_integer()
    while sign(x - Fraction(n)) < 0:
        n -= 1
    while sign(x - Fraction(n + 1)) >= 0:
        n += 1
    return n
