"""Quantifier elimination for finite variables and distributions, without enumerating their values."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from flint import fmpq

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Terms, below, parts_of
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser
from symnfl.search.formulas.polynomials import body, number, terms_of
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO

Coefficients = dict[tuple[Node, ...], Number]  # of each product of one-hot indicators


def _coefficients(normaliser: Normaliser, value: Number, choices: int) -> Coefficients | None:
    """The number as a polynomial in the indicators of these choices, if it is one."""
    algebra = normaliser.algebra
    try:
        terms = terms_of(normaliser.multiplied_out(value))
    except ExpressionSwell:
        return None
    algebra.budget.spend(4 * len(terms))
    groups: dict[tuple[Node, ...], Terms] = {}
    for (guard, atoms), c in terms.items():
        conditions = parts_of("and", algebra.nodes[guard]) if guard else ()
        inner = tuple([part for part in conditions if part.support & choices])
        if any(algebra.nodes[i].support & choices for i in atoms) or not all(map(_is_one_hot, inner)):
            return None
        outer = algebra.all([part for part in conditions if not part.support & choices])
        groups.setdefault(inner, {})[0 if isinstance(outer, bool) else outer.id, atoms] = c
    return {indicators: number(group) for indicators, group in groups.items()}


def _is_one_hot(part: Node) -> bool:
    return part.op == "in" and part.args[0].op == "choice" and part.mask.bit_count() == 1 < part.mask


def _mean(algebra: Functions, coefficients: Coefficients) -> Number:
    return algebra.sum(
        algebra.scale(c, fmpq(1, prod(part.args[0].size for part in indicators)))
        for indicators, c in coefficients.items()
    )


def mean_over(normaliser: Normaliser, value: Number, choices: int) -> Number | None:
    """Over all values of these choices, if the number is a polynomial in their indicators."""
    coefficients = _coefficients(normaliser, value, choices)
    return None if coefficients is None else _mean(normaliser.algebra, coefficients)


def extreme(normaliser: Normaliser, value: Number, choices: int, largest: bool) -> Number | None:
    """The least or largest value over these choices, if each of them adds its own part."""
    coefficients = _coefficients(normaliser, value, choices)
    if coefficients is None or any(len(indicators) > 1 for indicators in coefficients):
        return None
    algebra = normaliser.algebra
    options: dict[Node, list[Number]] = {}
    for indicators, coefficient in coefficients.items():
        if indicators:
            options.setdefault(indicators[0].args[0], [0]).append(coefficient)
    pick = algebra.maximum if largest else algebra.minimum
    return algebra.sum([coefficients.get((), 0), *map(pick, options.values())])


def for_all(normaliser: Normaliser, choices: int, matrix: Formula, most_cases: int) -> Formula | None:
    """The formula at all values of these choices. Failing all else, up to `most_cases` are listed."""
    algebra = normaliser.algebra
    if isinstance(matrix, bool) or not matrix.support & choices:
        return matrix
    op = matrix.op
    if op == "and" or op == "or" and sum(bool(a.support & choices) for a in matrix.args) == 1:
        parts = []
        for arg in matrix.args:
            if (part := for_all(normaliser, choices, arg, most_cases)) is None:
                return None
            parts.append(part)
        return algebra.join(op, parts)
    if matrix.op == "in" and (result := _literal_for_all(normaliser, choices, matrix)) is not None:
        return result
    variables = algebra.variables_in(matrix.support & choices)
    if prod(choice.size for choice in variables) > most_cases:
        return None
    first = variables[0]
    cases = algebra.all(Rewriter(algebra, facts={first: 1 << k}).formula(matrix) for k in range(first.size))
    return for_all(normaliser, choices, cases, most_cases)


def _literal_for_all(normaliser: Normaliser, choices: int, literal: Node) -> Formula | None:
    algebra, subject = normaliser.algebra, literal.args[0]
    if subject.op == "choice":
        return False
    if (
        literal.mask == ZERO
        and (coefficients := _coefficients(normaliser, body(subject), choices)) is not None
    ):
        # Once the others vanish, the mean may stand in for the constant term, and it often vanishes too.
        mean = _mean(algebra, coefficients)
        others = [c for indicators, c in coefficients.items() if indicators]
        return algebra.all(algebra.compare(c, ZERO) for c in [*others, normaliser.representative(mean)])
    if literal.mask in (ZERO, NONZERO):
        return None
    worst = extreme(normaliser, body(subject), choices, largest=bool(literal.mask & NEGATIVE))
    return None if worst is None else algebra.compare(worst, literal.mask)


def settled_at_vertices(algebra: Functions, formula: Node, among: int = -1) -> list[tuple[Node, ...]]:
    """The simplices and unit intervals such that, if the formula can hold, it holds at a vertex of each.

    That is so where one comparison at a time reads the block, and wants a convex function of it large.
    """
    reads: dict[Node, int] = {}
    # For an atom, the blocks in which it is not convex, and not concave. For a formula, those that fail.
    not_convex: dict[Node, int] = {}
    not_concave: dict[Node, int] = {}

    def bends(value: Number) -> tuple[int, int]:
        up = down = 0
        for (guard, atoms), c in terms_of(value).items():
            broken, seen = reads[algebra.nodes[guard]] if guard else 0, 0
            for atom in [algebra.nodes[i] for i in atoms]:
                broken |= seen & reads[atom]
                seen |= reads[atom]
                a, b = not_convex[atom], not_concave[atom]
                if a | b and any(algebra.nodes[i].signs & NEGATIVE for i in atoms if i != atom.id):
                    broken |= a | b
                up, down = (up | a, down | b) if c > 0 else (up | b, down | a)
            up, down = up | broken, down | broken
        algebra.budget.spend(1 + 2 * len(terms_of(value)))
        return up, down

    blocks = {}
    for node in below(formula):
        up = down = read = 0
        for arg in node.args:
            up |= read & reads[arg] if node.op == "and" else 0
            read |= reads[arg]
        if node.op == "real" and node.unit and node.signs == NONNEGATIVE and node.support & among:
            read = node.block[0].support
            blocks[read] = node.block
        elif node.op == "sum":
            up, down = bends(node.poly)
        elif node.op == "max":
            down = read
            for argument in node.arguments:
                up |= bends(argument)[0]
        elif node.op in ("and", "or"):
            for arg in node.args:
                up |= not_convex[arg]
        elif node.op == "in":
            subject = node.args[0]
            large = node.mask & POSITIVE or node.mask == ZERO and not subject.signs & POSITIVE
            small = node.mask & NEGATIVE or node.mask == ZERO and not subject.signs & NEGATIVE
            up = (not_convex[subject] if large else 0) | (not_concave[subject] if small else 0)
            up = up if large or small else read
        else:
            up = down = read
        reads[node], not_convex[node], not_concave[node] = read, up, down
    return [block for bit, block in blocks.items() if not bit & not_convex[formula]]


def vertex_values(algebra: Functions, blocks: Sequence[tuple[Node, ...]]) -> dict[Node, Number]:
    """Each block at the vertex that a new choice names."""
    values: dict[Node, Number] = {}
    for block in blocks:
        choice = algebra.choice(max(2, len(block)))
        for k, variable in enumerate(block, start=len(block) == 1):
            values[variable] = algebra.indicator(algebra.literal(choice, 1 << k))
    return values
