"""Lemmas about a finite type, cited for a sample or a range."""

from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader
from symnfl.logic.relativisation import variants_for
from symnfl.proof.prover import prove
from tests.frontend.support import refusal

LOADER = Loader()
MODULE = LOADER.load(Path(__file__).with_name("relativised.nfl"))
STATEMENTS = MODULE.statements


def is_proved(statement):
    """With the relativised lemmas that it rests on."""
    outcome = prove(statement)
    used = [it for it in statement.citable if it.key in outcome.cites and "[" in it.name]
    return outcome.proved and all(map(is_proved, used))


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_proved(statement):
    assert is_proved(statement)


def test_it_is_shown_as_its_original():
    [variant] = next(it for it in STATEMENTS if it.name == "chebyshev_for_samples").cited
    original = next(it for it in STATEMENTS if it.name == "chebyshev")
    assert "sequences(X, length)" in variant.doc
    assert MODULE.as_written(variant) is MODULE.as_written(original) is original


def test_the_relativised_lemma_is_not_taken_on_trust():
    module = LOADER.load_text("""
lemma small[X](D: Dist[X]):
    show all(D(x) < 1 for x in X)
conjecture for_samples[X](D: Dist[X], n: Nat):
    show all(prod(D(x) for x in s) < 1 for s in sequences(X, n))
    proof:
        use small(iid(D, n))
""")
    [cited] = module.statements[1].cited
    assert cited.key in prove(module.statements[1]).cites
    assert not prove(cited).proved


@pytest.mark.parametrize("citation", ["index_of_pair[range(n), Bool]", "sum_redraw[sequences(X, n)]"])
def test_a_lemma_that_needs_a_type_is_refused(citation):
    text = f"conjecture c[X](n: Nat):\n    show True\n    proof:\n        use {citation}"
    assert "does not carry over" in refusal(LOADER.load_text, text).message


@pytest.mark.parametrize(("doublings", "is_restated"), [(2, True), (11, False)])
def test_a_lemma_whose_definitions_double_is_not_restated(doublings, is_restated):
    lines = ["def g0[A](f: A -> Real): A -> Real = lambda x: f(x) * sum(f(y) for y in A)"]
    lines += [f"def g{i + 1}[A](f: A -> Real): A -> Real = g{i}(g{i}(f))" for i in range(doublings)]
    lines += [f"conjecture big[A](f: A -> Real):\n    show sum(g{doublings}(f)(x) for x in A) >= 0"]
    lines += ["conjecture later(n: Nat):\n    show sum(k for k in range(n)) >= 0"]
    later = LOADER.load_text("\n".join(lines)).statements[-1]
    assert ("big[A:range]" in [it.name for it in variants_for(later)]) == is_restated
