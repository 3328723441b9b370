"""sympy's suggestions lose no case, and prove nothing false."""

from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader
from symnfl.limits import make_room_for_deep_terms
from symnfl.proof.planning.closed_forms.tactic import by_closed_forms, closed_forms
from symnfl.proof.prover import prove
from symnfl.proof.state import State
from symnfl.proof.tactics.schemas import auto_schema

STATEMENTS = Loader().load(Path(__file__).parent / "closed_forms.nfl").statements


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_proved(statement):
    assert prove(statement, stages=("direct",)).proved


@pytest.mark.parametrize(
    "claim",
    [
        "sum(x ** k for k in range(n)) == (1 - x ** n) / (1 - x)",
        "sum((-1) ** k * binomial(n, k) for k in range(n + 1)) == 0",
    ],
)
def test_what_holds_only_for_typical_values_is_not_proved(claim):
    make_room_for_deep_terms()
    [statement] = Loader().load_text(f"theorem it(x: Real, n: Nat):\n    show {claim}\n").statements
    state = State.of(statement, tuple(map(auto_schema, statement.auto_lemmas)), statement.background)
    forms = closed_forms(statement, 0, state.context, statement.place)
    forms.checker.refutes = lambda *_: False  # so that the tactic itself must fail
    assert by_closed_forms(statement.claims[0], state.context, forms) is None
