"""Merges the entries of a distribution that the formula cannot tell apart.

If a distribution enters only through a few linear forms, each entry has a column of coefficients in them,
which may depend on choices. All that matters is how much mass each possible column gets.
"""

from __future__ import annotations

from collections.abc import Sequence

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import (
    CHOICES,
    NUMERIC,
    QUANTIFIERS,
    Formula,
    Node,
    Number,
    Poly,
    Rational,
    Terms,
    as_number,
    below,
    bits,
    body,
    number,
    terms_of,
)
from symnfl.search.formulas.rewrite import Rewriter

_MOST_COLUMNS = 16
_MOST_FORMS = 24
_MOST_STATES = 512

# For each entry that a linear form reads, its coefficient: a number that rests on choices alone.
Form = dict[Node, Number]


def _forms(
    algebra: Functions, value: Number, block: Sequence[Node]
) -> tuple[Number, dict[tuple[int, ...], Form]] | None:
    """The terms without the block; and the others as linear forms, by the atoms that multiply them."""
    rest: Terms = {}
    forms: dict[tuple[int, ...], dict[Node, Terms]] = {}
    for (guard, atoms), c in terms_of(value).items():
        entries = [i for i in atoms if algebra.nodes[i].data is block]
        if not entries:
            rest[guard, atoms] = c
        elif (
            len(entries) > 1
            or algebra.nodes[guard].traits & (NUMERIC | QUANTIFIERS)
            or guard
            and not algebra.nodes[guard].support
        ):
            return None
        else:
            others = tuple([i for i in atoms if i != entries[0]])
            forms.setdefault(others, {}).setdefault(algebra.nodes[entries[0]], {})[guard, ()] = c
    algebra.budget.spend(3 * len(terms_of(value)))
    return number(rest), {atoms: {e: number(t) for e, t in form.items()} for atoms, form in forms.items()}


def _columns(algebra: Functions, column: tuple[Number, ...]) -> list[tuple[Rational, ...]] | None:
    """The values that a column can take."""
    states = {tuple(map(algebra.canonical, column)): None}
    support = 0
    for coefficient in column:
        support |= algebra.support(coefficient)
    for position in bits(support):
        choice = algebra.variables[position]
        rewriters = [Rewriter(algebra, facts={choice: 1 << k}) for k in range(choice.data)]
        states = {
            tuple([algebra.canonical(r.number(c)) for c in state]): None
            for state in states
            for r in rewriters
        }
        if len(states) > _MOST_STATES:
            return None
    return None if any(type(c) is Poly for state in states for c in state) else list(states)


def lumped(algebra: Functions, formula: Node) -> Formula | None:
    """A formula with fewer variables that can hold if this one can."""
    if formula.traits & QUANTIFIERS:
        return None
    blocks = {v.data[0]: v.data for v in algebra.variables_in(formula.support) if v.op == "real" and v.data}
    result: Formula = formula
    for block in sorted(blocks.values(), key=len, reverse=True)[:4]:
        if len(block) > 3 and not isinstance(result, bool):
            smaller = _lump(algebra, result, block)
            result = result if smaller is None else smaller
    return None if result is formula else result


def _lump(algebra: Functions, formula: Node, block: Sequence[Node]) -> Formula | None:
    numbers: dict[int, Number] = {}  # by identity: a `Rewriter` meets these very objects
    for node in below(formula):
        if node.op in ("in", "inverse") and node.args[0].data is block:
            numbers[node.args[0].id] = body(node.args[0])
        elif node.op not in ("in", "and", "or", "inverse") and any(arg.data is block for arg in node.args):
            for value in (node.data,) if node.op == "sum" else node.data:
                numbers[id(value)] = value
    parts = {}
    for key, value in numbers.items():
        if (found := _forms(algebra, value, block)) is None or len(parts) > _MOST_FORMS:
            return None
        parts[key] = found
    forms = [form for _, by_atoms in parts.values() for form in by_atoms.values()]
    columns: dict[tuple[Rational, ...], None] = {}
    for entry in block:
        possible = _columns(algebra, tuple([form.get(entry, 0) for form in forms]))
        columns.update(dict.fromkeys(possible or ()))
        if possible is None or len(columns) > _MOST_COLUMNS:
            return None
    guarded = any(type(c) is Poly for form in forms for c in form.values()) and formula.traits & CHOICES
    if len(columns) >= len(block) and not guarded:
        return None
    masses = [as_number(v) for v in algebra.simplex(len(columns))] if len(columns) > 1 else [1]
    totals = iter(
        [
            algebra.sum(algebra.scale(m, c[k]) for m, c in zip(masses, columns, strict=True))
            for k in range(len(forms))
        ]
    )
    replaced = {
        key: algebra.sum(
            [rest, *(algebra.multiply(next(totals), number({(0, atoms): 1})) for atoms in by_atoms)]
        )
        for key, (rest, by_atoms) in parts.items()
    }
    return _Replacer(algebra, block, replaced).formula(formula)


class _Replacer(Rewriter):
    def __init__(self, algebra: Functions, block: Sequence[Node], replaced: dict[int, Number]) -> None:
        super().__init__(algebra, {entry: replaced[entry.id] for entry in block if entry.id in replaced})
        self.replaced = replaced

    def touches(self, node: Node) -> bool:
        return True

    def number(self, value: Number) -> Number:
        return super().number(self.replaced.get(id(value), value) if type(value) is Poly else value)
