"""The first guess is the right formula, at the edges too. The definitions are model-written."""

from itertools import product

import pytest
import sympy

from symnfl.derivation.guess import Guess
from symnfl.derivation.guesses import next_guess
from symnfl.derivation.question import Question
from symnfl.derivation.sympy_form import exported
from symnfl.exact.evaluator import evaluate
from symnfl.explorer.calculator import scope_of
from symnfl.frontend.loader import parse_expression
from symnfl.limits import make_room_for_deep_terms
from symnfl.symbolic.export import as_text

LEARNING = scope_of(["learning"])
TYPES = {"n": "Nat", "m": "Nat", "p": "Prob", "x": "Real", "y": "Real"}
TYPES |= {"D": "Dist[Fin[3]]"}


def question(names, text):
    make_room_for_deep_terms()
    variables = {name: TYPES[name] for name in names if name != "X"}
    return Question.of_expression(text, variables, ["X"] * ("X" in names), LEARNING)


def guess(names, text):
    asked = question(names, text)
    return next_guess(asked.frame, asked.term, (), False)


@pytest.mark.parametrize(
    ("names", "text", "formula"),
    [
        ("n", "sum(k * binomial(2, k) for k in range(n + 1))", "0 if n == 0 else 2 if n == 1 else 4"),
        ("n", "sum(k < 40 for k in range(n))", "n if n < 40 else 40"),
        ("Xn", "E(distinct(s) for s ~ iid(uniform[X], n))", "card(X) * (1 - (1 - 1 / card(X)) ** n)"),
        ("D", "Pr(distinct(s) == 3 for s ~ iid(D, 3))", "6 * D(0) * D(1) * D(2)"),
        ("n", "sum(k % 3 == 0 for k in range(n))", "(n + 2) // 3"),
        ("n", "sum(binomial(n, k) * binomial(2 * n, n + k) for k in range(n + 1))", "binomial(3 * n, n)"),
        ("n", "prod(1 - k / 365 for k in range(n))", "binomial(365, n) * factorial(n) / 365 ** n"),
        ("", "sum(k for k in range(101))", "5050"),
        ("p", "Pr(k >= 2 for k ~ Binomial(3, p)) > p", "1/2 < p < 1"),
        ("x", "x * x <= 2", "-sqrt(2) <= x <= sqrt(2)"),
        ("xy", "all(t * t + x * t + y >= 0 for t in Real)", "x ** 2 <= 4 * y"),
    ],
)
def test_formulas(names, text, formula):
    assert guess(names, text) == Guess(formula)


def test_a_recurrence_with_irrational_roots_is_solved():
    found = guess("n", "sum(binomial(n - k, k) for k in range(n + 1))")
    asked = question("n", "n")
    fibonacci = exported(asked.frame, asked.read(found.formula))
    assert [sympy.expand(fibonacci.subs("n", n)) for n in (0, 1, 49)] == [1, 1, sympy.fibonacci(50)]


@pytest.mark.parametrize(
    "text",
    [
        "max(k for k in range(n + 1) if k < 10 ** 7)",
        "1 if sum(1 / k for k in range(1, n + 1)) > 20 else 0",
    ],
)
def test_a_fit_that_cannot_be_tested_far_enough_needs_a_proof(text):
    assert guess("n", text).needs_proof


@pytest.mark.parametrize(
    "formula", ["n * (1 - p) ** (n - 1)", "p / n", "binomial(n - 2, 0) + factorial(n - 1)"]
)
def test_the_form_in_sympy_keeps_the_conventions(formula):
    asked = question("np", formula)
    expression = sympy.sympify(as_text(exported(asked.frame, asked.term)))
    for n, p in product("012", ("0.0", "1/2", "1.0")):
        exact = evaluate(
            parse_expression(formula, names={"n": parse_expression(n), "p": parse_expression(p)})
        )
        assert expression.subs({"n": int(n), "p": sympy.Rational(p)}) == sympy.Rational(exact)
