"""Every bad declaration is reported, the good ones stay, and none of those changes its meaning."""

import pickle
from textwrap import dedent

import pytest

from symnfl.frontend.loader import Loader
from symnfl.frontend.names import error_messages
from tests.frontend.support import load, refusal

BEFORE, AFTER = "lemma before:\n    show 1 < 2\n\n", "\nlemma after(x: Real):\n    show x == x\n"
USER = "\nlemma user:\n    show abs(-1) == 1\n"


@pytest.fixture
def check(tmp_path):
    def check(text, **beside):
        for name, content in beside.items():
            (tmp_path / f"{name}.nfl").write_bytes(content.encode())
        return Loader(tmp_path / "library").check_text(dedent(text), str(tmp_path / "main.nfl"))

    return check


def names(module):
    return [it.name for it in module.statements], [name.text for name in module.skipped]


@pytest.mark.parametrize(
    "bad",
    [
        "def f: Int = 1/2",
        "def f: Int = 1 +",
        "def f: Int = (1 + [2",
        "def f: Int = 1)",
        "def f: Int = 2 ^ 3",
        "def f: Int =\n1",
        'lemma c:\n    source "open (\n    show True',
        "lemma c:",
        "lemma c:\n    show True\n  show True",
        "lemma c:\n    show True\n    proof:\n        use nothing",
        "Theorem c:\n    show True",
        "some stray words",
        "let k = 3",
        "type T = Tpye",
        "import nowhere",
        "def before: Int = 1",
    ],
)
def test_a_mistake_spoils_no_other_declaration(check, bad):
    module = check(BEFORE + bad + AFTER)
    assert names(module) == (["before", "after"], [])
    [error] = module.errors
    assert 4 <= error.place.line <= 4 + bad.count("\n")


def test_mistakes_come_in_order_and_loading_raises_them_all(check):
    text = "def a: Int = True + ()\ndef b: Bool = 1\nimport nowhere\ndef c: Int = $\ndef d: Int = b\n"
    assert [error.place.line for error in check(text).errors] == [1, 2, 3, 4]
    error = refusal(load, text)
    assert str(error).count(": error: ") == 4 and str(error).endswith("d (line 5)")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize(
    "bad",
    [
        "def abs(k: Int): Int = oops",
        "def abs(k: Int): Int = (k",
        "def abs'(k: Int): Int = k",
        "deff abs(k: Int): Int = k",
        "def f: Int = 1\n Def abs(k: Int): Int = k",
        "def [X] abs(k: Int): Int = k",
        "include mine",
        "use mine",
        "abs(k: Int): Int = k",
        "let abs = lambda (k: Int): k",
        "def f: Int = 1\n  def abs(k: Int): Int = k",
        "def f: Int = (1\ndef abs(k: Int): Int = f",
        'def f: Int =\n    """Open\n    1\ndef abs(k: Int): Int =\n    """Doc."""\n    k',
        "def abs(k: Int): Int = k\ndef abs(k: Int): Int = -k",
        "def abs(k: Int): Int = k\n  + 1",
        "def abs(k: Int): Int = k\n+ 1",
        "import broken",
        "import binary",
        "import mien",
        "import mine.nfl",
        "improt mine",
        "from mine import abs",
    ],
)
@pytest.mark.parametrize("first", ["", "import other\n\n"])
def test_a_bad_declaration_still_hides_the_built_in_and_the_imported_name(check, first, bad):
    good = "def abs(k: Int): Int = k"
    module = check(first + bad + USER + AFTER, mine=good, other=good, broken=f"{good} +", binary="\0")
    statements, skipped = names(module)
    assert statements == ["after"] and "user" in skipped
    assert "user (line" in error_messages(module)[-1]


def test_a_failed_import_hides_a_built_in_type_that_a_file_beside_declares(check):
    assert names(check("import mien" + AFTER, mine="type Real = Int")) == ([], ["after"])


@pytest.mark.parametrize(
    "line",
    [
        "show False",
        "\nshow False",
        "\nscope x <= 1",
        "and False",
        "x > 0",
        "\nShow x > 0",
        "\nlet y = x\n    show y > 0",
    ],
)
def test_no_statement_is_checked_without_a_line_that_slipped_into_the_margin(check, line):
    assert names(check(f"lemma c:\n    show True\n{line}{AFTER}")) == (["after"], [])


def test_a_bad_statement_is_neither_cited_nor_used_unasked(check):
    module = check("""
        lemma bad(x: Real):
            show x == oops
            trigger abs(x)
        lemma cites:
            show True
            proof:
                use bad
        lemma further:
            show True
            proof:
                use cites
        lemma free:
            show True
    """)
    assert names(module) == (["free"], ["cites", "further"])
    assert "bad" not in [lemma.name for lemma in module.statements[0].auto_lemmas]


def test_the_good_names_of_an_imported_file_can_be_used(check):
    module = check("import low\nlemma c:\n    show a == 1", low="def a: Int = 1\ndef b: Int = oops")
    assert names(module) == (["c"], [])
    [message] = error_messages(module)
    assert "low.nfl:2:14" in message


def test_a_dangling_link_is_not_passed_over_for_the_library(tmp_path):
    (tmp_path / "learning.nfl").symlink_to(tmp_path / "gone.nfl")
    [error] = Loader().check_text("import learning\n", str(tmp_path / "main.nfl")).errors
    assert "no such file" in str(error)
