"""The order in which verdicts are printed."""

import pytest

from symnfl.present import progress
from symnfl.registry.results import Result, Verification

RESULTS = [
    Result(name=name, kind=kind, file=file, line=1, key=name, status=status)
    for name, kind, file, status in [
        ("slow", "theorem", "a.nfl", "checked"),
        ("fast", "theorem", "a.nfl", "proved"),
        ("doubtful", "lemma", "b.nfl", "unknown"),
        ("folded", "lemma", "b.nfl", "proved"),
    ]
]


@pytest.mark.parametrize(
    ("seconds", "in_order", "early"), [(-1, False, ["fast", "doubtful"]), (-1, True, []), (1e9, False, [])]
)
def test_a_verdict_overtakes_a_slow_one_once_it_has_waited(monkeypatch, capsys, seconds, in_order, early):
    def printed():
        words = capsys.readouterr().out.split()
        return [word for word in words if word in {it.name for it in RESULTS}]

    monkeypatch.setattr(progress, "SECONDS_HELD_BACK", seconds)
    listing = progress.Listing(fold=True, require=None, in_order=in_order)
    listing.planned(RESULTS, ())
    for result in RESULTS[:0:-1]:
        listing.finished(result)
    listing.waiting()
    assert printed() == early
    listing.finished(RESULTS[0])
    listing.conclude(Verification(tuple(RESULTS)), 0)
    assert printed() == [name for name in ("slow", "fast", "doubtful") if name not in early]
