"""Tries to refute a statement at concrete points, before and after the symbolic search."""

from dataclasses import replace

from symnfl.counterexamples.sampling import Sampler
from symnfl.counterexamples.smaller_sizes import at_smallest_size
from symnfl.limits import deep_stack
from symnfl.logic.declarations import Statement
from symnfl.search.driver import Progress, search
from symnfl.search.guard import Disagreement
from symnfl.search.outcome import SearchOptions, SearchOutcome

_WORK_BEFORE = {"light": 10_000, "normal": 300_000}
_WORK_AFTER_CHECKED, _WORK_AFTER_UNKNOWN = 1_200_000, 5_000_000
_WORK_TO_MEET_HYPOTHESES = 500_000  # after a light search, which is otherwise followed by none


def refute(
    statement: Statement, options: SearchOptions | None = None, progress: Progress | None = None
) -> SearchOutcome:
    """What `search` gives, unless sampling refutes it first. A counterexample goes to the smallest size."""
    options = options or SearchOptions()
    try:
        with deep_stack():
            attempt = search if "points" in options.without else _sampled_and_searched
            outcome = attempt(statement, options, progress)
            return at_smallest_size(statement, options, outcome) if outcome.counterexample else outcome
    except Disagreement as error:
        return error.outcome


def _sampled_and_searched(
    statement: Statement, options: SearchOptions, progress: Progress | None
) -> SearchOutcome:
    sampler = Sampler(statement, options)
    outcome = sampler.run(_WORK_BEFORE[options.effort]) or search(statement, options, progress)
    if work := _work_after(statement, options, outcome, outcome.hypotheses_met or sampler.met):
        if known := sampler.run(work, dict(outcome.scope), until_met=options.effort == "light"):
            outcome = replace(known, scope=outcome.scope, work=outcome.work)
        elif outcome.status == "unknown" and sampler.points > 1:
            tried = f"{sampler.points:,} points tried gave no counterexample"
            outcome = replace(outcome, reason=f"{outcome.reason}; {tried}")
    if sampler.met and outcome.status == "unknown":
        outcome = replace(outcome, hypotheses_met=True, hypotheses_unmet=False)
    return replace(outcome, work=outcome.work + sampler.work)


def _work_after(statement: Statement, options: SearchOptions, outcome: SearchOutcome, met: bool) -> int:
    if outcome.internal_error or outcome.status not in ("checked", "unknown"):
        return 0
    if options.effort == "light":
        return 0 if met or not statement.hypotheses else _WORK_TO_MEET_HYPOTHESES
    if outcome.status == "unknown":
        return _WORK_AFTER_UNKNOWN
    limited = dict((*statement.scope, *options.scope))
    return 0 if all(name in limited for name, _ in outcome.scope) else _WORK_AFTER_CHECKED
