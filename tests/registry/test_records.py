"""A bundled statement is proved from its record, and by the tactics whenever that is not good."""

import gzip
import json
from dataclasses import replace

import pytest

from scripts import record_proofs
from symnfl.frontend.loader import Loader
from symnfl.proof.prover import prove_by_replay
from symnfl.registry.records import for_a_replay, read_records, record_of, write_records
from symnfl.registry.verification_job import VerificationJob

MODULE = """
def twice(x: Real): Real = 2 * x
def unmentioned(x: Real): Real = x + 1
lemma total[X](f: X -> Real):
    assume all(f(x) >= 1 for x in X)
    show sum(twice(f(x)) for x in X) >= 0
theorem ranged(n: Nat):
    assume n > 0
    show sum(twice(i * i + 1) for i in range(n)) >= 0
    proof:
        have unmentioned(0) == 1
        use total[range(n)](lambda i: i * i + 1)
"""


@pytest.fixture
def library(write, monkeypatch):
    """A library of one module, with its records."""
    module = write("library/small.nfl", MODULE)
    (module.parent / "records").mkdir()
    for user in ("symnfl.frontend.reading", "symnfl.frontend.loader", "scripts.record_proofs"):
        monkeypatch.setattr(f"{user}.library_folder", lambda: module.parent)
    assert record_proofs.main([]) == 0
    return module


@pytest.fixture
def records(library):
    return library.parent / "records" / "small.json.gz"


@pytest.fixture
def by_tactics(monkeypatch):
    """The names of the statements that the tactics are given."""
    names, prove = set(), VerificationJob._prove

    def noting(job, *arguments):
        names.add(job._statement.name)
        return prove(job, *arguments)

    monkeypatch.setattr(VerificationJob, "_prove", noting)
    return names


def edit(module, old, new):
    module.write_text(MODULE.replace(old, new), encoding="utf-8")


def test_a_replay_reports_what_the_tactics_do_and_skips_the_search(run, library, records, by_tactics):
    assert read_records(records).keys() == {"total", "total[X:range]", "ranged"}
    replayed = run(library, cache=False, keep_queries=True)
    assert not by_tactics
    records.unlink()
    found = run(library, cache=False)
    assert by_tactics == {"total", "total[X:range]", "ranged"}
    for a, b in zip(replayed.results, found.results, strict=True):
        assert (a.status, a.scope, bool(a.queries), bool(b.scope)) == ("proved", {}, True, True)
        assert a.as_json() | {"seconds": 0, "scope": {}} == b.as_json() | {"seconds": 0, "scope": {}}


def test_a_scope_that_is_asked_for_is_searched(run, library, by_tactics):
    result = run(library, only=("total",), scope=(("X", 2),))["total"]
    assert (result.status, result.scope, by_tactics) == ("proved", {"X": 2}, set())


@pytest.mark.parametrize(("old", "new"), [("2 * x", "-2 * x"), ("in X) >= 0", "in X) >= 3")])
def test_a_record_does_not_prove_a_statement_that_became_false(run, library, old, new):
    edit(library, old, new)
    verification = run(library)
    assert verification["total"].status == "refuted"
    assert verification["ranged"].status != "proved"


def test_a_record_does_not_hide_a_broken_step(run, library):
    edit(library, "(0) == 1", "(0) == 2")
    assert run(library)["ranged"].proof_failure


def test_a_record_outlives_other_edits_and_a_second_run_writes_the_same_bytes(library, records, capsys):
    before = records.read_bytes()
    assert str(library.parent) not in repr(read_records(records))
    records.unlink()
    record_proofs.main([])
    assert records.read_bytes() == before
    edit(library, "lemma total", "lemma new(x: Real):\n    show x <= x\nlemma total")
    capsys.readouterr()
    record_proofs.main([])
    assert capsys.readouterr().out.splitlines()[:-1] == ["recorded small::new"]
    edit(library, "", "")
    record_proofs.main([])
    assert records.read_bytes() == before


def test_another_statements_record_is_refused(run, library, records, by_tactics):
    stored = read_records(records)
    write_records(records, {**stored, "total": stored["total[X:range]"]})
    assert (run(library)["total"].status, by_tactics) == ("proved", {"total"})


@pytest.mark.parametrize(
    "damage",
    [{"lemmas": ["small::total"]}, {"definitions": ["small::gone"]}, {"derivation": "["}],
)
def test_a_damaged_record_costs_only_time(run, library, records, damage):
    write_records(records, {"total": replace(read_records(records)["total"], **damage)})
    assert run(library, only=("total",))["total"].status == "proved"


def test_a_damaged_file_has_no_records(records):
    whole = records.read_bytes()
    mistyped = gzip.compress(gzip.decompress(whole).replace(b'"small::twice"', b"1"))
    for content in (b"", b"text", whole[:50], whole[:30] + bytes(20) + whole[50:], mistyped):
        records.write_bytes(content)
        assert read_records(records) == {}


def test_a_bound_variable_cannot_be_given_another_type(library):
    statement = Loader().load(library).statements[0]
    parts, derivation = for_a_replay(statement, record_of(statement)), record_of(statement).derivation
    types, terms, steps = json.loads(derivation)
    n = len(types)
    types += [["Base", "Bool"], ["Base", "Int"], ["Function", n, n], ["Function", n + 1, n]]
    for function, is_well_typed in ((n + 2, True), (n + 3, False)):
        more = [["bound", n, 0], ["lambda", function, None, 1]]
        assert prove_by_replay(*parts, json.dumps([types, terms + more, steps])).proved == is_well_typed


def test_a_copy_of_the_library_is_proved_by_the_tactics(run, write, records, by_tactics):
    copy = write("copy/small.nfl", MODULE)
    (copy.parent / "records").mkdir()
    write_records(copy.parent / "records" / records.name, read_records(records))
    assert (run(copy, only=("total",))["total"].status, by_tactics) == ("proved", {"total"})
