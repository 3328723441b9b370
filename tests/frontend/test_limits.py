"""Past a limit of the language comes a refusal; just within it, everything still works."""

import pickle

import pytest

from symnfl import limits
from symnfl.exact.instances import Instance, judge
from symnfl.frontend.loader import Loader
from symnfl.logic.build import TRUE, number
from symnfl.logic.printer import show
from symnfl.logic.types import REAL
from tests.frontend.support import ROOT, load, refusal

NEAR, PAST = limits.NESTING - 10, 20 * limits.NESTING


def claiming(claim, before="", lets=""):
    return f"{before}\nconjecture c(x: Real, b: Bool):\n{lets}\n  show {claim}\n"


def steps(first, following, count):
    return "\n".join([first, *(following.format(i + 1, i) for i in range(count))])


TOO_MUCH = {
    "brackets": (claiming("(" * PAST + "b" + ")" * PAST), "nested"),
    "sum": (claiming(" + ".join("x" * PAST) + " > 0"), "nested"),
    "implications": (claiming(" implies ".join("b" * PAST)), "nested"),
    "negations": (claiming("not " * PAST + "b"), "nested"),
    "calls": (claiming("x" + "(x)" * PAST), "nested"),
    "comparisons": (claiming(" < ".join("x" * 1500)), "nested"),
    "filters": (claiming("all(b for t in Bool" + " if b" * 1500 + ")"), "nested"),
    "clauses": (claiming("all(b" + " for t in Bool" * 101 + ")"), "at most 100"),
    "blocks": (claiming("b\n  proof:" + "".join(f"\n{' ' * i}have b:" for i in range(3, 600))), "nested"),
    "exponent": (claiming("1e999999999 > 0"), "exponent"),
    "small exponent": (claiming("1e-" + "9" * 5000 + " > 0"), "exponent"),
    "digits": (claiming("9" * (limits.NUMERAL_DIGITS + 1) + " > 0"), "digits"),
    "fin": (claiming("card(Fin[" + "9" * 5000 + "]) > 0"), "at most"),
    "scope": (claiming("b\n  scope x <= " + "9" * 5000), "whole number"),
    "aliases": (steps("type T0 = Bool", "type T{0} = T{1} * T{1}", 99), "parts"),
    "type arguments": (steps("def f0[A]: Int = card(A)", "def f{0}[A]: Int = f{1}[A * A]", 99), "parts"),
    "tuples": (claiming("b", lets=steps("  let y0 = x", "  let y{0} = (y{1}, y{1})", 99)), "parts"),
    "doubling lets": (
        claiming("b", lets=steps("  let y0 = x", "  let y{0} = y{1} * y{1}", 99)),
        "operations",
    ),
    "chained lets": (claiming("b", lets=steps("  let y0 = x", "  let y{0} = -y{1}", 1100)), "nested"),
    "chained defs": (steps("def f0: Real = 1", "def f{0}: Real = f{1}", 1100), "nested"),
    "hypotheses": (claiming("b", lets="  assume b\n" * 600), "at most 500"),
    "file": ("#" * (limits.FILE_BYTES + 1), "bytes"),
}
WITHIN = {
    "brackets": claiming("(" * NEAR + "b" + ")" * NEAR),
    "sum": claiming(" + ".join("x" * NEAR) + " > 0"),
    "implications": claiming(" implies ".join("b" * NEAR)),
    "calls": claiming("abs(" * NEAR + "x" + ")" * NEAR + " > 0"),
    "binders": claiming("sum(" * NEAR + "x" + " for t in Fin[1])" * NEAR + " > 0"),
    "lets": claiming("y980 > 0", lets=steps("  let y0 = x", "  let y{0} = abs(y{1})", 980)),
    "defs": claiming(
        "f240(x) > 0", steps("def f0(x: Real): Real = x", "def f{0}(x: Real): Real = f{1}(x) + 1", 240)
    ),
    "hypotheses": claiming("b", lets="  assume b\n" * NEAR),
    "long list": claiming(f"len({list(range(3000))}) > 0"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_past_a_limit(case):
    text, words = TOO_MUCH[case]
    error = refusal(load, text)
    assert words in error.message
    assert len(str(error)) < 1000


@pytest.mark.parametrize("case", WITHIN)
def test_within_the_limits(case):
    [statement] = load(WITHIN[case]).statements
    assert judge(statement, Instance({}, {"x": number(1, REAL), "b": TRUE})).claim_holds
    assert show(statement.formula).startswith("all(")
    assert pickle.loads(pickle.dumps(statement.formula)) is statement.formula


def test_guessing_types_again_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "INFERENCE_RETRIES", 200)
    text = "b"
    for _ in range(12):
        text = f"(0, k, {text}) == (k, 0, b)"
    assert "too hard to infer" in refusal(load, claiming(f"all({text} for k in Fin[2])")).message


def test_a_long_chain_of_imports(tmp_path):
    for i in range(limits.IMPORT_DEPTH + 5):
        (tmp_path / f"m{i}.nfl").write_text(f"import m{i + 1}")
    assert "imports are nested" in refusal(Loader(tmp_path / "library").load, tmp_path / "m0.nfl").message


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.nfl").open("wb") as file:
        file.truncate(limits.FILE_BYTES * 2)
    assert "bytes" in refusal(Loader(tmp_path).load, tmp_path / "large.nfl").message


@pytest.mark.parametrize(
    "name",
    [
        "FILE_BYTES",
        "IMPORT_DEPTH",
        "NESTING",
        "NUMERAL_DIGITS",
        "NUMERAL_EXPONENT",
        "TERM_DEPTH",
        "TERM_SIZE",
    ],
)
def test_the_manual_states_the_limit(name):
    assert f"| {getattr(limits, name):,} " in (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
