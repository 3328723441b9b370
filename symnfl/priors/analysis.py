"""All that `symnfl prior` says about a prior, as data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from symnfl import arguments
from symnfl.display import as_html, as_text
from symnfl.errors import InputError
from symnfl.priors.learners import DEFAULT_BUDGET, StandardLearners, affordable_sizes
from symnfl.priors.prior import HALF, Prior, every_labelling, require_prior

DEFAULT_TOP, LARGEST_TOP = 8, 1024


@dataclass(frozen=True, repr=False)
class PriorAnalysis:
    prior: Prior
    nearest_symmetric: Prior
    # Rao's Table 1: learner -> target -> accuracy less 1/2. The best and heaviest come first.
    table: Mapping[str, Mapping[str, Fraction]]
    # Training-set size -> learner -> TEGP, for the sizes within the budget.
    tegp: Mapping[int, Mapping[str, Fraction]]
    budget: int

    @property
    def distance_to_symmetry(self) -> Fraction:
        return self.prior.egp(self.prior.best_learner)

    @property
    def sizes_over_budget(self) -> list[int]:
        return [n for n in range(len(self.prior.cases)) if n not in self.tegp]

    def as_json(self) -> dict[str, Any]:
        """Every number but a size is an exact fraction in a string."""
        prior = self.prior

        def scored(learner: str) -> dict[str, str]:
            return {"labelling": learner, "egp": str(prior.egp(learner))}

        return {
            "schema": 1,
            "cases": list(prior.cases),
            "weights": _strings(prior.weights),
            "marginals": list(map(str, prior.marginals)),
            "table": [{**scored(learner), "targets": _strings(row)} for learner, row in self.table.items()],
            "best_learner": scored(prior.best_learner),
            "worst_learner": scored(prior.worst_learner),
            "symmetric": prior.is_symmetric,
            "mirror_symmetric": prior.is_mirror_symmetric,
            "nearest_symmetric": {
                "distance": str(self.distance_to_symmetry),
                "weights": _strings(self.nearest_symmetric.weights),
            },
            "tegp": [{"n": n, **_strings(row)} for n, row in self.tegp.items()],
            "budget": self.budget,
            "sizes_over_budget": self.sizes_over_budget,
        }

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def analyse_prior(prior: Prior, *, top: int = DEFAULT_TOP, budget: int = DEFAULT_BUDGET) -> PriorAnalysis:
    """Table 1 on the `top` heaviest targets, the nearest symmetric prior, and the standard learners' TEGP."""
    require_prior(prior)
    top, budget = arguments.integer(top, "top"), math.floor(arguments.number(budget, "budget"))
    if not (1 <= top <= LARGEST_TOP and budget >= 0):
        raise InputError(f"top must be from 1 to {LARGEST_TOP}, and budget at least 0")
    cases = len(prior.cases)
    targets = list(islice(prior.weights, top))
    if 2**cases <= top:
        targets += [f for f in every_labelling(cases) if f not in prior.weights]
    learners = dict.fromkeys([*targets, prior.best_learner, prior.worst_learner])
    table = {
        learner: {f: Fraction(sum(map(str.__eq__, learner, f)), cases) - HALF for f in targets}
        for learner in sorted(learners, key=prior.egp, reverse=True)
    }
    standard = StandardLearners(prior)
    tegp = {n: standard.tegp(n) for n in affordable_sizes(prior, budget)}
    return PriorAnalysis(prior, prior.nearest_symmetric(), table, tegp, budget)


def _strings(numbers: Mapping[str, Fraction]) -> dict[str, str]:
    return {name: str(number) for name, number in numbers.items()}
