"""The search for steps: what it finds, what it prints, and which lemmas it may rest on."""

from pathlib import Path

import pytest

import symnfl
from symnfl.frontend.loader import Loader
from symnfl.proof.printing import show_proof
from symnfl.proof.prover import prove
from symnfl.registry.citations import for_the_automation

LOADER = Loader()
STATEMENTS = LOADER.load(Path(__file__).parent / "searched.nfl").statements


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_it_is_proved_and_so_is_the_proof_that_was_printed(statement):
    outcome = prove(for_the_automation(statement))
    assert outcome.proved
    if outcome.found:
        text = f"import learning\n{statement.text}\n{show_proof(outcome.found, statement)}\n"
        [pasted] = LOADER.load_text(text).statements
        assert pasted.proof and prove(pasted).proved


def test_a_false_statement_is_given_up_without_an_internal_error():
    [statement] = LOADER.load_text(
        "conjecture wrong[X](D: Dist[X], a: X, n: Nat):\n    show Pr(s[0] == a for s ~ iid(D, n)) == D(a)\n"
    ).statements
    outcome = prove(statement, stages=("search",))
    assert not outcome.proved and not any(failure.internal for failure in outcome.failures)


def verified(tmp_path, text):
    (tmp_path / "own.nfl").write_text(text)
    return {result.name: result for result in symnfl.verify(tmp_path / "own.nfl").results}


DOUBLING = """
def twice(n: Nat): Int = 0 if n <= 0 else twice(n - 1) + 2

{kind} closed(n: Nat):
    show twice(n) == 2 * n

conjecture later(n: Nat):
    show twice(n * n) >= n * n
    scope n <= 2
"""


def test_an_earlier_statement_of_the_file_is_chosen_without_a_trigger(tmp_path):
    later = verified(tmp_path, DOUBLING.format(kind="conjecture"))["later"]
    assert later.status == "proved" and "closed" in later.depends_on
    assert "by closed" in later.found_proof


def test_an_axiom_of_the_file_is_not_chosen(tmp_path):
    later = verified(tmp_path, DOUBLING.format(kind="axiom"))["later"]
    assert "closed" not in later.depends_on and later.status != "conditional"


def test_a_false_statement_of_the_file_proves_nothing(tmp_path):
    results = verified(
        tmp_path,
        "def big(n: Int): Int = 0 if n <= 0 else big(n - 1) + 1\n"
        "conjecture wrong(n: Nat):\n    show big(n) <= 10 ** 9\n    scope n <= 2\n"
        "conjecture later(n: Nat):\n    show big(n + 1) <= 10 ** 9\n    scope n <= 2\n",
    )
    assert [it.status for it in results.values()] == ["checked", "checked"]


def test_a_lemma_about_a_type_is_chosen_for_a_range(tmp_path):
    text = (
        "conjecture squares(a: Int -> Real, b: Int -> Real, n: Nat):\n"
        "    assume n >= 1\n"
        "    show sum(a(k) * b(k) for k in range(n)) ** 2 <= (\n"
        "        sum(a(k) ** 2 for k in range(n)) * sum(b(k) ** 2 for k in range(n)))\n"
    )
    squares = verified(tmp_path, text)["squares"]
    assert squares.status == "proved" and "[range(n)](" in squares.found_proof
    assert verified(tmp_path, text + squares.found_proof)["squares"].status == "proved"
