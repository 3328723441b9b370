"""The exact TEGP of the standard learners.

A target is drawn from the prior, and n distinct cases are drawn uniformly and labelled by it. TEGP is the
expected accuracy on a uniformly drawn unseen case, less 1/2. Every tie is broken uniformly at random.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from math import comb
from operator import mul

from symnfl.priors.prior import Prior, whole_weights

DEFAULT_BUDGET = 10_000_000
TITLES = {
    "constant_plus": "always +",
    "constant_minus": "always -",
    "majority": "majority",
    "anti_majority": "anti-majority",
    "nearest_neighbour": "nearest neighbour",
    "bayes_optimal": "Bayes-optimal",
}


def predictions(prior: Prior, n: int) -> int:
    """The unit of the budget: one for each training set of size n, target and unseen case."""
    cases = len(prior.cases)
    return comb(cases, n) * len(prior.weights) * (cases - n)


def affordable_sizes(prior: Prior, budget: int) -> list[int]:
    """As many training-set sizes as the budget pays for. The cost rises from both ends to the middle."""
    low, high = 0, len(prior.cases) - 1
    while low <= high:
        low_cost, high_cost = predictions(prior, low), predictions(prior, high)
        budget -= min(low_cost, high_cost)
        if budget < 0:
            break
        low, high = (low + 1, high) if low_cost <= high_cost else (low, high - 1)
    return [*range(low), *range(high + 1, len(prior.cases))]


def position_bits(cases: int) -> int:
    return max((cases - 1).bit_length(), 1)


class StandardLearners:
    """Only the Bayes-optimal learner needs every training set listed; the others' are counted."""

    def __init__(self, prior: Prior) -> None:
        self._prior = prior
        self._cases = len(prior.cases)
        self._counts, self._total = whole_weights(prior)
        self._signs = [[1 if f[e] == "+" else -1 for f in self._counts] for e in range(self._cases)]
        self._signed_counts = [list(map(mul, signs, self._counts.values())) for signs in self._signs]
        self._rings: dict[tuple[int, int], tuple[int, int]] = {}

    def tegp(self, n: int) -> dict[str, Fraction]:
        constant, majority = self._prior.egp("+" * self._cases), self._majority(n)
        values = (constant, -constant, majority, -majority, self._nearest_neighbour(n), self._bayes(n))
        return dict(zip(TITLES, values, strict=True))

    def _from_margin(self, margin: int | Fraction, n: int) -> Fraction:
        """TEGP, from the weight of the right predictions less that of the wrong ones."""
        return Fraction(margin, 2 * self._total * comb(self._cases, n) * (self._cases - n))

    def _majority(self, n: int) -> Fraction:
        by_pluses: Counter[int] = Counter()
        for f, count in self._counts.items():
            by_pluses[f.count("+")] += count
        margin = 0
        for pluses, count in by_pluses.items():
            minuses = self._cases - pluses
            for seen in range(max(0, n - minuses), min(n, pluses) + 1):
                guess = (2 * seen > n) - (2 * seen < n)
                unseen_lead = (pluses - seen) - (minuses - (n - seen))
                margin += count * comb(pluses, seen) * comb(minuses, n - seen) * guess * unseen_lead
        return self._from_margin(margin, n)

    def _nearest_neighbour(self, n: int) -> Fraction:
        margin = Fraction(0)
        for e in range(self._cases if n else 0):
            farther, distance = self._cases - 1, 1
            while farther >= n:
                size, agreement = self._ring(e, distance)
                # In so many training sets the nearest seen case is on this ring, each place equally often.
                training_sets = comb(farther, n) - comb(farther - size, n)
                margin += Fraction(training_sets * agreement, size or 1)
                farther, distance = farther - size, distance + 1
        return self._from_margin(margin, n)

    def _ring(self, e: int, distance: int) -> tuple[int, int]:
        """How many cases lie at this Hamming distance from e, and their summed margin of agreement with e."""
        if (e, distance) not in self._rings:
            bits = [1 << bit for bit in range(position_bits(self._cases))]
            ring = [
                other for flips in combinations(bits, distance) if (other := e ^ sum(flips)) < self._cases
            ]
            agreement = sum(sum(map(mul, self._signed_counts[e], self._signs[other])) for other in ring)
            self._rings[e, distance] = len(ring), agreement
        return self._rings[e, distance]

    def _bayes(self, n: int) -> Fraction:
        targets = [int(f[::-1].replace("+", "1").replace("-", "0"), 2) for f in self._counts]
        everything = (1 << self._cases) - 1
        margin = 0
        for unseen in combinations(range(self._cases), self._cases - n):
            seen = everything - sum(1 << e for e in unseen)
            consistent: defaultdict[int, list[int]] = defaultdict(list)
            for row, target in enumerate(targets):
                consistent[target & seen].append(row)
            columns = [self._signed_counts[e].__getitem__ for e in unseen]
            for rows in consistent.values():
                if len(rows) == 1:
                    margin += abs(columns[0](rows[0])) * len(columns)
                else:
                    margin += sum([abs(sum(map(column, rows))) for column in columns])
        return self._from_margin(margin, n)
