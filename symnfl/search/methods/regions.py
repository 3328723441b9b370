"""A polynomial on the region that linear facts cut out, in the region's barycentric coordinates.

The region is a product of blocks. A point of a block is a mixture of its corners with non-negative weights,
plus any multiples of its lines. The polynomial is made homogeneous in each block's weights, so that its
coefficients there are its Bernstein coefficients, up to positive factors.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import FORMULA_OPS, Node, Number, Poly
from symnfl.search.formulas.normal import ExpressionSwell
from symnfl.search.formulas.polynomials import body
from symnfl.search.formulas.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from symnfl.search.methods.cones import Vector, dot, generators

# A polynomial, and its degree in each block.
Form = tuple[fmpq_mpoly, tuple[int, ...]]

_MOST_COORDINATES = 12  # of a block that facts tie together
_MOST_CORNERS = 40
_MOST_GUARDS = 4
_MOST_WEIGHTS = 1200
_MOST_TERMS = 400_000


@dataclass(frozen=True)
class Block:
    """Each generator is `(t, *x)`, for the point `x / t`."""

    coordinates: tuple[Node, ...]
    corners: Sequence[Vector]
    lines: Sequence[Vector]
    strict: Sequence[int]  # sets of corners; each holds one whose weight is positive


def is_linear_fact(algebra: Functions, subject: Node, signs: int) -> bool:
    if subject.op == "choice" or signs == NONZERO:
        return False
    terms = body(subject).terms
    return all(
        not g and (not atoms or len(atoms) == 1 and algebra.nodes[atoms[0]].op != "sum") for g, atoms in terms
    )


class Region:
    def __init__(self, algebra: Functions, facts: Mapping[Node, int]) -> None:
        self.algebra = algebra
        self.facts = {s: signs for s, signs in facts.items() if is_linear_fact(algebra, s, signs)}
        self._about: dict[Node, list[Node]] = {}
        for subject in self.facts:
            for atom in algebra.mentioned(body(subject)):
                self._about.setdefault(atom, []).append(subject)
        self._cut: dict[tuple[Node, ...], Block | None] = {}

    def blocks(self, coordinates: Sequence[Node]) -> list[Block]:
        """They cover the coordinates."""
        blocks: list[Block] = []
        covered: set[Node] = set()
        for coordinate in coordinates:
            if coordinate in covered:
                continue
            block = self._cut_block(coordinate)
            if block is None and (simplex := coordinate.simplex):
                block = _simplex([c for c in coordinates if c.simplex is simplex], len(simplex))
            blocks.append(block or _interval(coordinate))
            covered.update(blocks[-1].coordinates)
        return blocks

    def _cut_block(self, start: Node) -> Block | None:
        found, subjects = {start: None}, {}
        waiting = [start]
        while waiting and len(found) <= _MOST_COORDINATES:
            atom = waiting.pop()
            neighbours = list(atom.simplex)
            for subject in self._about.get(atom, ()):
                subjects[subject] = self.facts[subject]
                neighbours += self.algebra.mentioned(body(subject))
            waiting += [other for other in dict.fromkeys(neighbours) if other not in found]
            found.update(dict.fromkeys(neighbours))
        if not subjects or len(found) > _MOST_COORDINATES:
            return None
        coordinates = tuple(sorted(found, key=lambda atom: atom.id))
        if coordinates not in self._cut:
            self._cut[coordinates] = self._cone(coordinates, subjects)
        return self._cut[coordinates]

    def _cone(self, coordinates: tuple[Node, ...], facts: Mapping[Node, int]) -> Block | None:
        def row(constant: int, coefficients: Mapping[int, int]) -> Vector:
            return (constant, *(coefficients.get(atom.id, 0) for atom in coordinates))

        rows = [(row(1, {}), POSITIVE)]
        for atom in coordinates:
            rows.append((row(0, {atom.id: 1}), atom.signs))
            if atom.simplex:
                if atom is atom.simplex[-1]:
                    rows.append((row(1, {entry.id: -1 for entry in atom.simplex}), ZERO))
            elif atom.unit:
                rows.append((row(1, {atom.id: -1}), ZERO | POSITIVE))
        for subject in sorted(facts, key=lambda node: node.id):
            terms = {atoms[0] if atoms else 0: int(c) for (_, atoms), c in body(subject).terms.items()}
            rows.append((row(terms.get(0, 0), terms), facts[subject]))
        inequalities, strict = [], []
        for a, signs in rows:
            sides = [
                side
                for side, wrong in ((a, NEGATIVE), (tuple([-x for x in a]), POSITIVE))
                if not signs & wrong
            ]
            inequalities += sides
            strict += [] if signs & ZERO else sides
        found = generators(len(coordinates) + 1, inequalities, _MOST_CORNERS, self.algebra.budget)
        if found is None:
            return None
        corners, lines = found
        sets = [sum(1 << k for k, corner in enumerate(corners) if dot(a, corner)) for a in strict]
        return Block(coordinates, corners, lines, sets)


def _simplex(entries: Sequence[Node], size: int) -> Block:
    """The entries that are not read share one corner."""
    count = min(size, len(entries) + 1)
    corners = [(1, *(int(i == j) for j in range(len(entries)))) for i in range(count)]
    positive = [1 << k for k in range(count)] if entries[0].signs == POSITIVE else []
    return Block(tuple(entries), corners, (), [(1 << count) - 1, *positive])


def _interval(atom: Node) -> Block:
    guard = atom.op in FORMULA_OPS
    if not guard and atom.signs & NONZERO == NONZERO:
        return Block((atom,), [(1, 0)], [(0, 1)], [1])
    away = [] if atom.signs & ZERO else [0b10]
    if guard or atom.unit:
        return Block((atom,), [(1, 0), (1, 1)], (), [0b11, *away])
    return Block((atom,), [(1, 0), (0, 1 if atom.signs & POSITIVE else -1)], (), [0b01, *away])


def coordinates_of(algebra: Functions, subject: Node) -> list[Node]:
    """The atoms and guards of which the subject is a polynomial."""
    found, waiting = {subject}, [subject]
    while waiting:
        node = waiting.pop()
        new = [arg for arg in node.args if arg not in found] if node.op == "sum" else []
        found.update(new)
        waiting += new
    algebra.budget.spend(len(found))
    coordinates = sorted((node for node in found if node.op != "sum"), key=lambda node: node.id)
    if (
        sum(node.op in ("in", "and", "or") for node in coordinates) > _MOST_GUARDS
        or len(coordinates) > _MOST_WEIGHTS
    ):
        raise ExpressionSwell
    return coordinates


class Barycentric:
    """The weights of some blocks as the variables of one ring."""

    def __init__(self, algebra: Functions, blocks: Sequence[Block]) -> None:
        self.algebra, self.blocks = algebra, blocks
        self.width = sum(len(block.corners) + len(block.lines) for block in blocks)
        algebra.budget.spend(20 + self.width * (3 + self.width // 16))
        self.context = fmpq_mpoly_ctx.get(("w", self.width), "lex")
        self.weights: list[range] = []  # of each block's corners
        self.free: list[int] = []
        self.strict: list[int] = []
        self._scales: list[list[fmpq_mpoly]] = []
        self._powers: dict[Node, list[Form]] = {}
        variables, start = self.context.gens(), 0
        self._one: Form = self.context.constant(1), (0,) * len(blocks)
        for position, block in enumerate(blocks):
            spanning = [*block.corners, *block.lines]
            self.weights.append(range(start, start + len(block.corners)))
            self.free += range(start + len(block.corners), start + len(spanning))
            self.strict += [corners << start for corners in block.strict]
            scale, *forms = (
                sum((c * variables[start + k] for k, c in enumerate(column) if c), self.context.constant(0))
                for column in zip(*spanning, strict=True)
            )
            self._scales.append([self._one[0], scale])
            degrees = tuple([int(other == position) for other in range(len(blocks))])
            for atom, form in zip(block.coordinates, forms, strict=True):
                self._powers[atom] = [self._one, (form, degrees)]
            start += len(spanning)

    def times(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        work = len(a) * len(b)
        if work > 20 * _MOST_TERMS:
            raise ExpressionSwell
        self.algebra.budget.spend(2 + work * (16 + self.width) // 512)
        product = a * b
        if len(product) > _MOST_TERMS:
            raise ExpressionSwell
        return product

    def _product(self, a: Form, b: Form) -> Form:
        return self.times(a[0], b[0]), tuple(map(int.__add__, a[1], b[1]))

    def power(self, atom: Node, exponent: int) -> Form:
        if atom not in self._powers:
            self._powers[atom] = [self._one, self.form(atom.poly)]
        powers = self._powers[atom]
        while len(powers) <= exponent:
            powers.append(self._product(powers[-1], powers[1]))
        return powers[exponent]

    def raised(self, form: Form, degrees: Sequence[int]) -> fmpq_mpoly:
        """The same function, made homogeneous of these higher degrees."""
        polynomial = form[0]
        for scales, wanted, present in zip(self._scales, degrees, form[1], strict=True):
            while len(scales) <= wanted - present:
                scales.append(self.times(scales[-1], scales[1]))
            if wanted > present:
                polynomial = self.times(polynomial, scales[wanted - present])
        return polynomial

    def scale(self, block: int) -> fmpq_mpoly:
        return self._scales[block][1]

    def form(self, value: Number) -> Form:
        if type(value) is not Poly:
            return self.context.constant(value), self._one[1]
        nodes = self.algebra.nodes
        by_degree: dict[tuple[int, ...], list[fmpq_mpoly]] = {}
        for (guard, atoms), c in value.terms.items():
            term = None
            for i, repeats in groupby((guard, *atoms) if guard else atoms):
                factor = self.power(nodes[i], len(list(repeats)))
                term = factor if term is None else self._product(term, factor)
            polynomial, degrees = term or self._one
            self.algebra.budget.spend(4 + len(polynomial) // 16)
            by_degree.setdefault(degrees, []).append(polynomial * c)
        highest = tuple(map(max, zip(*by_degree, strict=True)))
        return _total(
            [self.raised((_total(parts), degrees), highest) for degrees, parts in by_degree.items()]
        ), highest


def _total(polynomials: list[fmpq_mpoly]) -> fmpq_mpoly:
    """Pairwise, since each addition copies its operands."""
    while len(polynomials) > 1:
        sums = [a + b for a, b in zip(polynomials[::2], polynomials[1::2], strict=False)]
        polynomials = sums + polynomials[2 * len(sums) :]
    return polynomials[0]
