import shutil

import pytest

from symnfl import InputError, verify
from symnfl.frontend.loader import Loader
from symnfl.present.report.contents import Contents
from symnfl.present.report.site import write_report


def test_the_page_holds_the_bounds_and_no_path_of_this_machine(report, sample):
    page = report.read_text(encoding="utf-8")
    assert "Abalone" in page and "0.0383303" in page and "0.00176593" in page
    assert "sample.nfl:14" in page and str(sample.parents[2]) not in page


def test_an_earlier_report_is_replaced_and_nothing_beside_it(symnfl, report, sample, tmp_path):
    shutil.copy(report, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert symnfl("report", sample, "-o", tmp_path, "--title", "Second <edition>").returncode == 0
    assert "<h1>Second &lt;edition&gt;</h1>" in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["index.html", "notes.txt"]


@pytest.mark.parametrize("name", ["index.html", ".hidden", "notes.txt"])
def test_any_other_folder_is_refused(tmp_path, name):
    (tmp_path / name).write_text("<!doctype html>\nmine")
    for destination in (tmp_path, tmp_path / name, tmp_path / name / "below"):
        with pytest.raises(InputError):
            write_report("page", destination)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["<!doctype html>\nmine"]


def test_bad_input_writes_nothing(symnfl, tmp_path):
    (tmp_path / "bad.nfl").write_text("theorem t:\n    show 1 = 1\n")
    done = symnfl("report", tmp_path / "bad.nfl", "-o", tmp_path / "site")
    assert done.returncode == 2 and "bad.nfl:2:" in done.stderr
    assert not (tmp_path / "site").exists()


def test_show_gives_a_statement_and_its_counterexample_as_latex(symnfl, sample):
    latex = symnfl("show", sample, "nobody_gains", "--format", "latex").stdout
    assert r"\mathrm{EGP}(P, [\mathrm{True}, \mathrm{False}]) = 0" in latex
    assert r"\texttt{P({[}True, False{]})} & $3/4$ \\" in latex


def test_a_proof_is_set_apart_whatever_the_line_ends(tmp_path):
    text = "lemma t(e\u0301: Real):\n    show e\u0301 * e\u0301 >= 0\n    proof:\n        have 1 < 2\n"
    (path := tmp_path / "a.nfl").write_bytes(text.replace("\n", "\r\n").encode())
    loader = Loader()
    entry, *_ = Contents([loader.load(path)], loader.implicit_modules(), verify(path)).entries
    assert entry.text.endswith("é >= 0") and entry.proof == "proof:\n    have 1 < 2"


def test_the_page_shows_a_failing_step_without_its_folder(symnfl, tmp_path):
    (tmp_path / "a.nfl").write_text("theorem t(x: Prob):\n    show x < 2\n    proof:\n        have x < 1\n")
    assert symnfl("report", tmp_path / "a.nfl", "-o", tmp_path / "site").returncode == 0
    page = (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
    assert ">a.nfl:4:9: the proof fails" in page and "goal: x &lt; 1" in page and str(tmp_path) not in page
