"""Exact arguments in, decimals rounded up out."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from numbers import Integral

from flint import arb, fmpq

from symnfl.errors import InputError
from symnfl.exact.precision import at_precision

DIGITS = 6
MOST_ROWS = 10**18
PRECISION = 256  # bits: log n! takes 66 of them at MOST_ROWS
_STEPS_PER_DECADE: int = 9 * 10 ** (DIGITS - 1)

Real = float | Fraction | str


def exact(value: Real, name: str) -> Fraction:
    """The number as it is written: the float 0.05 means 1/20. Text may be a ratio or a percentage."""
    if isinstance(value, Fraction):
        return value
    text = str(value).strip()
    try:
        if abs(int(text.lower().partition("e")[2] or 0)) <= 300:
            return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"{name} must be a number (with an exponent of at most 300), not {text!r}")


def strictly_inside_unit(value: Real, name: str) -> Fraction:
    number = exact(value, name)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, such as 0.05, not {value}")
    if float(number) == 0:
        raise InputError(f"{name} is so small that it would be shown as 0; the least is about 10^-300")
    if float(number) == 1:
        # No enclosure could tell such a number from 1, and each comparison would run to its limit.
        raise InputError(f"{name} is within 10^-16 of 1; it should be a small number, such as 0.05")
    return number


def whole(value: Real, name: str) -> int:
    number = Fraction(int(value)) if isinstance(value, Integral) else exact(value, name)
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {value}")
    return number.numerator


def checked(n: int, r: int, delta: Real) -> Fraction:
    """Refuse a sample that cannot exist, and give δ exactly."""
    if not 1 <= n <= MOST_ROWS:
        raise InputError(f"n must be between 1 and 10^18, not {n}")
    if not 0 <= r < n:
        raise InputError(f"r is n minus the number of distinct rows, so between 0 and {n - 1}, not {r}")
    return strictly_inside_unit(delta, "delta")


def working_precision() -> AbstractContextManager[None]:
    return at_precision(PRECISION)


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def upper_end(value: arb) -> Fraction:
    mantissa, exponent = value.upper().man_exp()
    return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)


def decimal_at(step: int) -> Fraction:
    """The positive decimals of DIGITS digits, in order; step 0 is 1."""
    decade, offset = divmod(step, _STEPS_PER_DECADE)
    return (1 + Fraction(9 * offset, _STEPS_PER_DECADE)) * Fraction(10) ** decade


def least_integer(holds: Callable[[int], bool], low: int, high: int) -> int:
    """Bisect a monotone condition that fails at `low` and holds at `high`; neither end is tried."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def least_decimal(holds: Callable[[Fraction], bool]) -> Fraction:
    """The least decimal of DIGITS digits that meets a monotone condition, which must change somewhere."""
    low, high = -_STEPS_PER_DECADE, 0
    while holds(decimal_at(low)):
        low, high = low - _STEPS_PER_DECADE, low
    while not holds(decimal_at(high)):
        low, high = high, high + _STEPS_PER_DECADE
    return decimal_at(least_integer(lambda step: holds(decimal_at(step)), low, high))


def round_up(value: Fraction) -> float:
    """The least decimal of DIGITS digits that is not below the value."""
    if value <= 0:
        return 0.0
    decade = len(str(value.numerator)) - len(str(value.denominator))
    if value < Fraction(10) ** decade:
        decade -= 1
    unit = Fraction(10) ** (decade + 1 - DIGITS)
    return float(-(-value // unit) * unit)
