import gzip
import io
import json
import sys

import pytest

from symnfl.bounds import figure
from symnfl.cli import guarantees
from symnfl.cli.main import main

CSV = "id,x,kind\n1,5,a\n2,5.0,b\n3,6,a\n"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text(CSV)

    def run(arguments, piped=b""):
        monkeypatch.setattr(sys, "argv", ["symnfl", "bound", *arguments.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_text_gives_the_figures_the_assumption_and_the_entry(run):
    status, out, _ = run("--n 32561 --r 25 --iid-error 0.15 --target 0.01")
    assert status == 0
    for expected in (
        "0.00280115",
        "0.0958739",
        "i.i.d.",
        "95%",
        "sharp_bound",
        "0.150422",
        "add",
        "737 rows",
    ):
        assert expected in out


def test_json_holds_numbers_and_the_warnings(run):
    status, out, err = run("d.csv --delta 0.1 --json")
    answer = json.loads(out)
    assert (status, answer["n"], answer["r"], answer["delta"]) == (0, 3, 0, 0.1)
    assert all(isinstance(answer[key], float) for key in ("sharp", "paper", "closed_form"))
    assert "r would be 1" in answer["warnings"][0] and "r would be 1" in err


@pytest.mark.parametrize("arguments", ["d.csv --ignore id", "- --ignore 1", "--label id --label 3"])
def test_files_and_standard_input(run, arguments):
    assert json.loads(run(arguments + " --json", gzip.compress(CSV.encode()))[1])["r"] == 1


def test_table1_and_target_need_no_data(run):
    answer = json.loads(run("--table1 --target 0.05 --json")[1])
    assert len(answer["table1"]) == 17 and answer["rows_needed"] < answer["rows_needed_paper"]


def test_the_plot_marks_the_point_and_replaces_nothing_unasked(run, tmp_path, monkeypatch):
    full = figure.curve
    monkeypatch.setattr(figure, "curve", lambda r, delta, largest: full(r, delta, largest=100, points=3))
    (tmp_path / "p.svg").write_text("mine")
    assert run("--n 900 --r 2 --plot p.svg")[0] == 2
    assert (tmp_path / "p.svg").read_text() == "mine"
    assert run("--n 900 --r 2 --plot p.svg --force")[0] == 0
    assert all(label in (tmp_path / "p.svg").read_text() for label in ("n = 900, r = 2", "G-T"))


def test_a_long_read_shows_progress(run, monkeypatch):
    monkeypatch.setattr(guarantees, "SECONDS_BETWEEN_LINES", 0)
    _, out, err = run("d.csv --json")
    assert "reading... 100%" in err and json.loads(out)["n"] == 3


def test_a_header_cannot_drive_the_terminal(run):
    _, out, _ = run("-", "x,\x1b[2J\x9b[bold]\n1,a\n".encode())
    assert "\x1b" not in out and "\x9b" not in out and "[bold]" in out


def test_a_missing_extra_gets_a_hint(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    status, _, err = run("-", b"PAR1\0")
    assert status == 2 and '"data" extra' in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--n 5", "both --n and --r"),
        ("d.csv --n 5 --r 0", "either a FILE"),
        ("--n 5 --r 5", "between 0 and 4"),
        ("--n five --r 0", "--n must be a number"),
        ("--n 5 --r 0 --label 1", "need a FILE"),
        ("d.csv --delta 95", "--delta must lie"),
        ("d.csv --iid-error 15", "between 0 and 1"),
        ("--target 0", "--target must lie"),
        ("d.csv --plot p.doc", "must end in"),
        ("d.csv --plot no/p.png", "no folder"),
        ("d.csv --label knd", "did you mean 'kind'"),
        ("absent.csv", "absent.csv: cannot read"),
        (".", "is a folder"),
        ("", "standard input: is empty"),
    ],
)
def test_bad_input_exits_with_2(run, arguments, message):
    status, out, err = run(arguments)
    assert (status, out) == (2, "") and message in err


def test_good_turing_is_reported_with_the_advice_to_choose_beforehand(run):
    out = run("--n 100000 --r 80000 --singletons 15000")[1]
    assert "0.864674" in out and "good_turing_bound" in out and "after seeing the data" in out
    answer = json.loads(run("d.csv --ignore id --json")[1])
    assert (answer["singletons"], answer["good_turing"]) == (1, 1)
    assert run("d.csv --singletons 1")[0] == run("--n 10 --r 1 --singletons 9")[0] == 2
