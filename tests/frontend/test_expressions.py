"""What expressions mean and which types they get."""

import pytest

from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq
from tests.frontend.support import holds, load, marked, read, refusal


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("lambda (t: Bool): t if b else b iff b", "lambda (t: Bool): (t if b else (b iff b))"),
        ("1 if b else 2 if b else 3", "1 if b else (2 if b else 3)"),
        ("b iff b implies b", "b iff (b implies b)"),
        ("b implies S(a) implies b", "b implies (S(a) implies b)"),
        ("b or S(a) implies b", "(b or S(a)) implies b"),
        ("b or S(a) and b", "b or (S(a) and b)"),
        ("not b and b", "(not b) and b"),
        ("not x < 1", "not (x < 1)"),
        ("not a in s", "a not in s"),
        ("0 <= x < n + 1", "0 <= x and x < (n + 1)"),
        ("n == 1 != x", "n == (1: Real) and 1 != x"),
        ("0 <= (b: Int) <= 1", "0 <= b and b <= 1"),
        ("x - n - 1", "(x - n) - 1"),
        ("x + n * 2", "x + (n * 2)"),
        ("n // 2 % 3 * 4 / 5", "(((n // 2) % 3) * 4) / 5"),
        ("-x * 2", "(-x) * 2"),
        ("-x ** 2", "-(x ** 2)"),
        ("x ** -n", "x ** (-n)"),
        ("x ** n ** 2", "x ** (n ** 2)"),
        ("-D(p[0])", "-(D((p[0])))"),
        ("P(a, h(a))", "P((a, h(a)))"),
        ("x ≤ 1 ∧ ¬b ∨ x ≥ −2 × n ∧ n ≠ 0", "x <= 1 and not b or x >= -2 * n and n != 0"),
        ("card(X × Y → Bool)", "card((X * Y) -> Bool)"),
        ("card(X -> Y -> Bool)", "card(X -> (Y -> Bool))"),
        ("sum(1 for z in S)", "sum(1 for z in X if S(z))"),
        ("a in S", "S(a)"),
        ("a in s", "any(z == a for z in s)"),
        ("sum(x for z ~ D)", "sum(D(z) * x for z in X)"),
        ("sum(x for t ~ iid(D, n))", "sum(prod(D(z) for z in t) * x for t in sequences(X, n))"),
        ("Pr(b for z ~ D)", "mean(b for z ~ D)"),
        ("E(x for z ~ D)", "mean(x for z ~ D)"),
        ("sum(P(u, v) for u, v in X * Y)", "sum(P(q[0], q[1]) for q in X * Y)"),
        ("all(b for z in X if b if S(z) for w in Y)", "all(all(b for w in Y) for z in X if b and S(z))"),
        ("all(k > n for k in Nat)", "all(k > n for k in Int if 0 <= k)"),
        ("any(t > x for t in Prob)", "any(t > x for t in Real if 0 <= t <= 1)"),
        ("sum(k for k in range(n))", "sum(k for k in range(0, n))"),
    ],
)
def test_two_spellings_give_one_term(text, bracketed):
    assert read(text) is read(bracketed)


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("3", "Int"),
        ("3.", "Real"),
        ("1e3", "Real"),
        ("4 / 2", "Real"),
        ("b + b", "Int"),
        ("-b", "Int"),
        ("n + x", "Real"),
        ("n ** 2", "Int"),
        ("n ** card(X)", "Int"),
        ("n ** index(a)", "Int"),
        ("n ** n", "Real"),
        ("n ** -1", "Real"),
        ("n ** (1 + 1)", "Real"),
        ("floor(x) + ceil(x) + binomial(n, 2) + factorial(n) + abs(n) + min(n, b)", "Int"),
        ("max(n, x, 0)", "Real"),
        ("sum(S(z) for z in X)", "Int"),
        ("mean(1 for z in X)", "Real"),
        ("argmin(P(q) for q in X * Y)", "X * Y"),
        ("b if b else 2", "Int"),
        ("(b, 1) if b else (0.5, b)", "Real * Int"),
        ("S if b else D", "X -> Real"),
        ("[0.4, 1, b]", "Fin[3] -> Real"),
        ("[0, e]", "Fin[2] -> Fin[3]"),
        ("[[1, 2], [0.5, b]]", "Fin[2] -> Fin[2] -> Real"),
        ("(a, b, n)", "X * Bool * Int"),
        ("((a, b), n)", "(X * Bool) * Int"),
        ("lambda (u: X, v: Nat): v", "X * Int -> Int"),
        ("lambda ((u, v): X * Y, w: Bool): v", "(X * Y) * Bool -> Y"),
        ("[(z, h(z)) for z in s]", "Seq[X * Y]"),
        ("s + [a]", "Seq[X]"),
        ("[] + s + []", "Seq[X]"),
        ("[1] + [0.5]", "Seq[Real]"),
        ("L([])(a)", "Y"),
        ("L([p, p])", "X -> Y"),
        ("s[n]", "X"),
        ("uniform[X * Y]", "X * Y -> Real"),
        ("uniform(a)", "Real"),
        ("constant(b)(a)", "Bool"),
        ("after(lambda y: y == p[1], h)", "X -> Bool"),
        ("after(S, lambda (y: Y): a)", "Y -> Bool"),
        ("after(lambda y: not y, lambda z: z == a)(a)", "Bool"),
        ("expect([0.5, 0.5], lambda z: index(z))", "Real"),
        ("(lambda t: t + 1)(x)", "Real"),
        ("lambda z: D(z) * x", "X -> Real"),
        ("lambda z: z in s", "X -> Bool"),
        ("lambda z: lambda w: w == h(z)", "X -> Y -> Bool"),
        ("lambda u, v: S(u) and v != h(u)", "X * Y -> Bool"),
        ("expect(uniform, lambda z: z == a)", "Real"),
        ("(1: Fin[2])", "Fin[2]"),
        ("sqrt", "Real -> Real"),
    ],
)
def test_inferred_type(text, type_):
    assert str(read(text).type) == type_


@pytest.mark.parametrize(
    ("rigid", "flexible"),
    [
        ("e", "2"),
        ("S", "(lambda z: z == a)"),
        ("s", "[a, a]"),
        ("s", "[]"),
        ("(e, b)", "(1, True)"),
        ("point(e)", "{0: 1/2, 2: 1/2}"),
        ("point(e)", "[0, 1, 0]"),
        ("D", "uniform"),
        ("e", "(0 if b else 1)"),
        ("(0, e)", "(e, 1)"),
        ("[e for z in X]", "[0 for z in X]"),
        ("[[e] + [] for z in X]", "[[0], [1, 2], []]"),
    ],
)
def test_siblings_type_each_other_in_either_order(rigid, flexible):
    forward, backward = read(f"{rigid} == {flexible}"), read(f"{flexible} == {rigid}")
    assert forward.args == backward.args[::-1]


def test_type_arguments_do_not_depend_on_argument_order():
    assert read("same(0, e)").args[0] is read("same(e, 0)").args[0] is read("same[Fin[3]]")
    assert read("expect(uniform, S)") is read("expect[X](uniform[X], lambda z: S(z))")
    assert read("expect({1: 1}, point(e))") is read("expect[Fin[3]]({1: 1}, point[Fin[3]](e))")
    assert read("count([0, 1], e)") is read("count[Fin[3]]([0, 1], e)")


def test_the_expected_type_reaches_literals_and_type_arguments():
    assert read("point(1)", Function(Fin(2), REAL)) is read("point[Fin[2]](1)")
    assert read("1", REAL).op == "number"
    assert read("[1, 2]", Seq(REAL)).op == "list"
    assert read("(b, n)", Product((INT, REAL))) is read("((b: Int), (n: Real))")
    assert read("lambda t: t", Function(BOOL, INT)) is read("lambda (t: Bool): (t: Int)")


@pytest.mark.parametrize(
    "claim",
    [
        "0.1 + 0.2 == 3/10 and 1e-3 == 1/1000 and .5 == 1/2 and 1_000 == 1E+3",
        "True + True == 2 and -2 ** 2 == -4 and 2 ** 3 ** 2 == 512",
        "[0.4, 0.6](1) == 0.6",
        "({[True, True]: 0.9, [False, True]: 0.1}: Dist[Fin[2] -> Bool])([False, True]) == 0.1",
        "({0: True}: Fin[3] -> Bool) == [True, False, False]",
        "({-1/2: 3}: Real -> Int)(-0.5) == 3",
        "(lambda (t: Bool): t) == (lambda t: 1 if t else 0.0)",
        "[k * j for k in range(3) if k > 0 for j in [1, 10]] == [1, 10, 2, 20]",
        "[k for k in range(2)] == [0, 1.0]",
        "len([1, 2] + [3]) == 3 and [5, 6][1] == 6 and [5, 6][2] == 0",
        "sum(k for k in [2, 2, 3]) == 7",
        "2 in [1, 2.0] and 3 not in [1, 2] and 2 in range(3) and 3 not in range(1, 3)",
        "all(k in [0, 2] iff k != 1 for k in Fin[3])",
        "all(k in {1: True} iff k in (lambda j: j == 1) for k in Fin[3])",
        "sum(index(k) for k ~ [1/4, 3/4]) == 3/4",
        "E(index(k) for k ~ [1/2, 1/4, 1/4] if k != 0) == 3/2",
        "Pr(j == k for j ~ [1/4, 3/4] for k ~ [1/3, 2/3] if j == 1 or k == 1) == 6/11",
        "mean(k for j in range(3) for k in range(j)) == 1/3",
        "E(len(t) for t ~ iid([1/4, 3/4], -1)) == 0",
        "Pr(t[0] == t[1] for t ~ iid([1/4, 3/4], 2)) == 10/16",
        "mean(1 for k in Bool if False) == 0",
        "min(5 + j + k for j in range(3) for k in range(j)) == 6",
        "max(-5 - i for i in range(3) for j in Bool for k in range(i) if j) == -6",
        "max(1 for j in range(2) for k in range(0)) == 0",
        "argmax(u != v for u, v in Bool * Bool) == (False, True)",
        "all(sum(k for k in range(k)) == k * (k - 1) / 2 for k in range(4))",
        "root([-2, 0, 1], 1) == sqrt(2)",
        "integral(lambda t: abs(t) * t ** 2, 1, -1) == -1/2",
        "size[Bool * Fin[3] -> Bool] == 64",
    ],
)
def test_meaning(claim):
    assert holds(claim)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("n and b", "n", "expected Bool"),
        ("b iff 1", "1", "expected Bool"),
        ("1 if n else 0", "n", "not a truth value"),
        ("b == b == b", "b", "do not chain on Bools"),
        ("0 == b == 1", "b", "do not chain on Bools"),
        ("a in s == b", "a in s == b", "does not chain"),
        ("e + 1", "e", "index(x)"),
        ("e == 3", "3", "not an element of Fin[3]"),
        ("e == n", "n", "has type Int"),
        ("a == 0", "0", "index(x)"),
        ("a < 1", "1", "index(x)"),
        ("x // 2", "x", "expected Int"),
        ("g == (lambda (k: Int): k)", "(lambda (k: Int): k)", "Int -> Int"),
        ("(a, b, n) == ((a, b), n)", "((a, b), n)", "(X * Bool) * Int"),
        ("p[2]", "2", "from 0 to 1"),
        ("p[n]", "n", "numeral"),
        ("lambda z: g(z)", "z", "give it a type"),
        ("lambda u, v: S(u)", "u, v", "give it a type"),
        ("lambda z: z", "z", "give it a type"),
        ("lambda (z: X, z: X): z", "z: X", "declared twice"),
        ("sum(1 for u, v in X)", "u, v", "cannot be split"),
        ("{0: 1}", "{0: 1}", "type of this table"),
        ("point(e) == {0: 1, 0: 2}", "0", "already in the table"),
        ("point(e) == {e: 1}", "e", "literal"),
        ("({[True, False]: 1, {0: True}: 2}: Dist[Fin[2] -> Bool])", "{0: True}", "already in the table"),
        ("[]", "[]", "empty list"),
        ("size", "size", "size[A]"),
        ("same(0, 1)", "same", "must be finite"),
        ("same(x, x)", "same", "must be finite"),
        ("same(a, b)", "b", "expected X"),
        ("size[Real]", "Real", "finite"),
        ("size[X, Y]", "size", "1 type argument"),
        ("expect(D)", "D", "expected"),
        ("expect(D, S, a)", "expect(D, S, a)", "2 arguments, not 3"),
        ("L([], a)", "L([], a)", "f(a)(b)"),
        ("card(Seq[X])", "Seq[X]", "infinite"),
        ("card(Dist[X])", "Dist[X]", "infinite"),
        ("index(n)", "n", "finite"),
        ("all(b for Q in Dist[Real])", "Real", "finite"),
        ("card(Fin[0])", "0", "at least 1"),
        ("sum(1 for k in Nat)", "Nat", "infinite"),
        ("max(1 for t in Seq[X])", "Seq[X]", "infinite"),
        ("sum(1 for t in sequences(Int, 2))", "Int", "finite"),
        ("sum(1 for t in (lambda (k: Int): True))", "(lambda (k: Int): True)", "finite"),
        ("all(b for z ~ D)", "for z ~ D", "only in `sum`"),
        ("sum(1 for t ~ g)", "g", "finite"),
        ("argmax(x for u in X for v in Y)", "for v in Y", "one `for`"),
        ("X", "X", "is a type"),
        ("(a: a)", "a", "not a type"),
        ("integral(lambda t: exp(t), 0, 1)", "lambda t: exp(t)", "piecewise polynomial"),
        ("integral(lambda t: 1 / (1 + t), 0, 1)", "lambda t: 1 / (1 + t)", "divides"),
        ("integral(lambda t: t ** -2, 1, 2)", "lambda t: t ** -2", "divides"),
        ("integral(g, 0, 1)", "integral(g, 0, 1)", "could be anything"),
    ],
)
def test_refused(text, place, words):
    error = refusal(read, text)
    assert marked(error) == place
    assert words in f"{error.message} {error.hint}"


INTEGRALS = """
    def area(f: Real -> Real): Real = integral(f, 0, 1)
    def power(t: Real, n: Nat): Real = 1 if n <= 0 else t * power(t, n - 1)
    def decay(t: Real, n: Nat): Real = 1 if n <= 0 else decay(t, n - 1) / t
    conjecture c[X](x: Real, n: Nat, D: Dist[X], g: Real -> Real):
        show 0 < {}
"""


@pytest.mark.parametrize(
    "value",
    [
        "area(lambda t: t ** n * (1 - t) ** 2 / x + exp(x) + g(x))",
        "area(lambda t: max(t, 1/2) if t < x else sqrt(2 if t < 1 else 3))",
        "area(lambda t: sum(D(z) * power(t, n) for z in X if D(z) < t))",
        "area(lambda t: area(lambda u: t * u))",
        "area(lambda t: [t, 1 - t](0))",
    ],
)
def test_an_integrand_may_be_built_through_definitions(value):
    assert load(INTEGRALS.format(value)).statements[0].claims[0].op == "lt"


@pytest.mark.parametrize(
    "value",
    [
        "area(sqrt)",
        "area(g)",
        "area(lambda t: decay(t, n))",
        "power(area(lambda t: log(t)), 2)",
        "area(lambda t: area(lambda u: u / t))",
        "area(lambda t: sum(exp(u) for u in [t]))",
        "area(lambda t: 1 if exp(t) < 2 else 0)",
    ],
)
def test_an_integrand_is_checked_where_the_definition_is_used(value):
    assert "piecewise polynomial" in refusal(load, INTEGRALS.format(value)).message
