"""The evaluator settles a statement about long samples only if it is closed and true."""

import pytest

from symnfl.exact.limits import DEFAULT_WORK
from symnfl.frontend.loader import Loader
from symnfl.search.one_size import _holds_by_evaluation

CHANCE = "Pr(3 not in s for s ~ iid(uniform[Fin[4]], 50))"


@pytest.mark.parametrize(
    ("head", "lines", "holds"),
    [
        ("", [f"show {CHANCE} == (3/4) ** 50"], True),
        ("", [f"show {CHANCE} < (3/4) ** 50"], False),
        ("", ["assume 1 > 2", f"show {CHANCE} > 0"], False),
        ("(x: Real)", [f"show {CHANCE} > x"], False),
        ("[X]", [f"show {CHANCE} * card(X) < 1"], False),
        ("", [f"show all({CHANCE} > x for x in Real)"], False),
    ],
)
def test_only_a_true_closed_statement_holds(head, lines, holds):
    text = f"import learning\nconjecture c{head}:\n" + "".join(f"    {line}\n" for line in lines)
    [statement] = Loader().load_text(text).statements
    assert _holds_by_evaluation(statement, DEFAULT_WORK) is holds
