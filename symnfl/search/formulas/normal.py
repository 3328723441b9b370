"""Normal forms, in which the two sides of an identity are the same polynomial.

A choice with k values is k - 1 one-hot indicators, and a `Dist` loses its last entry to `1 - the others`.
Two polynomials in these are the same function only if they have the same terms.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import (
    FORMULA_OPS,
    Formula,
    Monomial,
    Node,
    Number,
    Poly,
    Terms,
    bits,
    parts_of,
)
from symnfl.search.formulas.polynomials import as_number, body, collect, monomial, pruned, terms_of
from symnfl.search.formulas.rationals import int_if_whole
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from symnfl.search.formulas.traits import CHOICES, FINITE

_MOST_TERMS = 60_000
_MOST_INDICATOR_TERMS = 1024
_MOST_CHOICES_IN_COMPARISON = 12
_MOST_MIXED_CASES = 32  # of a comparison that reads real variables too
_MOST_VALUES_OF_MAXIMUM = 8


Powers = dict[int, list[Number]]  # of what replaces an atom, by its id


class ExpressionSwell(Exception):
    """Multiplying out would give too many terms."""


class Normaliser:
    def __init__(self, algebra: Functions) -> None:
        self.algebra = algebra
        self._expanded: dict[Node, Number] = {}
        self._powers_of_sums: Powers = {}
        self._powers_of_last_entries: Powers = {}
        self._indicators: dict[Node, Number] = {}
        self._representatives: dict[Node, Number] = {}
        self._by_normal_form: dict[Node, Number] = {}

    def times(self, a: Number, b: Number, limit: int = _MOST_TERMS) -> Number:
        if len(terms_of(a)) * len(terms_of(b)) > 8 * limit:
            raise ExpressionSwell
        product = self.algebra.multiply_out(a, b)
        if len(terms_of(product)) > limit:
            raise ExpressionSwell
        return product

    def expanded(self, value: Number) -> Number:
        """With no named sum, no square of a square root and no product of exponentials."""
        if type(value) is not Poly:
            return value
        if value.named and value.named[1] in self._expanded:
            return self.algebra.scale(self._expanded[value.named[1]], value.named[0])
        nodes = self.algebra.nodes
        result = self._replaced(self._cancelled(value), self._powers_of_sums, self._written_out)
        if any(nodes[i].op in ("sqrt", "exp", "inverse") for _, atoms in terms_of(result) for i in atoms):
            merged = self.algebra.total(self._merged(*key, c) for key, c in terms_of(result).items())
            result = result if terms_of(merged) == terms_of(result) else self.expanded(merged)
        if value.named:
            self._expanded[value.named[1]] = self.algebra.scale(result, 1 / fmpq(value.named[0]))
        return result

    def _written_out(self, atom: Node) -> Number | None:
        if (
            atom.op == "max"
            and not atom.traits & ~FINITE
            and atom.support.bit_count() <= _MOST_CHOICES_IN_COMPARISON
        ):
            cases = self.algebra.cases(as_number(atom), _MOST_VALUES_OF_MAXIMUM)
            return None if cases is None else self.algebra.total(cases)
        return atom.poly if atom.op == "sum" else None

    def _replaced(self, value: Number, known: Powers, replacement: Callable[[Node], Number | None]) -> Number:
        """Multiplied out after replacing atoms."""
        algebra = self.algebra
        replaced = {a.id: new for a in algebra.mentioned(value) if (new := replacement(a)) is not None}
        if not replaced:
            return value
        algebra.budget.spend(2 * len(terms_of(value)))
        parts = []
        for atoms, coefficient in collect(value, replaced).items():
            product: Number = 1
            for i, repeats in groupby(atoms):
                if i not in known:
                    known[i] = [1, self.expanded(replaced[i])]
                powers, exponent = known[i], len(list(repeats))
                while len(powers) <= exponent:
                    powers.append(self.times(powers[-1], powers[1]))
                product = self.times(product, powers[exponent])
            parts.append(self.times(product, coefficient))
        result = algebra.sum(parts)
        if len(terms_of(result)) > _MOST_TERMS:
            raise ExpressionSwell
        return result

    def _cancelled(self, value: Poly) -> Number:
        if not any(atom.op == "inverse" for atom in self.algebra.mentioned(value)):
            return value
        return self.algebra.total(self._merged(*key, c) for key, c in value.terms.items())

    def _merged(self, guard: int, atoms: Monomial, c: Number) -> tuple[Formula, Number]:
        """One term, with `x * (1 / x)`, `sqrt(x) ** 2` and `exp(x) * exp(y)` worked out."""
        algebra, nodes = self.algebra, self.algebra.nodes
        algebra.budget.spend(8)
        conditions: list[Formula] = [nodes[guard]] if guard else []
        counts, exponents = Counter(atoms), []
        for atom in [nodes[i] for i in counts]:
            if atom.op == "inverse" and (pairs := min(counts[atom.id], counts[atom.args[0].id])):
                counts.subtract({atom.id: pairs, atom.args[0].id: pairs})
                conditions.append(algebra.compare(as_number(atom.args[0]), NONZERO))
        for atom in [nodes[i] for i in counts]:
            if atom.op == "sqrt" and counts[atom.id] > 1:
                c = algebra.multiply(c, algebra.natural_power(atom.arguments[0], counts[atom.id] // 2))
                counts[atom.id] %= 2
                if algebra.signs(atom.arguments[0]) & NEGATIVE:
                    conditions.append(algebra.compare(atom.arguments[0], NONNEGATIVE))
            elif atom.op == "exp" and counts[atom.id]:
                exponents.append(algebra.scale(atom.arguments[0], counts.pop(atom.id)))
        if exponents:
            c = algebra.multiply(c, algebra.exp(algebra.sum(exponents)))
        return algebra.all(conditions), algebra.multiply_out(c, monomial(tuple(sorted(counts.elements()))))

    def unguarded(self, value: Number) -> Number:
        """Without the guards that only exclude points where their term is 0 anyway, as in `[p > 0] * p`."""
        algebra, nodes = self.algebra, self.algebra.nodes
        if type(value) is not Poly or not any(guard and atoms for guard, atoms in value.terms):
            return value
        algebra.budget.spend(2 * len(value.terms))
        parts: list[tuple[Formula, Number]] = []
        for (guard, atoms), c in value.terms.items():
            conditions = parts_of("and", nodes[guard]) if guard else ()
            needed = [part for part in conditions if not self._only_excludes_zero(part, atoms)]
            kept = nodes[guard] if guard and len(needed) == len(conditions) else algebra.all(needed)
            parts.append((kept, monomial(atoms, c)))
        return algebra.total(parts)

    def _only_excludes_zero(self, condition: Node, atoms: Monomial) -> bool:
        if condition.op != "in" or not atoms:
            return False
        subject, nodes = condition.args[0], self.algebra.nodes
        if subject.op == "choice" or condition.mask != subject.signs & NONZERO:
            return False
        if subject.id in atoms or any(
            nodes[i].op == "inverse" and nodes[i].args[0] is subject for i in atoms
        ):
            return True
        if subject.op != "sum" or condition.mask != POSITIVE:
            return False
        terms = subject.poly.terms
        self.algebra.budget.spend(len(terms))
        if any(c < 0 or any(nodes[i].signs & NEGATIVE for i in key[1]) for key, c in terms.items()):
            return False
        return any(not guard and set(factors) <= set(atoms) for guard, factors in terms)

    def one_hot(self, value: Number) -> Number:
        """With its guards written as polynomials in indicators, where those are not too long."""
        if type(value) is not Poly or not any(guard for guard, _ in value.terms):
            return value
        terms: Terms = {}
        for (guard, atoms), c in value.terms.items():
            indicator = terms_of(self.indicator(self.algebra.nodes[guard]) if guard else 1)
            self.algebra.budget.spend(1 + len(indicator))
            for (inner, _), d in indicator.items():
                terms[inner, atoms] = terms.get((inner, atoms), 0) + c * d
        return pruned(terms)

    def indicator(self, formula: Formula) -> Number:
        if isinstance(formula, bool):
            return int(formula)
        if formula not in self._indicators:
            try:
                result = self._indicator(formula)
            except ExpressionSwell:
                result = self.algebra.indicator(formula)
            self._indicators[formula] = result
        return self._indicators[formula]

    def _indicator(self, formula: Node) -> Number:
        algebra = self.algebra
        if formula.op in ("and", "or"):
            product: Number = 1
            for arg in formula.args:
                factor = (
                    self.indicator(arg) if formula.op == "and" else algebra.subtract(1, self.indicator(arg))
                )
                product = self.times(product, factor, _MOST_INDICATOR_TERMS)
            return product if formula.op == "and" else algebra.subtract(1, product)
        if formula.op != "in":
            raise ExpressionSwell
        subject = formula.args[0]
        if subject.op != "choice" and subject.traits & CHOICES and subject.support.bit_count() <= 64:
            choices = [v for v in algebra.variables_in(subject.support) if v.op == "choice"]
            finite = not subject.traits & ~FINITE and len(choices) <= _MOST_CHOICES_IN_COMPARISON
            if choices and (finite or prod(choice.size for choice in choices) <= _MOST_MIXED_CASES):
                return self._by_choice(formula, choices[0])
        omitted = subject.signs & -subject.signs
        listed = subject.signs & ~formula.mask if formula.mask & omitted else formula.mask
        total = algebra.total((algebra.literal(subject, 1 << k), 1) for k in bits(listed))
        return algebra.subtract(1, total) if formula.mask & omitted else total

    def _by_choice(self, formula: Node, choice: Node) -> Number:
        """Shannon expansion on one choice."""
        algebra = self.algebra
        branches = [
            self.indicator(Rewriter(algebra, facts={choice: 1 << k}).formula(formula))
            for k in range(choice.size)
        ]
        changes = [
            (algebra.literal(choice, 1 << k), algebra.subtract(branch, branches[0]))
            for k, branch in enumerate(branches)
        ]
        result = algebra.total([(True, branches[0]), *changes])
        if len(terms_of(result)) > _MOST_INDICATOR_TERMS:
            raise ExpressionSwell
        return result

    def without_last_entries(self, value: Number) -> Number:
        def others(atom: Node) -> Number | None:
            if not atom.simplex or atom is not atom.simplex[-1]:
                return None
            return self.algebra.subtract(1, self.algebra.sum(map(as_number, atom.simplex[:-1])))

        return self._replaced(value, self._powers_of_last_entries, others)

    def substituted(self, value: Number, values: Mapping[Node, Number]) -> Number:
        return self._replaced(value, {}, values.get)

    def multiplied_out(self, value: Number) -> Number:
        return self.one_hot(self.expanded(value))

    def normal(self, value: Number) -> Number:
        """May raise `ExpressionSwell`."""
        return self.without_last_entries(self.multiplied_out(value))

    def representative(self, value: Number) -> Number:
        """The first number seen with the same normal form, up to a factor; a constant if it is one."""
        if type(value) is not Poly:
            return value
        algebra = self.algebra
        factor, atom = algebra.name(value)
        if atom not in self._representatives:
            chosen: Number = body(atom)
            with suppress(ExpressionSwell), algebra.budget.attempt(2000 + 200 * len(value.terms)):
                chosen = algebra.noted(body(atom), self._first_seen(body(atom)))
            self._representatives[atom] = chosen
        return algebra.scale(self._representatives[atom], factor)

    def _first_seen(self, value: Poly) -> Number:
        normal = self.normal(value)
        if type(normal) is not Poly:
            return normal
        factor, atom = self.algebra.name(normal)
        # A variable that cancels may be a quantifier's, which must not be carried to where it is not bound.
        if self._blocks_read(value) != self._blocks_read(normal):
            value = normal
        first = self._by_normal_form.setdefault(atom, self.algebra.scale(value, 1 / fmpq(factor)))
        # Prefer the form whose terms show more about its sign.
        if self.algebra.signs(value).bit_count() < self.algebra.signs(first).bit_count():
            first = self._by_normal_form[atom] = self.algebra.scale(value, 1 / fmpq(factor))
        return self.algebra.scale(first, factor)

    def _blocks_read(self, value: Poly) -> set[Node]:
        """Its variables, with one entry standing for each simplex."""
        variables = self.algebra.variables_in(self.algebra.support(value))
        return {v.block[0] for v in variables}


def exact_quotient(algebra: Functions, top: Number, bottom: Poly) -> Number | None:
    """If there is no remainder, with each atom and each guard taken as a variable of its own."""
    nodes = algebra.mentioned(top, bottom)
    positions = {node.id: position for position, node in enumerate(nodes)}
    context = fmpq_mpoly_ctx.get(("x", len(nodes)), "degrevlex")

    def to_flint(value: Number) -> fmpq_mpoly:
        algebra.budget.spend(10 + len(terms_of(value)) * (2 + len(nodes) // 6))
        coefficients = {}
        for (guard, atoms), c in terms_of(value).items():
            exponents = [0] * len(nodes)
            for i in (guard, *atoms) if guard else atoms:
                exponents[positions[i]] += 1
            coefficients[tuple(exponents)] = c
        return context.from_dict(coefficients)

    quotient, remainder = divmod(to_flint(top), to_flint(bottom))
    if not remainder.is_zero():
        return None
    algebra.budget.spend(10 + len(quotient) * (4 + len(nodes) // 3))
    return from_flint(algebra, quotient, nodes)


def from_flint(algebra: Functions, polynomial: fmpq_mpoly, nodes: Sequence[Node | None]) -> Number:
    """Its variables stand for these atoms and guards, and `None` for 1."""
    parts = []
    for exponents, c in polynomial.terms():
        factors = [(node, int(k)) for node, k in zip(nodes, exponents, strict=True) if node and k]
        guard = algebra.all([node for node, _ in factors if node.op in FORMULA_OPS])
        atoms = sorted(node.id for node, k in factors if node.op not in FORMULA_OPS for _ in range(k))
        parts.append((guard, monomial(tuple(atoms), int_if_whole(c))))
    return algebra.total(parts)
