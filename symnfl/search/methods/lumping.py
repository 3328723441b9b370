"""Merges the entries of a distribution that the formula cannot tell apart.

If a distribution enters only through a few linear forms, each entry has a column of coefficients in them,
which may depend on choices and other probabilities. All that matters is each possible column's mass.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Monomial, Node, Number, Poly, below, blocks_of
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser
from symnfl.search.formulas.polynomials import are_rational, body, collect, monomial, terms_of
from symnfl.search.formulas.rationals import Rational
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.traits import FINITE, QUANTIFIERS

_MOST_COLUMNS = 16
_MOST_FORMS = 24
_MOST_STATES = 512

# For each entry that a linear form reads, its coefficient.
Form = dict[Node, Number]


def _forms(
    algebra: Functions, value: Number, block: Sequence[Node]
) -> tuple[Number, dict[Monomial, Form]] | None:
    """The terms without the block; and the others as linear forms, by the atoms that multiply them."""
    nodes, entries = algebra.nodes, {entry.id for entry in block}
    algebra.budget.spend(5 * len(terms_of(value)))
    by_entry = collect(value, entries)
    rest = by_entry.pop((), 0)
    if any(len(atoms) > 1 for atoms in by_entry):
        return None
    whole = sum(entry.support for entry in block)
    # An atom that multiplies one entry only, such as a conditional probability, is part of its coefficient.
    uses = Counter(i for c in by_entry.values() for i in {i for _, atoms in terms_of(c) for i in atoms})
    shared = {i for i, count in uses.items() if count > 1 or nodes[i].support & whole}
    forms: dict[Monomial, Form] = {}
    for atoms, coefficient in collect(value, entries | shared).items():
        for entry in entries.intersection(atoms):
            forms.setdefault(tuple([i for i in atoms if i != entry]), {})[nodes[entry]] = coefficient
    return rest, forms


def _corners(algebra: Functions, column: Sequence[Number]) -> list[list[Rewriter]] | None:
    """For each choice or block of probabilities that the column reads, its values or vertices."""
    support = 0
    for coefficient in column:
        support |= algebra.support(coefficient)
        for guard, atoms in terms_of(coefficient):
            factors = [algebra.nodes[i] for i in atoms]
            if algebra.nodes[guard].traits & ~FINITE or not all(v.op == "real" and v.unit for v in factors):
                return None
            if len(blocks_of(factors)) < len(factors):
                return None
    variables, corners = algebra.variables_in(support), []
    for choice in [v for v in variables if v.op == "choice"]:
        corners.append([Rewriter(algebra, facts={choice: 1 << k}) for k in range(choice.size)])
    for block in blocks_of(v for v in variables if v.op == "real"):
        vertices = ({v: int(i == k) for i, v in enumerate(block)} for k in range(max(2, len(block))))
        corners.append([Rewriter(algebra, vertex) for vertex in vertices])
    return corners


def _columns(normaliser: Normaliser, column: Sequence[Number]) -> list[Sequence[Rational]] | None:
    """Columns of which this one is always a mixture."""
    algebra = normaliser.algebra
    try:
        column = [algebra.canonical(normaliser.expanded(c)) for c in column]
    except ExpressionSwell:
        return None
    if (corners := _corners(algebra, column)) is None:
        return None
    states = {tuple(column): None}
    for rewriters in corners:
        states = {
            tuple([algebra.canonical(r.number(c)) for c in state]): None
            for state in states
            for r in rewriters
        }
        if len(states) > _MOST_STATES:
            return None
    columns = list(filter(are_rational, states))
    return columns if len(columns) == len(states) else None


def lumped(normaliser: Normaliser, formula: Node) -> Formula | None:
    """A formula with fewer variables that can hold if this one can."""
    algebra = normaliser.algebra
    if formula.traits & QUANTIFIERS:
        return None
    blocks = blocks_of(v for v in algebra.variables_in(formula.support) if v.simplex)
    result: Formula = formula
    for block in sorted(blocks, key=len, reverse=True)[:4]:
        if not isinstance(result, bool):
            smaller = _lump(normaliser, result, block)
            result = result if smaller is None else smaller
    return None if result is formula else result


def _lump(normaliser: Normaliser, formula: Node, block: Sequence[Node]) -> Formula | None:
    algebra = normaliser.algebra
    parts: dict[int, tuple[Number, dict[Monomial, Form]]] = {}
    for key, value in numbers_reading(formula, block).items():
        if (found := _forms(algebra, value, block)) is None or len(parts) > _MOST_FORMS:
            return None
        parts[key] = found
    forms = [form for _, by_atoms in parts.values() for form in by_atoms.values()]
    columns: dict[Sequence[Rational], None] = {}
    for entry in block:
        possible = _columns(normaliser, tuple([form.get(entry, 0) for form in forms]))
        columns.update(dict.fromkeys(possible or ()))
        if possible is None or len(columns) > _MOST_COLUMNS:
            return None
    guarded = any(type(c) is Poly for form in forms for c in form.values())
    if len(columns) >= len(block) and not guarded:
        return None
    masses = algebra.distribution(len(columns))
    totals = iter(
        [
            algebra.sum(algebra.scale(m, c[k]) for m, c in zip(masses, columns, strict=True))
            for k in range(len(forms))
        ]
    )
    replaced = {
        key: algebra.sum([rest, *(algebra.multiply(next(totals), monomial(atoms)) for atoms in by_atoms)])
        for key, (rest, by_atoms) in parts.items()
    }
    return Replacer(algebra, block, replaced).formula(formula)


def numbers_reading(formula: Node, block: Sequence[Node]) -> dict[int, Number]:
    """Those that mention an entry themselves, under the keys that `Replacer` knows them by."""
    numbers: dict[int, Number] = {}  # by identity: a `Rewriter` meets these very objects
    for node in below(formula):
        if node.op in ("in", "inverse") and node.args[0].simplex is block:
            numbers[node.args[0].id] = body(node.args[0])
        elif node.op not in ("in", "and", "or", "inverse") and any(arg.simplex is block for arg in node.args):
            for value in (node.poly,) if node.op == "sum" else node.arguments:
                numbers[id(value)] = value
    return numbers


class Replacer(Rewriter):
    visits_all = True

    def __init__(self, algebra: Functions, block: Sequence[Node], replaced: dict[int, Number]) -> None:
        super().__init__(algebra, {entry: replaced[entry.id] for entry in block if entry.id in replaced})
        self.replaced, self.valued = replaced, -1

    def number(self, value: Number) -> Number:
        return super().number(self.replaced.get(id(value), value) if type(value) is Poly else value)
