import pytest

from symnfl.budget import TooLarge
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader, parse_expression

MODULE = Loader().load_text("""
def count(n: Nat): Int = 0 if n <= 0 else 1 + count(n - 1)
def squared(n: Nat): Real = 3/2 if n <= 0 else squared(n - 1) * squared(n - 1)
def doubled(n: Nat): Seq[Bool] = [True] if n <= 0 else doubled(n - 1) + doubled(n - 1)
def branch(k: Int, n: Nat): Int = k if n <= 0 else branch(2 * k, n - 1) + branch(2 * k + 1, n - 1)
def tower(n: Nat): Real = 1 if n <= 0 else exp(tower(n - 1))
def nest(n: Nat): Real = 2 if n <= 0 else sqrt(1 + nest(n - 1)) + log(2 + nest(n - 1))
def layers(n: Nat): Bool -> Int = (lambda b: 0) if n <= 0 else (lambda b: sum(layers(n - 1)(c) for c in Bool))
""")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("10 ** 10 ** 10", "digits"),
        ("(1/3) ** -(10 ** 400)", "digits"),
        ("factorial(10 ** 9)", "digits"),
        ("factorial(10 ** 400)", "digits"),
        ("binomial(10 ** 9, 10 ** 8)", "digits"),
        ("card(Fin[1000000000] -> Bool)", "digits"),
        ("all(f(0) for f in Fin[1000000000] -> Bool)", "elements"),
        ("sum(1 for x in Fin[1000000000])", "elements"),
        ("lambda (x: Fin[1000000000]): True", "elements"),
        ("sum(1 for s in sequences(Bool, 10 ** 9))", "sequences"),
        ("sum(i for i in range(10 ** 30))", "steps"),
        ("all(i >= 0 for i in range(10 ** 30))", "steps"),
        ("count(10 ** 9)", "too deep"),
        ("layers(10 ** 9)(True)", "too deep"),
        ("squared(100)", "digits"),
        ("len(doubled(100))", "steps"),
        ("branch(1, 100)", "steps"),
        ("floor(tower(6))", "precision"),
        ("nest(1000) > 0", "steps"),
        ("(1 + sqrt(2) + exp(1)) ** (10 ** 9)", "steps"),
        ("integral(lambda x: x ** 200, 0, 1)", "degree"),
    ],
)
def test_refused(text, reason):
    with pytest.raises(TooLarge, match=reason):
        evaluate(parse_expression(text, MODULE), work=300_000)


def test_shared_subterms_cost_once():
    lines = ["def d0(x: Int): Int = x + 1"] + [
        f"def d{i + 1}(x: Int): Int = d{i}(x) + d{i}(x)" for i in range(100)
    ]
    module = Loader().load_text("\n".join(lines))
    assert evaluate(parse_expression("sum(d100(i) for i in range(2))", module), work=5_000) == 3 * 2**100


def test_a_function_on_a_huge_type_can_be_applied():
    assert evaluate(parse_expression("(lambda (x: Fin[1000000000]): index(x))(5)")) == 5
