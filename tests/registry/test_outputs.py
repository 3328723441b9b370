"""No output destroys an input or a user's file, and no input is missed."""

import json
import os
import stat
from pathlib import Path

import pexpect
import pytest

import symnfl as api
from symnfl.cli.prompt import Repl
from symnfl.explorer.explorer import Explorer
from symnfl.explorer.frames import Narrowing
from symnfl.explorer.worker_session import WorkerSession
from symnfl.files import write_atomically
from symnfl.frontend.loader import AXIOMS_FILE, library_folder
from symnfl.registry.lookup import find_files, find_statement

TRUE = "lemma {}(x: Real):\n    assume x > 1\n    show x * x > 1\n"
FALSE = TRUE.replace("x * x > 1", "x * x > 2")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def sources(write, tmp_path):
    """`g.nfl`, the files that it imports, and other names for them."""
    write("deep.nfl", "def one: Real = 1\n")
    write("near.nfl", "import deep\ndef two: Real = one + one\n")
    g = write("g.nfl", "import near, learning\nconjecture c(x: Real):\n    show x < two\n")
    (tmp_path / "here").symlink_to(".")
    for suffix in ("nfl", "svg"):
        (tmp_path / f"soft.{suffix}").symlink_to("deep.nfl")
        (tmp_path / f"hard.{suffix}").hardlink_to(g)
    before = contents(tmp_path)
    yield g
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "output", ["g.nfl", "near.nfl", "deep.nfl", "here/g.nfl", "soft.nfl", "hard.nfl", "soft.svg", "hard.svg"]
)
def test_explore_replaces_no_input(symnfl, sources, output):
    option = "--plot" if output.endswith("svg") else "--save"
    assert "one of the inputs" in symnfl("explore", "g.nfl", "c", option, output, "--force", status=2).err


def test_nor_does_the_prompt_or_the_api(sources, tmp_path, capsys):
    found = api.explore(sources)
    for write, name in ((found.save, "g.nfl"), (found.save, "soft.nfl"), (found.plot, "hard.svg")):
        with pytest.raises(api.InputError, match="one of the inputs"):
            write(tmp_path / name, overwrite=True)
    with pytest.raises(api.InputError, match="would hide the learning"):
        found.save(tmp_path / "learning.nfl")
    with WorkerSession() as session:
        explorer = Explorer(*find_statement("c", sources), Narrowing(), session)
        explorer.next()
        for line in (f"save {tmp_path / 'near.nfl'} --force", f"plot {tmp_path / 'soft.svg'} --force"):
            Repl(explorer).answer(line)
            assert "one of the inputs" in capsys.readouterr().out


@pytest.mark.parametrize("bundled", [AXIOMS_FILE, library_folder() / "sums.nfl"], ids=lambda path: path.name)
def test_the_library_is_an_input_too(symnfl, sources, bundled, monkeypatch):
    monkeypatch.delattr("os.replace")  # so that a fault here cannot damage the checkout
    assert (
        "one of the inputs"
        in symnfl("explore", "g.nfl", "c", "--save", str(bundled), "--force", status=2).err
    )


def test_bound_does_not_draw_over_its_data(symnfl, write, tmp_path):
    pytest.importorskip("matplotlib")
    data = write("data.csv", "a,b\n1,2\n3,4\n")
    (tmp_path / "plot.svg").symlink_to(data)
    assert "one of the inputs" in symnfl("bound", "data.csv", "--plot", "plot.svg", "--force", status=2).err
    said, status = pexpect.run(
        "sh -c 'symnfl bound - --plot plot.svg --force < data.csv'", cwd=tmp_path, withexitstatus=True
    )
    assert status == 2 and b"one of the inputs" in said
    assert data.read_text() == "a,b\n1,2\n3,4\n"


def test_a_report_or_a_query_replaces_no_input(symnfl, write, tmp_path):
    source = write("a.nfl", TRUE.format("t"))
    (tmp_path / "out").mkdir()
    for name in ("index.html", "a.t.001.smt2"):
        (tmp_path / "out" / name).symlink_to(source)
    assert "holds no earlier report" in symnfl("report", "a.nfl", "-o", "out", status=2).err
    assert "one of the inputs" in symnfl("verify", "a.nfl", "--emit-smt", "out", "--force", status=2).err
    assert source.read_text() == TRUE.format("t")


def test_force_keeps_a_link_and_a_mode(symnfl, write, tmp_path):
    target = write("elsewhere/idea.nfl", "mine")
    target.chmod(0o640)
    (tmp_path / "idea.nfl").symlink_to(target)
    symnfl("new", "idea", "--force")
    assert (tmp_path / "idea.nfl").is_symlink() and "conjecture idea" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_force_replaces_only_a_regular_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(api.InputError, match="not a regular file"):
        write_atomically(tmp_path / "pipe", "text", overwrite=True)
    assert (tmp_path / "pipe").is_fifo()


def test_new_warns_when_it_hides_a_bundled_module(symnfl):
    assert "`import learning`" in symnfl("new", "learning").err
    assert not symnfl("new", "idea").err


def test_linked_folders_are_followed_once_and_loops_are_not(write, tmp_path):
    for name in ("top/a.nfl", "top/sub/b.nfl", "outside/c.nfl", "unrelated.nfl"):
        write(name, "")
    links = {
        "one": "../outside",
        "two": "../outside",
        "alias": "sub",
        "sub/up": "..",
        "out": "..",
        "self": "self",
    }
    for name, target in (links | {"../outside/back": "../top", "same.nfl": "a.nfl"}).items():
        (tmp_path / "top" / name).symlink_to(target)
    files, errors = find_files([tmp_path / "top"])
    assert ([file.name for file in files], errors) == (["a.nfl", "b.nfl", "c.nfl"], [])


def test_an_unreadable_folder_hides_no_other(symnfl, write, monkeypatch):
    for name in "abc":
        write(f"top/{name}/{name}.nfl", TRUE.format(name))
    listdir = os.listdir

    def locked(folder="."):  # a mode would not stop root
        if Path(folder).name == "b":
            raise PermissionError(13, "Permission denied")
        return listdir(folder)

    monkeypatch.setattr(os, "listdir", locked)
    printed = symnfl("verify", "top", "--json", status=2)
    assert [result["name"] for result in json.loads(printed.out)["results"]] == ["a", "c"]
    assert f"{Path('top/b')}: cannot read" in printed.err


def test_outdated_queries_go_and_nothing_else(symnfl, write, tmp_path):
    def statements():
        return {path.name.split(".")[1] for path in (tmp_path / "smt").glob("[ab].*.001.smt2")}

    write("a.nfl", "".join(map(TRUE.format, ["kept", "broken", "dropped"])))
    write("b.nfl", TRUE.format("other"))
    symnfl("verify", "a.nfl", "b.nfl", "--emit-smt", "smt")
    ours = (tmp_path / "smt/a.broken.001.smt2").read_text()
    mine = [
        write("smt/copy.smt2", ours),
        write("smt/a.broken.099.smt2", "mine"),
        write("smt/notes.txt", ours),
    ]
    write("a.nfl", TRUE.format("kept") + FALSE.format("broken"))
    assert "a.broken.001.smt2 is outdated" in symnfl("verify", "a.nfl", "--emit-smt", "smt", status=1).err
    assert statements() == {"kept", "broken", "dropped", "other"}
    symnfl("verify", "a.nfl", "--only", "broken", "--emit-smt", "smt", "--force", status=1)
    assert statements() == {"kept", "dropped", "other"}
    symnfl("verify", "a.nfl", "--emit-smt", "smt", "--force", status=1)
    assert statements() == {"kept", "other"} and all(path.exists() for path in mine)


def test_watch_replaces_its_own_queries(write, tmp_path):
    write("a.nfl", TRUE.format("t"))
    command = "symnfl verify a.nfl --watch --emit-smt smt --jobs 1"
    with pexpect.spawn(command, cwd=tmp_path, encoding="utf-8", timeout=120) as terminal:
        terminal.expect("1 proved.*Watching")
        first = contents(tmp_path / "smt")
        write("a.nfl", TRUE.format("t").replace("x > 1\n    show", "x > 3\n    show"))
        terminal.expect("1 proved.*Watching")
        assert first and contents(tmp_path / "smt") != first
        write("a.nfl", FALSE.format("t"))
        terminal.expect("1 refuted.*Watching")
        assert contents(tmp_path / "smt") == {}
