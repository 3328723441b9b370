"""Sums over samples whose order the summand cannot see: one term for each vector of counts.

A summand is blind to the order if, with its definitions written out, it reads the sample s only as `len(s)`
and as the domain of a sum, a product, an extreme or a quantifier. Each such statistic is a function of the
counts. Outcomes on which all statistics agree are counted together, with their weights added.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import lcm

from symnfl.exact.limits import MAX_ELEMENTS, allow_bits, spend
from symnfl.exact.reals import RATIONAL, bounded
from symnfl.exact.values import Table, Value, cardinality, elements, has_at_most, to_term
from symnfl.logic.build import TRUE, big_operator, conjunction, local_variable, number
from symnfl.logic.terms import Term, domain_of, instantiate, lam, make, rebuild
from symnfl.logic.types import INT, REAL, Function, Seq, Type
from symnfl.logic.whnf import whnf

FEWEST_SAMPLES = 1000  # fewer are quicker to list
MOST_OUTCOMES = 64
_SYMMETRIC = ("sum", "prod", "min", "max", "all", "any")

Evaluate = Callable[[Term], Value]


class _SeesOrder(Exception):
    pass


@dataclass(frozen=True)
class ByCounts:
    """The sum is that of `weight * summand(counts)` over `terms`, divided by `scale ** length`."""

    summand: Term  # a lambda, whose argument gives each outcome's count
    weights: dict[Value, int]  # by an outcome that stands for its class
    scale: int
    length: int

    def terms(self) -> Iterator[tuple[Table, int]]:
        for counts, weight in _multinomials(list(self.weights.values()), self.length):
            yield Table(zip(self.weights, counts, strict=True), 0), weight


def is_long(type_: Type, length: int) -> bool:
    """Whether the samples of this sequence type are worth counting."""
    assert isinstance(type_, Seq)
    is_possible = length <= MAX_ELEMENTS and has_at_most(type_.item, MOST_OUTCOMES)
    return is_possible and cardinality(type_.item) ** min(max(length, 0), 16) > FEWEST_SAMPLES


def by_counts(total: Term, length: int, evaluate: Evaluate) -> ByCounts | Term | None:
    """For a closed sum over samples. A term has the same real value, and is a sum of simpler such sums."""
    s = local_variable("s", domain_of(total.args[0]))
    kept, body = (instantiate(part, s) for part in total.args[1:])
    factors = [*_factors(make("indicator", kept)), *_factors(body)]
    reading = _Statistics(s, length)
    try:
        weights = {it: weight for it in factors if (weight := reading.as_weight(it))}
        others = [it for it in factors if it not in weights]
        summand = lam(reading.count, reading.of(_product(others)))
    except _SeesOrder:
        return None
    are_closed = not any(part.free for part in reading.parts)
    varying = [it for it in others if reading.of(it).free]
    if not are_closed and (swapped := _swapped(total, s, factors, varying)):
        return swapped
    classes: dict[object, tuple[Value, Fraction]] = {}
    for outcome in elements(reading.outcomes):
        x = to_term(outcome, reading.outcomes)
        weight = evaluate(_product([_filtered(weights[it], x) for it in factors if it in weights]))
        if not isinstance(weight, RATIONAL):
            return None
        if weight:
            key = tuple(evaluate(instantiate(part, x)) for part in reading.parts) if are_closed else outcome
            first, so_far = classes.get(key, (outcome, Fraction(0)))
            classes[key] = first, so_far + weight
    scale = lcm(*(weight.denominator for _, weight in classes.values()))
    whole = {outcome: int(weight * scale) for outcome, weight in classes.values()}
    allow_bits(length * (max(sum(map(abs, whole.values())), scale) - 1).bit_length())
    return ByCounts(summand, whole, scale, length)


def _multinomials(weights: list[int], length: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """The terms of the multinomial theorem, each with its exponents."""
    if len(weights) <= 1:
        yield from (((length,), weight**length) for weight in weights)
        return
    first = 1  # binomial(length, k) * weights[0] ** k
    for k in range(length + 1):
        for counts, rest in _multinomials(weights[1:], length - k):
            yield (k, *counts), bounded(first * rest)
        first = first * (length - k) // (k + 1) * weights[0]


def _real(term: Term) -> Term:
    return make("to_real", term) if term.type == INT else term


def _product(factors: list[Term]) -> Term:
    return reduce(lambda a, b: make("mul", a, b), map(_real, factors)) if factors else number(1, REAL)


def _factors(term: Term) -> Iterator[Term]:
    term = whnf(term)
    if term.op in ("mul", "to_real"):
        for part in term.args:
            yield from _factors(part)
    elif term.op in ("div", "mean"):
        yield from _factors(term.args[0])
        yield make("div", number(1, REAL), term.args[1])
    elif term is not make("indicator", TRUE):
        yield term


def _filtered(operator: Term, x: Term) -> Term:
    """What x contributes to a sum or a product."""
    keep, body = (instantiate(part, x) for part in operator.args[1:])
    return make("if", keep, body, number(int(operator.op == "prod"), body.type))


def _swapped(total: Term, s: Term, factors: list[Term], varying: list[Term]) -> Term | None:
    """With an inner sum over a small type outermost. For each of its values, fewer outcomes may differ."""
    match varying:
        case [inner] if inner.op == "sum" and inner.args[0].op == "universe":
            x = local_variable("x", domain_of(inner.args[0]))
            if has_at_most(x.type, MOST_OUTCOMES):
                body = _product([_filtered(inner, x) if it is inner else it for it in factors])
                return big_operator("sum", x, big_operator("sum", s, body, total.args[0]))
    return None


class _Statistics:
    """Rewrites a term so that it reads `count` and not the sample."""

    def __init__(self, s: Term, length: int) -> None:
        self._s, self._length = s, length
        self.outcomes = domain_of(make("entries", s))
        self.count = local_variable("count", Function(self.outcomes, INT))
        self.parts: dict[Term, None] = {}  # the statistics' filters and bodies: all that tells outcomes apart
        self.of = cache(self._of)

    def as_weight(self, factor: Term) -> Term | None:
        """If it is a product over the sample, of a number that depends on the entry alone."""
        if (
            factor.op != "prod"
            or factor.args[0].op != "entries"
            or whnf(factor.args[0].args[0]) is not self._s
        ):
            return None
        keep, body = map(self.of, factor.args[1:])
        return None if keep.free or body.free else make("prod", factor.args[0], keep, body)

    def _of(self, term: Term) -> Term:
        if self._s not in term.free:
            return term
        spend(20)
        term = whnf(term)
        if term is self._s:
            raise _SeesOrder
        if term.op == "lambda":
            x = local_variable("x", domain_of(term))
            return lam(x, self.of(instantiate(term, x)))
        if term.op == "len":
            entries = make("entries", term.args[0])
            return self.of(big_operator("sum", local_variable("x", domain_of(entries)), number(1), entries))
        if term.op in _SYMMETRIC and term.args[0].op == "entries":
            sequence = whnf(term.args[0].args[0])
            if sequence is self._s:
                return self._statistic(term)
            if sequence.op == "concat" and (fused := _fused(term, sequence)):
                return self.of(fused)
        return rebuild(term, tuple(map(self.of, term.args)))

    def _statistic(self, operator: Term) -> Term:
        keep, body = map(self.of, operator.args[1:])
        self.parts |= {keep: None, body: None}
        x = local_variable("x", self.outcomes)
        kept, value, times = instantiate(keep, x), instantiate(body, x), make("apply", self.count, x)
        # Two common statistics are read off at once.
        if operator.op == "sum" and kept is TRUE:
            if value is number(1):
                return number(self._length)
            if value.op == "indicator" and value.args[0].op == "eq":
                for a, b in (value.args[0].args, value.args[0].args[::-1]):
                    if a is x and x not in b.free:
                        return make("apply", self.count, b)
        if operator.op == "sum":
            value = make("mul", times if value.type == INT else _real(times), value)
        elif operator.op == "prod":
            power = make("pow", _real(value), times)
            value = make("floor", power) if value.type == INT else power
        return big_operator(operator.op, x, value, keep=conjunction([make("gt", times, number(0)), kept]))


def _fused(operator: Term, comprehension: Term) -> Term | None:
    """An operator over `[e for x in A if c]`, as one over A."""
    x = local_variable("x", domain_of(comprehension.args[0]))
    kept, single = instantiate(comprehension.args[1], x), whnf(instantiate(comprehension.args[2], x))
    if single.op != "list" or len(single.args) != 1:
        return None
    also, body = (instantiate(part, single.args[0]) for part in operator.args[1:])
    return big_operator(operator.op, x, body, comprehension.args[0], conjunction([kept, also]))
