from decimal import Decimal
from fractions import Fraction

import pytest

import symnfl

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
    assert "D(a) &gt; 0" in result._repr_html_()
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
