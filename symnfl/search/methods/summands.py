"""A sum is negative only if one of its parts is: so an inequality may be shown part by part."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, Terms, blocks_of
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser
from symnfl.search.formulas.polynomials import ONE, as_number, body, collect, number, terms_of
from symnfl.search.formulas.sign_sets import NEGATIVE, NONZERO, POSITIVE
from symnfl.search.formulas.traits import GUARDS, MAXIMA, PRODUCTS

_MOST_PARTS = 4000


def by_weights(normaliser: Normaliser, formula: Node) -> Formula | None:
    """The parts are the coefficients of the non-negative variables that only multiply."""
    return _weakened(normaliser, formula, _coefficients, PRODUCTS)


def by_unknown_factors(normaliser: Normaliser, formula: Node) -> Formula | None:
    """A sum is not 0 only if the coefficient of some product of real variables is not."""
    return _weakened(normaliser, formula, _of_any_reals, GUARDS, (NONZERO,))


def by_independent_parts(normaliser: Normaliser, formula: Node) -> Formula | None:
    """The parts share no variable."""
    return _weakened(normaliser, formula, _components, GUARDS | MAXIMA)


def _weakened(
    normaliser: Normaliser,
    whole: Node,
    parts_of: Callable[[Normaliser, Poly], list[Number]],
    traits: int,
    masks: Sequence[int] = (NEGATIVE, POSITIVE, NONZERO),
) -> Formula | None:
    algebra = normaliser.algebra

    def leaf(formula: Node) -> Formula:
        if formula.op == "in" and formula.mask in masks:
            with suppress(ExpressionSwell):
                value = normaliser.expanded(body(formula.args[0]))
                parts = parts_of(normaliser, value) if type(value) is Poly else []
                if 1 < len(parts) <= _MOST_PARTS:
                    return algebra.any(algebra.compare(part, formula.mask) for part in parts)
        return formula

    result = algebra.map_leaves(whole, leaf, traits)
    return None if result is whole else result


def _homogeneous(normaliser: Normaliser, value: Number, simplex: Sequence[Node]) -> Number:
    algebra, ids = normaliser.algebra, {entry.id for entry in simplex}
    by_degree: dict[int, Terms] = {}
    for key, c in terms_of(value).items():
        by_degree.setdefault(sum(i in ids for i in key[1]), {})[key] = c
    one = algebra.sum(map(as_number, simplex))
    result: Number = 0
    for degree in range(max(by_degree, default=0) + 1):
        result = algebra.add(normaliser.times(result, one), number(by_degree.get(degree, {})))
    return result


def _coefficients(normaliser: Normaliser, value: Poly) -> list[Number]:
    algebra, inside = normaliser.algebra, 0
    mentioned = algebra.mentioned(value)
    for node in mentioned:
        inside |= node.support if node.args else 0
    blocks = blocks_of(v for v in mentioned if v.op == "real" and not v.signs & NEGATIVE)
    chosen = [block for block in blocks if not any(v.support & inside for v in block)]
    simplices = [block for block in chosen if block[0].simplex]
    # With everything else a weight, nothing would be left for the solver to relate.
    chosen = simplices or chosen
    if len(chosen) == len(blocks) > 1 and not any(
        node.op == "real" and node.signs & NEGATIVE for node in mentioned
    ):
        chosen = chosen[:1] if not inside else chosen
    result: Number = value
    for block in chosen:
        result = _homogeneous(normaliser, result, block) if block[0].simplex else result
    return _grouped(normaliser, result, {v.id for block in chosen for v in block})


def _of_any_reals(normaliser: Normaliser, value: Poly) -> list[Number]:
    reals = [v for v in normaliser.algebra.mentioned(value) if v.op == "real"]
    result: Number = value
    for simplex in blocks_of(v for v in reals if v.simplex):
        result = _homogeneous(normaliser, result, simplex)
    return _grouped(normaliser, result, {w.id for v in reals for w in v.block})


def _grouped(normaliser: Normaliser, result: Number, weights: set[int]) -> list[Number]:
    normaliser.algebra.budget.spend(3 * len(terms_of(result)))
    return list(collect(result, weights).values())


def _components(normaliser: Normaliser, value: Poly) -> list[Number]:
    algebra = normaliser.algebra
    result: Number = value
    if ONE in value.terms:
        simplex = next((v.simplex for v in algebra.variables_in(algebra.support(value)) if v.simplex), None)
        if simplex is None:
            return []
        result = algebra.add(
            value, algebra.subtract(algebra.sum(map(as_number, simplex)), 1), value.terms[ONE]
        )
    components: list[tuple[int, Terms]] = []
    for key, c in terms_of(result).items():
        algebra.budget.spend(2 + len(components) // 8)
        support = algebra.nodes[key[0]].support
        terms: Terms = {}
        for i in key[1]:
            support |= algebra.nodes[i].support
        for other, others in [component for component in components if component[0] & support]:
            terms, smaller = (others, terms) if len(others) > len(terms) else (terms, others)
            terms.update(smaller)
            support |= other
        terms[key] = c
        components = [
            *(component for component in components if not component[0] & support),
            (support, terms),
        ]
    return [number(terms) for _, terms in components]
