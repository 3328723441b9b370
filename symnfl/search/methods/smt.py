"""Hands a ground formula to z3, with the tactics that suit it."""

from __future__ import annotations

from typing import NamedTuple

from symnfl.search.formulas.smtlib import Script
from symnfl.search.formulas.traits import GUARDS, INTEGERS, NONLINEAR, QUANTIFIERS
from symnfl.solver.z3_backend import Answer, solve

_COST_OF_CALL = 3500


class Tactic(NamedTuple):
    name: str | None
    rate: float  # units of `rlimit` to a unit of work


_BIT_BLASTING = Tactic("(then simplify lia2card simplify card2bv simplify bit-blast smt)", 4)
_NLSAT = Tactic("qfnra-nlsat", 1)
_LINEARISING = Tactic("smt", 0.5)


def tactics_for(traits: int, level: int) -> list[Tactic]:
    if traits & QUANTIFIERS:
        return [Tactic(None, 1), Tactic("(then qe smt)" if traits & NONLINEAR else "(then qe2 smt)", 1)]
    if not traits & NONLINEAR:
        return [_BIT_BLASTING if traits & GUARDS and level and not traits & INTEGERS else Tactic("smt", 4)]
    return [_LINEARISING, _NLSAT] if traits & INTEGERS else [_NLSAT, _LINEARISING]


def ask_z3(script: Script, tactic: Tactic, effort: int, seed: int) -> Answer:
    budget = script.algebra.budget
    budget.spend(_COST_OF_CALL + len(script.text) // 10)
    work = min(effort + len(script.text) // 2, budget.left)
    rlimit, seconds = int(work * tactic.rate), 0.1 + 3e-6 * work
    answer = solve(script.text, rlimit=rlimit, seed=seed, model=True, tactic=tactic.name, cpu_seconds=seconds)
    # An answer is kept even if it took the last of the budget.
    budget.left -= work if answer.status == "unknown" else min(work, int(answer.work / tactic.rate))
    if answer.status == "unknown" and budget.left <= 0:
        raise budget.exhausted()
    return answer
