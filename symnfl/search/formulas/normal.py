"""Normal forms, in which an identity is plain to see.

A choice with k values is k - 1 one-hot indicators, and a `Dist` loses its last entry to `1 - the others`.
Two polynomials in these are the same function only if they have the same terms.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import (
    CHOICES,
    FINITE,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    Formula,
    Node,
    Number,
    Poly,
    Terms,
    as_number,
    bits,
    body,
    int_if_whole,
    number,
    parts_of,
    pruned,
    terms_of,
)
from symnfl.search.formulas.rewrite import Rewriter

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
        return atom.data if atom.op == "sum" else None

    def _replaced(self, value: Number, known: Powers, replacement: Callable[[Node], Number | None]) -> Number:
        """Multiplied out after replacing atoms."""
        algebra, nodes = self.algebra, self.algebra.nodes
        replaced = {a.id: new for a in algebra.mentioned(value) if (new := replacement(a)) is not None}
        if not replaced:
            return value
        algebra.budget.spend(2 * len(value.terms))
        groups: dict[tuple[int, ...], Terms] = {}
        for (guard, atoms), c in value.terms.items():
            rest = tuple([i for i in atoms if i not in replaced])
            groups.setdefault(tuple([i for i in atoms if i in replaced]), {})[guard, rest] = c
        parts = []
        for atoms, terms in groups.items():
            product: Number = 1
            for i, repeats in groupby(atoms):
                if i not in known:
                    known[i] = [1, self.expanded(replaced[nodes[i].id])]
                powers, exponent = known[i], len(list(repeats))
                while len(powers) <= exponent:
                    powers.append(self.times(powers[-1], powers[1]))
                product = self.times(product, powers[exponent])
            parts.append(self.times(product, number(terms)))
        result = algebra.sum(parts)
        if len(terms_of(result)) > _MOST_TERMS:
            raise ExpressionSwell
        return result

    def _cancelled(self, value: Poly) -> Number:
        if not any(atom.op == "inverse" for atom in self.algebra.mentioned(value)):
            return value
        return self.algebra.total(self._merged(*key, c) for key, c in value.terms.items())

    def _merged(self, guard: int, atoms: tuple[int, ...], c: Number) -> tuple[Formula, Number]:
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
                c = algebra.multiply(c, algebra.natural_power(atom.data[0], counts[atom.id] // 2))
                counts[atom.id] %= 2
                if algebra.signs(atom.data[0]) & NEGATIVE:
                    conditions.append(algebra.compare(atom.data[0], ~NEGATIVE & 7))
            elif atom.op == "exp" and counts[atom.id]:
                exponents.append(algebra.scale(atom.data[0], counts.pop(atom.id)))
        if exponents:
            c = algebra.multiply(c, algebra.exp(algebra.sum(exponents)))
        return algebra.all(conditions), algebra.multiply_out(
            c, number({(0, tuple(sorted(counts.elements()))): 1})
        )

    def unguarded(self, value: Number) -> Number:
        """Without the guards that only exclude points where their term is 0 anyway, as in `[p > 0] * p`."""
        algebra, nodes = self.algebra, self.algebra.nodes
        if not any(guard and atoms for guard, atoms in terms_of(value)):
            return value
        algebra.budget.spend(2 * len(value.terms))
        parts: list[tuple[Formula, Number]] = []
        for (guard, atoms), c in value.terms.items():
            conditions = parts_of("and", nodes[guard]) if guard else ()
            needed = [part for part in conditions if not self._only_excludes_zero(part, atoms)]
            kept = nodes[guard] if guard and len(needed) == len(conditions) else algebra.all(needed)
            parts.append((kept, number({(0, atoms): c})))
        return algebra.total(parts)

    def _only_excludes_zero(self, condition: Node, atoms: tuple[int, ...]) -> bool:
        if condition.op != "in" or not atoms:
            return False
        subject, nodes = condition.args[0], self.algebra.nodes
        if subject.op == "choice" or condition.data != subject.signs & NONZERO:
            return False
        if subject.id in atoms or any(
            nodes[i].op == "inverse" and nodes[i].args[0] is subject for i in atoms
        ):
            return True
        if subject.op != "sum" or condition.data != POSITIVE:
            return False
        terms = subject.data.terms
        self.algebra.budget.spend(len(terms))
        if any(c < 0 or any(nodes[i].signs & NEGATIVE for i in key[1]) for key, c in terms.items()):
            return False
        return any(not guard and set(factors) <= set(atoms) for guard, factors in terms)

    def one_hot(self, value: Number) -> Number:
        """With its guards written as polynomials in indicators, where those are not too long."""
        if not any(guard for guard, _ in terms_of(value)):
            return value
        terms: Terms = {}
        for (guard, atoms), c in value.terms.items():
            indicator = terms_of(self.indicator(self.algebra.nodes[guard]) if guard else 1)
            self.algebra.budget.spend(1 + len(indicator))
            for (monomial, _), d in indicator.items():
                terms[monomial, atoms] = terms.get((monomial, atoms), 0) + c * d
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
            if choices and (finite or prod(choice.data for choice in choices) <= _MOST_MIXED_CASES):
                return self._by_choice(formula, choices[0])
        omitted = subject.signs & -subject.signs
        listed = subject.signs & ~formula.data if formula.data & omitted else formula.data
        total = algebra.total((algebra.literal(subject, 1 << k), 1) for k in bits(listed))
        return algebra.subtract(1, total) if formula.data & omitted else total

    def _by_choice(self, formula: Node, choice: Node) -> Number:
        algebra = self.algebra
        branches = [
            self.indicator(Rewriter(algebra, facts={choice: 1 << k}).formula(formula))
            for k in range(choice.data)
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
            if atom.op != "real" or not atom.data or atom is not atom.data[-1]:
                return None
            return self.algebra.subtract(1, self.algebra.sum(map(as_number, atom.data[:-1])))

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
            chosen = body(atom)
            try:
                with algebra.budget.attempt(2000 + 200 * len(value.terms)):
                    chosen = self._first_seen(chosen)
            except ExpressionSwell:
                pass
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
        # A form whose sign is plain says more than an earlier one whose sign is not.
        if self.algebra.signs(value).bit_count() < self.algebra.signs(first).bit_count():
            first = self._by_normal_form[atom] = self.algebra.scale(value, 1 / fmpq(factor))
        return self.algebra.scale(first, factor)

    def _blocks_read(self, value: Poly) -> set[Node]:
        """Its variables, with one entry standing for each simplex."""
        variables = self.algebra.variables_in(self.algebra.support(value))
        return {v.data[0] if v.op == "real" and v.data else v for v in variables}


class Ring:
    """Flint's polynomials over the atoms and guards of some numbers, each as a variable of its own."""

    def __init__(self, algebra: Functions, values: Sequence[Number]) -> None:
        self.algebra = algebra
        self.nodes = algebra.mentioned(*values)
        self.positions = {node.id: position for position, node in enumerate(self.nodes)}
        self.context = fmpq_mpoly_ctx.get(("x", max(1, len(self.nodes))), "degrevlex")

    def polynomial(self, value: Number) -> Any:
        width = self.context.nvars()
        self.algebra.budget.spend(10 + len(terms_of(value)) * (2 + width // 6))
        coefficients = {}
        for (guard, atoms), c in terms_of(value).items():
            exponents = [0] * width
            for i in (guard, *atoms) if guard else atoms:
                exponents[self.positions[i]] += 1
            coefficients[tuple(exponents)] = c
        return self.context.from_dict(coefficients)

    def number(self, polynomial: Any) -> Number:
        self.algebra.budget.spend(10 + len(polynomial) * (4 + len(self.nodes) // 3))
        parts = []
        for exponents, c in polynomial.terms():
            used = [(node, int(k)) for node, k in zip(self.nodes, exponents, strict=False) if k]
            guards = [node for node, _ in used if node.op in _FORMULAS]
            atoms = tuple(node.id for node, k in used if node.op not in _FORMULAS for _ in range(k))
            parts.append((self.algebra.all(guards), number({(0, atoms): int_if_whole(c)})))
        return self.algebra.total(parts)


_FORMULAS = ("in", "and", "or", "exists", "forall")
