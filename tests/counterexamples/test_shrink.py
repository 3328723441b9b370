from fractions import Fraction

import pytest

from symnfl.counterexamples.explain import explain
from symnfl.counterexamples.shrink import shrink
from symnfl.exact.instances import Instance, Sized, judge
from symnfl.frontend.loader import Loader, parse_expression

MIRROR = """conjecture c[Z](P: Dist[Z -> Bool], D: Dist[Z]):
    assume all(D(e) > 0 for e in Z)
    assume all(sum(P(f) * D(e) for f in Z -> Bool for e in Z if l(e) == f(e)) == 1/2 for l in Z -> Bool)
    show all(P(f) == P(lambda e: not f(e)) for f in Z -> Bool)"""


def start(source, sizes, **texts):
    statement = Loader().load_text(source).statements[-1]
    variables = Sized(statement, sizes).variables
    instance = Instance(sizes, {n: parse_expression(t, expected=variables[n].type) for n, t in texts.items()})
    assert judge(statement, instance).refutes
    return statement, instance


def shrunk(source, sizes, **texts):
    statement, instance = start(source, sizes, **texts)
    result = shrink(statement, instance)
    assert judge(statement, result).refutes
    return explain(statement, result)


def test_a_messy_prior_becomes_a_parity_prior():
    messy = "lambda f: 7021/32768 if sum(f(e) for e in Fin[3]) % 2 == 0 else 1171/32768"
    result = shrunk(MIRROR, {"Z": 3}, P=messy, D="[1/97, 5/97, 91/97]")
    assert [row.value for row in result.parameters[0].rows] == ["1/4"] * 4
    assert result.values["D"] == "[1/3, 1/3, 1/3]"


@pytest.mark.parametrize(
    ("declaration", "claim", "value", "expected"),
    [
        ("Prob", "not 1/8 < x < 1/6", "1171/8192", "1/7"),
        ("Real", "x < 100.25", "123456789/1000", "101"),
        ("Real", "x * x < 2", "sqrt(2)", "2"),
        ("Real", "x * x != 2", "sqrt(2)", "sqrt(2)"),
        ("Int", "x > -37", "-10 ** 12", "-37"),
        ("Seq[Nat]", "all(k < 5 for k in x)", "[1, 2, 900, 3, 77]", "[5]"),
        ("Real * Bool", "x[0] < 1", "(7.77, True)", "(1, False)"),
        ("Real", "1 / x > 0", "0", "-1"),
        ("Int", "6 // x > 0", "0", "-1"),
    ],
)
def test_one_parameter(declaration, claim, value, expected):
    assert shrunk(f"conjecture c(x: {declaration}):\n    show {claim}", {}, x=value).values == {"x": expected}


def test_the_solver_finds_a_counterexample_without_a_fallback():
    source = "conjecture c(x: Real):\n    show 1 / x != 0 and 1 / x != 1234/77"
    result = shrunk(source, {}, x="0")
    assert (result.values, result.fallbacks) == ({"x": "77/1234"}, ())


def test_values_that_a_hypothesis_ties_together():
    source = "conjecture c(x: Real, y: Real):\n    assume x * x + y * y == 1\n    show x * y <= 0"
    assert set(shrunk(source, {}, x="sqrt(1/3)", y="sqrt(2/3)").values.values()) == {"3/5", "4/5"}


def test_sizes_come_first():
    source = "conjecture c[A](D: Dist[A], a: A):\n    show D(a) >= 1/2 or D(a) == 0"
    result = shrunk(source, {"A": 5}, D="[0.1, 0.2, 0.3, 0.15, 0.25]", a="3")
    assert result.sizes == {"A": 2}
    assert sorted(Fraction(row.value) for row in result.parameters[0].rows) == [
        Fraction(1, 3),
        Fraction(2, 3),
    ]


def test_unread_entries_of_a_learner_are_dropped():
    source = "conjecture c(L: (Fin[2] -> Bool) -> Fin[3] -> Bool):\n    show not L([True, False])(2)"
    assert shrunk(source, {}, L="lambda t: lambda x: True").values == {
        "L": "{[True, False]: [False, False, True]}"
    }


def test_a_function_on_a_huge_type():
    source = "conjecture c(f: Fin[1000000000] -> Real, g: Real -> Real):\n    show f(7) < g(1)"
    assert shrunk(source, {}, f="{7: 9.5, 99: 3}", g="lambda x: x").values["f"] == "{7: 1}"


def test_only_acceptable_steps_are_taken():
    statement, instance = start("conjecture c(x: Real):\n    show x < 1", {}, x="7.77")
    result = shrink(statement, instance, acceptable=lambda found: found.values["x"].data != 1)
    assert result.values["x"].data == 2
