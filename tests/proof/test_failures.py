"""What a failed step says beyond its goal: about its citations, and the part of the goal that is left."""

import textwrap

import pytest

from symnfl.frontend.loader import Loader
from symnfl.proof import prover

HEAD = """\
axiom grows(g: Real -> Real, y: Real):
    assume y > 0 and y * y >= 0
    show g(y) >= y
theorem t[X](D: Dist[X], f: X -> Real, g: Real -> Real, a: Real, n: Nat):
    show True
    proof:
"""


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(prover, "WORK_FOR_A_STEP", 600)
    monkeypatch.setattr("symnfl.proof.failures.WORK_FOR_A_PART", 300)


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("symnfl.proof.failures._counterexample", lambda *_: ())


def failure(steps, head=HEAD):
    statement = Loader().load_text(head + textwrap.indent(steps, " " * 8)).statements[-1]
    return prover.prove(statement).failures[0]


@pytest.mark.parametrize(
    ("steps", "note"),
    [
        ("have a >= 1 by grows(g)", "`grows` matched nothing: it says `g(?y) >= ?y`"),
        ("have g(a) >= a by grows(g, a)", "`grows` needs `a > 0`, "),
        ("have g(a) >= a by grows(g)", "`grows` matched as `g(a) >= a`, but that needs `a > 0`, "),
        ("have g(1) >= 2 by grows(g)", "`grows` matched as `g(1) >= 1`"),
        (
            "have E(g(f(x)) for x ~ D) >= E(f(x) for x ~ D) by grows(g)",
            "`grows` matched as `all(g(f(x)) >= f(x) for x in X)`, but that needs `all(f(x) > 0 for x in X)`",
        ),
    ],
)
def test_what_came_of_a_citation(no_search, steps, note):
    assert failure(steps).notes[0].startswith(note)


@pytest.mark.parametrize(
    ("claim", "left"),
    [
        ("E(f(x) for x ~ D) <= E(g(f(x)) for x ~ D)", "all(f(x) <= g(f(x)) for x in X)"),
        ("E(f(x) for x ~ D if f(x) > 1) <= a", "all(f(x) <= a for x in X if f(x) > 1)"),
        ("Pr(f(x) > a for x ~ D) >= Pr(f(x) > 1 for x ~ D)", "all(f(x) > 1 implies f(x) > a for x in X)"),
        (
            "2 * sum(g(k) for k in range(n)) == sum(a for k in range(n))",
            "all(2 * g(k) == a for k in range(n))",
        ),
        (
            "sum(g(len(s)) for s ~ iid(D, n)) <= sum(a for s ~ iid(D, n))",
            "all(g(len(s)) <= a for s in sequences(X, n))",
        ),
        ("all(D(x) >= 0 and f(x) >= 0 for x in X)", "all(f(x) >= 0 for x in X)"),
    ],
)
def test_the_goal_that_is_left_can_be_pasted_as_a_have(no_search, claim, left):
    [note] = failure(f"have {claim}").notes
    assert note.endswith(f" `{left}`")
    assert failure(f"have {left}").goal == left


def test_a_termwise_goal_that_is_false_says_so(monkeypatch):
    monkeypatch.setattr(prover, "WORK_FOR_A_SEARCH", 2000)
    [note] = failure("have sum(1 / (k + 1) ** 2 for k in range(n)) <= sum(2 / n for k in range(n))").notes
    assert note.endswith("that is false, so the sums must be compared as wholes")


def test_an_induction_names_its_case_and_the_hypothesis_that_is_missing(no_search):
    head = "theorem t(g: Int -> Real, n: Nat):\n    assume n >= 1\n    show g(n) > 0\n    proof:\n"
    found = failure("induct n", head)
    assert "in its step case" in found.reason
    assert found.notes == ("`ih` needs `n >= 1`, which the automation cannot prove",)
    assert "0 <= n + 1" not in found.facts


def test_the_end_of_a_proof_is_told_from_a_step():
    found = failure("have a == a", HEAD.replace("show True", "show a > 0"))
    assert (found.place.line, found.reason) == (4, "the goal that its steps leave is false")
