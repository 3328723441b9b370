"""Certificates that a polynomial in non-negative weights, and perhaps free variables, is not negative."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq, fmpq_mpoly

from symnfl.search.formulas.nodes import bits
from symnfl.search.formulas.sign_sets import ANY_SIGN, NONNEGATIVE, POSITIVE
from symnfl.search.methods.regions import Barycentric

_MOST_PATTERNS = 2048


class Positivity:
    """Each answer is `POSITIVE`, `NONNEGATIVE` or, where nothing was shown, `ANY_SIGN`."""

    def __init__(self, ring: Barycentric, strictly: bool) -> None:
        self.ring, self.strictly, self.budget = ring, strictly, ring.algebra.budget

    def by_coefficients(self, polynomial: fmpq_mpoly) -> int:
        self.budget.spend(2 + len(polynomial) // 2)
        if self.ring.free:
            return self._by_squares(polynomial)
        if any(c.p < 0 for c in polynomial.coeffs()):
            return ANY_SIGN
        return self._strictness(polynomial.monoms() if self.strictly else ())

    def _strictness(self, monomials: Sequence[Sequence[int]]) -> int:
        """Positive, if whichever weights the strict facts make positive are enough for one whole monomial."""
        self.budget.spend(len(monomials) * (1 + self.ring.width // 6))
        supports = {sum(1 << k for k, power in enumerate(monomial) if power) for monomial in monomials}
        patterns = {0}
        for corners in sorted(self.ring.strict, key=int.bit_count) if supports else ():
            patterns = {p if p & corners else p | 1 << k for p in patterns for k in bits(corners)}
            if len(patterns) > _MOST_PATTERNS:
                return NONNEGATIVE
        self.budget.spend(len(patterns) * len(supports) // 16)
        enough = all(any(support & ~pattern == 0 for support in supports) for pattern in patterns)
        return POSITIVE if enough else NONNEGATIVE

    def _by_squares(self, polynomial: fmpq_mpoly) -> int:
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
        return self._strictness(positive if self.strictly else ())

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
