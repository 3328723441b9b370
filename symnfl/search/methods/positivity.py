"""Certificates that a polynomial in non-negative weights, and perhaps free variables, is not negative."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, islice
from operator import add

from flint import fmpq, fmpq_mpoly

from symnfl.search.formulas.nodes import bits
from symnfl.search.formulas.sign_sets import ANY_SIGN, NONNEGATIVE, POSITIVE
from symnfl.search.methods.regions import Barycentric

_DEEPEST = 14
_MOST_PIECES = 120
_MOST_PATTERNS = 2048


@dataclass
class NegativeAt(Exception):
    weights: list[fmpq]


class Positivity:
    """Each answer is `POSITIVE`, `NONNEGATIVE` or, where nothing was shown, `ANY_SIGN`."""

    def __init__(self, ring: Barycentric, strictly: bool) -> None:
        self.ring, self.strictly, self.budget = ring, strictly, ring.algebra.budget

    def by_coefficients(self, polynomial: fmpq_mpoly, strict: Sequence[int]) -> int:
        self.budget.spend(2 + len(polynomial) // 2)
        if self.ring.free:
            return self._by_squares(polynomial, strict)
        if any(c.p < 0 for c in polynomial.coeffs()):
            return ANY_SIGN
        return self._strictness(polynomial.monoms() if self.strictly else (), strict)

    def _strictness(self, monomials: Sequence[Sequence[int]], strict: Sequence[int]) -> int:
        """Positive, if whichever weights the strict facts make positive are enough for one whole monomial."""
        self.budget.spend(len(monomials) * (1 + self.ring.width // 6))
        supports = {sum(1 << k for k, power in enumerate(monomial) if power) for monomial in monomials}
        patterns = {0}
        for corners in sorted(strict, key=int.bit_count) if supports else ():
            patterns = {p if p & corners else p | 1 << k for p in patterns for k in bits(corners)}
            if len(patterns) > _MOST_PATTERNS:
                return NONNEGATIVE
        self.budget.spend(len(patterns) * len(supports) // 16)
        enough = all(any(support & ~pattern == 0 for support in supports) for pattern in patterns)
        return POSITIVE if enough else NONNEGATIVE

    def _by_squares(self, polynomial: fmpq_mpoly, strict: Sequence[int]) -> int:
        """Each product of weights has a polynomial in the free variables as its coefficient."""
        free, width = set(self.ring.free), self.ring.width
        self.budget.spend(len(polynomial) * (3 + width // 2))
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for powers, c in polynomial.terms():
            outer = tuple([0 if k in free else int(power) for k, power in enumerate(powers)])
            groups.setdefault(outer, {})[tuple([k for k in self.ring.free for _ in range(powers[k])])] = c
        # A free variable's block has one weight, which is positive: scaled to 1, it drops out.
        alone = {weights[0] for weights in self.ring.weights if len(weights) == 1}
        merged: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for outer, terms in groups.items():
            into = merged.setdefault(tuple([0 if k in alone else power for k, power in enumerate(outer)]), {})
            for monomial, c in terms.items():
                into[monomial] = into.get(monomial, 0) + c
        positive = []
        for outer, terms in merged.items():
            signs = self._sum_of_squares({monomial: c for monomial, c in terms.items() if c})
            if signs == ANY_SIGN:
                return ANY_SIGN
            positive += [outer] if signs == POSITIVE else []
        return self._strictness(positive if self.strictly else (), strict)

    def _sum_of_squares(self, terms: dict[tuple[int, ...], fmpq]) -> int:
        """Tries one Gram matrix, over the square roots of the polynomial's square monomials."""
        basis = [monomial[::2] for monomial in sorted(terms, reverse=True) if monomial[::2] == monomial[1::2]]
        size = len(basis)
        self.budget.spend(5 + len(terms) + size**2 + size**3 // 8)
        gram = [[fmpq(0)] * size for _ in basis]
        places: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for i, a in enumerate(basis):
            places[tuple(sorted(a + a))] = [(i, i)]
        squares = set(places)
        for (i, a), (j, b) in combinations(enumerate(basis), 2):
            if (monomial := tuple(sorted(a + b))) not in squares:
                places.setdefault(monomial, []).extend([(i, j), (j, i)])
        if not set(terms) <= set(places):
            return ANY_SIGN
        for monomial, c in terms.items():
            for i, j in places[monomial]:
                gram[i][j] = c / len(places[monomial])
        for i, row in enumerate(gram):
            if row[i] < 0 or not row[i] and any(row[i:]):
                return ANY_SIGN
            for lower in gram[i + 1 :] if row[i] else ():
                ratio = lower[i] / row[i]
                lower[i:] = [x - ratio * y for x, y in zip(lower[i:], row[i:], strict=True)]
        return POSITIVE if basis and basis[-1] == () and gram[-1][-1] > 0 else NONNEGATIVE

    def by_subdivision(self, polynomial: fmpq_mpoly, strict: Sequence[int], depth: int = 0) -> int:
        """May raise `NegativeAt`."""
        signs = self.by_coefficients(polynomial, strict)
        if signs == POSITIVE or signs == NONNEGATIVE and not self.strictly:
            return signs
        centre = [fmpq(1)] * self.ring.width
        if (height := polynomial(*centre)) < 0 or height == 0 and self.strictly:
            raise NegativeAt(centre)
        degrees = polynomial.degrees()
        blocks = [w for w in self.ring.weights if len(w) > 1 and any(degrees[k] > 0 for k in w)]
        blocks = [w for w in blocks if max(degrees[k] for k in w) > 1] or blocks
        if depth >= _DEEPEST or not blocks:
            return signs
        weights = blocks[depth % len(blocks)]
        orders = list(islice(self._orders(polynomial, strict, weights), _MOST_PIECES + 1))
        if len(orders) > _MOST_PIECES:
            return signs
        pieces = [(self._piece(polynomial, weights, order), order) for order in orders]
        for piece, order in sorted(pieces, key=lambda pair: pair[0](*centre)):
            narrowed = [_narrowed(corners, weights, order) for corners in strict]
            try:
                found = self.by_subdivision(piece, narrowed, depth + 1)
            except NegativeAt as point:
                parts = [point.weights[k] / (j + 1) for j, k in enumerate(weights)]
                for i, k in enumerate(order):
                    point.weights[k] = reduce(add, parts[i:])
                raise
            if found == ANY_SIGN or found == NONNEGATIVE and self.strictly:
                return signs
        return POSITIVE if self.strictly else NONNEGATIVE

    def _piece(self, polynomial: fmpq_mpoly, weights: range, order: Sequence[int]) -> fmpq_mpoly:
        """On the part of the block where the weights fall in this order: a barycentric subdivision."""
        variables = self.ring.context.gens()
        images = list(variables)
        for i, k in enumerate(order):
            images[k] = reduce(add, (variables[weights[j]] / (j + 1) for j in range(i, len(order))))
        self.budget.spend(20 + len(polynomial) * (4 + int(polynomial.total_degree()) ** 2 // 8))
        return polynomial.compose(*images)

    def _orders(
        self, polynomial: fmpq_mpoly, strict: Sequence[int], weights: range
    ) -> Iterator[tuple[int, ...]]:
        """The orders of the weights, less those that a symmetry of the polynomial makes the same."""
        classes: list[list[int]] = []
        for k in weights:
            like = next((c for c in classes if self._interchangeable(polynomial, strict, c[0], k)), None)
            if like is None:
                classes.append([k])
            else:
                like.append(k)

        def shuffles(left: list[list[int]]) -> Iterator[tuple[int, ...]]:
            if not any(left):
                yield ()
            for i, members in enumerate(left):
                for rest in shuffles([*left[:i], members[1:], *left[i + 1 :]]) if members else ():
                    yield members[0], *rest

        return shuffles(classes)

    def _interchangeable(self, polynomial: fmpq_mpoly, strict: Sequence[int], i: int, j: int) -> bool:
        both = 1 << i | 1 << j
        if self.strictly and {s if s & both in (0, both) else s ^ both for s in strict} != set(strict):
            return False
        images = list(self.ring.context.gens())
        images[i], images[j] = images[j], images[i]
        self.budget.spend(20 + len(polynomial))
        return polynomial.compose(*images) == polynomial


def _narrowed(corners: int, weights: range, order: Sequence[int]) -> int:
    first = next((i for i, k in enumerate(order) if corners >> k & 1), None)
    return corners if first is None else sum(1 << k for k in weights[first:])
