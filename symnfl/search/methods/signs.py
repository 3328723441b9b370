"""Settles comparisons by the sign of a polynomial on the region that the linear hypotheses leave."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq, fmpq_mpoly

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, blocks_of, parts_of
from symnfl.search.formulas.normal import ExpressionSwell
from symnfl.search.formulas.polynomials import body
from symnfl.search.formulas.rationals import Rational, int_if_whole
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.sign_sets import (
    ANY_SIGN,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    mirrored,
    product_signs,
    sign_of,
)
from symnfl.search.formulas.traits import NONLINEAR
from symnfl.search.methods.positivity import NegativeAt, Positivity
from symnfl.search.methods.regions import Barycentric, Region, coordinates_of

_MOST_FACTORED = 3000  # terms


class Signs(Rewriter):
    """With `thorough`, it also factors and subdivides, and keeps as `suspects` where that fails."""

    visits_all = True

    def __init__(self, algebra: Functions, formula: Formula, thorough: bool = False) -> None:
        super().__init__(algebra)
        self.whole, self.thorough = formula, thorough
        self.region = Region(algebra, facts_in(parts_of("and", formula)))
        self.suspects: list[dict[Node, Rational]] = []

    def simplified(self) -> Formula:
        if isinstance(self.whole, bool):
            return self.whole
        unconstrained = Region(self.algebra, {})

        def conjunct(part: Node) -> Formula:
            if part.op != "in" or part.args[0] not in self.region.facts:
                return self.formula(part)
            # The region is made of these, so it may not be used to drop one.
            possible = self._possible(unconstrained, part.args[0], part.mask)
            return part if possible & part.mask else False

        return self.algebra.all(map(conjunct, reversed(parts_of("and", self.whole))))

    def models(self) -> Iterator[Model]:
        """The suspects that lie within the variables' own ranges."""
        for point in self.suspects:
            model = {v: int_if_whole(x) for v, x in point.items() if v.op in ("real", "int")}
            for block in blocks_of(v for v in model if v.simplex):
                missing = [entry for entry in block if entry not in model]
                left = 1 - sum(model.get(entry, 0) for entry in block)
                model.update({entry: int_if_whole(fmpq(left) / len(missing)) for entry in missing})
            if all(
                sign_of(x) & v.signs and not (v.unit and x > 1) and (v.op == "real" or type(x) is int)
                for v, x in model.items()
            ):
                yield dict(model)

    def comparison(self, value: Number, signs: int) -> Formula:
        possible = self.signs(value, signs)
        if not possible & signs or not possible & ~signs:
            return bool(possible & signs)
        return self.algebra.compare(value, signs)

    def signs(self, value: Number, asked: int = ANY_SIGN) -> int:
        if type(value) is not Poly:
            return self.algebra.signs(value)
        factor, atom = self.algebra.name(value)
        if factor > 0:
            return self._possible(self.region, atom, asked)
        return mirrored(self._possible(self.region, atom, mirrored(asked)))

    def _possible(self, region: Region, subject: Node, asked: int) -> int:
        """A set that holds every sign that the subject takes. The effort goes into excluding `asked`."""
        possible, budget = subject.signs, self.algebra.budget
        with suppress(ExpressionSwell), budget.attempt(budget.left // 2):
            coordinates = coordinates_of(self.algebra, subject)
            if len(coordinates) > 1 or subject.op == "sum" or region.facts:
                possible &= self._on(region, subject, coordinates, asked & possible, loose=False)
            loosened = [c for c in coordinates if c.signs != ANY_SIGN and not c.simplex]
            if self.thorough and possible & asked and loosened and subject.traits & NONLINEAR:
                possible &= self._on(region, subject, coordinates, asked & possible, loose=True)
        return possible

    def _on(self, region: Region, subject: Node, coordinates: list[Node], asked: int, loose: bool) -> int:
        blocks = region.blocks(coordinates, loose)
        if any(0 in block.strict for block in blocks):
            return 0
        ring = Barycentric(self.algebra, blocks)
        polynomial = ring.form(body(subject))[0]
        if polynomial.is_zero():
            return ZERO
        quick = Positivity(ring, strictly=bool(asked & ZERO))
        possible = _either_way(
            Positivity(ring, strictly=True) if len(polynomial) <= 64 else quick, polynomial
        )
        if not self.thorough or not possible & asked or asked == NONZERO or not subject.traits & NONLINEAR:
            return possible
        return possible & self._by_factors(quick, polynomial, asked)

    def _by_factors(self, positivity: Positivity, polynomial: fmpq_mpoly, asked: int) -> int:
        ring = positivity.ring
        constant, factors = fmpq(1), [(polynomial, 1)]
        if len(polynomial) <= _MOST_FACTORED and ring.width <= 24:
            self.algebra.budget.spend(100 + len(polynomial) * (10 + 4 * ring.width))
            constant, factors = polynomial.factor()
        known = POSITIVE if constant > 0 else NEGATIVE
        doubtful = ring.context.constant(1)
        for factor, power in factors:
            signs = _either_way(positivity, factor)
            if power % 2 == 0:
                known = product_signs(known, signs & ZERO | POSITIVE)
            elif signs != ANY_SIGN:
                known = product_signs(known, signs)
            else:
                doubtful *= factor
        if doubtful.is_one():
            return known
        if ring.free:
            return product_signs(known, _either_way(positivity, doubtful))
        # Show that it has the sign that was not asked for.
        if asked == ZERO:
            upwards = doubtful(*[fmpq(k + 2, k + 1) for k in range(ring.width)]) > 0
        else:
            upwards = bool(asked & NEGATIVE) == bool(known & POSITIVE)
        try:
            signs = positivity.by_subdivision(doubtful if upwards else -doubtful, ring.strict)
        except NegativeAt as found:
            self.suspects.append(ring.point(found.weights))
            return ANY_SIGN
        return product_signs(known, signs if upwards else mirrored(signs))


def _either_way(positivity: Positivity, polynomial: fmpq_mpoly) -> int:
    if polynomial.leading_coefficient() > 0:
        return positivity.by_coefficients(polynomial, positivity.ring.strict)
    return mirrored(positivity.by_coefficients(-polynomial, positivity.ring.strict))
