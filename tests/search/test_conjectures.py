"""Claims from the literature with known answers.

In `conjectures/`, a theorem must be checked for its whole scope and a nontheorem refuted. A `conjecture` is
true but slow or out of reach: a light search must at least not refute it.
"""

from pathlib import Path

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.frontend.loader import Loader
from symnfl.search.outcome import SearchOptions

HERE = Path(__file__).resolve().parent
LOADER = Loader()
STATEMENTS = [
    s for path in sorted((HERE / "conjectures").glob("*.nfl")) for s in LOADER.load(path).statements
]


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_a_known_answer(statement):
    if statement.kind == "conjecture":
        assert refute(statement, SearchOptions(effort="light")).status in ("checked", "settled", "unknown")
        return
    found = refute(statement)
    assert found.status in (("checked", "settled") if statement.kind == "theorem" else ("refuted",)), (
        found.reason
    )
    assert found.status != "checked" or dict(statement.scope).items() <= dict(found.scope).items()
