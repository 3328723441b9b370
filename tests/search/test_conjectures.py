"""Claims from the literature with known answers.

In `conjectures/`, a theorem must be checked for its whole scope and a nontheorem refuted. A `conjecture` is
true but slow or out of reach: a light search must at least not refute it.
"""

import csv
from pathlib import Path

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.frontend.loader import Loader
from symnfl.search.outcome import SearchOptions

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[2] / "shared" / "cases"
LOADER = Loader()
STATEMENTS = [
    s for path in sorted((HERE / "conjectures").glob("*.nfl")) for s in LOADER.load(path).statements
]
ACCEPTED = {
    "holds": {"checked", "settled"},
    "refuted": {"refuted"},
    "vacuous": {"vacuous"},
    "false-later": {"checked", "refuted"},
}


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_a_known_answer(statement):
    if statement.kind == "conjecture":
        assert refute(statement, SearchOptions(effort="light")).status in ("checked", "settled", "unknown")
        return
    found = refute(statement)
    assert found.status in ACCEPTED["holds" if statement.kind == "theorem" else "refuted"], found.reason
    assert found.status != "checked" or dict(statement.scope).items() <= dict(found.scope).items()


@pytest.mark.skipif(not SHARED.is_dir(), reason="the shared cases are not beside this checkout")
def test_the_shared_cases_get_their_verdicts_at_their_least_sizes():
    with open(SHARED / "expected.tsv", encoding="utf-8") as table:
        cases = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    for case in cases:
        statement = next(s for s in LOADER.load(SHARED / case["file"]).statements if s.name == case["name"])
        found = refute(statement)
        assert found.status in ACCEPTED[case["expected"]], case["name"]
        if found.counterexample is not None and case["sizes"] != "-":
            least = dict(pair.split("=") for pair in case["sizes"].split(","))
            sizes = found.counterexample.sizes
            assert all(sizes[name] <= int(size) for name, size in least.items() if name in sizes), case[
                "name"
            ]
