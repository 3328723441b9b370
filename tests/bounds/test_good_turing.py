import random
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

import symnfl
from symnfl.bounds import bulk, counting, tally
from symnfl.bounds.good_turing import good_turing_bound
from symnfl.frontend.loader import Loader, library_folder
from symnfl.logic.printer import show


@pytest.mark.parametrize(
    ("n", "r", "singletons"), [(5000, 0, 5000), (10**5, 80_000, 15_000), (10**18, 1, 10**18 - 2)]
)
def test_the_figure_is_the_theorems_rounded_up(n, r, singletons):
    module = Loader().load(library_folder() / "good_turing.nfl")
    (theorem,) = (statement for statement in module.statements if statement.name == "good_turing_bound")
    exact = f"1 - {singletons} / n + {show(dict(theorem.lets)['slack'])}"
    figure = Fraction(str(symnfl.bound(n=n, r=r, singletons=singletons, delta=0.01).good_turing))
    assert symnfl.evaluate(f"figure * 0.99999 < {exact} <= figure", {"n": n, "δ": 0.01, "figure": figure})


def test_exactly_the_samples_that_exist_are_taken():
    n = 7
    samples = map(Counter, combinations_with_replacement(range(n), n))
    possible = {(n - len(times), list(times.values()).count(1)) for times in samples}
    for r in range(n):
        for singletons in range(-1, n + 2):
            if (r, singletons) in possible:
                assert good_turing_bound(n, r, singletons) == 1
            else:
                with pytest.raises(symnfl.InputError, match="singletons"):
                    good_turing_bound(n, r, singletons)


@pytest.mark.parametrize("way", ["in memory", "spilled", "in bulk", "sparse"])
def test_singletons_are_counted_by_meaning(way, tmp_path, monkeypatch):
    generator = random.Random(1)
    draws = [generator.randrange(1, 900) for _ in range(1000)]
    line = "1 1:{}{} 2:7\n" if way == "sparse" else "{}{},7,1\n"
    path = tmp_path / "data"
    path.write_text("".join(line.format(x, generator.choice(["", ".0"])) for x in draws))
    if way == "spilled":
        monkeypatch.setattr(tally, "MOST_DIGESTS_IN_MEMORY", 50)
        monkeypatch.setattr(tally, "_CELLS_AT_ONCE", 10)
    if way == "in bulk":
        monkeypatch.setattr(counting, "FEWEST_BYTES_FOR_BULK", 0)
        monkeypatch.setattr(bulk, "HASHES_AT_ONCE", 300)
        monkeypatch.delattr(counting, "count_dense")
    counts, times = counting.count(path), Counter(draws)
    assert (counts.r, counts.singletons) == (1000 - len(times), list(times.values()).count(1))


def test_without_singletons_there_is_no_figure():
    assert symnfl.bound(n=100, r=5).good_turing is None
    with pytest.raises(symnfl.InputError, match="not both"):
        symnfl.bound([[1, 2]], singletons=1)
