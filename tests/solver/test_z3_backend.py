from fractions import Fraction
from threading import Event

import pytest
import z3

from symnfl.solver.z3_backend import Root, SolverError, solve

CYCLE = """
(declare-const x Real) (declare-const y Real)
(assert (! (> x y) :named above)) (assert (! (> y 7.0) :named idle)) (assert (! (> y x) :named under))
"""
PIGEONS = (
    "".join(f"(declare-const p{k} Int) (assert (<= 0 p{k} 10))" for k in range(12))
    + f"(assert (distinct {' '.join(f'p{k}' for k in range(12))}))"
)


@pytest.mark.parametrize("tactic", [None, "smt", "qfnra-nlsat", "(then simplify solve-eqs smt)"])
def test_a_core_names_the_assertions_that_were_needed(tactic):
    answer = solve(CYCLE, rlimit=10**6, unsat_core=True, tactic=tactic, seed=3)
    assert answer.status == "unsat"
    assert {"above", "under"} <= set(answer.core) <= {"above", "under", "idle"}


def test_a_core_leaves_out_what_was_idle():
    assert solve(CYCLE, rlimit=10**6, unsat_core=True, tactic="smt").core == ("above", "under")


def test_named_assertions_count_when_no_core_is_asked_for():
    answer = solve(CYCLE, rlimit=10**6)
    assert (answer.status, answer.core) == ("unsat", ())


def test_a_model_is_exact():
    script = """(declare-const x Real) (declare-const y Real) (declare-const b Bool)
    (assert (and b (= (* 3.0 y) (- 1.0)) (> x 0.0) (= (* x x) 2.0)))"""
    model = solve(script, rlimit=10**6, model=True).model
    assert model == {"b": True, "y": Fraction(-1, 3), "x": Root((Fraction(-2), Fraction(0), Fraction(1)), 1)}


def test_a_script_that_does_not_parse_is_an_error_and_not_sat():
    with pytest.raises(SolverError, match="unknown constant"):
        solve("(assert undeclared)", rlimit=1000)


def test_the_limit_on_work_stops_a_query_at_the_same_place_each_time():
    first, second = (solve(PIGEONS, rlimit=20_000) for _ in range(2))
    assert first.status == "unknown"
    assert first == second


def test_the_backstop_stops_a_query_that_the_limit_would_not():
    assert solve(PIGEONS, rlimit=2**32, cpu_seconds=0.05).status == "unknown"


def test_a_backstop_that_comes_just_after_the_answer_loses_nothing(monkeypatch):
    check, checked, interrupted = z3.Solver.check, Event(), Event()

    def announced(interrupt):
        return lambda owner: (interrupt(owner), interrupted.set())

    def check_and_linger(solver):
        result = check(solver)
        checked.set()
        assert interrupted.wait(60)
        return result

    monkeypatch.setattr(z3.Solver, "check", check_and_linger)
    for owner in (z3.Solver, z3.Context):
        monkeypatch.setattr(owner, "interrupt", announced(owner.interrupt))
    monkeypatch.setattr("symnfl.solver.z3_backend.process_time", checked.is_set)
    script = "(declare-const x Real) (assert (= x 2.0))"
    answer = solve(script, rlimit=10**6, model=True, tactic="smt", cpu_seconds=0.01)
    assert (answer.status, answer.model) == ("sat", {"x": 2})
