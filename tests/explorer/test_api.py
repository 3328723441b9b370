from decimal import Decimal
from fractions import Fraction

import pytest

import symnfl
from symnfl.frontend.loader import Loader

pytestmark = pytest.mark.usefixtures("in_process")


def test_fractions_in_and_out(file):
    result = symnfl.explore(file, "even", values={"D": [Fraction(1, 3), Fraction(2, 3)]})
    (found,) = result.counterexamples
    assert (found.sizes, found.values) == ({"A": 2}, {"D": [Fraction(1, 3), Fraction(2, 3)]})
    assert found.evaluate("D(1) - D(0)") == Fraction(1, 3)
    assert "<table>" in result._repr_html_() and "D(0)" in found._repr_html_()


def test_values_can_be_passed_back(file):
    (found,) = symnfl.explore(file, "learner").counterexamples
    assert found.values["L"][((0, False),)] == [True] or found.values["f"] == [True]
    again = symnfl.explore(file, "learner", values=found.values, sizes=found.sizes)
    assert again.counterexamples[0].values == found.values


def test_a_string_of_statements_and_an_optimum():
    source = """
        conjecture c(x: Prob):
            show x * x > 1/2
    """
    optimum = symnfl.explore(source, maximize="x").optimum
    assert (str(optimum.value), optimum.certified, optimum.attained) == ("sqrt(2) / 2", True, True)
    assert float(optimum.value) == pytest.approx(0.5**0.5)
    assert symnfl.evaluate("x * x", optimum.at.values) == Fraction(1, 2)


def test_the_best_optimum_among_the_sizes_is_chosen_in_each_direction(file):
    heaviest = "max(D(a) for a in A)"
    assert symnfl.explore(file, "heavy", minimize=heaviest).optimum.value == Fraction(1, 3)
    assert symnfl.explore(file, "heavy", maximize=heaviest).optimum.value == 1
    assert symnfl.explore(file, "quarter", minimize="k").optimum.value is None


def test_map_unused_and_note(file):
    result = symnfl.explore(file, "heavy", count=1, map=True, unused=True, sizes={"A": 2})
    assert result.counterexamples == [] and result.note.startswith("No counterexample for A = 2")
    assert ({"A": 2, "n": 1}, "vacuous") in result.map and "n != 77" in result.unused
    assert "D(x) &gt; 0" in result._repr_html_()
    with pytest.raises(symnfl.InputError, match="no counterexample to save"):
        result.save(file.with_name("none.nfl"))


@pytest.mark.parametrize(
    ("expression", "values", "expected"),
    [
        ("x + y + z", {"x": Fraction(1, 3), "y": 0.1, "z": Decimal("0.2")}, Fraction(19, 30)),
        ("(n // 2, b)", {"n": 5, "b": True}, (2, True)),
        ("[i for i in range(2)]", {}, [0, 1]),
        ("P([True, False])", {"P": {(True, False): Fraction(2, 5), (True, True): 0}}, Fraction(2, 5)),
        ("lambda (p: Bool * Bool): p[0] and p[1]", {}, {(True, True): True}),
    ],
)
def test_evaluate(expression, values, expected):
    result = symnfl.evaluate(expression, values)
    assert result == expected and isinstance(result, type(expected))


def test_evaluate_refuses():
    with pytest.raises(symnfl.InputError, match="value of x"):
        symnfl.evaluate("x", {"x": float("nan")})
    with pytest.raises(symnfl.Undecided):
        symnfl.evaluate("factorial(10 ** 9)")


LOADER = Loader()


@pytest.fixture
def one_loader(monkeypatch):
    """Loading the library takes far longer than evaluating."""
    for module in ("explorer.calculator", "frontend.loader"):
        monkeypatch.setattr(f"symnfl.{module}.Loader", lambda: LOADER)


JOINT = {(0, True): 0.25, (2, False): 0.75}


@pytest.mark.parametrize(
    ("expression", "values", "expected"),
    [
        ("(len(s), s[1], s + [4], 3 in s)", {"s": [1, 2, 3]}, (3, 2, [1, 2, 3, 4], True)),
        ("s(0) + sum(x for x in s)", {"s": range(1, 4)}, 7),
        ("len(s) + len(t)", {"s": (1, 2), "t": "[1, 2, 3]"}, 5),
        ("coverage(D, s)", {"D": [0.25, 0.75], "s": []}, 0),
        ("coverage(D, s) + D(x)", {"D": [0.25, 0.75], "s": [1, 1], "x": 0}, 1),
        ("empirical_error(h, d)", {"h": [True, False], "d": [(0, True), (1, True)]}, Fraction(1, 2)),
        ("input_marginal(P)", {"P": JOINT}, [Fraction(1, 4), 0, Fraction(3, 4)]),
        ("Pr(y for x, y ~ P) + P(7, True)", {"P": JOINT}, Fraction(1, 4)),
        ("P(True, False)", {"P": {(True, False): 1}}, 1),
        ("marginal(P, 1)", {"P": {(True, False): 0.75, (True, True): 0.25}}, Fraction(1, 4)),
        ("total_variation(P, Q)", {"P": [0.5, 0.5, 0], "Q": {0: 1}}, Fraction(1, 2)),
        ("len(s)", {"s": []}, 0),
        ("s + [(0, True)]", {"s": []}, [(0, True)]),
        ("(D(S), 1 in S)", {"D": [0.25, 0.25, 0.5], "S": {0, 2}}, (Fraction(3, 4), False)),
        ("input_marginal(P)", {"P": "{(0, True): 1/2, (1, False): 1/2}"}, [Fraction(1, 2)] * 2),
        ("{(0, 0): 1/2, (1, 2): 1/2}", {}, {(0, 0): Fraction(1, 2), (1, 2): Fraction(1, 2)}),
        ("{[True, False]: 1}", {}, {(True, False): 1}),
        ("[]", {}, []),
        ("f", {"f": {0: 1, 5: 2}}, {0: 1, 5: 2}),
    ],
)
def test_values_take_their_types_from_their_use(expression, values, expected, one_loader):
    assert symnfl.evaluate(expression, values, imports="learning") == expected


@pytest.mark.parametrize(
    ("parameters", "claim"),
    [
        ("P: Dist[X * Y]", "max(input_marginal(P)(x) for x in X) < 1"),
        ("P: Dist[X * Y], h: X -> Y", "Pr(h(x) != y for x, y ~ P) < 1"),
        ("P: Dist[X -> Y], d: Seq[X * Y]", "Pr(consistent(f, d) for f ~ P) > 0"),
        ("L: Learner[X, Y], D: Dist[X], f: X -> Y, s: Seq[X]", "risk(D, train(L, f, s), f) < 1"),
    ],
)
def test_evaluate_takes_the_values_that_explore_gives(parameters, claim, one_loader):
    source = f"import learning\nconjecture c[X, Y]({parameters}):\n    show {claim}\n"
    (found,) = symnfl.explore(source, sizes={"X": 2, "Y": 3}).counterexamples
    assert symnfl.evaluate(claim.replace("in X", "in Fin[2]"), found.values, imports="learning") is False
