"""Names the linear forms through which a large distribution enters, and leaves a problem in those few."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq_mat

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Key, Node, Number, Terms
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.formulas.polynomials import as_number, number, terms_of
from symnfl.search.formulas.rationals import Rational, int_if_whole
from symnfl.search.formulas.sign_sets import NONNEGATIVE
from symnfl.search.formulas.traits import PRODUCTS, QUANTIFIERS
from symnfl.search.methods.lumping import Replacer, numbers_reading

_FEWEST_ENTRIES = 8
_MOST_COEFFICIENTS = 2_000_000


def with_named_forms(normaliser: Normaliser, formula: Node) -> Formula | None:
    """A formula that can hold if this one can. Of each form it keeps only its range."""
    algebra = normaliser.algebra
    simplices = (v.simplex for v in algebra.variables_in(formula.support) if v.simplex)
    block = max(simplices, key=len, default=())
    if len(block) < _FEWEST_ENTRIES or formula.traits & QUANTIFIERS or not formula.traits & PRODUCTS:
        return None
    positions = {entry.id: k for k, entry in enumerate(block)}
    rests: dict[int, Terms] = {}
    forms: dict[tuple[int, Key], list[Rational]] = {}  # by number, and by what multiplies them there
    for key, value in numbers_reading(formula, block).items():
        algebra.budget.spend(3 * len(terms_of(value)))
        rests[key] = {}
        for (guard, atoms), c in terms_of(value).items():
            entries = [i for i in atoms if i in positions]
            if len(entries) > 1 or len(forms) * len(block) > _MOST_COEFFICIENTS:
                return None
            if not entries:
                rests[key][guard, atoms] = c
                continue
            factor = guard, tuple([i for i in atoms if i != entries[0]])
            if (key, factor) not in forms:
                forms[key, factor] = [0] * len(block)
            forms[key, factor][positions[entries[0]]] = c
    # Forms that stand alone come first, since the best names are those that the statement compares.
    order = sorted(forms, key=lambda place: len(place[1][1]))
    values = _in_a_basis(algebra, [forms[place] for place in order], len(block) // 2)
    if values is None:
        return None
    parts = {key: [number(rest)] for key, rest in rests.items()}
    for (key, factor), value in zip(order, values, strict=True):
        parts[key].append(algebra.multiply_out(value, number({factor: 1})))
    replaced = {key: algebra.sum(terms) for key, terms in parts.items()}
    return Replacer(algebra, block, replaced).formula(formula)


def _in_a_basis(algebra: Functions, forms: Sequence[Sequence[Rational]], most: int) -> list[Number] | None:
    """Each form in terms of 1 and new variables, which stand for the first forms that are independent."""
    columns = [[1] * len(forms[0]), *forms]
    algebra.budget.spend(len(columns) * len(columns[0]))
    reduced, rank = fmpq_mat(columns).transpose().rref()
    if rank > most:
        return None
    rows = [[int_if_whole(reduced[i, j]) for j in range(len(columns))] for i in range(rank)]
    basis: list[Number] = [1]
    for row in rows[1:]:
        form = columns[next(j for j, c in enumerate(row) if c)]
        share = as_number(algebra.real(NONNEGATIVE, unit=True))
        basis.append(algebra.add(min(form), share, max(form) - min(form)))
    return [
        algebra.sum(algebra.scale(x, row[j]) for x, row in zip(basis, rows, strict=True))
        for j in range(1, len(columns))
    ]
