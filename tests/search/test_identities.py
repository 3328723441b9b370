"""sympy's second opinion on the search's exact algebra."""

from collections import Counter

import pytest

from symnfl.budget import Budget
from symnfl.frontend.loader import Loader
from symnfl.registry.results import CrossCheck, Result
from symnfl.registry.tasks import run_identity_check
from symnfl.search.driver import search
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.identities import identity
from symnfl.search.outcome import SearchOptions
from symnfl.solver.sympy_backend import second_opinion

SQUARE = "(x: Real, y: Real):\n    show (x + y) ** 2 == x * x + 2 * x * y + y * y"
WEIGHTS = "(D: Dist[Fin[3]], f: Fin[3] -> Bool):\n    show D(f) + sum(D(x) for x in Fin[3] if not f(x)) == 1"
SOLVED = "(x: Real, y: Real):\n    assume x + y == 1\n    show x * x - y * y == x - y"


def opinions(statement, **options):
    [claim] = Loader().load_text(f"theorem it{statement}\n").statements
    outcome = search(claim, SearchOptions(**{"keep_queries": True} | options))
    assert outcome.status == "settled"
    return Counter(run_identity_check(outcome.identities))


@pytest.mark.parametrize("statement", [SQUARE, WEIGHTS, SOLVED])
def test_identities_are_confirmed(statement):
    assert set(opinions(statement)) == {"confirmed"}


def test_none_is_kept_unasked():
    assert not opinions(SQUARE, keep_queries=False)


def test_a_law_of_division_is_left_undecided():
    found = opinions("(x: Real):\n    assume x > 0\n    show (x * x + 2 * x + 1) / (x + 1) == x + 1")
    assert found["undecided"] and not found["contradicted"]


def test_a_false_identity_is_contradicted():
    algebra = Functions(Budget(10_000))
    a, b, c = algebra.distribution(3)
    heads = algebra.indicator(algebra.literal(algebra.choice(2), 2))
    total = algebra.sum([a, b, c])
    claims = [(total, 1), (algebra.add(a, b), 1), (algebra.multiply(heads, total), heads), (heads, a)]
    found = [second_opinion(identity(algebra.nodes, *claim, {})) for claim in claims]
    assert found == ["confirmed", "contradicted", "confirmed", "contradicted"]


def test_a_contradiction_fails_the_run():
    entry = {"name": "it", "kind": "theorem", "file": "a.nfl", "line": 1, "key": "it", "status": "proved"}
    assert Result(**entry, identity_check=CrossCheck(undecided=1)).exit_status() == 0
    assert Result(**entry, identity_check=CrossCheck(contradicted=1)).exit_status() == 1
