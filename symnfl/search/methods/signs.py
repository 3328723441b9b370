"""Settles comparisons by the sign of a polynomial on the region that the linear hypotheses leave."""

from __future__ import annotations

from contextlib import suppress

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, parts_of
from symnfl.search.formulas.normal import ExpressionSwell
from symnfl.search.formulas.polynomials import body
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.sign_sets import ANY_SIGN, ZERO, mirrored
from symnfl.search.methods.positivity import Positivity
from symnfl.search.methods.regions import Barycentric, Region, coordinates_of

_MOST_TERMS_IF_UNASKED = 64  # of a polynomial that is tested for zeros although nobody asked


class Signs(Rewriter):
    visits_all = True

    def __init__(self, algebra: Functions, formula: Formula) -> None:
        super().__init__(algebra)
        self.whole = formula
        self.region = Region(algebra, facts_in(parts_of("and", formula)))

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
                possible &= self._on(region, subject, coordinates, asked & possible)
        return possible

    def _on(self, region: Region, subject: Node, coordinates: list[Node], asked: int) -> int:
        blocks = region.blocks(coordinates)
        if any(0 in block.strict for block in blocks):
            return 0
        ring = Barycentric(self.algebra, blocks)
        polynomial = ring.form(body(subject))[0]
        if polynomial.is_zero():
            if not region.facts:
                self.algebra.noted(body(subject), 0)
            return ZERO
        strictly = bool(asked & ZERO) or len(polynomial) <= _MOST_TERMS_IF_UNASKED
        if polynomial.leading_coefficient() > 0:
            return Positivity(ring, strictly).by_coefficients(polynomial)
        return mirrored(Positivity(ring, strictly).by_coefficients(-polynomial))
