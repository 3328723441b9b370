"""How bad input is shown, and the hints for notation from elsewhere."""

import pickle

import pytest
from rich.cells import cell_len

from tests.frontend.support import load, marked, refusal

HEADING = "conjecture c[X](x: Real, b: Bool, prior: Dist[X], s: Seq[X]):\n    "


def test_the_whole_message():
    error = refusal(load, HEADING + "show all(priro(z) > 0 for z in X)")
    assert str(error) == (
        "<string>:2:14: error: unknown name `priro`\n"
        "        show all(priro(z) > 0 for z in X)\n"
        "                 ^^^^^\n"
        "hint: did you mean `prior`?"
    )
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize(
    ("line", "place", "hint"),
    [
        ("show x = 1", "=", "`==`"),
        ("show x ^ 2 >= 0", "^", "`**`"),
        ("show x² >= 0", "²", "`**`"),
        ("show x > 0 -> x >= 0", "->", "`implies`"),
        ("show b → b", "→", "`implies`"),
        ("show b => b", "=>", "`implies`"),
        ("show b <=> b", "<=>", "`iff`"),
        ("show b && b", "&&", "`and`"),
        ("show forall z in X: b", "z", "all(claim for x in X)"),
        ("show forall(z in X, b)", "forall", "all(claim for x in X)"),
        ("show any z in X: b", "z", "any(claim for x in X)"),
        ("show ∀ z", "∀", "all(claim for x in X)"),
        ("show true", "true", "`True`"),
        ("show 2x == x", "x", "`2 * x`"),
        ("show 2(x) == x", "2", "`*`"),
        ("show x! > 0", "!", "factorial"),
        ("show x' > 0", "'", "x2"),
        ("show x == 0,5", ",", "point"),
        ("show x +", "", "brackets"),
        ("show (x > 1", "(", "add `)`"),
        ("show (x > 1]", "]", "write `)`"),
        ("show b iff b iff b", "iff", "does not chain"),
        ("show b == not b", "not", "brackets"),
        ("show if b then b else b", "if", "a if condition else b"),
        ("show x in {1: 2, 3}", "}", "or a set"),
        ("show sum(1 for z in prior) > 0", "prior", "x ~ D"),
        ("show sum(1 for k in 3) > 0", "3", "range(n)"),
        ("show ln(x) > 0", "ln", "`log`"),
        ("show x\u200b > 0", "\u200b", "delete"),
        ('source "open', '"', "quotes"),
        ("shwo b", "shwo", "`show`"),
        ("x > 0", "x", "`show`"),
        ("y = 1", "y", "let name = value"),
        ("assume: b", ":", "leave out the `:`"),
        ("show b\n        and b", "and", "brackets"),
        ("show b\n  show b", "show", "line it up"),
        ("show b\n\tshow b", "show", "tabs"),
    ],
)
def test_hints_in_a_statement(line, place, hint):
    error = refusal(load, HEADING + line)
    assert marked(error) == place
    assert hint in error.hint


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("conjecture c\n    show True", "end the line with `:`"),
        ("Theorem c:\n    show True", "`theorem`"),
        ("def f(x: Real) -> Real:\n    x", "def name(x: Type): Type = value"),
        ("def f(x: Real): Real =\n    return x", "leave out `return`"),
        ("def f(x: float): Real = x", "`Real`"),
        ("def f(lambda: Real): Real = 1", "reserved"),
        ("from learning import risk", "import name"),
        ("// a comment", "`#`"),
        ("show True", "indented block"),
    ],
)
def test_hints_in_a_declaration(text, hint):
    assert hint in refusal(load, text).hint


@pytest.mark.parametrize("before", ["", "误差 + ", "x\u0304 + ", "1 +\t", "1 + " * 300])
def test_the_caret_stands_under_the_mistake(before):
    text = f"def 误差: Int = 1\ndef x\u0304: Int = 1\ndef f: Int =\n\t{before}oops{' + 1' * 100}"
    _, line, caret, *_ = str(refusal(load, text)).split("\n")
    assert cell_len(line[: line.index("oops")]) == caret.index("^^^^")
    assert len(line) < 200


def test_a_terminal_obeys_nothing_in_the_message():
    shown = str(refusal(load, "def f: Int = oops # \x1b[2J\x07\u202e"))
    assert "oops" in shown
    assert shown.replace("\n", "").isprintable()
