"""A prior on labellings. Everything here takes time in proportion to the support, not to 2 ** cases."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from numbers import Integral
from types import MappingProxyType
from typing import Any

from symnfl import arguments
from symnfl.display import as_html
from symnfl.errors import InputError
from symnfl.priors import spellings

Labelling = str | Sequence[bool | int]
Weight = Fraction | Decimal | int | float | str

HALF = Fraction(1, 2)
MAX_UNIFORM_CASES = 20
_MOST_CUTS = 64
_OPPOSITE = str.maketrans("+-", "-+")
_LARGEST_DENOMINATOR = 10**spellings.MAX_DIGITS


def opposite(labelling: str) -> str:
    return labelling.translate(_OPPOSITE)


def every_labelling(cases: int) -> list[str]:
    return ["".join(labels) for labels in product("+-", repeat=cases)]


def exact_total(weights: Iterable[Fraction]) -> Fraction:
    total, common = Fraction(0), 1
    for weight in weights:
        total, common = total + weight, math.lcm(common, weight.denominator)
        if max(common, total * common) > _LARGEST_DENOMINATOR:
            raise InputError(
                f"over one denominator, the weights need more than {spellings.MAX_DIGITS} digits"
            )
    return total


def wrong_total(total: Fraction, remedy: str) -> str:
    if not total:
        return "the weights sum to 0, not 1: at least one must be positive"
    with_decimals = spellings.figure(total)
    if abs(total - 1) < Fraction(1, 1000):
        with localcontext(prec=6):
            gap = Decimal(abs(total - 1).numerator) / total.denominator
        with_decimals = f"1 {'+' if total > 1 else '-'} {gap:g}"
    elif "/" in with_decimals:
        with_decimals = f"{float(total):.6g} ({total})"
    return f"the weights sum to {with_decimals}, not 1; pass {remedy} to divide each by their sum"


def require_prior(given: object) -> None:
    if not isinstance(given, Prior):
        advice = "read a file with read_prior(path), or make one with Prior(weights)"
        raise InputError(f"expected a Prior, not {type(given).__name__}; {advice}")


def _as_labelling(given: Any) -> str:
    if isinstance(given, str):
        found = spellings.labelling(given)
    else:
        is_row = isinstance(arguments.plain(given), Iterable)
        found = spellings.labelling(",".join(map(str, given)) + ",") if is_row else None
    if found is None:
        raise InputError(f'{given!r} is not a labelling: write "+-+", "101" or (True, False, True)')
    return found


def _as_weight(given: Any) -> Fraction:
    # A float counts as the decimal that it prints as: 0.1 is one tenth.
    found = Fraction(given) if isinstance(given, Fraction | int) else spellings.weight(str(given))
    if found is None or found < 0:
        raise InputError(f"{given!r} is not a weight: give a number that is not negative")
    return found


class Prior:
    """A probability for each labelling of some cases, such as `Prior({"++": "2/5", "+-": 0.6})`.

    Labellings that are left out have probability 0. Results spell a labelling with `+` and `-`.
    """

    def __init__(
        self,
        weights: Mapping[str, Weight] | Mapping[tuple[bool, ...], Weight] | Mapping[tuple[int, ...], Weight],
        *,
        cases: Sequence[str] | None = None,
        normalize: bool = False,
    ) -> None:
        if not hasattr(weights, "items"):
            example = '{"+": 0.5, "-": 0.5}'
            raise InputError(
                f"expected a weight for each labelling, such as {example}, not {type(weights).__name__}"
            )
        read: dict[str, Fraction] = {}
        for given, weight in weights.items():
            labelling = _as_labelling(given)
            if labelling in read:
                raise InputError(f"the labelling {labelling} is given twice")
            read[labelling] = _as_weight(weight)
        if not read:
            raise InputError("a prior needs at least one labelling")
        if not isinstance(arguments.plain(cases), Collection | None):
            raise InputError(f"cases must list the cases' names, not be {cases!r}")
        count = len(next(iter(read)) if cases is None else cases)
        if ragged := next((labelling for labelling in read if len(labelling) != count), None):
            raise InputError(f"the labelling {ragged} has length {len(ragged)}, not {count}")
        total = exact_total(read.values())
        if not (arguments.flag(normalize, "normalize") and total) and total != 1:
            raise InputError(wrong_total(total, "normalize=True"))
        heaviest_first = sorted(sorted(read), key=read.__getitem__, reverse=True)
        self._weights = {f: read[f] / total for f in heaviest_first if read[f]}
        self._cases = tuple(f"e{e + 1}" for e in range(count)) if cases is None else tuple(map(str, cases))

    @classmethod
    def uniform(cls, cases: int) -> Prior:
        """Every labelling of so many cases, equally likely."""
        if not isinstance(cases, Integral) or not 1 <= cases <= MAX_UNIFORM_CASES:
            raise InputError(f"a uniform prior is listed in full, so it has 1 to {MAX_UNIFORM_CASES} cases")
        return cls(dict.fromkeys(every_labelling(int(cases)), 1), normalize=True)

    @property
    def cases(self) -> tuple[str, ...]:
        """The cases' names."""
        return self._cases

    @property
    def weights(self) -> Mapping[str, Fraction]:
        """The labellings of positive probability, heaviest first, and `+` before `-` among equals."""
        return MappingProxyType(self._weights)

    @cached_property
    def marginals(self) -> tuple[Fraction, ...]:
        """For each case, the probability that it is `+`."""
        counts, total = whole_weights(self)
        return tuple(
            Fraction(sum(count for f, count in counts.items() if f[e] == "+"), total)
            for e in range(len(self.cases))
        )

    @property
    def is_symmetric(self) -> bool:
        """Whether every marginal is 1/2: exactly then, every learner has EGP 0."""
        return all(marginal == HALF for marginal in self.marginals)

    @property
    def is_mirror_symmetric(self) -> bool:
        """Whether each labelling is as likely as its opposite. This is more than symmetry needs."""
        return all(self._weights.get(opposite(f)) == weight for f, weight in self._weights.items())

    @property
    def best_learner(self) -> str:
        """The labelling of greatest EGP. At a fair case either label is as good, and this has `+`."""
        return "".join("+" if marginal >= HALF else "-" for marginal in self.marginals)

    @property
    def worst_learner(self) -> str:
        return opposite(self.best_learner)

    def egp(self, learner: Labelling) -> Fraction:
        """The expected accuracy, less 1/2, of guessing this labelling when all cases are equally likely."""
        guesses = _as_labelling(learner)
        if len(guesses) != len(self.cases):
            raise InputError(f"the labelling {guesses} has length {len(guesses)}, not {len(self.cases)}")
        gains = (
            m - HALF if guess == "+" else HALF - m for guess, m in zip(guesses, self.marginals, strict=True)
        )
        return sum(gains, Fraction(0)) / len(guesses)

    def nearest_symmetric(self) -> Prior:
        """A symmetric prior reached by changing the smallest expected share of labels.

        Any symmetric prior needs case e's label changed with probability at least abs(m(e) - 1/2), and this
        changes it with exactly that probability. So the distance is the best learner's EGP.
        """
        best = self.best_learner
        counts, total = whole_weights(self)
        # Of the many priors at that distance, disturb few labellings: start with those most like `best`.
        order = sorted(counts, key=lambda f: sum(a != b for a, b in zip(f, best, strict=True)))
        # For each labelling and case, how much of its weight has that case's label changed.
        changes: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for e, marginal in enumerate(self.marginals):
            excess, donors = int(abs(marginal - HALF) * 2 * total), (f for f in order if f[e] == best[e])
            while excess:
                f = next(donors)
                changes[f][e] = min(excess, 2 * counts[f])
                excess -= changes[f][e]
        merged: Counter[str] = Counter()
        for f in order:
            for mass, changed in _pieces(2 * counts[f], changes.get(f, {})):
                merged["".join(opposite(label) if e in changed else label for e, label in enumerate(f))] += (
                    mass
                )
        return Prior(merged, cases=self.cases, normalize=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prior) and self._weights == other._weights

    def __hash__(self) -> int:
        return hash(tuple(self._weights.items()))

    def __repr__(self) -> str:
        return f"Prior({ {f: str(weight) for f, weight in self._weights.items()} })"

    def _repr_html_(self) -> str:
        return as_html(self)


def _pieces(mass: int, amounts: Mapping[int, int]) -> Iterator[tuple[int, set[int]]]:
    """Split a mass into pieces, each with some cases, so that the pieces of case e sum to its amount."""
    cuts = sorted({0, *amounts.values(), mass})
    if len(cuts) <= max(_MOST_CUTS, mass.bit_length()):
        for low, high in pairwise(cuts):
            yield high - low, {e for e, amount in amounts.items() if amount >= high}
        return
    # A piece for each amount would make the result quadratic in the cases; powers of two sum to any amount.
    bits = mass.bit_length() - 1
    rest = mass - (2**bits - 1)
    yield rest, {e for e, amount in amounts.items() if amount >= rest}
    left = {e: amount - rest if amount >= rest else amount for e, amount in amounts.items()}
    for bit in range(bits):
        yield 2**bit, {e for e, amount in left.items() if amount >> bit & 1}


def whole_weights(prior: Prior) -> tuple[dict[str, int], int]:
    """The weights over their common denominator, and that denominator."""
    total = math.lcm(*(weight.denominator for weight in prior.weights.values()))
    return {f: w.numerator * (total // w.denominator) for f, w in prior.weights.items()}, total
