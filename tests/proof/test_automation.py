"""What needs no written proof."""

from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader
from symnfl.proof.prover import prove

FILES = ["lemma1_wordings.nfl", "unaided.nfl", "sequence_steps.nfl", "evaluation.nfl", "notation.nfl"]
STATEMENTS = [s for name in FILES for s in Loader().load(Path(__file__).parent / name).statements]


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_proved_unaided(statement):
    assert statement.proof is None
    assert prove(statement).proved
