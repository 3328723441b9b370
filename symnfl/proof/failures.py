"""Describes a step that did not go through, and looks for a small case in which it is false."""

from __future__ import annotations

from symnfl.language.declarations import Parameter, Statement
from symnfl.language.printer import show
from symnfl.language.terms import Term
from symnfl.proof.outcome import StepFailure
from symnfl.proof.steps import StepFailed


def described(failed: StepFailed, statement: Statement) -> StepFailure:
    lets = failed.state.lets
    facts = tuple(dict.fromkeys(show(fact.conclusion, lets) for fact in failed.state.context.facts))
    return StepFailure(failed.place, failed.reason, show(failed.goal, lets), facts, ())
