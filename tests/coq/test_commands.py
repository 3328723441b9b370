"""`--coq` and `--emit-coq`, as a user types them."""

import json
import os
import shutil
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import symnfl as api
from symnfl.coq.coqc import installation, other_assumptions, theory

STUDY = '''
def fall(x: Real, n: Nat): Real = 1 if n <= 0 else x * fall(x - 1, n - 1)

def ln(δ: Real, delta: Real): Real = δ - delta

lemma fun(forall_: Real, R: Real):
    """A docstring *) Axiom oops : False. (* with a " in it."""
    show ln(forall_, R) + R == forall_

theorem twice(x: Real, n: Nat):
    show ln(fall(x, n + 1), x) + x == x * fall(x - 1, n)
    proof:
        use fun(fall(x, n + 1), x)

nontheorem certain[Z](D: Dist[Z]):
    show any(D(z) == 1 for z in Z)
'''
ASSUMING = """
axiom heavy[Z](D: Dist[Z]):
    show any(D(z) * card(Z) >= 1 for z in Z)

theorem still_heavy[Z](D: Dist[Z]):
    show any(2 * D(z) * card(Z) >= 2 for z in Z)
    proof:
        use heavy(D)
"""


@pytest.fixture(autouse=True)
def study(write):
    write("study.nfl", STUDY)


def results(printed):
    return {result["name"]: result for result in json.loads(printed.out)["results"]}


def test_each_result_says_what_coq_made_of_it(theories, symnfl, write):
    write("assuming.nfl", ASSUMING)
    found = results(symnfl("verify", "study.nfl", "assuming.nfl", "--coq", "--json"))
    assert {name: result["coq"] for name, result in found.items()} == {
        "fun": "confirmed",
        "twice": "confirmed",
        "certain": None,
        "heavy": None,
        "still_heavy": "not confirmed",
    }
    assert found["still_heavy"]["warnings"] == [
        "not confirmed by Coq: it cites heavy, which the kernel has not proved"
    ]
    assert results(symnfl("verify", "study.nfl", "--json"))["twice"]["coq"] is None
    listing = symnfl("verify", "study.nfl", "--require", "coq").out
    assert "for all sizes; confirmed by Coq" in listing and "Coq: 2 confirmed" in listing
    assert "--require coq is not met" in symnfl("verify", "assuming.nfl", "--require", "coq", status=1).out
    assert api.verify("study.nfl", coq=True)["twice"].coq == "confirmed"


def test_after_an_edit_only_what_changed_is_checked_again(fresh_cache, write, tmp_path, monkeypatch):
    def compiled():
        """What coqc was given, but for the theories."""
        log.write_text("")
        run = api.verify(tmp_path / "study.nfl", coq=True, jobs=1)
        assert run.exit_status(require_coq=True) == 0
        return log.read_text()

    log, real, the_real_one = tmp_path / "log", shutil.which("coqc"), installation()
    spy = write(
        "bin/spy",
        f'#!/bin/sh\nfor last; do :; done\n[ -f "$last" ] && cat "$last" >> "{log}"\nexec "{real}" "$@"\n',
    )
    spy.chmod(0o755)
    monkeypatch.setattr("symnfl.registry.verify._coq_installation", lambda *_: the_real_one)
    (tmp_path / "bin" / "coqc").symlink_to(spy)
    monkeypatch.setenv("PATH", str(spy.parent), prepend=os.pathsep)
    assert compiled().count("Section Proof.") == 2
    write("study.nfl", "# a remark\n" + STUDY)
    assert compiled() == ""
    write("study.nfl", STUDY.replace("x * fall(x - 1, n)\n    proof", "fall(x - 1, n) * x\n    proof"))
    again = compiled()
    assert again.count("Section Proof.") == again.count("Print Assumptions") == 1


def test_a_sample_of_the_library_is_confirmed(theories, symnfl):
    sample = ("aga_half", "aga_stochastic_target", "odds_average")
    found = results(symnfl("verify", "--require", "coq", "--json", *(f"--only={name}" for name in sample)))
    assert [found[name]["coq"] for name in sample] == ["confirmed"] * 3


def test_the_report_marks_confirmed_entries(theories, symnfl, tmp_path):
    symnfl("report", "study.nfl", "--coq", "-o", "site")
    page = (tmp_path / "site" / "index.html").read_text()
    assert page.count('<b class="confirmed">Coq</b>') == 2 and "<b>2</b> confirmed by Coq" in page


def test_an_emitted_project_builds_on_its_own(theories, symnfl, tmp_path):
    symnfl("verify", "study.nfl", "--emit-coq", "out")
    folder = tmp_path / "out"
    statements = (folder / "Project" / "Statements" / "study.v").read_text()
    assert "Definition twice_statement : Prop :=" in statements and "Axiom oops" in statements
    assert "countdown" in (folder / "Project" / "Definitions" / "study.v").read_text()
    words = (folder / "_CoqProject").read_text().split()
    for file in words[6:]:
        if (library := theories.get(file.removesuffix(".v"))) is None:
            run = subprocess.run(
                ["coqc", *words[:6], file], cwd=folder, capture_output=True, text=True, check=True
            )
        else:  # the same text was compiled already
            assert (folder / file).read_text() == theory(Path(file).stem)
            (folder / f"{file}o").write_bytes(zlib.decompress(library))
    assert file == "Project/Theorems.v" and other_assumptions(run.stdout) == []


def test_emitting_needs_no_coq_and_replaces_nothing_unasked(symnfl, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for _ in range(2):
        assert (
            "wrote a Coq project of 2 proofs to out" in symnfl("verify", "study.nfl", "--emit-coq", "out").out
        )
    edited, lost = tmp_path / "out" / "_CoqProject", tmp_path / "out" / "Project" / "Theorems.v"
    edited.write_text("mine")
    lost.unlink()
    assert "_CoqProject: already exists" in symnfl("verify", "study.nfl", "--emit-coq", "out", status=2).err
    assert edited.read_text() == "mine" and not lost.exists()
    symnfl("verify", "study.nfl", "--emit-coq", "out", "--force")
    symnfl("verify", "missing.nfl", "--emit-coq", "out", "--force", status=2)
    assert edited.read_text().startswith("-Q") and "Theorem twice" in lost.read_text()


def test_without_coq_one_line_says_how_to_install_it(symnfl, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    printed = symnfl("verify", "study.nfl", "--coq", status=2)
    assert printed.out == "" and printed.err.count("\n") == 1 and "apt-get install coq" in printed.err
    assert "nothing to check" in symnfl("verify", "study.nfl", "--coq", "--no-proofs", status=2).err


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 0", "coqc stopped with status 0"),
        ('echo $$ > "$0.pid"; exec sleep 600', "the time ran out (--timeout 3)"),
    ],
)
def test_a_coqc_that_does_no_work_confirms_nothing(write, tmp_path, monkeypatch, script, reason):
    fake = write("bin/coqc", f'#!/bin/sh\n[ "$1" = --version ] && exit 0\n{script}\n')
    fake.chmod(0o755)
    monkeypatch.setattr("symnfl.registry.coq_work.SECONDS_FOR_A_THEORY", 0)
    monkeypatch.setenv("PATH", str(fake.parent), prepend=os.pathsep)
    [result] = api.verify(tmp_path / "study.nfl", only="fun", coq=True, timeout=3, jobs=1)
    assert result.coq == "not confirmed" and result.warnings[-1].endswith(reason)
    for file in fake.parent.glob("*.pid"):
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(int(file.read_text())).status() == psutil.STATUS_ZOMBIE
