"""Draw samples from known distributions, and count how often the coverage exceeds each bound."""

from functools import cache

import numpy as np
import pytest

from symnfl.bounds.good_turing import good_turing_bound
from symnfl.bounds.paper import paper_bound
from symnfl.bounds.sharp import sharp_bound

N, DELTA, TRIALS = 300, 0.05, 2000
DISTRIBUTIONS = {
    **{f"uniform on {k}n": np.ones(k * N) for k in (3, 10, 30, 100)},
    "Zipf": 1 / np.arange(1, 100 * N),
    "one value of 1%": np.append(np.full(1000 * N, 0.99 / (1000 * N)), 0.01),
    "one value of 30%": np.append(np.full(1000 * N, 0.7 / (1000 * N)), 0.3),
}
paper, sharp = cache(lambda r: paper_bound(N, r, DELTA)), cache(lambda r: sharp_bound(N, r, DELTA))


@cache
def repeats_and_coverage(name):
    mass = DISTRIBUTIONS[name] / DISTRIBUTIONS[name].sum()
    samples = np.random.default_rng(2005).choice(len(mass), size=(TRIALS, N), p=mass)
    counted = (np.unique(sample, return_counts=True) for sample in samples)
    return [(N - len(seen), int((times == 1).sum()), mass[seen].sum()) for seen, times in counted]


def failure_rate(name, bound):
    return np.mean([coverage > bound(r) for r, _, coverage in repeats_and_coverage(name)])


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_the_bounds_fail_at_most_delta_of_the_time(name):
    assert failure_rate(name, sharp) <= DELTA
    assert failure_rate(name, paper) <= DELTA
    samples = repeats_and_coverage(name)
    assert not any(coverage > good_turing_bound(N, r, once, DELTA) for r, once, coverage in samples)


@pytest.mark.parametrize("name", ["uniform on 3n", "uniform on 10n"])
def test_half_the_sharp_bound_would_be_caught(name):
    assert failure_rate(name, lambda r: sharp(r) / 2) > 2 * DELTA
