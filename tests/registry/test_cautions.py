"""Notation that a reader may take to mean something else gets a warning, and keeps its verdict."""

import pytest

from tests.frontend.support import load

HEAD = """
def last(s: Seq[Int]): Int = s[-1]
def cube_root(x: Real): Real = x ** (1/3)
conjecture c[X](x: Real, n: Nat, s: Seq[Int], P: Dist[X], A: Set[X], B: Set[X]):
"""


@pytest.mark.parametrize(
    ("body", "quoted"),
    [
        ("show s[-1] == 0", ["s[-1]"]),
        ("show last(s) == last(s + s)", ["s[-1]"]),
        ("show s[-1:] == s[:-1] and s[0] == 0", []),
        ("show P(A | B) >= P(A)", ["A | B"]),
        ("show P((A | B)) >= P(A & B)", []),
        ("show (-8) ** (1/3) != -2", ["(-8) ** (1/3)"]),
        ("show x ** (2/3) >= 0", ["x ** (2/3)"]),
        ("assume x > 0\n    show x ** (1/3) > 0", []),
        ("show n ** (1/3) + x ** 0.5 + x ** 2.0 >= cube_root(8)", []),
    ],
)
def test_what_is_cautioned_against(body, quoted):
    [statement] = load(f"{HEAD}    {body}").statements
    assert [it.message.split("`")[1] for it in statement.cautions] == quoted


def test_a_caution_is_a_warning_beside_the_verdict(run, write):
    [result] = run(write("c.nfl", "conjecture c:\n    show [4, 5][-1] == 0"))
    [warning] = result.warnings
    assert result.status == "proved"
    assert warning.startswith("line 2: `[4, 5][-1]` is out of range")
