"""Rational bounds on exp and log of a numeral, to about seven digits."""

import math
from fractions import Fraction
from functools import partial

from symnfl.logic.build import number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import laws
from symnfl.proof.tactics.analysis.expressions import argument, at_most, exp, log, times, value_of
from symnfl.proof.tactics.analysis.laws import Laws, as_stated, by_algebra, given, substituted
from symnfl.proof.tactics.arithmetic import LONG
from symnfl.proof.tactics.sum_linearity import ZERO

LARGEST = 200  # exponent
_BITS = 24


def enclosure(atom: Term, known: Laws) -> Theorem | None:
    """`low <= atom and atom <= high`"""
    c = value_of(argument(atom))
    if c is not None and atom.op == "exp" and abs(c) <= LARGEST:
        return _of_exp(c, known)
    if c is None or atom.op != "log" or not math.exp(-LARGEST) < c < math.exp(LARGEST):
        return None
    middle = round(math.log(c) * 2**_BITS)
    low, high = (Fraction(middle + step, 2**_BITS) for step in (-8, 8))
    facts = [_of_exp(low, known), _of_exp(high, known), known.at(laws.exp_of_log, argument(atom))]
    facts += [known.at(laws.exp_order, number(end, REAL), log(c)) for end in (low, high)]
    return rules.solve(*facts, goal=_between(low, high, atom), mode="linear", rlimit=LONG)


def _of_exp(c: Fraction, known: Laws) -> Theorem:
    """The tangents at 0 and at a tiny x bound exp(x) closely. Squaring then leads up to exp(c)."""
    halvings = _BITS + 2 * math.ceil(abs(c)).bit_length()
    x = c / 2**halvings
    low, high, tiny = 1 + x, 1 / (1 - x), number(x, REAL)
    facts = [known.at(laws.exp_tangent, ZERO, tiny), known.at(laws.exp_tangent, tiny, ZERO)]
    facts.append(known.at(laws.exp_of_zero, ZERO))
    bounds = rules.solve(*facts, goal=_between(low, high, exp(x)), mode="linear", rlimit=LONG)
    assert bounds is not None
    for left in reversed(range(halvings)):
        ends = [low, high, _rounded(low**2, _BITS + 8 + left, 0), _rounded(high**2, _BITS + 8 + left, 1)]
        rule = by_algebra(_squared, exp(x), *(number(end, REAL) for end in ends))
        squared = rules.modus_ponens(rule, as_stated(bounds, rule.conclusion.args[0]))
        low, high = ends[2:]
        doubled = known.at(laws.exp_product, number(x, REAL), number(x, REAL))
        bounds, x = substituted(squared, doubled, partial(_between, low, high)), 2 * x
    return bounds


def _rounded(value: Fraction, bits: int, up: int) -> Fraction:
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - bits)
    return (value // unit + up) * unit


def _between(low: Term | Fraction, high: Term | Fraction, x: Term) -> Term:
    return make("and", at_most(low, x), at_most(x, high))


def _squared(x: Term, low: Term, high: Term, lower: Term, higher: Term) -> Term:
    ends = [at_most(0, low), at_most(lower, times(low, low)), at_most(times(high, high), higher)]
    return given(_between(low, high, x), *ends, _between(lower, higher, times(x, x)))
