"""Abstraction refinement: `exp` and `log` become unknowns, bounded more tightly at each spurious model."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations
from math import factorial

from flint import fmpq

from symnfl.budget import Unsupported
from symnfl.exact.precision import at_precision
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model, at, completed
from symnfl.search.formulas.nodes import Formula, Node, Number, below
from symnfl.search.formulas.numeric import Valuation, ends
from symnfl.search.formulas.polynomials import as_number
from symnfl.search.formulas.rationals import Rational, int_if_whole, magnitude
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO

_MOST_COMPARED = 6  # applications of one function that are ordered pair by pair


class TangentBounds(Rewriter):
    """`relaxed()` can hold if the formula can. A higher `level` gives tighter bounds of higher degree."""

    visits_all = True

    def __init__(self, algebra: Functions, formula: Node, level: int) -> None:
        super().__init__(algebra)
        self.level, self.original = level, formula
        self._lemmas: list[Formula] = []
        self._anchors: set[tuple[Node, Rational]] = set()
        # Each application's rewritten argument, and the unknown that stands for its value.
        self._applications: dict[Node, tuple[Number, Number]] = {}
        for atom in below(formula):
            if atom.op in ("exp", "log") and atom.support & ~formula.support:
                raise Unsupported(f"`{atom.op}` is applied to a variable that ranges over an infinite type")
        self._matrix = self.formula(formula)
        for op in ("exp", "log"):
            like = [atom for atom in self._applications if atom.op == op]
            for pair in combinations(like[:_MOST_COMPARED], 2):
                self._lemmas += [self._monotone(*pair)] if any(atom.support for atom in pair) else []

    def relaxed(self) -> Formula:
        return self.algebra.all((self._matrix, *self._lemmas))

    def apply(self, atom: Node, arguments: list[Number]) -> Number:
        if atom.op not in ("exp", "log"):
            return super().apply(atom, arguments)
        algebra = self.algebra
        value = as_number(algebra.real(atom.signs))
        self._applications[atom] = arguments[0], value
        if not atom.support:
            self._lemmas.append(self._enclosed(atom, value))
            return value
        if atom.op == "log":
            self._lemmas.append(
                algebra.implies(algebra.compare(arguments[0], NONPOSITIVE), algebra.compare(value, ZERO))
            )
        self._anchor(atom, 0 if atom.op == "exp" else 1)
        return value

    def _enclosed(self, constant: Node, value: Number) -> Formula:
        with at_precision(256):
            bounds = ends(Valuation(self.algebra).atom(constant))
        if bounds is None:
            return True
        grid = fmpq(2) ** (12 << min(self.level, 4))
        grid *= fmpq(2) ** max(0, bounds[0].denominator.bit_length() - bounds[0].numerator.bit_length())
        low, high = (bounds[0] * grid).floor() / grid, (bounds[1] * grid).ceil() / grid
        return self.algebra.all(
            (self.algebra.relate(value, low, NONNEGATIVE), self.algebra.relate(value, high, NONPOSITIVE))
        )

    def _monotone(self, first: Node, second: Node) -> Formula:
        algebra = self.algebra
        (x, fx), (y, fy) = self._applications[first], self._applications[second]
        defined = first.op == "exp" or algebra.all(
            (algebra.compare(x, POSITIVE), algebra.compare(y, POSITIVE))
        )
        alike = (
            algebra.implies(algebra.relate(x, y, s), algebra.relate(fx, fy, s))
            for s in (NEGATIVE, ZERO, POSITIVE)
        )
        return algebra.implies(defined, algebra.all(alike))

    def _anchor(self, atom: Node, point: Rational) -> bool:
        """Adds bounds that meet the function at this point, and nowhere else."""
        if (atom, point) in self._anchors:
            return False
        self._anchors.add((atom, point))
        algebra, (x, value) = self.algebra, self._applications[atom]
        there = self.number(algebra.applied(atom, [point]))
        offset = algebra.subtract(x, point)
        if atom.op == "exp":
            # For odd k, exp(d) is at least its Taylor polynomial of degree k; and so is exp(-d).
            degree = 1 + 2 * min(self.level, 3)
            rising, falling = (_taylor(algebra, algebra.scale(offset, sign), degree) for sign in (1, -1))
            gaps = [
                algebra.subtract(value, algebra.multiply(there, rising)),
                algebra.subtract(there, algebra.multiply(value, falling)),
            ]
            defined: Formula = True
        else:
            ratio, rise = algebra.scale(x, 1 / fmpq(point)), algebra.subtract(value, there)
            (low, low_under), (high, high_under) = log_bounds(algebra, ratio, self.level > 0)
            gaps = [
                algebra.subtract(algebra.multiply(rise, low_under), low),
                algebra.subtract(high, algebra.multiply(rise, high_under)),
            ]
            defined = algebra.compare(x, POSITIVE)
        away = algebra.negate(algebra.compare(offset, ZERO))
        for gap in gaps:
            self._lemmas.append(algebra.implies(defined, algebra.compare(gap, NONNEGATIVE)))
            self._lemmas.append(algebra.implies(algebra.all((defined, away)), algebra.compare(gap, POSITIVE)))
        return True

    def refine(self, model: Model) -> bool:
        """Tightens the bounds near a model that may be false. Says whether anything was added."""
        algebra, added = self.algebra, False
        rewriter = at(algebra, completed(algebra, model, self.original.support))
        for atom in [atom for atom in self._applications if atom.support]:
            argument = rewriter.number(atom.arguments[0])
            bounds = ends(Valuation(algebra).number(argument)) if not algebra.support(argument) else None
            if bounds is None or (bounds[0] <= 0 if atom.op == "log" else magnitude(bounds[0]) > 1 << 10):
                continue
            exact = Fraction(int(bounds[0].numerator), int(bounds[0].denominator))
            for denominator in (4, 32, 1024, 1 << 20):
                near = exact.limit_denominator(denominator)
                if (near > 0 or atom.op == "exp") and self._anchor(
                    atom, int_if_whole(fmpq(near.numerator, near.denominator))
                ):
                    added = True
                    break
        return added


def _taylor(algebra: Functions, x: Number, degree: int) -> Number:
    return algebra.sum(algebra.scale(algebra.power(x, k), fmpq(1, factorial(k))) for k in range(degree + 1))


def log_bounds(
    algebra: Functions, x: Number, tight: bool
) -> tuple[tuple[Number, Number], tuple[Number, Number]]:
    """Fractions below and above log(x) for x > 0, with positive denominators. They meet it at 1 only."""
    less = algebra.subtract(x, 1)
    if not tight:
        return (less, x), (less, 1)
    low = algebra.multiply(less, algebra.add(1, x, 5)), algebra.multiply(x, algebra.add(4, x, 2))
    return low, (algebra.multiply(less, algebra.add(5, x)), algebra.add(2, x, 4))
