"""The tactics for exp, log, sqrt and powers: one statement for each method, and where they must stop."""

from fractions import Fraction

import mpmath
import pytest

from symnfl.budget import Budget
from symnfl.frontend.loader import Loader
from symnfl.proof.prover import prove
from symnfl.proof.state import State
from symnfl.proof.tactics.analysis import expressions
from symnfl.proof.tactics.analysis.enclosures import enclosure
from symnfl.proof.tactics.analysis.laws import Laws
from symnfl.proof.tactics.analysis.tactic import Analysis
from symnfl.proof.tactics.arithmetic import Effort
from symnfl.proof.tactics.schemas import auto_schema

LOADER = Loader()
PARAMETERS = "[X](x: Real, a: Real, n: Nat, P: Dist[X], f: X -> Real)"
TRUE = {
    "laws": ("x > 0 and a > 0", "log(a ** n / sqrt(x)) == n * log(a) - log(x) / 2"),
    "denominators": ("True", "1 / (1 + exp(-x)) + 1 / (1 + exp(x)) == 1"),
    "logarithms": ("0 < x <= 1 and a > 0 and n >= log(1 / a) / x", "(1 - x) ** n <= a"),
    "both ways": ("a > 0", "exp(-x) <= a iff x >= log(1 / a)"),
    "tangent": ("a > 0 and x > 0 and x >= 2 * a * log(a)", "x >= a * log(x)"),
    "derivative": ("x >= 0", "log(1 + x) >= 2 * x / (2 + x)"),
    "strict derivative": ("x != 0", "exp(x) > 1 + x"),
    "stationary point": ("0 <= x <= 1 and n >= 1", "x * (1 - x) ** n <= 1 / (exp(1) * n)"),
    "jensen": ("True", "-sum(P(y) * log(P(y)) for y in X) <= log(card(X))"),
    "sum inside": ("all(f(y) <= a for y in X)", "log(sum(exp(f(y)) for y in X)) <= a + log(card(X))"),
}
# Some fail only by the convention for log, or by less than a sample point can show.
FALSE = [
    ("True", "log(x * a) == log(x) + log(a)"),
    ("x >= 0", "exp(log(x)) == x"),
    ("True", "exp(x) - 1 - x >= 1 / 10 ** 14"),
    ("x >= 0", "exp(x) >= 1 + x + x ** 2"),
    ("True", "exp(1) < 2.71828"),
]


def statement(hypothesis, claim):
    return LOADER.load_text(f"lemma it{PARAMETERS}:\n    assume {hypothesis}\n    show {claim}").statements[0]


def by_analysis(it, work=3000):
    state = State.of(it, tuple(map(auto_schema, it.auto_lemmas)), it.background)
    return Analysis(0, Budget(work)).prove(it.claims[0], state.context, Effort.DEEP)


@pytest.mark.parametrize("method", TRUE)
def test_it_proves(method):
    it = statement(*TRUE[method])
    assert by_analysis(it).conclusion is it.claims[0]


@pytest.mark.parametrize(("hypothesis", "claim"), FALSE)
def test_it_does_not_prove(hypothesis, claim):
    assert by_analysis(statement(hypothesis, claim), work=600) is None


def test_it_stops_when_its_budget_is_spent():
    assert by_analysis(statement(*TRUE["derivative"]), work=30) is None


def test_a_proof_by_derivatives_rests_on_the_lemmas_that_it_may_use():
    it = statement(*TRUE["derivative"])
    outcome = prove(it, stages=("direct",))
    [key] = [key for key in outcome.cites if key.endswith("::nondecreasing_by_derivative")]
    assert key not in prove(it, excluding=frozenset([key]), stages=("direct",)).cites


@pytest.mark.parametrize(("function", "at"), [("exp", "-37/3"), ("exp", "1"), ("log", "1/20")])
def test_an_enclosure_is_tight(function, at):
    atom = getattr(expressions, function)(Fraction(at))
    lower, upper = enclosure(atom, Laws(statement("True", "True").background)).conclusion.args
    low, high = float(lower.args[0].data), float(upper.args[1].data)
    assert low <= getattr(mpmath, function)(float(Fraction(at))) <= high <= low + 1e-6 * abs(low)
