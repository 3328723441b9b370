"""Each step of the proof language, and what a failed one reports."""

import textwrap
from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader
from symnfl.logic.build import FALSE
from symnfl.logic.terms import lam, variable
from symnfl.logic.types import INT, REAL, Seq
from symnfl.proof import failures
from symnfl.proof.kernel import rules
from symnfl.proof.prover import derive, prove
from symnfl.proof.steps import Runner
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.matching import matches
from symnfl.proof.tactics.term_index import written_out_size


def outcome(text, **options):
    return prove(Loader().load_text(textwrap.dedent(text).lstrip("\n")).statements[-1], **options)


def cited_names(result):
    return {key.rpartition("::")[2] for key in result.cites}


PROOFS = {
    "suppose an antecedent": """
        theorem t(x: Real):
            show x > 1 implies x * x > 1
            proof:
                suppose big: x > 1
                use big
        """,
    "suppose the contrary": """
        theorem t[X](D: Dist[X]):
            show any(D(x) >= 1 / card(X) for x in X)
            proof:
                suppose all(D(x) < 1 / card(X) for x in X)
                obtain a: X with True
                use sum_strictly_less(D, lambda x: 1 / card(X), a)
        """,
    "witness and obtain": """
        theorem t(n: Int):
            assume any(n == 2 * k for k in Int)
            show any(n * n == 4 * m for m in Int)
            proof:
                obtain k: Int with n == 2 * k
                witness k * k
        """,
    "cases": """
        theorem t(x: Real):
            show abs(x) * abs(x) == x * x
            proof:
                cases:
                    case x >= 0
                    case x < 0
        """,
    "a strict calc": """
        theorem t(x: Real):
            assume x > 2
            show x * x > 4
            proof:
                calc x * x:
                    > 2 * x
                    >= 4
        """,
    "fix with a filter": """
        theorem t[X](f: X -> Real):
            show all(f(x) * f(y) > 0 for x in X if f(x) > 0 for y in X if f(y) > 0)
            proof:
                fix x, y
        """,
    "induction on a recursive definition, for all values of another variable": """
        def twice(a: Real, n: Nat): Real = a if n <= 0 else twice(2 * a, n - 1)
        theorem t(a: Real, n: Nat):
            show twice(a, n) == 2 ** n * a
            proof:
                induct n generalizing a:
                    step:
                        use ih(2 * a)
        """,
    "a base case that names the variable": """
        theorem t(n: Nat):
            let total = sum(2 * k + 1 for k in range(n))
            show total == n * n
            proof:
                induct n:
                    base:
                        have total == 0
        """,
    "induction on a sequence": """
        theorem t[X](f: X -> Prob, s: Seq[X]):
            show prod(f(x) for x in s) <= 1
            proof:
                induct s:
                    step:
                        fix a
                        have 0 <= f(a) <= 1
        """,
}


@pytest.mark.parametrize("text", PROOFS.values(), ids=PROOFS.keys())
def test_step(text):
    assert outcome(text).proved


@pytest.mark.parametrize(
    "statement", Loader().load(Path(__file__).parent / "sequences.nfl").statements, ids=lambda it: it.name
)
def test_induction_on_sequences_of_any_type(statement):
    assert prove(statement).proved


@pytest.mark.parametrize("proof", ["", "\n    proof:\n        induct s"])
@pytest.mark.parametrize(
    "text",
    [
        "(s: Seq[Real]):\n    show sum(x for x in s) >= 0",
        "(s: Seq[Nat]):\n    show prod(x for x in s) >= 1",
        "(s: Seq[Seq[Bool]]):\n    show sum(len(t) for t in s) >= len(s)",
    ],
)
def test_induction_proves_nothing_false_of_them(text, proof):
    result = outcome(f"lemma t{text}{proof}")
    assert not result.proved
    assert result.failures and not any(failure.internal for failure in result.failures)


def test_arguments_are_found_by_matching_and_only_real_uses_count():
    result = outcome("""
        def opaque(n: Nat): Real = 0 if n <= 0 else opaque(n - 1) + 1
        axiom known(n: Int):
            show opaque(n + 7) <= opaque(n) + 7
        lemma needless(x: Real):
            show x * x >= 0
        theorem t(m: Int):
            show opaque(2 * m + 8) <= opaque(2 * m + 1) + 8
            proof:
                use known, needless(m)
        """)
    assert cited_names(result) == {"known"}


def test_a_lambda_matches_only_one_on_the_same_type():
    def constant(name, domain):
        return lam(variable("s", domain), variable(name, REAL))

    assert matches(constant("?c", Seq(REAL)), constant("x", Seq(REAL)), None)
    assert not matches(constant("?c", Seq(INT)), constant("x", Seq(REAL)), None)


def test_a_trigger_makes_a_lemma_automatic_unless_it_is_excluded():
    text = """
        axiom bounded(x: Real):
            show root([-x, 2], 0) == x / 2
            trigger root([-x, 2], 0)
        theorem t(y: Prob):
            show root([-y, 2], 0) <= 1/2
        """
    result = outcome(text)
    assert cited_names(result) == {"bounded"}
    assert not outcome(text, excluding=frozenset(result.cites)).proved


def test_a_false_step_reports_its_line_goal_facts_and_counterexample():
    failure = outcome("""
        theorem t[X](D: Dist[X], a: X):
            let weight = D(a)
            show weight <= 1
            proof:
                have weight >= 0
                have weight <= 1/2
        """).failures[0]
    assert (failure.place.line, failure.goal) == (6, "weight <= 1/2")
    assert "weight >= 0" in failure.facts
    assert failure.counterexample == ("X = Fin[1]", "D = [1]", "a = 0")


def test_a_true_step_that_is_too_hard_gets_no_counterexample():
    failure = outcome("""
        theorem t(n: Nat):
            show True
            proof:
                have any(factorial(p - 1) % p == p - 1 for p in range(n + 1, 2 * n + 3))
        """).failures[0]
    assert failure.place.line == 4
    assert failure.counterexample == ()
    assert "split it" in failure.reason


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("cases:\n    case n > 0", "this step is false"),
        ("induct n", "this step is false"),
        ("witness 1", "`witness` needs"),
        ("fix k: Int", "`fix` needs"),
    ],
)
def test_a_step_that_does_not_fit_says_so(steps, reason):
    text = "theorem t(n: Int):\n    show n * n >= 0\n    proof:\n" + textwrap.indent(steps, " " * 8)
    assert reason in outcome(text).failures[0].reason


@pytest.mark.parametrize("body", ["f{0}(x + 3) * f{0}(x * x + 1)", "f{0}(f{0}(x))", "f{0}(x) * f{0}(x)"])
def test_definitions_that_double_are_refused(body):
    lines = ["def f0(x: Real): Real = x + 1"]
    lines += [f"def f{i + 1}(x: Real): Real = {body.format(i)}" for i in range(60)]
    result = outcome("\n".join([*lines, "theorem t(x: Real):", "    show f60(x) > 2"]))
    assert "too large" in result.failures[0].reason


MISSTEPS = """
    theorem t[X](f: X -> Real, n: Nat):
        show all(f(x) * f(x) >= 0 for x in X)
        proof:
            have n >= 1
            have n >= 0
            have any(f(x) == 0 for x in X):
                fix y: X
            calc n:
                <= n + 1
                <= 5
            fix x
            obtain y: X with f(y) > f(x)
            have n * n <= 3:
                cases:
                    case n == 2
                    case n == 1
    """


def test_every_failing_step_is_reported():
    so_far = []
    result = outcome(MISSTEPS, progress=so_far.append)
    assert [failure.place.line for failure in result.failures] == [4, 7, 10, 12, 15, 14]
    assert [failure.goal for failure in result.failures][::2] == ["n >= 1", "n + 1 <= 5", "n * n <= 3"]
    assert [len(partial.failures) for partial in so_far] == [1, 2, 3, 4, 5, 6]
    assert not any(it.proved or it.cites or it.queries for it in (result, *so_far))


def test_both_cases_of_an_induction_are_reported():
    result = outcome("theorem t(n: Nat):\n    show n == 2\n    proof:\n        induct n")
    assert [failure.goal for failure in result.failures] == ["0 == 2", "n + 1 == 2"]


@pytest.mark.parametrize(("calls", "goal"), [(1, "x + x >= 0"), (40, "(lambda ")])
def test_calls_in_a_goal_are_carried_out_unless_that_is_too_long_to_print(calls, goal):
    doubled = "(lambda (y: Real): y + y)(" * calls + "x" + ")" * calls
    result = outcome(f"theorem t(x: Real):\n    show True\n    proof:\n        have {doubled} >= 0")
    assert written_out_size(result.failures[0].goal_term) < 1000
    assert result.failures[0].goal.startswith(goal)


NEEDS_ITS_STEP = "theorem t(n: Nat):\n    show n >= 1\n    proof:\n        have n >= 2"


def test_a_failure_holds_terms():
    [statement] = Loader().load_text(NEEDS_ITS_STEP).statements
    [failure] = prove(statement).failures
    assert (failure.goal_term, failure.fact_terms) == (statement.proof[0].claim, statement.premises)


def test_a_failed_step_gives_no_theorem_even_if_the_runner_forgets_it(monkeypatch):
    monkeypatch.setattr(
        Runner, "_skip", lambda _, goal, __: rules.by_contradiction(rules.assume(FALSE), goal)
    )
    [statement] = Loader().load_text(NEEDS_ITS_STEP).statements
    assert derive(statement) is None
    assert "not this statement" in prove(statement).failures[0].reason


def raising(error):
    def broken(*_):
        raise error

    return broken


@pytest.mark.parametrize("proof", ["", "\n    proof:\n        have x == x"])
def test_an_exception_in_a_tactic_loses_only_the_proof(monkeypatch, proof):
    text = f"theorem t(x: Real):\n    show x * x >= 0{proof}"
    monkeypatch.setattr(Automation, "prove", raising(KeyError("oops")))
    result = outcome(text)
    assert not result.proved
    assert result.failures[0].internal and "KeyError('oops')" in result.failures[0].reason
    monkeypatch.setattr(Automation, "prove", raising(MemoryError()))
    with pytest.raises(MemoryError):
        outcome(text)


def test_an_exception_in_the_search_does_not_hide_the_failure(monkeypatch):
    monkeypatch.setattr(failures, "_counterexample", raising(KeyError("oops")))
    [failure] = outcome(NEEDS_ITS_STEP).failures
    assert (failure.goal, failure.counterexample) == ("n >= 2", ())
