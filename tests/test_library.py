"""The bundled library and the examples, through the command as users run it."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.frontend.loader import Loader, library_folder
from symnfl.present.views.verdicts import grouped
from symnfl.proof.prover import prove
from symnfl.registry.citations import for_a_search, for_the_automation
from symnfl.registry.digests import Digests
from symnfl.registry.results import Entry
from symnfl.registry.verification_job import VerificationJob, is_about_limits
from symnfl.registry.verify import verify_paths
from symnfl.search.outcome import SearchOptions

ROOT = Path(__file__).parent.parent
HEADLINES = ["aga_half", "egp_zero_iff_symmetry", "lemma1a", "lemma1b", "lemma2_monotone"]


@pytest.fixture(scope="module")
def loader():
    return Loader()


@pytest.fixture(scope="module")
def modules(loader):
    return [loader.load(path) for path in sorted(library_folder().glob("*.nfl"))]


@pytest.fixture(scope="module")
def statements(modules):
    return {statement.name: statement for module in modules for statement in module.statements}


def verify(*arguments):
    run = subprocess.run(["symnfl", "verify", "--json", *arguments], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    return {result["name"]: result for result in json.loads(run.stdout)["results"]}


def fail_for_want_of_a_record(job, *_):
    pytest.fail(f"{job._statement.name} has no good record: run `python scripts/record_proofs.py`")


def test_every_theorem_is_proved_from_its_record_and_every_nontheorem_refuted(statements, monkeypatch):
    monkeypatch.setattr(VerificationJob, "_prove", fail_for_want_of_a_record)
    verify_paths([])  # the command then finds this work in the cache
    results = verify("--require", "proved")
    assert results.keys() == statements.keys()
    for result in results.values():
        assert result["status"] == ("refuted" if result["kind"] == "nontheorem" else "proved")
        assert result["kind"] == "nontheorem" or result["engine"] == "kernel", result["name"]
    assert results["egp_zero_needs_mirror"]["counterexample"]["sizes"] == {"Z": 3}
    assert results["conservation_any_sampler"]["counterexample"]["sizes"] == {"X": 2}
    values = results["lemma2_without_min"]["counterexample"]["values"]
    assert (values["n"], values["r"]) == ("2", "1")
    assert "lemma2_monotone" in results["theorem1"]["depends_on"]


def test_the_tactics_prove_a_sample(statements):
    """`benchmarks/seeds.py` gives them all."""
    claimed = [it for it in statements.values() if it.kind != "nontheorem"]
    for it in random.Random(0).sample(claimed, 12):
        assert prove(for_the_automation(it) if it.proof else for_a_search(it)).proved, it.name


def test_a_light_search_finds_no_fault_in_a_sample(statements):
    """`scripts/record_proofs.py` searches each statement that it records."""
    claimed = [it for it in statements.values() if it.kind != "nontheorem" and not is_about_limits(it)]
    for it in random.Random(0).sample(claimed, 40):
        outcome = refute(it, SearchOptions(effort="light"), lambda _: None)
        assert outcome.status not in ("refuted", "vacuous") and not outcome.internal_error, it.name


def test_nothing_is_assumed_and_everything_is_explained(statements):
    for statement in statements.values():
        assert statement.kind in ("theorem", "lemma", "nontheorem")
        assert statement.doc, statement.name
        assert statement.source or statement.kind == "lemma", statement.name


def test_the_textbook_cases_are_in_the_library_word_for_word(loader, modules):
    paths = sorted((ROOT.parent / "shared" / "cases" / "textbook").glob("*.nfl"))
    if not paths:
        pytest.skip("there is no ../shared/cases/textbook beside the repository")
    digest = Digests().of  # of terms and the definitions beneath them, whichever file holds those

    def contents(modules):
        definitions = {it.definition.name: it.definition for module in modules for it in module.definitions}
        return definitions | {
            it.name: (it.type_parameters, it.parameters, it.hypotheses, it.claims)
            for module in modules
            for it in module.statements
            if it.kind != "nontheorem"
        }

    library, cases = contents(modules), contents([loader.load(path) for path in paths])
    assert cases
    assert [name for name in cases if digest(cases[name]) != digest(library.get(name))] == []


def test_the_map_has_every_heading_and_result_and_no_stale_name(modules, statements):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", page, re.MULTILINE))
    papers = dict(re.findall(r"^\| \[(.*)\]\((\w+\.md)\)", page, re.MULTILINE))
    groups, _ = grouped([Entry.of(statement) for statement in statements.values()], fold=True)
    assert next(iter(groups)) in papers
    for heading in groups.keys() - papers.keys():
        assert [it.name for it in groups[heading] if f"`{it.name}`" not in sections[heading]] == []
    names = {name for module in modules for name in (*module.names, Path(module.file).stem)}
    assert set(re.findall(r"`(\w+_\w+)`", page)) <= names


def test_the_headline_proofs_are_short(statements):
    for name in ("aga_half", "egp_zero_iff_symmetry"):
        assert len(statements[name].text.partition("proof:")[2].strip().splitlines()) <= 12
    assert statements["lemma1a"].proof is None
    assert statements["lemma1b"].proof is None


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_headline_proofs_pass_under_other_seeds(statements, seed):
    assert [name for name in HEADLINES if not prove(statements[name], seed=seed).proved] == []


def test_the_examples_come_out_as_their_files_say():
    results = verify("--no-proofs", str(ROOT / "examples"))
    assert results["unlearnable_iff_independent"]["scope"]["X"] >= 4


def test_the_axioms_are_listed():
    listing = subprocess.run(["symnfl", "axioms"], capture_output=True, encoding="utf-8", check=True).stdout
    assert "modus_ponens" in listing
    assert "axiom pascal(" in listing
