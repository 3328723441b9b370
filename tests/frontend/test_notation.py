"""The notation that the front end lowers to core terms: its meaning, its text and its hints."""

import itertools
import math
from fractions import Fraction

import pytest

from symnfl.exact.evaluator import Evaluator, evaluate
from symnfl.frontend.loader import parse_expression
from symnfl.logic.printer import show
from tests.frontend.support import holds, load, marked, read, refusal
from tests.logic.test_printer import without_bound_names


def value(text):
    return evaluate(parse_expression(text))


def listed(entries):
    return f"({list(entries)}: Seq[Int])"


@pytest.mark.parametrize("s", [(), (5,), (5, 6, 7)])
def test_slices_are_pythons(s):
    for a, b in itertools.product(["", -4, -3, -1, 0, 1, 3, 4], repeat=2):
        assert value(f"{listed(s)}[{a}:{b}]") == s[slice(*(None if k == "" else k for k in (a, b)))]


def test_sequence_functions_are_pythons():
    for s, t in itertools.product([(), (5,), (5, 6, 5)], repeat=2):
        assert value(f"zip({listed(s)}, {listed(t)})") == tuple(zip(s, t, strict=False))
        assert value(f"enumerate({listed(s)})") == tuple(enumerate(s))
        assert value(f"reversed({listed(s)})") == s[::-1]
        assert value(f"{listed(s)}.count(5)") == value(f"{listed(s)}.count(5.0)") == s.count(5)
        assert (value(f"sum({listed(s)})"), value(f"prod({listed(s)})")) == (sum(s), math.prod(s))


def test_set_operators_are_pythons():
    subsets = [set(), {0}, {1}, {0, 1}, {1, 2}]
    for a, b in itertools.product(subsets, repeat=2):
        first, second = (f"({members or '{}'}: Set[Fin[3]])" for members in (a, b))
        for sign, expected in {"|": a | b, "&": a & b, "-": a - b}.items():
            assert holds(f"{first} {sign} {second} == {expected or '{}'}")
            assert value(f"card({first} {sign} {second})") == len(expected)
        for sign, expected in {"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}.items():
            assert value(f"{first} {sign} {second}") == expected


def test_a_real_exponent_that_is_whole_gives_the_integer_power():
    for x, n in itertools.product(range(-2, 3), repeat=2):
        assert value(f"({x}) ** {n}.0") == value(f"({x}) ** {n}")


@pytest.mark.parametrize(
    "text",
    [
        "0 ** 0.5 == 0 ** -0.5 == (-8) ** (1/3) == 0",
        "8 ** (2/3) == 4 and 4 ** -0.5 == 1/2 and -4 ** 0.5 == -2 and 2 ** 2 ** -1 == sqrt(2)",
        "log2(8) == 3 and log10(0.01) == -2 and log(9, 3) == 2 and log(e ** 2) == 2 and log(2, 1) == 0",
        "2.718 < e < 2.719",
        "min([3, 1]) == 1 and max([3, 1]) == 3 and mean([3, 2]) == 2.5 and sum([True, True]) == 2",
        "any([False, True]) and not all([False, True]) and sum(range(4)) == 6 and len(range(3, 1)) == 0",
        "0.5 in {0.5, 1} and 1.5 not in {1, 2} and 2 in {2 * k for k in range(3)}",
        "card({x for x in Fin[4] if x > 1}) == len(set(([0, 2, 0]: Seq[Fin[3]]))) == 2",
        "([0.5, 0.3, 0.2])({0, 2}) == 0.7 and ([0.5, 0.3, 0.2])(Fin[3] - {0}) == 0.5",
        "({0}: Set[Fin[3]]) | {1} & {2} == {0} and ({0}: Set[Fin[3]]) | {1} - {0} == {0, 1}",
        "((1, 0): Fin[2] * Fin[3]) > (0, 2) and (1: Fin[3]) < 2",
        "Var(b for b ~ Bernoulli(0.25)) == 3/16 and Pr(b for b ~ Bernoulli(0.25)) == 1/4",
        "Var(k for k in range(10) if k < 3) == 2/3",
        "Cov(a, a + b for a ~ Bernoulli(0.5) for b ~ Bernoulli(0.1)) == 1/4",
        "Binomial(3, 0.5)(1) == 3/8 and Binomial(3, 0.5)(4) == Binomial(3, 0.5)(-1) == 0",
        "E(k for k ~ Binomial(3, 1)) == 3 and Pr(k == 0 for k ~ Binomial(0, 0)) == 1",
    ],
)
def test_values(text):
    assert holds(text)


@pytest.mark.parametrize(
    "text",
    [
        "x ** (1/2) + 2 ** x + log2(x) + log10(x) + log(x, 3)",
        "card(S | (S & (S - {a}))) + D(X - S)",
        "S <= set(s) and {a} < S and a in S | S",
        "s[:n] + s[n:] + s[1:-1] == reversed(s)",
        "s.count(a) + sum(i for i, z in enumerate(s)) + len(zip(s, [x, 1]))",
        "sum([D(z) for z in s]) + max([x, 1])",
        "a < p[0]",
        "Var(D(z) for z ~ D if S(z)) + Cov(D(u), index(v) for u, v ~ P)",
        "E(k for k ~ Binomial(n, x)) + sum(k for k ~ Binomial(n, x)) + Pr(c for c ~ Bernoulli(x))",
    ],
)
def test_printed_as_written(text):
    assert without_bound_names(show(read(text))) == without_bound_names(text)


def test_a_constant_whose_name_is_taken_is_written_out():
    module = load("def two: Real = 2")
    assert show(parse_expression("e + 1")) == "e + 1"
    own = parse_expression("two", module)
    assert show(parse_expression("e + two", module), {own: "e"}) == "exp(1) + e"


def test_a_files_own_names_win():
    module = load("""
        type Set[A] = Seq[A]
        def e: Real = 3
        def Var(x: Real): Real = x + 1
        def zip(x: Set[Bool]): Int = len(x)
        def power(x: Real, y: Real): Real = 0
        def log2(x: Real): Real = 7
    """)
    assert holds(
        "e ** 2 == 9 and Var(1) == 2 and zip([True]) == 1 and 4 ** 0.5 == 2 and log2(1) == 7", module
    )
    assert value("sum(e ** 2 for e in range(3))") == Fraction(5)


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("Pr(S(z) | z == a for z ~ D)", "S(z) | z == a", "for x ~ D if b"),
        ("Pr(z in S | z in s for z ~ D)", "z in S | z in s", "for x ~ D if b"),
        ("E(D(z) | S(z) for z ~ D)", "D(z) | S(z)", "for x ~ D if b"),
        ("E(D(z) | z in S for z ~ D)", "D(z) | z in S", "for x ~ D if b"),
        ("sum(k for k in {1, 2})", "{1, 2}", "[...]"),
        ("Pr(S(z) for z ~ D | b)", "D | b", "for x ~ D if b"),
        ("Pr(S(z) given b for z ~ D)", "given", "for x ~ D if b"),
        ("E(len(t) for t ~ D ** n)", "D ** n", "iid(D, n)"),
        ("{z in X | S(z)}", "{z in X | S(z)}", "x for x in X if"),
        ("{z in X: S(z)}", "{z in X: S(z)}", "x for x in X if"),
        ("not S", "S", "X - S"),
        ("C(n, 2)", "C", "binomial"),
        ("Pr(S | S)", "Pr(S | S)", "for x ~ D if b"),
        ("b | b", "b | b", "`or`"),
        ("b & b", "b & b", "`and`"),
        ("0 < |x|", "|", "abs(x)"),
        ("E[D(z) for z ~ D]", "for", "round brackets"),
        ("math.sqrt(x)", "math.sqrt", "`sqrt(x)`"),
        ("math.comb(n, 2)", "math.comb", "`binomial`"),
        ("S.issubset(S)", "S.issubset", "S <= T"),
        ("s.append(a)", "s.append", "s + [x]"),
        ("s[::-1]", "-1", "reversed"),
        ("sum(k for k in range(0, n, 2))", "range(0, n, 2)", "% step"),
        ("[a] * n", "[a] * n", "range(n)"),
        ("S == ~S", "~", "X - S"),
        ("S ∪ S", "∪", "S | T"),
        ("card(s)", "s", "len(s)"),
        ("sum(D)", "D", "for x in X"),
        ("sorted(s)", "sorted", "s[i] <= s[i + 1]"),
        ("Var(D)", "Var(D)", "for x ~ D"),
        ("Cov(x for z ~ D)", "Cov(x for z ~ D)", "a, b"),
        ("D <= 1", "D", "argument"),
    ],
)
def test_hints(text, place, hint):
    error = refusal(read, text)
    assert marked(error) == place
    assert hint in error.hint


@pytest.mark.parametrize(
    ("text", "fallbacks"),
    [
        ("(-1) ** 0.5", ("a negative number to a fractional power is 0",)),
        ("0 ** -0.5", ("0 to a negative power is 0",)),
        ("0 ** 0.5 + (-2) ** 2.0 + card(({}: Set[Bool]))", ()),
    ],
)
def test_a_convention_is_reported(text, fallbacks):
    assert Evaluator().traced(parse_expression(text))[1].fallbacks == fallbacks


def test_the_length_of_a_named_list_is_not_the_size_of_a_set():
    error = refusal(load, "conjecture c:\n    let s = [True, False]\n    show len(s) == 1")
    assert "Seq[Bool]" in error.hint


@pytest.mark.parametrize(
    "text",
    [
        "all(len(r) == 1 for r in [[True, False], [False, True]])",
        "len(([True, False], 1)[0]) == 1",
        "all(len(r if b else r) == 1 for r in [[True, False]])",
    ],
)
def test_the_length_of_a_list_is_never_the_number_of_its_trues(text):
    assert "`len` takes a sequence" in str(refusal(read, text))


def test_named_lists_are_not_compared_as_sets():
    text = "conjecture c:\n    let a = [False, True]\n    let b = [True, False]\n    show not a < b"
    assert "lists are not ordered" in str(refusal(load, text))


@pytest.mark.parametrize(
    ("member", "carrier"), [("Nat", "Int"), ("Dist[X]", "X -> Real"), ("Prob * X", "Real * X")]
)
def test_a_sets_type_may_not_seem_to_constrain_its_members(member, carrier):
    error = refusal(read, f"any(T != T for T in Set[{member}])")
    assert marked(error) == member
    assert f"Set[{carrier}]" in error.hint
