"""A damaged library is caught: by `verify`, and without the search and the kernel ever disagreeing."""

import random
import shutil

import pytest

from benchmarks import mutation
from symnfl.frontend.loader import library_folder
from symnfl.proof.outcome import ProofOutcome


def mutant(name, old, new):
    return next(m for m in mutation.all_mutants() if (m.name, m.old.strip(), m.new) == (name, old, new))


@pytest.mark.parametrize(
    ("changed", "old", "new", "entry"),
    [
        ("EGP", "2", "3", "egp_zero_iff_symmetry"),
        ("Eiid", "!=", "==", "lemma1a"),
        ("lemma2_monotone", "assume r < n and p <= q", "", "lemma2_monotone"),
    ],
)
def test_a_change_to_a_copy_of_the_library_refutes_the_matching_entry(
    run, tmp_path, changed, old, new, entry
):
    copy = shutil.copytree(library_folder(), tmp_path / "theorems")
    mutant(changed, old, new).apply(copy)
    verification = run(copy, only=(entry,), proofs=False)
    assert (verification[entry].status, verification.exit_status()) == ("refuted", 1)


def test_no_sampled_mutant_is_both_refuted_and_proved(engines):
    of_a_statement = [it for it in mutation.all_mutants() if it.name in ("aga_half", "markov", "lemma1b")]
    sample = random.Random(0).sample(of_a_statement, 3)
    outcomes = dict(mutation.run(sample, engines))
    assert [m for m, outcome in outcomes.items() if outcome == "FAULT"] == []
    assert "refuted, proof fails" in outcomes.values()


def test_the_mutation_run_would_catch_a_kernel_that_proves_anything(monkeypatch):
    monkeypatch.setattr("symnfl.proof.prover.prove", lambda statement: ProofOutcome(proved=True))
    assert mutation.try_mutant(mutant("aga_half", "2", "3")) == "FAULT"
