"""One view of each result, in a terminal, a notebook, a chart and a paper."""

import subprocess
import sys
from html.parser import HTMLParser

import pytest

import symnfl
from symnfl.counterexamples.charts import charts
from symnfl.display import as_text
from symnfl.present import terminal
from symnfl.present.blocks import Line, Table

SOURCE = """
conjecture fair(P: Dist[Fin[2] -> Bool], x: Real):
    assume P([True, False]) == 3/4 and P([False, False]) == 1/4 and x * x == 2 and x < 0
    show x * P([True, False]) > 1/3
"""
HEAVY = {"z3", "cvc5", "flint", "lark", "networkx", "jinja2", "matplotlib", "prompt_toolkit", "watchfiles"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data if self.lasttag != "style" else ""


@pytest.fixture(scope="module")
def verification():
    return symnfl.verify(SOURCE)


def test_a_notebook_says_what_a_terminal_says(verification):
    def letters(text):
        return "".join(text.replace("=", "").split())

    prior = symnfl.Prior({"++": 0.75, "-+": 0.25})
    for result in (verification, verification[0].counterexample, prior, symnfl.analyse_prior(prior)):
        page = Page(result._repr_html_())
        assert "3/4" in page.text and "table" in page.tags
        assert letters(page.text) == letters(as_text(result))


def test_a_users_text_stays_text():
    prior = symnfl.Prior({"++": 1}, cases=["<script>{{ 7 * 7 }}", "[bold]\x1b[2J\n"])
    page = Page(prior._repr_html_())
    assert "script" not in page.tags and "<script>{{ 7 * 7 }}" in page.text
    assert r"[bold]\x1b[2J\n" in as_text(prior)


def test_a_chart_has_both_sides_as_numbers(verification):
    *tables, failure = charts(verification[0].counterexample, complete=False)
    assert [chart.title for chart in tables] == ["P  (0 elsewhere)", "Marginals of P"]
    assert [row.number for row in failure.rows] == pytest.approx([-0.75 * 2**0.5, 1 / 3], abs=1e-5)
    assert failure.limits == (failure.rows[0].number, failure.rows[1].number)


def test_no_number_is_cut_to_fit():
    digits = "1234567890" * 100
    lines = terminal.as_text([Table([["a", digits], ["bb", "1"]], kind="numbers"), [Line(digits)]])
    assert lines.split("\n") == [f"a   {digits}", f"bb  {'1':>1000}", f"  {digits}"]


def test_a_long_fraction_keeps_both_its_parts_and_its_distance_from_a_round_number():
    found = symnfl.verify("conjecture c:\n    show 1 - (2/3) ** 1000 == 1\n")[0].counterexample
    top, bottom = str(3**1000 - 2**1000), str(3**1000)
    fraction = f"{top[:8]}...{top[-8:]} [478 digits]/{bottom[:8]}...{bottom[-8:]} [478 digits]"
    assert f"= {fraction} (about 1 - 8.1e-177)" in as_text(found)


def test_help_and_a_warm_run_load_nothing_heavy(tmp_path):
    def loaded(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "symnfl", *arguments]
        lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
        return HEAVY & {line.rpartition("|")[2].strip() for line in lines}

    (tmp_path / "a.nfl").write_text(SOURCE)
    assert loaded("verify", tmp_path / "a.nfl")
    assert loaded("verify", tmp_path / "a.nfl") == loaded("--help") == set()
