"""Tries to refute a statement at concrete points, before and after the symbolic search."""

from __future__ import annotations

from dataclasses import replace

from symnfl.counterexamples.sampling import Sampler
from symnfl.limits import deep_stack
from symnfl.logic.declarations import Statement
from symnfl.search.driver import Progress, search
from symnfl.search.guard import Disagreement
from symnfl.search.outcome import SearchOptions, SearchOutcome

_WORK_BEFORE = {"light": 12_000, "normal": 300_000}
# By what the symbolic search established. A light search does no more.
_WORK_AFTER = {"checked": 1_200_000, "unknown": 5_000_000}


def refute(
    statement: Statement, options: SearchOptions | None = None, progress: Progress | None = None
) -> SearchOutcome:
    """What `search` gives, unless sampling finds a counterexample that it would miss."""
    options = options or SearchOptions()
    if "points" in options.without:
        return search(statement, options, progress)
    try:
        with deep_stack():
            return _refute(statement, options, progress)
    except Disagreement as error:
        return error.outcome


def _refute(statement: Statement, options: SearchOptions, progress: Progress | None) -> SearchOutcome:
    sampler = Sampler(statement, options)
    outcome = search(statement, options, progress, sampler.run(_WORK_BEFORE[options.effort]))
    covered, limits = dict(outcome.scope), dict((*statement.scope, *options.scope))
    scope_is_covered = outcome.status == "checked" and covered.keys() <= limits.keys()
    if options.effort == "normal" and outcome.status in _WORK_AFTER and not scope_is_covered:
        if outcome.internal_error:
            return outcome
        if known := sampler.run(_WORK_AFTER[outcome.status], covered):
            outcome = search(statement, options, progress, known)
        elif outcome.status == "unknown" and sampler.points > 1:
            outcome = replace(
                outcome, reason=f"{outcome.reason}; {sampler.points:,} points tried gave no counterexample"
            )
    return replace(outcome, work=outcome.work + sampler.work)
