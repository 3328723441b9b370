"""A ground formula at a point or on a box: exact where it can be, in ball arithmetic (Arb) elsewhere.

A truth value is `None` where the balls do not settle it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import groupby
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpz_poly

from symnfl.exact.precision import at_precision
from symnfl.search.formulas.logic import Logic
from symnfl.search.formulas.nodes import Formula, FunctionOp, Node, Number, Poly
from symnfl.search.formulas.rationals import Rational, floor
from symnfl.search.formulas.sign_sets import ANY_SIGN, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, sign_of

Enclosure = Rational | arb


def signs_within(value: Enclosure) -> int:
    """A comparison of balls is true only when it is certain."""
    if not isinstance(value, arb):
        return sign_of(value)
    if value > 0 or value < 0:
        return POSITIVE if value > 0 else NEGATIVE
    return (NONNEGATIVE if value >= 0 else ANY_SIGN) & (NONPOSITIVE if value <= 0 else ANY_SIGN)


def constant_signs(logic: Logic, atom: Node) -> int:
    signs = ANY_SIGN
    for precision in (128, 2048):
        with at_precision(precision):
            signs &= signs_within(Valuation(logic).atom(atom))
        if signs.bit_count() == 1:
            break
    return signs


def exact(point: arb) -> Rational:
    """The value of a finite ball of radius 0."""
    mantissa, exponent = point.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def ends(value: Enclosure) -> tuple[Rational, Rational] | None:
    """Rational bounds, unless they are infinite or too long to write down."""
    if not isinstance(value, arb):
        return value, value
    if not value.is_finite() or any(
        abs(end.man_exp()[1]) > 1 << 14 for end in (value.lower(), value.upper())
    ):
        return None
    return exact(value.lower()), exact(value.upper())


def real_roots(coefficients: tuple[int, ...]) -> list[arb]:
    """Disjoint balls around the distinct real roots, in order."""
    return _real_roots(coefficients, ctx.prec)


@lru_cache(maxsize=256)
def _real_roots(coefficients: tuple[int, ...], precision: int) -> list[arb]:
    polynomial = fmpz_poly(list(coefficients))
    simple = polynomial // polynomial.gcd(polynomial.derivative())
    roots = cast(list[tuple[acb, int]], simple.complex_roots())  # FLINT's stub leaves the multiplicities out
    balls = [z.real for z, _ in roots if z.imag.is_zero()]
    return sorted(balls, key=lambda ball: exact(ball.mid()))


class Valuation:
    def __init__(self, logic: Logic, point: Mapping[Node, Enclosure] = {}) -> None:
        self.logic = logic
        self.known = dict(point)
        self._truths: dict[Node, bool | None] = {}

    def holds(self, formula: Formula) -> bool | None:
        if isinstance(formula, bool):
            return formula
        if formula not in self._truths:
            self._truths[formula] = self._holds(formula)
        return self._truths[formula]

    def _holds(self, formula: Node) -> bool | None:
        self.logic.budget.spend(1)
        if formula.op == "in":
            subject = formula.args[0]
            if subject.op == "choice":
                chosen = self.known[subject]
                assert type(chosen) is int
                return bool(formula.mask >> chosen & 1)
            signs = self.signs(subject)
            return False if not signs & formula.mask else None if signs & ~formula.mask else True
        if formula.op not in ("and", "or"):
            return None
        decisive, certain = formula.op == "or", True
        for arg in formula.args:
            value = self.holds(arg)
            if value is decisive:
                return decisive
            certain &= value is not None
        return not decisive if certain else None

    def signs(self, atom: Node) -> int:
        return signs_within(self.atom(atom)) & atom.signs

    def number(self, value: Number) -> Enclosure:
        if type(value) is not Poly:
            return value
        nodes, steps = self.logic.nodes, 1
        total: Enclosure = 0
        term: Enclosure
        for (guard, atoms), term in value.terms.items():
            steps += 1
            kept = self.holds(nodes[guard]) if guard else True
            if kept is False:
                continue
            if len(atoms) == 1:
                term = term * self.atom(nodes[atoms[0]])
            elif atoms:
                for i, repeats in groupby(atoms):
                    term = term * self.power(self.atom(nodes[i]), len(list(repeats)))
                    steps += 3 + len(atoms) // 16
            total = total + (term if kept else arb(term).union(arb(0)))
        self.logic.budget.spend(steps // 2)
        return total

    def power(self, base: Enclosure, exponent: int) -> Enclosure:
        if exponent == 1:
            return base
        if not isinstance(base, arb):
            self.logic.allow_bits(exponent * int(fmpq(base).height_bits() - 1))
            return base**exponent
        # Powers of the ends are tighter than a power of the ball, and defined around 0.
        result = (base.lower() ** exponent).union(base.upper() ** exponent)
        return result if base > 0 or base < 0 or exponent % 2 else result.union(arb(0))

    def atom(self, atom: Node) -> Enclosure:
        value = self.known.get(atom)
        if value is None:
            value = self.known[atom] = self._atom(atom)
        return value

    def _atom(self, atom: Node) -> Enclosure:
        op = atom.op
        if op == "sum":
            return self.number(atom.poly)
        self.logic.budget.spend(4 + ctx.prec // 128)
        if op == "algebraic":
            return real_roots(atom.root[0])[atom.root[1]]
        if op == "inverse":
            x = self.atom(atom.args[0])
            return 1 / x if isinstance(x, arb) else 1 / fmpq(x) if x else 0
        assert op not in ("choice", "real", "int", "in", "and", "or", "exists", "forall")
        values = [self.number(argument) for argument in atom.arguments]
        if any(isinstance(x, arb) and not x.is_finite() for x in values):
            return arb("nan")
        if op == "max":
            if all(not isinstance(x, arb) for x in values):
                return max(values)
            return reduce(arb.max, map(arb, values))
        return _UNARY[op](values[0])


def _floor(x: Enclosure) -> Enclosure:
    if not isinstance(x, arb):
        return floor(x)
    whole = x.floor().unique_fmpz() if abs(x) < 1 << ctx.prec else None
    return x.floor() if whole is None else int(whole)


def _sqrt(x: Enclosure) -> Enclosure:
    if x <= 0:
        return 0
    if not isinstance(x, arb) and fmpq(x).p.is_square() and fmpq(x).q.is_square():
        return fmpq(x).sqrt()
    return arb(x).sqrt() if x > 0 else arb(x).upper().sqrt().union(arb(0))


def _exp(x: Enclosure) -> Enclosure:
    if not isinstance(x, arb):
        return arb(x).exp() if x else 1
    return x.lower().exp().union(x.upper().exp())


def _log(x: Enclosure) -> Enclosure:
    if x <= 0 or not isinstance(x, arb) and x == 1:
        return 0
    return arb(x).lower().log().union(arb(x).upper().log()) if x > 0 else arb("nan")


_UNARY: dict[FunctionOp, Callable[[Enclosure], Enclosure]] = {
    "floor": _floor,
    "sqrt": _sqrt,
    "exp": _exp,
    "log": _log,
}
