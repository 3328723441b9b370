"""Asks the solver which facts matter, then asks the kernel with just those.

So a theorem rests only on the lemmas that it really uses, and no unsatisfiable core is trusted.
"""

from collections.abc import Sequence

from symnfl.budget import Unsupported
from symnfl.logic.terms import Term
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.encoding import TACTICS, Encoder, Mode
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.solver import z3_backend

# What a query is charged when only the backstop ends it.
_WORK_OF_A_TIMEOUT = 3_000_000


def solve(
    goal: Term, facts: Sequence[Theorem], mode: Mode, rlimit: int, seed: int
) -> tuple[Theorem | None, int]:
    """The theorem, if any, and how much of `rlimit` the search for it took."""
    encoder = Encoder(mode)
    lines = [f"(assert (not {encoder.encode(normal(goal, CLOSED))}))"]
    lines += [
        f"(assert (! {encoder.encode(normal(f.conclusion, CLOSED))} :named f{i}))"
        for i, f in enumerate(facts)
    ]
    script = "\n".join(encoder.lines + lines)
    seconds = rules.cpu_backstop(mode, rlimit)
    answer = z3_backend.solve(
        script, rlimit=rlimit, seed=seed, unsat_core=True, tactic=TACTICS[mode], cpu_seconds=seconds
    )
    if answer.status != "unsat":
        timed_out = answer.status == "unknown" and answer.work < rlimit and "incomplete" not in answer.reason
        return None, _WORK_OF_A_TIMEOUT if timed_out else answer.work
    core = [fact for i, fact in enumerate(facts) if f"f{i}" in answer.core]
    # Unused facts can still bring terms whose signs or gaps the proof needs.
    attempts = (
        rules.solve(*given, goal=goal, mode=mode, rlimit=4 * rlimit, seed=seed) for given in (core, facts)
    )
    return next(filter(None, attempts), None), answer.work


def by_logic(goal: Term, facts: Sequence[Theorem], mode: Mode = "linear") -> Theorem:
    """For a tactic that has gathered all the facts that the goal needs."""
    if found := rules.solve(*facts, goal=goal, mode=mode, rlimit=2_000_000):
        return found
    raise Unsupported("the solver did not confirm a step")
