"""The operations on numbers and truth values, each total, and when one falls back on a convention.

`OPERATIONS[op](*values)` is the value. The evaluator uses these, and so may whatever folds constants.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import fmpz

from symnfl.exact import functions
from symnfl.exact.limits import MAX_BITS, allow_bits
from symnfl.exact.reals import RATIONAL, ZERO, Real, Symbolic, bounded, divide, floor, power, sign
from symnfl.exact.values import Value


def compare(x: Value, y: Value) -> int:
    """-1, 0 or 1."""
    if isinstance(x, RATIONAL) and isinstance(y, RATIONAL):
        left, right = x.numerator * y.denominator, y.numerator * x.denominator
        return int(left > right) - int(left < right)
    return sign(x - y)


def is_zero(x: Value) -> bool:
    return x.sign() == 0 if isinstance(x, Symbolic) else not x


def _power(x: Value, n: int) -> Value:
    return floor(power(Fraction(x), n)) if isinstance(x, int) and n >= 0 else power(x, n)


def _binomial(n: int, k: int) -> int:
    if not 0 <= k <= n:
        return 0
    k = min(k, n - k)
    if k:  # the result is at least (n / k) ** k
        allow_bits(int(min(k, MAX_BITS + 1) * (math.log2(n) - math.log2(k))))
    return bounded(int(fmpz.bin_uiui(n, k)) if n < 1 << 32 else math.comb(n, k))


def _factorial(n: int) -> int:
    if n < 0:
        return 0
    allow_bits(int(math.lgamma(min(n, MAX_BITS) + 1) / math.log(2)))
    return math.factorial(n)


def _root(coefficients: Sequence[Real], k: int) -> Real:
    roots = functions.real_roots(coefficients)
    return roots[k] if 0 <= k < len(roots) else ZERO


def _real_power_fallback(x: Real, y: Real) -> str | bool:
    if sign(x) > 0 or compare(y, Fraction(floor(y))) == 0:
        return False
    if sign(x) < 0:
        return "a negative number to a fractional power is 0"
    return sign(y) < 0 and "0 to a negative power is 0"


def _divmod(n: int, d: int) -> tuple[int, int]:
    return divmod(bounded(n), d) if d else (0, n)


OPERATIONS: dict[str, Callable[..., Value]] = {
    "not": operator.not_,
    "indicator": int,
    "to_real": Fraction,
    "add": lambda x, y: bounded(x + y),
    "sub": lambda x, y: bounded(x - y),
    "mul": lambda x, y: bounded(x * y),
    "neg": operator.neg,
    "div": divide,
    "mean": divide,
    "floordiv": lambda n, d: _divmod(n, d)[0],
    "mod": lambda n, d: _divmod(n, d)[1],
    "pow": _power,  # an Int to an Int's power, so a Real base must be a Fraction
    "abs": lambda x: -x if compare(x, ZERO) < 0 else x,
    "lesser": lambda x, y: x if compare(x, y) <= 0 else y,
    "greater": lambda x, y: x if compare(x, y) >= 0 else y,
    "le": lambda x, y: compare(x, y) <= 0,
    "lt": lambda x, y: compare(x, y) < 0,
    "ge": lambda x, y: compare(x, y) >= 0,
    "gt": lambda x, y: compare(x, y) > 0,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "binomial": _binomial,
    "factorial": _factorial,
    "sqrt": functions.sqrt,
    "exp": functions.exp,
    "log": functions.log,
    "root": _root,
}

# `FALLBACKS[op](*values)` words the convention that these arguments call on; it is False if there is none.
FALLBACKS: dict[str, Callable[..., str | bool]] = {
    "div": lambda _, y: is_zero(y) and "x / 0 is 0",
    "mean": lambda _, weight: is_zero(weight) and "a mean of nothing is 0",
    "floordiv": lambda _, d: d == 0 and "n // 0 is 0",
    "mod": lambda _, d: d == 0 and "n % 0 is n",
    "pow": lambda x, n: n <= 0 and x == 0 and ("0 ** 0 is 1" if n == 0 else "0 to a negative power is 0"),
    "power": _real_power_fallback,  # an abbreviation
    "binomial": lambda n, k: not 0 <= k <= n and "binomial(n, k) is 0 unless 0 <= k <= n",
    "factorial": lambda n: n < 0 and "factorial(n) is 0 for n < 0",
    "sqrt": lambda x: sign(x) < 0 and "sqrt(x) is 0 for x < 0",
    "log": lambda x: sign(x) <= 0 and "log(x) is 0 for x <= 0",
    "root": lambda c, k: not 0 <= k < len(functions.real_roots(c)) and "a root that does not exist is 0",
}
