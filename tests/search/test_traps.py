"""Statements aimed at the places where the search could go wrong.

In `traps/`, a theorem must hold and a nontheorem be refuted. A `conjecture` is false too, but may be out of
reach. Points are tried last, since a lucky one would hide a method that wrongly rules the counterexample out.
"""

from pathlib import Path

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.frontend.loader import Loader
from symnfl.search.driver import search
from symnfl.search.outcome import SearchOptions

LOADER = Loader()
FILES = sorted((Path(__file__).resolve().parent / "traps").glob("*.nfl"))
STATEMENTS = [statement for path in FILES for statement in LOADER.load(path).statements]
ACCEPTED = {
    "theorem": {"checked", "settled"},
    "nontheorem": {"refuted"},
    "conjecture": {"refuted", "unknown"},
}


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_a_trap(statement):
    # A light search never says `vacuous` of a size that no scope line limits.
    in_full = statement.kind != "conjecture" or statement.place.file.endswith("sizes.nfl")
    found = search(
        statement, SearchOptions(effort="normal" if in_full else "light", without=frozenset({"points"}))
    )
    assert not found.internal_error
    if (statement.kind, found.status) == ("nontheorem", "unknown"):
        found = refute(statement)
    assert found.status in ACCEPTED[statement.kind], found.reason


def test_hypotheses_that_no_size_meets_stay_vacuous():
    text = "conjecture c[X](n: Nat):\n    assume card(X) < n < card(X)\n    show False\n"
    assert search(LOADER.load_text(text).statements[0]).status == "vacuous"
