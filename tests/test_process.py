"""How the process ends when it is interrupted, or its output cannot be written."""

import os
import subprocess
import sys

import pytest

# Printed by typer's parser, by `print`, and by rich.
COMMANDS = ["--help", "--version", "list a.nfl"]


def run(command, folder, **streams):
    (folder / "a.nfl").write_text("theorem a:\n    show 1 < 2\n")
    words = [sys.executable, "-m", "symnfl", *command.split()]
    done = subprocess.run(words, cwd=folder, text=True, **{"stderr": subprocess.PIPE} | streams)
    return done.returncode, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_closed_pipe_is_not_a_refutation(command, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        assert run(command, tmp_path, stdout=pipe) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(tmp_path):
    with open("/dev/full", "w") as full:
        assert run("list a.nfl", tmp_path, stdout=full) == (2, "symnfl: No space left on device\n")
        assert run("--version", tmp_path, stdout=full, stderr=full) == (2, None)


@pytest.mark.parametrize("wrapper", ["raise", "raise ImportError('initialization failed')"])
def test_ctrl_c_during_an_import_is_quiet(wrapper, tmp_path):
    (tmp_path / "typer.py").write_text(f"try:\n    raise KeyboardInterrupt\nexcept:\n    {wrapper}\n")
    assert run("--version", tmp_path) == (130, "")
