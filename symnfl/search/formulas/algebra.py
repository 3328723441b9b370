"""Sums, products and comparisons. A product of sums is not multiplied out: each factor becomes an atom."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from math import gcd, lcm

from flint import fmpq

from symnfl.budget import Budget, TooLarge
from symnfl.search.formulas.logic import Logic
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, Terms
from symnfl.search.formulas.numeric import Valuation, constant_signs, signs_within
from symnfl.search.formulas.polynomials import as_number, monomial, number, pruned, terms_of
from symnfl.search.formulas.rationals import Rational, int_if_whole, size_in_bits
from symnfl.search.formulas.sign_sets import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    mirrored,
    product_signs,
    sign_of,
)
from symnfl.search.formulas.traits import FINITE, GUARDS, PRODUCTS
from symnfl.search.limits import MAX_DEGREE

_MULTIPLIED_OUT = 4096  # terms of a product with a factor that only counts


class Algebra(Logic):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._canonical: dict[tuple[int, int, int], Poly] = {}
        # If they are to be rechecked: numbers that were found equal, given the values of some variables.
        self.identities: list[tuple[Number, Number, Mapping[Node, Number]]] | None = None

    def noted(self, before: Number, after: Number, solved: Mapping[Node, Number] = {}) -> Number:
        if self.identities is not None and terms_of(before) != terms_of(after):
            self.identities.append((before, after, solved))
        return after

    def indicator(self, formula: Formula) -> Number:
        return int(formula) if isinstance(formula, bool) else Poly({(formula.id, ()): 1})

    def distribution(self, size: int, signs: int = NONNEGATIVE) -> tuple[Number, ...]:
        """Unknown masses whose sum is 1."""
        return tuple(map(as_number, self.simplex(size, signs))) if size > 1 else (1,)

    def add(self, a: Number, b: Number, factor: Rational = 1) -> Number:
        """`a + factor * b`."""
        if type(a) is not Poly and type(b) is not Poly:
            return a + factor * b
        terms = dict(terms_of(a))
        self.budget.spend(2 + len(terms) // 16 + len(terms_of(b)) // 2)
        for key, c in terms_of(b).items():
            if total := terms.get(key, 0) + factor * c:
                terms[key] = total
            else:
                terms.pop(key, None)
        return number(terms)

    def subtract(self, a: Number, b: Number) -> Number:
        return self.add(a, b, -1)

    def scale(self, a: Number, factor: Rational) -> Number:
        if type(a) is not Poly:
            product = a * factor
            if (length := size_in_bits(product)) > 256:
                self.allow_bits(length)
            return product
        if not factor or factor == 1:
            return a if factor else 0
        self.budget.spend(2 + len(a.terms) // 3)
        scaled = Poly({key: c * factor for key, c in a.terms.items()})
        if (length := size_in_bits(next(iter(scaled.terms.values())))) > 256:
            self.allow_bits(length)
        if a.named:
            scaled.named = a.named[0] * factor, a.named[1]
        return scaled

    def total(self, parts: Iterable[tuple[Formula, Number]]) -> Number:
        """The sum of the numbers whose guards hold."""
        terms: Terms = {}
        steps = 2
        for guard, value in parts:
            if guard is False:
                continue
            outer = 0 if guard is True else guard.id
            if type(value) is not Poly:
                terms[outer, ()] = terms.get((outer, ()), 0) + value
                continue
            steps += len(value.terms)
            if steps > 4096:
                self.budget.spend(steps // 2)
                steps = 0
            for key, c in value.terms.items():
                if outer:
                    key = self.both(outer, key[0]), key[1]
                    if key[0] < 0:
                        continue
                terms[key] = terms.get(key, 0) + c
        self.budget.spend(steps // 2 + len(terms) // 4)
        return pruned(terms)

    def sum(self, values: Iterable[Number]) -> Number:
        return self.total((True, value) for value in values)

    def select(self, condition: Formula, then: Number, otherwise: Number) -> Number:
        return self.total(((condition, then), (self.negate(condition), otherwise)))

    def multiply(self, a: Number, b: Number) -> Number:
        if type(a) is not Poly:
            return self.scale(b, a)
        if type(b) is not Poly:
            return self.scale(a, b)
        if len(a.terms) == 1 == len(b.terms):
            return self.multiply_out(a, b)
        if len(a.terms) > 1 and len(b.terms) > 1:
            counts = not any(atoms for _, atoms in a.terms) or not any(atoms for _, atoms in b.terms)
            if not counts or len(a.terms) * len(b.terms) > _MULTIPLIED_OUT:
                a, b = self.folded(a), self.folded(b)
        elif any(atoms for _, atoms in a.terms) and any(atoms for _, atoms in b.terms):
            a, b = self.folded(a), self.folded(b)
        return self.multiply_out(a, b)

    def multiply_out(self, a: Number, b: Number) -> Number:
        left, right = terms_of(a), terms_of(b)
        self.budget.spend(2 + len(left) * len(right))
        terms: Terms = {}
        for (g, x), c in left.items():
            if len(x) > MAX_DEGREE:
                raise TooLarge(f"a polynomial has a degree above {MAX_DEGREE:,}")
            for (h, y), d in right.items():
                guard = self.both(g, h) if g and h else g or h
                if guard >= 0:
                    key = guard, tuple(sorted(x + y)) if x and y else x or y
                    terms[key] = terms.get(key, 0) + c * d
        if terms and (length := size_in_bits(next(iter(terms.values())))) > 256:
            self.allow_bits(length)
        return pruned(terms)

    def natural_power(self, base: Number, exponent: int) -> Number:
        if exponent < 2:
            return base if exponent else 1
        if type(base) is not Poly:
            return self._rational_power(base, exponent)
        if exponent <= 3 and base.named is None and not any(atoms for _, atoms in base.terms):
            return self.multiply(base, self.natural_power(base, exponent - 1))
        (((guard, atoms), c),) = self.folded(base).terms.items()
        if len(atoms) * exponent > MAX_DEGREE:
            raise TooLarge(f"a polynomial has a degree above {MAX_DEGREE:,}")
        self.budget.spend(2)
        powers = tuple(sorted(atoms * exponent)) if atoms else ()
        return Poly({(guard, powers): c if c == 1 else self._rational_power(c, exponent)})

    def _rational_power(self, base: Rational, exponent: int) -> Rational:
        if base in (0, 1, -1):
            return base if exponent % 2 else base * base
        self.allow_bits((size_in_bits(base) - 1) * exponent)
        return base**exponent

    def folded(self, poly: Poly) -> Poly:
        """The same number as one term."""
        if len(poly.terms) == 1:
            return poly
        factor, atom = self.name(poly)
        return Poly({(0, (atom.id,)): factor})

    def canonical(self, value: Number) -> Number:
        """One object for all numbers that are written alike."""
        if type(value) is not Poly:
            return int_if_whole(value)
        factor, atom = self.name(value)
        key = int(factor.numerator), int(factor.denominator), atom.id
        return self._canonical.setdefault(key, value)

    def name(self, poly: Poly) -> tuple[Rational, Node]:
        """The number as a multiple of one atom."""
        if poly.named is None:
            poly.named = self._name(poly.terms)
        return poly.named

    def _name(self, terms: Terms) -> tuple[Rational, Node]:
        keys = sorted(terms)
        if len(keys) == 1 and not keys[0][0] and len(keys[0][1]) == 1:
            return terms[keys[0]], self.nodes[keys[0][1][0]]
        self.budget.spend(4 + len(keys))
        coefficients, denominator = [terms[key] for key in keys], 1
        values = [c for c in coefficients if type(c) is int]
        if len(values) < len(keys):
            denominator = lcm(*[int(c.denominator) for c in coefficients])
            self.budget.spend(len(keys) * (1 + (denominator.bit_length() >> 9)))
            values = [int((c * denominator).numerator) for c in coefficients]
        divisor = gcd(*values) if values[0] > 0 else -gcd(*values)
        if divisor != 1:
            values = [c // divisor for c in values]
        key = (*keys, *values)
        atom = self._known.get(key) or self._sum(key, dict(zip(keys, values, strict=True)))
        return int_if_whole(fmpq(divisor, denominator)), atom

    def _sum(self, key: Hashable, terms: Terms) -> Node:
        self.budget.spend(4 + 2 * len(terms))
        nodes, traits = self.nodes, 0
        for guard, atoms in terms:
            traits |= (GUARDS if guard else 0) | (PRODUCTS if len(atoms) > 1 else 0)
        poly = Poly(terms)
        node = self._new(key, "sum", self.mentioned(poly), traits)
        node.poly, poly.named = poly, (1, node)
        node.signs, node.unit = self._bounds(terms)
        node.integral = all(nodes[a].integral for _, atoms in terms for a in atoms)
        if not node.support:
            node.signs &= constant_signs(self, node)
        return node

    def mentioned(self, *values: Number) -> tuple[Node, ...]:
        ids: set[int] = set()
        for value in values:
            for guard, atoms in terms_of(value):
                ids.add(guard)
                ids.update(atoms)
        ids.discard(0)
        return tuple([self.nodes[i] for i in sorted(ids)])

    def support(self, value: Number) -> int:
        return self.name(value)[1].support if type(value) is Poly else 0

    def _bounds(self, terms: Terms) -> tuple[int, bool]:
        """The signs that a sum can have, and whether it lies in [0, 1], judging each term alone."""
        low: Rational = 0
        high: Rational = 0
        bounded_below = bounded_above = True
        above_low = below_high = False
        for (guard, atoms), c in terms.items():
            if not guard and not atoms:
                low, high = low + c, high + c
                continue
            signs, unit = (POSITIVE if c > 0 else NEGATIVE) | (ZERO if guard else 0), True
            for i in set(atoms) if len(atoms) > 1 else atoms:
                atom = self.nodes[i]
                factor = atom.signs
                if factor & NEGATIVE and atoms.count(i) % 2 == 0:
                    factor = factor & ZERO | POSITIVE
                signs, unit = product_signs(signs, factor), unit and atom.unit
            above_low |= signs == POSITIVE
            below_high |= signs == NEGATIVE
            if unit:
                low, high = low + min(c, 0), high + max(c, 0)
            else:
                bounded_below &= not signs & NEGATIVE
                bounded_above &= not signs & POSITIVE
        signs = ANY_SIGN
        if bounded_below and low >= 0:
            signs &= POSITIVE if low or above_low else NONNEGATIVE
        if bounded_above and high <= 0:
            signs &= NEGATIVE if high or below_high else NONPOSITIVE
        return signs, bounded_below and bounded_above and low >= 0 and high <= 1

    def signs(self, value: Number) -> int:
        if type(value) is not Poly:
            return sign_of(value)
        factor, atom = self.name(value)
        return atom.signs if factor > 0 else mirrored(atom.signs)

    def compare(self, value: Number, signs: int) -> Formula:
        """That the number has one of these signs."""
        if type(value) is not Poly:
            return bool(sign_of(value) & signs)
        if (factored := self._by_common_factor(value, signs)) is not None:
            return factored
        factor, atom = self.name(value)
        signs = signs if factor > 0 else mirrored(signs)
        if atom.op == "inverse":
            return self.compare(as_number(atom.args[0]), signs)
        if atom.support.bit_count() == 1 and not atom.traits & ~FINITE:
            return self._by_value(atom, signs)
        return self.literal(atom, signs)

    def _by_common_factor(self, poly: Poly, signs: int) -> Formula | None:
        keys = iter(poly.terms)
        guard, atoms = next(keys)
        if len(poly.terms) == 1:
            if guard:
                rest = self.compare(monomial(atoms, poly.terms[guard, atoms]), signs)
                return self.either(self.nodes[guard], rest, bool(signs & ZERO))
            if len(atoms) == 1:
                return None
        common = set(atoms)
        for _, others in keys:
            common.intersection_update(others)
            if not common:
                return None
        if signs not in (ZERO, NONZERO):
            common = {i for i in common if not self.nodes[i].signs & NEGATIVE}
        if not common:
            return None
        powers = {i: min(atoms.count(i) for _, atoms in poly.terms) for i in sorted(common)}
        terms: Terms = {}
        for (guard, atoms), c in poly.terms.items():
            for i, power in powers.items():
                start = atoms.index(i)
                atoms = atoms[:start] + atoms[start + power :]
            terms[guard, atoms] = c
        self.budget.spend(2 * len(terms) * len(powers))
        vanishes = self.any([self.compare(as_number(self.nodes[i]), ZERO) for i in powers])
        return self.either(vanishes, bool(signs & ZERO), self.compare(number(terms), signs))

    def _by_value(self, atom: Node, signs: int) -> Formula:
        """A comparison that reads one choice is a set of its values."""
        (choice,) = self.variables_in(atom.support)
        values = (Valuation(self, {choice: k}).atom(atom) for k in range(choice.size))
        return self.literal(choice, sum(1 << k for k, x in enumerate(values) if signs_within(x) & signs))

    def relate(self, a: Number, b: Number, signs: int) -> Formula:
        return self.compare(self.subtract(a, b), signs)
