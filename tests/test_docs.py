"""The examples in the README and the manual run as written. docs/contributing.md gives the rules."""

import doctest
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?:[ ]*<!-- file: (?P<file>\S+) -->\s*?\n)?[ ]*```(?P<language>\w*)\n(?P<body>.*?)^[ ]*```$",
    re.MULTILINE | re.DOTALL,
)
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<expected>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def first_missing_line(expected, output):
    """Lines must occur in order, whatever the spacing; `...` skips any text."""
    output, position = " ".join(output.split()), 0
    for line in expected.splitlines():
        for piece in line.split("..."):
            piece = " ".join(piece.split())
            position = output.find(piece, position)
            if position < 0:
                return line
            position += len(piece)
    return None


def run_commands(body, where):
    assert body.startswith("$ "), f"{where}: a console block starts with `$ `"
    for command, expected in COMMAND.findall(body):
        run = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
        )
        shown = f"{where}\n$ {command}\n{run.stdout}"
        status = re.search(r"# exit (\d+)$", command)
        assert run.returncode == (int(status[1]) if status else 0), shown
        missing = first_missing_line(expected, run.stdout)
        assert missing is None, f"{shown}\nmissing: {missing}"


def run_doctest(body, where, names):
    test = doctest.DocTestParser().get_doctest(body, names, where, where, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


def save(name, body):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(body, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, tmp_path, monkeypatch):
    from symnfl.frontend.loader import Loader

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {}
    if re.search(r"^\$ .*--coq", text, re.MULTILINE) and not shutil.which("coqc"):
        pytest.skip("Coq is not installed")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("body"))
        body, where = textwrap.dedent(block["body"]), f"{page.name}:{line}"
        if block["file"]:
            save(block["file"], body)
        elif block["language"] == "nfl" and (named := re.match(r"# (\S+\.nfl)\n", body)):
            save(named[1], body)
            Loader().load(Path(named[1]))
        elif block["language"] == "console":
            run_commands(body, where)
        elif block["language"] == "pycon":
            run_doctest(body, where, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_expected_output_must_come_in_order():
    assert first_missing_line("a  b\n...\nc ... e\n", "a b\nx\nc d e") is None
    assert first_missing_line("c\na\n", "a b c") == "a"
