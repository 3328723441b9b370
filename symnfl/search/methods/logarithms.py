"""Identities and inequalities of entropy's kind, which are tight and so beyond any subdivision.

Each probability is either 0 or positive. On each such face, every log splits into logs of irreducible
positive factors, where identities cancel. The rest is gathered by monomial into terms `m * log(w)`, bounded
by `log(w) >= 1 - 1 / w`, or by a closer bound of the same kind: the usual proof of Gibbs's inequality.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations, product
from math import prod

from flint import fmpq, fmpq_mpoly

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, below, blocks_of
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser, from_flint
from symnfl.search.formulas.polynomials import as_number, body, collect, terms_of
from symnfl.search.formulas.rationals import int_if_whole
from symnfl.search.formulas.sign_sets import NEGATIVE, POSITIVE, ZERO
from symnfl.search.formulas.traits import TRANSCENDENTALS
from symnfl.search.methods.regions import Barycentric, Form, Region, coordinates_of

_MOST_FACES = 4096
_HIGHEST_POWER = 16


def faces(algebra: Functions, formula: Node) -> list[dict[Node, Number]] | None:
    """Values in new positive variables, which cover the variables under a log. The open face is last."""
    support = 0
    for node in below(formula):
        support |= node.support if node.op == "log" else 0
    variables = algebra.variables_in(support)
    if not variables or support & ~formula.support or any(v.op != "real" for v in variables):
        return None
    blocks = blocks_of(variables)
    if prod(max(3, 2 ** len(block) - 1) for block in blocks) > _MOST_FACES:
        return None
    options = [list(_faces_of(algebra, block)) for block in blocks]
    algebra.budget.spend(3 * prod(map(len, options)))
    return [{v: x for face in choice for v, x in face.items()} for choice in product(*options)][::-1]


def _faces_of(algebra: Functions, block: tuple[Node, ...]) -> Iterator[dict[Node, Number]]:
    first = block[0]
    if first.unit:
        size = max(2, len(block))
        for count in range(size, 0, -1):
            masses = algebra.distribution(count, POSITIVE)
            for kept in combinations(range(size), count):
                mass = dict(zip(kept, masses, strict=True))
                yield {v: mass.get(k, 0) for k, v in enumerate(block)}
        return
    magnitude = as_number(algebra.real(POSITIVE))
    for sign, value in ((POSITIVE, magnitude), (ZERO, 0), (NEGATIVE, algebra.scale(magnitude, -1))):
        if first.signs & sign:
            yield {first: value}


def weakened(normaliser: Normaliser, formula: Formula, tight: bool) -> Formula:
    """A formula that follows from this one, with logs taken out of its comparisons where they can be."""
    return normaliser.algebra.map_leaves(formula, partial(_without_logs, normaliser, tight), TRANSCENDENTALS)


def _without_logs(normaliser: Normaliser, tight: bool, formula: Node) -> Formula:
    algebra = normaliser.algebra
    if formula.op != "in":
        return formula
    try:
        gathered = _Gathered(algebra, normaliser.expanded(body(formula.args[0])))
    except ExpressionSwell:
        return formula
    if not gathered.by_monomial:
        return algebra.compare(gathered.rest, formula.mask)
    strictly = 0 if formula.mask & ZERO else ZERO

    def reaches(sign: int) -> Formula:
        """That its bound lets the subject be this far down, or up."""
        return algebra.compare(
            gathered.bound(-1 if sign == POSITIVE else 1, tight), (sign | ZERO) & ~strictly
        )

    try:
        if formula.mask == ZERO:
            return algebra.all(map(reaches, (NEGATIVE, POSITIVE)))
        return algebra.any(reaches(sign) for sign in (NEGATIVE, POSITIVE) if formula.mask & sign)
    except ExpressionSwell:
        return formula


class _Gathered:
    """`rest + sum(monomial * sum(exponent * log(factor))) / scale`. Any other shape is refused."""

    def __init__(self, algebra: Functions, value: Number) -> None:
        self.algebra = algebra
        parts = collect(value, {node.id for node in algebra.mentioned(value) if node.op == "log"})
        self.rest = parts.pop((), 0)
        if any(len(logs) > 1 or guard for logs, c in parts.items() for guard, _ in terms_of(c)):
            raise ExpressionSwell
        by_log = {algebra.nodes[i]: c for (i,), c in parts.items()}
        self.by_monomial: dict[tuple[int, ...], dict[int, fmpq]] = {}
        self.factors: list[fmpq_mpoly] = []
        numbers = [x for log, c in by_log.items() for x in (log.arguments[0], c) if type(x) is Poly]
        found = {c for x in numbers for c in coordinates_of(algebra, algebra.name(x)[1])}
        if not found or any(c.op != "real" or c.signs != POSITIVE for c in found):
            raise ExpressionSwell
        variables = sorted({w for v in found for w in v.block}, key=lambda v: v.id)
        self.ring = Barycentric(algebra, Region(algebra, {}).blocks(variables))
        # A simplex's weights are its entries. A lone positive variable has a weight of 1, then itself.
        self.atoms = [
            v
            for block in self.ring.blocks
            for v in (block.coordinates if block.coordinates[0].simplex else (None, *block.coordinates))
        ]
        self._gather({log: self.ring.form(c) for log, c in by_log.items()})

    def _gather(self, coefficients: dict[Node, Form]) -> None:
        degrees = tuple(map(max, zip(*(form[1] for form in coefficients.values()), strict=True)))
        by_factor: dict[int, fmpq_mpoly] = {}
        for log, form in coefficients.items():
            coefficient = self.ring.raised(form, degrees)
            for factor, exponent in self._factorised(log.arguments[0]):
                if factor not in self.factors:
                    self.factors.append(factor)
                position = self.factors.index(factor)
                by_factor[position] = by_factor.get(position, 0) + exponent * coefficient
        for position, coefficient in by_factor.items():
            self.algebra.budget.spend(10 + 5 * len(coefficient))
            for monomial, c in coefficient.terms():
                self.by_monomial.setdefault(tuple(map(int, monomial)), {})[position] = c

    def _factorised(self, argument: Number) -> Iterator[tuple[fmpq_mpoly, int]]:
        polynomial, degrees = self.ring.form(argument)
        self.algebra.budget.spend(60 + 30 * len(polynomial))
        constant, factors = polynomial.factor()
        if constant <= 0 or any(c < 0 for factor, _ in factors for c in factor.coeffs()):
            raise ExpressionSwell
        yield from ((factor, int(power)) for factor, power in factors)
        yield from ((self.ring.scale(block), -degree) for block, degree in enumerate(degrees) if degree)
        for (_, (i,)), power in terms_of(self.algebra.log(int_if_whole(constant))).items():
            yield self.ring.form(self.algebra.nodes[i].arguments[0])[0], int(power)

    def bound(self, side: int, tight: bool) -> Number:
        """At most the value if `side` is 1, at least the value if it is -1."""
        ring, one = self.ring, self.ring.context.constant(1)
        fractions: list[list[fmpq_mpoly]] = []
        for monomial, exponents in self.by_monomial.items():
            unit = reduce(fmpq.gcd, exponents.values(), fmpq(0))
            powers = {position: int((side * c / unit).p) for position, c in exponents.items()}
            if max(map(abs, powers.values())) > _HIGHEST_POWER:
                raise ExpressionSwell
            up, down = (
                reduce(
                    ring.times, (self.factors[k] ** abs(n) for k, n in powers.items() if n * sign > 0), one
                )
                for sign in (1, -1)
            )
            top, bottom = (
                (ring.times(up - down, 5 * up + down), ring.times(2 * up, up + 2 * down))
                if tight
                else (up - down, up)
            )
            self._add(fractions, top * ring.context.from_dict({monomial: side * unit}), bottom)
        parts = (self.algebra.divide(self._number(top), self._number(bottom)) for top, bottom in fractions)
        return self.algebra.sum([self.rest, *parts])

    def _add(self, fractions: list[list[fmpq_mpoly]], top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        """Fractions with one denominator are added, and each is kept in its lowest terms."""
        self.algebra.budget.spend(40 + 4 * (len(top) + len(bottom)))
        if top.is_zero():
            return
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
        top, bottom = top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient()
        like = next((pair for pair in fractions if pair[1] == bottom), None)
        if like is None:
            fractions.append([top, bottom])
        else:
            fractions.remove(like)
            self._add(fractions, top + like[0], bottom)

    def _number(self, polynomial: fmpq_mpoly) -> Number:
        """The factors that are sums of a simplex, and so 1, are left out."""
        for block in range(len(self.ring.blocks)):
            quotient, remainder = divmod(polynomial, self.ring.scale(block))
            while remainder.is_zero():
                polynomial = quotient
                quotient, remainder = divmod(polynomial, self.ring.scale(block))
        self.algebra.budget.spend(20 + 4 * len(polynomial))
        return from_flint(self.algebra, polynomial, self.atoms)
