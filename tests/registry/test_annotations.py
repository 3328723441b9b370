"""A constant that is not the `Nat`, `Prob` or `Dist` that it is called gets a warning."""

import pytest

from symnfl.exact.annotations import violations
from tests.frontend.support import load

DEFINITIONS = """
type Channel[A, B] = A -> Dist[B]
def flip(p: Prob): Dist[Bool] = lambda b: p if b else 1 - p
def die: Dist[Fin[6]] = lambda k: 0.16
def halves[A]: Dist[A] = lambda a: 1/2
def uniform[A]: Dist[A] = lambda a: 1 / card(A)
def on[A](S: A -> Bool): Dist[A] = lambda a: S(a) / sum(S(b) for b in A)
def row(i: Fin[2]): Dist[Fin[2]] = [0.5, 0.5] if i == 0 else [0.5, 0.4]
def twice(t: Real): Prob = 2 * t
def scaled(t: Real, k: Nat): Prob -> Real = lambda p: p * t * k
def expect[A](D: Dist[A], f: A -> Real): Real = sum(D(a) * f(a) for a in A)
def inner: Real =
    let q: Prob = 7
    q
def constant(t: Real): Prob = 1.5
def outer: Real = inner
def falling(k: Nat): Nat = 1 if k <= 0 else k * falling(k - 1)
"""


def warnings(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    [it] = load(f"{DEFINITIONS}conjecture c[X](x: Real, g: Nat -> Real):\n{body}    show True").statements
    return list(
        violations([(a.text, a.constant, a.declared) for a in it.annotations], it.hypotheses).values()
    )


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("let D: Dist[Fin[3]] = [0.4, 0.1, 0.3]", "`D` is annotated Dist, but sums to 0.8"),
        ("let D: Dist[Bool] = {True: 1/3, False: 1/3}", "`D` is annotated Dist, but sums to 2/3"),
        ("let D: Dist[Fin[2]] = [1.5, -0.5]", "`D` is annotated Dist, but has the weight -0.5"),
        ("let D: Dist[Fin[3]] = lambda k: 0.333333333", "`D` is annotated Dist, but sums to 0.999999999"),
        ("let p: Prob = sqrt(2)", "`p` is annotated Prob, but is sqrt(2), above 1"),
        ("let k: Nat = 2 - 3", "`k` is annotated Nat, but is -1, below 0"),
        ("let p, q: Prob * Prob = x, 2", "`2` is annotated Prob, but is 2, above 1"),
        ("let (p: Prob, q) = (2.0, 3)", "`p: Prob` is annotated Prob, but is 2, above 1"),
        ("let y = (1 + 1/2: Prob)", "`1 + 1/2` is annotated Prob, but is 1.5, above 1"),
        ("let y = die(0)", "`die` is annotated Dist, but sums to 0.96"),
        ("let y = twice(0.7)", "`twice(0.7)` is annotated Prob, but is 1.4, above 1"),
        ("let y = row(1)", "`row(1)` is annotated Dist, but sums to 0.9"),
        ("let y = sum(row(i)(0) for i in Fin[2])", "`row(1)` is annotated Dist, but sums to 0.9"),
        ("let y = scaled(x, -1)", "`-1` is annotated Nat, but is -1, below 0"),
        ("let y = scaled(x, 1)(3)", "`3` is annotated Prob, but is 3, above 1"),
        ("let y = expect([0.5, 0.6], lambda k: x)", "`[0.5, 0.6]` is annotated Dist, but sums to 1.1"),
        ("let y = (lambda (p: Prob): p * x)(9.5)", "`9.5` is annotated Prob, but is 9.5, above 1"),
        (
            "let y = (lambda (t: Real): lambda (k: Nat): t * k)(x)(-2)",
            "`-2` is annotated Nat, but is -2, below 0",
        ),
        (
            "let f = lambda (t: Real, k: Nat): t * k\n    let y = f(x, -2)",
            "`-2` is annotated Nat, but is -2, below 0",
        ),
        ("let y = g(-1)", "`-1` is annotated Nat, but is -1, below 0"),
        ("let y = constant(x)", "`1.5` is annotated Prob, but is 1.5, above 1"),
        ("let y = outer", "`q` is annotated Prob, but is 7, above 1"),
        ("let W: Channel[Fin[2], Fin[2]] = [[1, 0], [1, 1]]", "`W(1)` is annotated Dist, but sums to 2"),
        ("let s: Seq[Nat * Prob] = [(1, 1), (2, 2)]", "`s[1][1]` is annotated Prob, but is 2, above 1"),
        ("let t: Int -> Prob = {5: 2}", "`t(5)` is annotated Prob, but is 2, above 1"),
        ("let y = halves[X]", "`halves` is annotated Dist, but sums to 1.5 when card(X) == 3"),
        ("let D: Dist[Fin[1]] = [2]\n    let y = expect(D, D)", "`D` is annotated Dist, but sums to 2"),
    ],
)
def test_a_false_annotation(line, warning):
    assert warnings(line) == [warning]


@pytest.mark.parametrize(
    "lines",
    [
        ["let D: Dist[Fin[3]] = [0.4, 0.1, 0.5]", "let y = expect(D, lambda k: 7)"],
        ["let y = flip(x)", "let z = flip(1)", "let p: Prob = 2 * x"],
        ["let z = twice(1/2)", "let w = falling(0)"],
        ["let y = uniform[X]", "let z = halves[Bool]"],
        ["assume card(X) == 2", "let y = halves[X]"],
        ["assume all(on(S)(a) > 0 for S in Bool -> Bool for a in S)"],
        ["let D: Dist[Fin[1000000000]] = lambda k: 0"],
    ],
)
def test_no_warning_without_a_constant_that_is_seen_to_be_wrong(lines):
    assert warnings(*lines) == []


def test_the_verdict_stays_and_the_cache_follows_the_annotation(run, write, own_cache):
    text = "conjecture c:\n    let p: {} = 9.5\n    show p > 1\n"
    for before, type_, line in (
        ("", "Real", None),
        ("", "Prob", 2),
        ("# moved\n", "Prob", 3),
        ("", "Real", None),
    ):
        [result] = run(write("c.nfl", before + text.format(type_)))
        expected = [f"line {line}: `p` is annotated Prob, but is 9.5, above 1"] if line else []
        assert (result.status, result.as_json()["warnings"]) == ("proved", expected)
        assert result.cached or not before


def test_a_constant_in_an_imported_file_is_named_with_that_file(run, write):
    low = write("low.nfl", "def f: Real = (2: Prob)")
    [result] = run(write("c.nfl", "import low\nconjecture c:\n    show f == 2"))
    assert result.warnings == (f"{low}:1:16: `2` is annotated Prob, but is 2, above 1",)
