"""Numbers built with `sqrt`, `exp`, `log` and `root`, kept as sums of products so that like terms cancel.

A sign is settled by an interval that excludes 0, or by algebra that shows the number to be 0. Nothing else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import Literal, NamedTuple

from flint import arb, ctx

from symnfl.budget import TooLarge, Undecided
from symnfl.exact.algebraic import PRECISIONS, Algebraic, ball_of
from symnfl.exact.limits import MAX_PRECISION, MAX_WRITTEN, allow_bits, spend
from symnfl.exact.precision import at_precision
from symnfl.exact.reals import ONE, ZERO, Real, Symbolic, bounded, power
from symnfl.logic.build import number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL, Seq


@dataclass(frozen=True, slots=True)
class Atom:
    """`sqrt` or `log` of a positive number, or the `inverse` of one that is not 0."""

    kind: Literal["sqrt", "log", "inverse"]
    of: Closed


class Monomial(NamedTuple):
    """A product of powers, times exp(exponent). Only a `log` has negative powers, and it is then not 0."""

    powers: frozenset[tuple[Atom | Algebraic, int]] = frozenset()
    exponent: Closed = ZERO


UNIT = Monomial()


@dataclass(frozen=True, eq=False)
class Irrational(Symbolic):
    """A rational combination of monomials. It may yet be rational in a way that its form does not show."""

    terms: dict[Monomial, Fraction]
    _balls: dict[int, arb] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        # Balls do not pickle, and a hash holds only in its own process.
        return Irrational, (self.terms,)

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Irrational) or self._hash != other._hash:
            return False
        spend(len(self.terms))
        return self is other or self.terms == other.terms

    def __add__(self, other: Real) -> Real:
        if not isinstance(other, Fraction | Irrational):
            return other + self
        return total([self, other])

    def __mul__(self, other: Real) -> Real:
        if not isinstance(other, Fraction | Irrational):
            return other * self
        spend(20 * len(self.terms) * len(terms_of(other)))
        return total(_product(m, n, a * b) for m, a in self.terms.items() for n, b in terms_of(other).items())

    def inverse(self) -> Closed:
        if len(self.terms) > 1:
            scale = abs(self.ordered[0][1])
            return times(1 / scale, single(Atom("inverse", times(self, 1 / scale))))
        ((monomial, coefficient),) = self.terms.items()
        result = _sum({Monomial(exponent=times(monomial.exponent, -ONE)): 1 / coefficient})
        for atom, n in monomial.powers:
            result = times(result, closed(power(_inverse(atom), n) if n > 0 else power(single(atom), -n)))
        return result

    def sign(self) -> int:
        for precision in PRECISIONS:
            with at_precision(precision):
                enclosure = ball(self)
            if enclosure > 0 or enclosure < 0:
                return 1 if enclosure > 0 else -1
            # A spent budget raises again at the next precision; a degree too high need not stop it.
            with suppress(TooLarge):
                if precision == PRECISIONS[1] and self._cancels_to_zero():
                    return 0
        raise Undecided(f"two numbers agree to {MAX_PRECISION:,} bits, but algebra does not show them equal")

    def _cancels_to_zero(self) -> bool:
        """Whether, over a common denominator, each transcendental monomial has the coefficient 0."""
        if self.algebraic:
            return as_algebraic(self).rational() == 0
        inverses = [a for m, _ in self.ordered for a, _ in m.powers if _kind(a) == "inverse"]
        if inverses and isinstance(inverses[0], Atom):
            cleared = self._cleared_of(inverses[0])
            return cleared == 0 if isinstance(cleared, Fraction) else cleared._cancels_to_zero()
        groups: dict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
        for monomial, coefficient in self.terms.items():
            algebraic = frozenset(item for item in monomial.powers if _is_algebraic(item[0]))
            groups[Monomial(monomial.powers - algebraic, monomial.exponent)][Monomial(algebraic)] = (
                coefficient
            )
        return all(as_algebraic(_sum(group)).rational() == 0 for group in groups.values())

    def _cleared_of(self, inverse: Atom) -> Closed:
        """The number times that power of `inverse.of` which cancels `inverse`."""
        highest = max(dict(monomial.powers).get(inverse, 0) for monomial in self.terms)
        parts = []
        for monomial, coefficient in self.terms.items():
            n = dict(monomial.powers).get(inverse, 0)
            rest = _sum({Monomial(monomial.powers - {(inverse, n)}, monomial.exponent): coefficient})
            parts.append(times(rest, closed(power(inverse.of, highest - n))))
        return total(parts)

    @cached_property
    def algebraic(self) -> bool:
        return all(m.exponent == 0 and all(_is_algebraic(a) for a, _ in m.powers) for m in self.terms)

    def nearby_integer(self) -> int:
        for precision in PRECISIONS:
            with at_precision(precision):
                enclosure = ball(self)
                if enclosure.is_finite() and enclosure.rad() < 1:
                    if abs(enclosure) < 2:
                        return 0
                    mantissa, exponent = map(int, enclosure.mid().man_exp())
                    allow_bits(max(exponent, 0))
                    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
        raise TooLarge(f"rounding needs more than {MAX_PRECISION:,} bits of precision")

    @cached_property
    def ordered(self) -> list[tuple[Monomial, Fraction]]:
        """The terms in an order that is the same in every process."""
        return sorted(
            self.terms.items(), key=lambda t: (t[0] != UNIT, [f.fingerprint for f in _factors(t[0])])
        )

    def term(self) -> Term:
        if self._length > MAX_WRITTEN:
            raise TooLarge(f"an irrational number takes more than {MAX_WRITTEN:,} operations to write down")
        return self._term

    @cached_property
    def _length(self) -> int:
        inner = [m.exponent for m in self.terms]
        inner += [atom.of for m in self.terms for atom, _ in m.powers if isinstance(atom, Atom)]
        return sum([x._length + 1 if isinstance(x, Irrational) else 1 for x in inner])

    @cached_property
    def _term(self) -> Term:
        parts = sorted(self.ordered, key=lambda item: item[1] < 0)
        written = [_monomial_term(monomial, abs(coefficient)) for monomial, coefficient in parts]
        result = make("neg", written[0]) if parts[0][1] < 0 else written[0]
        for (_, coefficient), part in zip(parts[1:], written[1:], strict=True):
            result = make("sub" if coefficient < 0 else "add", result, part)
        return result


Closed = Fraction | Irrational


def closed(x: Real) -> Closed:
    if not isinstance(x, Fraction | Irrational):
        raise Undecided("an integrand is not a piecewise polynomial")
    return x


def terms_of(x: Closed) -> dict[Monomial, Fraction]:
    return x.terms if isinstance(x, Irrational) else {UNIT: x} if x else {}


def _sum(terms: dict[Monomial, Fraction]) -> Closed:
    kept = {monomial: bounded(c) for monomial, c in terms.items() if c}
    return kept.get(UNIT, ZERO) if kept.keys() <= {UNIT} else Irrational(kept)


def total(numbers: Iterable[Closed]) -> Closed:
    terms: dict[Monomial, Fraction] = {}
    for x in numbers:
        spend(5 * len(terms_of(x)))
        for monomial, coefficient in terms_of(x).items():
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
    return _sum(terms)


def times(x: Closed, y: Closed) -> Closed:
    return closed(bounded(x * y))


def single(atom: Atom | Algebraic, n: int = 1) -> Irrational:
    return Irrational({Monomial(frozenset({(atom, n)})): ONE})


def _kind(atom: Atom | Algebraic) -> str:
    return atom.kind if isinstance(atom, Atom) else "root"


def _product(first: Monomial, second: Monomial, coefficient: Fraction) -> Closed:
    if UNIT in (first, second):
        return _sum({second if first == UNIT else first: coefficient})
    powers = dict(first.powers)
    for atom, n in second.powers:
        powers[atom] = powers.get(atom, 0) + n
    # A power as high as the atom's degree is replaced by what its equation gives.
    lowered: list[Closed] = []
    for atom, n in powers.items():
        if isinstance(atom, Algebraic) and n >= atom.degree:
            *low, lead = atom.polynomial
            powers[atom] -= atom.degree
            rest = {
                Monomial(frozenset({(atom, k)})) if k else UNIT: Fraction(-c, lead) for k, c in enumerate(low)
            }
            lowered.append(_sum(rest))
        elif isinstance(atom, Atom) and atom.kind == "sqrt" and n >= 2:
            powers[atom] -= 2
            lowered.append(atom.of)
    kept = frozenset(item for item in powers.items() if item[1])
    return reduce(
        times, lowered, _sum({Monomial(kept, total([first.exponent, second.exponent])): coefficient})
    )


def _inverse(atom: Atom | Algebraic) -> Closed:
    if isinstance(atom, Algebraic):
        constant, *rest = atom.polynomial
        return total(times(Fraction(-c, constant), single(atom, k) if k else ONE) for k, c in enumerate(rest))
    if atom.kind == "sqrt":
        return times(single(atom), 1 / atom.of if isinstance(atom.of, Fraction) else atom.of.inverse())
    return atom.of if atom.kind == "inverse" else single(atom, -1)


def _is_algebraic(atom: Atom | Algebraic) -> bool:
    if isinstance(atom, Algebraic):
        return True
    return atom.kind != "log" and (isinstance(atom.of, Fraction) or atom.of.algebraic)


def as_algebraic(x: Closed) -> Algebraic:
    """The canonical form of a number that holds no `exp` or `log`."""
    result = Algebraic.of(ZERO)
    for monomial, coefficient in terms_of(x).items():
        product = Algebraic.of(coefficient)
        for atom, n in monomial.powers:
            if isinstance(atom, Atom):
                inner = as_algebraic(atom.of)
                atom = inner.radical(2) if atom.kind == "sqrt" else inner.inverse()
            product *= atom**n
        result += product
    return result


def ball(x: Closed) -> arb:
    """An enclosure at flint's working precision. If that is too low it is NaN, which compares to nothing."""
    if isinstance(x, Fraction):
        return ball_of(x)
    if ctx.prec not in x._balls:
        result = arb(0)
        for monomial, coefficient in x.terms.items():
            spend((1 + len(monomial.powers)) * (10 + ctx.prec // 8))
            product = ball_of(coefficient) * ball(monomial.exponent).exp()
            for atom, n in monomial.powers:
                product *= _atom_ball(atom) ** n
            result += product
        x._balls[ctx.prec] = result
    return x._balls[ctx.prec]


def _atom_ball(atom: Atom | Algebraic) -> arb:
    if isinstance(atom, Algebraic):
        return atom.ball()
    inner = ball(atom.of)
    return inner.sqrt() if atom.kind == "sqrt" else inner.log() if atom.kind == "log" else 1 / inner


def real_term(x: Closed) -> Term:
    return number(x, REAL) if isinstance(x, Fraction) else x._term


def _factors(monomial: Monomial) -> list[Term]:
    factors = [] if monomial.exponent == 0 else [make("exp", real_term(monomial.exponent))]
    for atom, n in monomial.powers:
        if isinstance(atom, Algebraic):
            coefficients = make("list", *(number(c, REAL) for c in atom.polynomial), type=Seq(REAL))
            base = make("root", coefficients, number(atom.position))
        elif atom.kind == "inverse":
            base = make("div", real_term(ONE), real_term(atom.of))
        else:
            base = make(atom.kind, real_term(atom.of))
        factors.append(base if n == 1 else make("pow", base, number(n)))
    return sorted(factors, key=lambda factor: factor.fingerprint)


def _monomial_term(monomial: Monomial, coefficient: Fraction) -> Term:
    factors = _factors(monomial)
    if not factors:
        return real_term(coefficient)
    if coefficient.numerator != 1:
        factors.insert(0, number(coefficient.numerator, REAL))
    product = reduce(lambda a, b: make("mul", a, b), factors)
    return (
        product
        if coefficient.denominator == 1
        else make("div", product, number(coefficient.denominator, REAL))
    )
