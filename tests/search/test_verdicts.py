"""Statements that invite a wrong verdict, and the guard against faults in the grounder."""

from pathlib import Path

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.counterexamples.shrink import shrink
from symnfl.frontend.loader import Loader
from symnfl.logic.printer import show
from symnfl.search.decide import decide_closed
from symnfl.search.driver import search
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import below
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.ground import integrals, quantifiers
from symnfl.search.methods.portfolio import Portfolio
from tests.search.test_driver import outcome

FILES = sorted((Path(__file__).resolve().parent / "verdicts").glob("*.nfl"))
STATEMENTS = {statement.name: statement for path in FILES for statement in Loader().load(path).statements}


@pytest.mark.parametrize("name", STATEMENTS)
def test_all_but_one_are_refuted(name):
    assert refute(STATEMENTS[name]).status == ("settled" if name == "true_but_refuted" else "refuted")


@pytest.mark.parametrize(("name", "least"), [("enough_draws", "4603"), ("certain_from_365", "365")])
def test_a_far_counterexample_is_shrunk_to_the_smallest(name, least):
    found = shrink(STATEMENTS[name], refute(STATEMENTS[name]).counterexample)
    assert [show(value) for value in found.values.values()] == [least]


def test_an_integral_is_not_cut_inside_a_quantifier():
    # Some function on 30 points takes each share k / 30, so the integrand is 0.
    far = "all(abs(t - mean(h(x) for x in Fin[30])) > 1/30 for h in Fin[30] -> Bool)"
    found = outcome("", f"show integral(lambda t: 1 if {far} else 0, 0, 1) >= 1/2")
    assert (found.status, found.internal_error) == ("unknown", "")


def test_what_is_unknown_says_how_many_points_were_tried():
    text = "conjecture c(x: Real):\n    show any(2 ** k > x for k in Nat)\n"
    assert "points tried" in refute(Loader().load_text(text).statements[0]).reason


@pytest.fixture
def faulty(monkeypatch):
    """The oracle remembers its answers, and must not keep those of a faulty search."""
    decide_closed.cache_clear()
    yield monkeypatch
    decide_closed.cache_clear()


@pytest.mark.parametrize("name", ["false_but_proved", "true_but_refuted", "satisfiable_but_vacuous"])
def test_the_guard_catches_an_integral_that_frees_a_bound_variable(name, faulty):
    faulty.setattr(integrals, "outside_quantifiers", below)
    faulty.setattr(Rewriter, "_inside", lambda rewriter, _: rewriter)
    faulty.setattr(quantifiers, "MAX_ELEMENTS", 4096)
    found = search(STATEMENTS[name])
    assert found.status == "unknown"
    assert "different values to `gap`" in found.internal_error


def test_the_guard_catches_a_wrong_value_in_a_claim_that_stays_true(faulty):
    faulty.setattr(Functions, "minimum", Functions.maximum)
    found = outcome("[A](D: Dist[A])", "show min(D(a) for a in A) <= 1", "scope A <= 3")
    assert found.status == "unknown" and found.internal_error


def test_the_guard_catches_a_method_that_rules_out_everything(faulty):
    faulty.setattr(Portfolio, "attempt", lambda *_, **__: False)
    found = outcome("(x: Real)", "show x == 123")
    assert found.status == "unknown" and found.internal_error


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        # A witness must not give values to a quantifier's own variables.
        (
            "(f: Int -> Real, x: Nat)",
            [
                "let y = x + any(index(a) * index(b) == x for a, b in Fin[100] * Fin[50])",
                "show f(y) < f(y) + 1",
            ],
        ),
        # The second pass over a weakened claim meets the first pass's Skolem constant.
        (
            "(f: Real -> Real, F: (Fin[5] -> Bool) -> Real)",
            ["show all(any(f(c) + F(h) >= f(0) + F(h) for c in Real) for h in Fin[5] -> Bool)"],
        ),
        ("(D: Dist[Fin[70] -> Bool], x: Real)", ["show x * x >= 0"]),
    ],
)
def test_true_statements_raise_no_alarm(head, lines):
    found = outcome(head, *lines)
    assert (found.status, found.internal_error) == ("settled", "")


LONG = "def long(c: Real): Bool = any(sum(1 for b in s) >= c + 100 for s in Seq[Bool])"


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("", ["assume all(long(c) for c in Real)", "show not long(0)"]),
        ("(b: Bool)", ["show not long(0) or b or not b", "show any(not long(c) for c in Real)"]),
    ],
)
def test_a_bounded_skolem_constant_of_a_claim_serves_no_hypothesis(head, lines):
    assert outcome(head, *lines, preamble=LONG).status in ("unknown", "refuted")


def test_a_skolem_constant_may_be_an_instance_of_a_hypothesis():
    head, sets = "(K: (Fin[5] -> Bool) -> Real, f: Real -> Real)", "h in Fin[5] -> Bool"
    lines = f"assume all(all(f(t) >= K(h) for t in Real) for {sets})", f"show all(h(0) for {sets})"
    assert outcome(head, *lines).status in ("unknown", "refuted")
