"""The prompt in a pseudo-terminal, with a real worker."""

import os
import sys

import pytest

import symnfl

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

SLOW = "all(i + j + k >= 0 for i in range(10 ** 6) for j in range(10 ** 6) for k in range(10 ** 6))"


def test_a_conversation(file):
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
    words = ["-m", "symnfl", "explore", file.name, "even"]
    child = pexpect.spawn(
        sys.executable, words, cwd=file.parent, env=environment, encoding="utf-8", timeout=120
    )
    child.delaybeforesend = None

    def say(keys, *expected):
        child.expect_exact("explore>")
        child.send(keys + "\r")
        for text in expected:
            child.expect_exact(text)

    try:
        child.expect_exact("█")
        say("max(D(a) for a in A) + 41", "42")
        say("\x1b[A\x1b[D\x1b[D7\x05", "742")  # the line before, edited
        say("next", "counterexample 2")
        say("size A=3", "Fin[3]")
        say("where D(0) == 2/7", "counterexample 1", "2/7")
        say("where False", "Nothing has changed")
        say("save found.nfl", "Wrote found.nfl")
        say("save found.nfl", "already exists")
        say("back", "counterexample 1")
        say("back", "counterexample 2")
        say("D(0) +", "error")
        child.expect_exact("explore>")
        child.send("fall\t")
        child.expect_exact("ing")
        child.send("(9, 3)\r")
        child.expect_exact("504")
        say(f"where {SLOW}", "searching")
        child.sendintr()
        child.expect_exact("Stopped.")
        say("next", "counterexample 3")
        child.expect_exact("explore>")
        child.sendeof()
        child.expect(pexpect.EOF)
    finally:
        child.close(force=True)
    assert child.exitstatus == 0
    assert "2/7" in (file.parent / "found.nfl").read_text()


def test_the_clock_stops_a_search(file):
    result = symnfl.explore(file, "even", where=SLOW, timeout=0.05)
    assert result.counterexamples == [] and "the time ran out" in result.note
