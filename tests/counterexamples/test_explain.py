import json
import pickle

import pytest
from rich.console import Console

from symnfl.counterexamples.explain import explain
from symnfl.display import as_text
from symnfl.exact.instances import Instance, Sized
from symnfl.frontend.loader import Loader, parse_expression
from symnfl.present.terminal import say
from symnfl.present.views.counterexamples import counterexample


def explained(source, sizes=None, **texts):
    statement = Loader().load_text(source).statements[-1]
    variables = Sized(statement, sizes or {}).variables
    values = {name: parse_expression(text, expected=variables[name].type) for name, text in texts.items()}
    return explain(statement, Instance(sizes or {}, values))


PRIOR = """conjecture c[Z](P: Dist[Z -> Bool]):
    let m = lambda (e: Z): sum(P(f) for f in Z -> Bool if f(e))
    show card(Z) > 0
    show all(m(a) <= m(b) for a in Z for b in Z)"""


def prior():
    return explained(PRIOR, {"Z": 2}, P="{[True, False]: 3/4, [True, True]: 1/4}")


def test_a_prior_with_its_marginals_lets_and_failing_element():
    assert as_text(prior()).splitlines() == [
        "Z = Fin[2]",
        "P:  (0 elsewhere)",
        "  P([True, False]) = 3/4",
        "  P([True, True])  = 1/4",
        "  marginals:",
        "  Pr[f(0)] = 1",
        "  Pr[f(1)] = 1/4",
        "let m = [1, 1/4]",
        "fails: all(m(a) <= m(b) for a in Z for b in Z)",
        "  fails at a = 0, b = 1: m(a) <= m(b)",
        "    m(a) = 1",
        "      its terms, where not 0:",
        "      f              P(f)",
        "      [True, False]   3/4",
        "      [True, True]    1/4",
        "      total             1",
        "    m(b) = 1/4",
    ]


def test_bars_only_on_a_terminal():
    def printed(terminal):
        console = Console(force_terminal=terminal, width=100)
        with console.capture() as capture:
            say(*counterexample(prior()), console=console)
        return capture.get()

    assert "█" * 15 in printed(True)
    assert printed(False) == as_text(prior()) + "\n"


def test_it_is_plain_data_and_its_html_is_escaped():
    explanation = prior()
    assert pickle.loads(pickle.dumps(explanation)) == explanation
    assert json.loads(json.dumps(explanation.as_json()))["why"][0]["parts"][0]["at"] == {"a": "0", "b": "1"}
    assert "m(a) &lt;= m(b)" in explanation._repr_html_()


def test_a_learner_shows_what_was_read_but_its_value_is_whole():
    source = "conjecture c(L: Seq[Bool] -> Fin[3] -> Bool):\n    show L([True])(1)"
    (learner,) = explained(source, L="{[True]: [True, False, True], []: [True, True, True]}").parameters
    assert [(row.label, row.value) for row in learner.rows] == [("L([True])(1)", "False")]
    assert "[True, True, True]" in learner.value


def test_definitions_are_opened_and_functions_compared():
    source = "def same(f: Fin[3] -> Int, g: Fin[3] -> Int): Bool = f == g\n"
    source += "conjecture c(f: Fin[3] -> Int):\n    show same(f, [1, 2, 3])"
    assert "fails at x = 1" in as_text(explained(source, f="[1, 5, 3]"))


def test_an_infinite_quantifier_gets_a_witness_and_a_note():
    explanation = explained("conjecture c:\n    show all(p * p >= p for p in Prob)")
    assert explanation.findings[0].parts[0].at == (("p", "1/2"),)
    assert explanation.used_oracle and "solver" in explanation.notes[0]


def test_fallbacks_are_named_and_needless_ones_left_out():
    source = "conjecture c(x: Real):\n    show x > 1\n    show 1 / x > 0"
    assert (explained(source, x="0").fallbacks, len(explained(source, x="0").findings)) == ((), 1)
    assert "fallback: x / 0 is 0" in as_text(explained("conjecture c(x: Real):\n    show x / x == 1", x="0"))


def test_a_let_that_is_too_large_does_not_stop_it():
    (let,) = explained("conjecture c:\n    let big = 10 ** 10 ** 10\n    show False").lets
    assert "not computed" in let.note


def test_a_long_formula_is_shown_as_the_entries_that_were_read():
    source = (
        "conjecture c(t: Seq[Bool] -> Dist[Fin[2]]):\n    assume t([])(0) == 1\n    show t([True])(1) == 0"
    )
    formula = "lambda s: [0, 1] if s in [[True], [True, True], [False, True, False]] else [1, 0]"
    (t,) = explained(source, t=formula).parameters
    assert [(row.label, row.value) for row in t.rows] == [("t([])", "[1, 0]"), ("t([True])", "[0, 1]")]
    assert t.value.startswith("lambda")
    assert not explained(source, t="lambda s: [1, 0] if s == [] else [0, 1]").parameters[0].rows


def test_a_total_is_shown_with_its_terms():
    source = """def score(D: Dist[Fin[3]]): Real =
    sum(D(e) * (k - 2) for e in Fin[3] for k in range(4) if k != 1)
def gain(D: Dist[Fin[3]]): Real = score(D) - 1/2
conjecture c(D: Dist[Fin[3]]):
    show gain(D) == 0"""
    lines = as_text(explained(source, D="[1/4, 0, 3/4]")).splitlines()
    assert [" ".join(line.split()) for line in lines[-8:]] == [
        "gain(D) = -3/2",
        "the terms of score(D), where not 0:",
        "e k D(e) k - 2 product",
        "0 0 1/4 -2 -1/2",
        "0 3 1/4 1 1/4",
        "2 0 3/4 -2 -3/2",
        "2 3 3/4 1 3/4",
        "total -1",
    ]


@pytest.mark.parametrize(
    ("total", "listed"),
    [
        ("E(index(x) + 1 for x ~ D)", "7/4"),
        ("E(index(x) + 1 for x ~ D if x != 0)", None),
        ("mean(D(x) for x in Fin[3])", None),
        ("sum(k for k in range(20))", None),
        ("sum(k == 5 for k in range(20000))", None),
    ],
)
def test_terms_are_listed_only_if_they_are_few_and_add_up_to_the_total(total, listed):
    source = f"conjecture c(D: Dist[Fin[3]]):\n    show {total} == 0"
    (side,) = explained(source, D="[1/2, 1/4, 1/4]").findings[0].sides
    assert (side.summands and side.summands.total) == listed and side.value


def test_where_no_number_will_do_a_constant_side_is_named_and_any_other_is_tried():
    source = "conjecture c(a: Real):\n    show any(p * a + (1 - p) <= 1/2 for p in Prob)"
    assert "p * a + (1 - p) = 1  (for every p)" in as_text(explained(source, a="1"))
    varying = explained(source, a="2")
    assert "for every" not in as_text(varying)
    assert [part.sides[0].value for part in varying.findings[0].parts] == ["1", "3/2", "2"]
    # The same at 0, 1/2 and 1, and yet not constant.
    assert "for every" not in as_text(
        explained("conjecture c:\n    show any(p * (p - 1) * (2 * p - 1) > 1 for p in Prob)")
    )
