"""A printed statement means in Coq what it means to the exact evaluator, and users' text stays text."""

from pathlib import Path

import pytest

from symnfl.coq.declarations import Declarations
from symnfl.coq.names import RESERVED, comment, identifier
from symnfl.coq.printer import FUNCTIONS, NUMERIC
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader
from tests.coq.closed_statements import closed_statement, decision
from tests.proof.random_terms import seeds

EVALUATION = Path(__file__).with_name("Evaluation.v").read_text()
# Conventions and orders, which random statements seldom tell from their alternatives.
CORNERS = """
def fall(x: Real, n: Nat): Real = 1 if n <= 0 else x * fall(x - 1, n - 1)

conjecture division:
    show -7 // 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1 and 7 // 0 == 0 and 7 % 0 == 7
conjecture powers:
    show (0: Real) ** 0 == 1 and (0: Real) ** -1 == 0 and (-2) ** -3 == -1/8 and -2 ** 2 == -4
conjecture counts:
    show binomial(4, 2) == 6 and binomial(-1, 0) == 0 and factorial(-1) == 0 and factorial(4) == 24
conjecture brackets:
    show 1 - (2 - 3) == 2 and 1 / (2 / 4) == 2 and ceil(-1/2) == 0
    show not (False implies False) == False
conjecture order:
    show [index(z) for z in Bool * Fin[2] if z[0]] == [2, 3]
    show index(lambda (b: Bool): not b) == 2
conjecture draws:
    show [s for s in sequences(Bool, 2)][1] == [False, True] and [1, 2][-1] == 0
conjecture ties:
    show argmax(k % 2 for k in range(4)) == 1 and argmin(0 for k in [5, 6]) == 5
    show max(k for k in range(0)) == 0
conjecture recursion:
    show fall(5, 2) == 20 and fall(5, -1) == 1
conjecture slices:
    show [1, 2, 3][1:] == [2, 3] and [1, 2, 1].count(1) == 2 and reversed([1, 2]) == [2, 1]
conjecture some_false:
    show any(k > 2 for k in range(3))
"""


def test_coq_decides_random_closed_statements_as_the_evaluator_does(refused):
    cases = {seed: case for seed in seeds(24) if (case := closed_statement(seed))}
    assert {is_true for _, _, is_true in cases.values()} == {True, False}
    parts = {text: decision(seed, statement, is_true) for seed, (text, statement, is_true) in cases.items()}
    assert refused(EVALUATION, parts) is None


def test_coq_has_the_conventions_of_the_language(refused):
    statements = Loader().load_text(CORNERS).statements
    truths = [evaluate(statement.formula) for statement in statements]
    assert truths == [True] * (len(truths) - 1) + [False]
    parts = {it.name: decision(i, it, truths[i]) for i, it in enumerate(statements)}
    parts["the wrong answer"] = decision(len(parts), statements[-1], True)
    assert refused(EVALUATION, parts)[0] == "the wrong answer"


def test_a_statement_reads_like_its_source():
    text = """
def risk_of[X](D: Dist[X], h: X -> Bool, f: X -> Bool): Real = sum(D(x) for x in X if h(x) != f(x))

theorem small[X](D: Dist[X], h: X -> Bool, s: Seq[X], n: Nat):
    let own = risk_of(D, h, h)
    assume n >= 1 and all(x in s for x in X)
    show own < n / 2
"""
    declarations = Declarations()
    [statement] = Loader().load_text(text).statements
    assert declarations.statement(statement).splitlines() == [
        "  forall (X : Finite) (D : X -> Real) (h : X -> Prop) (s : list X) (n : Int),",
        "  Dist X D -> Nat n ->",
        "  let own := risk_of X D h h in",
        "  (1 <= n)%Z /\\ (forall x : X, contains s x) ->",
        "  own < IZR n / 2",
    ]
    assert list(declarations.definitions.values()) == [
        "Definition risk_of (X : Finite) (D : X -> Real) (h : X -> Prop) (f : X -> Prop) : Real :=\n"
        "  sum (elements X) (fun x : X => If ~ (h x = f x) then D x else 0)."
    ]


def test_no_name_hides_one_that_the_printer_writes():
    assert {*FUNCTIONS.values(), *NUMERIC.values(), *(f"z{name}" for name in NUMERIC.values())} <= RESERVED
    assert [identifier(name) for name in ("ln", "δ", "Δ_1", "_", "風", "fun")] == [
        *("ln_1", "delta", "Delta_1", "x", "u98a8", "fun_1")
    ]
    assert identifier("δ", {"delta"}) == "delta_1"


@pytest.mark.parametrize(
    "text", ["*) Axiom a : False. (*", '"', "(*)", "(**)*)", "\x00\ud800*\n)", "*" + " " * 200 + ")"]
)
def test_a_comment_opens_and_closes_nothing(text):
    inside = comment(text).removeprefix("(* ").removesuffix(" *)")
    assert not any(mark in inside for mark in ("(*", "*)", '"')) and inside.encode()
