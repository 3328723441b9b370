"""The pieces of work that run in a worker. Each is a function of its arguments alone, so it can be cached."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from symnfl.registry.worker import send_progress

if TYPE_CHECKING:
    from symnfl.counterexamples.explanation import Explanation
    from symnfl.exact.instances import Instance
    from symnfl.logic.declarations import Statement
    from symnfl.logic.terms import Definition, Term
    from symnfl.logic.types import Type
    from symnfl.proof.outcome import ProofOutcome, Stages
    from symnfl.search.outcome import SearchOptions, SearchOutcome
    from symnfl.solver.cvc5_backend import Opinion
    from symnfl.solver.sympy_backend import Identity

# Imported before a worker's clock starts.
ENGINE_MODULES = ("symnfl.counterexamples.refutation", "symnfl.proof.prover")


@dataclass(frozen=True)
class Task:
    activity: str
    key: str  # for the cache
    timeout: float
    function: Callable[..., Any]
    arguments: tuple[object, ...]
    is_long: bool = False  # it waits for the others, so that it holds back no verdict

    def is_final(self, value: object) -> bool:
        """Whether it would come out the same again. cvc5 gives up by the clock, and coqc can be killed."""
        is_undecided = self.function is run_cross_check and value == "undecided"
        return not is_undecided and getattr(value, "is_repeatable", True)


@dataclass(frozen=True)
class TaskResult:
    value: Any  # of a task that was lost, its last progress
    seconds: float
    cached: bool = False
    lost: str = ""  # why it did not finish
    timed_out: bool = False


def run_search(statement: Statement, options: SearchOptions) -> SearchOutcome:
    from symnfl.counterexamples.refutation import refute

    return refute(statement, options, send_progress)


def run_explanation(statement: Statement, instance: Instance, shrunk: bool) -> Explanation:
    from symnfl.counterexamples.explain import explain
    from symnfl.counterexamples.shrink import shrink

    return explain(statement, shrink(statement, instance) if shrunk else instance)


def run_proof(
    statement: Statement, excluding: frozenset[str], keep_queries: bool, stages: Stages, keep_derivation: bool
) -> ProofOutcome:
    """A failure's line counts from the statement's, so that it stays right when the statement moves."""
    from symnfl.proof.prover import prove

    up = -statement.place.line
    outcome = prove(
        statement,
        excluding=excluding,
        stages=stages,
        keep_derivation=keep_derivation,
        progress=lambda so_far: send_progress(so_far.moved(up)),
    )
    outcome = outcome.moved(up)
    return outcome if keep_queries else replace(outcome, queries=())


def run_replay(
    statement: Statement, definitions: tuple[Definition, ...], derivation: str, keep_queries: bool
) -> ProofOutcome:
    from symnfl.proof.prover import prove_by_replay

    outcome = prove_by_replay(statement, definitions, derivation)
    return outcome if keep_queries else replace(outcome, queries=())


def run_annotation_check(
    constants: tuple[tuple[str, Term, Type], ...], hypotheses: tuple[Term, ...]
) -> dict[int, str]:
    from symnfl.exact.annotations import violations

    return violations(constants, hypotheses)


def run_cross_check(query: str, strategy: int) -> Opinion:
    from symnfl.solver.cvc5_backend import second_opinion

    return second_opinion(query, strategy)


def run_identity_check(identities: tuple[Identity, ...]) -> tuple[Opinion, ...]:
    """Shortest first. If the time runs out, its progress has the opinions so far."""
    from symnfl.solver.sympy_backend import second_opinion

    opinions: list[Opinion] = []
    for identity in sorted(identities, key=lambda it: sum(len(row.terms) for row in it.rows)):
        opinions.append(second_opinion(identity))
        send_progress(tuple(opinions))
    return tuple(opinions)
