"""The pieces of an exploration that call the solver. They run in a worker that can be killed."""

from collections.abc import Sequence

from symnfl.budget import Undecided
from symnfl.counterexamples.explain import explain
from symnfl.counterexamples.refutation import refute
from symnfl.counterexamples.shrink import shrink
from symnfl.exact.instances import Instance, judge
from symnfl.explorer.distinct import Orbit
from symnfl.explorer.frames import Frame
from symnfl.explorer.results import Absence, Found, described
from symnfl.logic.declarations import Statement
from symnfl.logic.types import Seq
from symnfl.registry.worker import send_progress
from symnfl.search.decide import decide_closed
from symnfl.search.outcome import SearchOptions, SearchOutcome

_MOST_RELABELLINGS_MET = 4


def searched(frame: Frame, statement: Statement) -> SearchOutcome:
    """The search's answer for a restatement of the frame."""
    sequences = (p.name for p in statement.parameters if isinstance(p.variable.type, Seq))
    lengths = tuple((name, frame.sizes[name]) for name in sequences if name in frame.sizes)
    return refute(statement, SearchOptions(scope=lengths, reserved=frame.names))


def explained(frame: Frame, instance: Instance) -> Found:
    whole = frame.lifted(instance)
    return Found(whole, explain(frame.statement, whole))


def find_counterexample(
    frame: Frame, earlier: Sequence[Instance] = (), by_shape: bool = False
) -> Found | Absence:
    """A simple counterexample that is unlike the earlier ones, which have this frame's sizes."""
    try:
        if frame.is_fixed and not earlier:
            return _try_values(frame)
        orbits = [Orbit(frame.statement, instance, by_shape) for instance in earlier]

        def is_new(instance: Instance) -> bool:
            return not any(orbit.may_include(frame.lifted(instance)) for orbit in orbits)

        for _ in range(_MOST_RELABELLINGS_MET):
            statement = frame.restated(*(orbit.excluded() for orbit in orbits))
            outcome = searched(frame, statement)
            if outcome.counterexample is None:
                return absence(frame, outcome)
            if is_new(outcome.counterexample):
                send_progress(explained(frame, outcome.counterexample))  # in case the time runs out
                return explained(frame, shrink(statement, outcome.counterexample, acceptable=is_new))
            orbits.append(Orbit(frame.statement, frame.lifted(outcome.counterexample), by_shape))
    except Undecided as error:
        return Absence(False, str(error))
    return Absence(False, "the search keeps finding what may be relabellings")


def _try_values(frame: Frame) -> Found | Absence:
    nothing = Instance({}, {})
    judgement, found = judge(frame.restated(), nothing, decide_closed), explained(frame, nothing)
    if judgement.refutes:
        return found
    if faults := frame.faults():
        return Absence(False, faults, found)
    if not judge(frame.statement, found.instance, decide_closed).meets_hypotheses:
        reason = "these values do not meet the hypotheses"
    elif judgement.meets_hypotheses:
        reason = "the claim holds at these values"
    else:
        reason = "these values do not meet the further conditions"
    return Absence(True, reason, found, scope=described(frame.sizes))


def limits_of(frame: Frame, outcome: SearchOutcome) -> dict[str, int]:
    return {
        name: size for name, size in outcome.scope if name not in frame.sizes and outcome.status != "settled"
    }


def covered(frame: Frame, outcome: SearchOutcome) -> str:
    return ", ".join(filter(None, [described(frame.sizes), described(limits_of(frame, outcome), "<=")]))


def absence(frame: Frame, outcome: SearchOutcome) -> Absence:
    sizes, within = covered(frame, outcome), limits_of(frame, outcome)
    if outcome.status == "unknown" and within:
        return Absence(False, f"{outcome.reason}; there is none for {sizes}")
    if outcome.status == "unknown":
        return Absence(False, f"at {sizes}: {outcome.reason}" if sizes else outcome.reason)
    if outcome.status == "vacuous":
        narrowed = " and what was asked" if frame.conditions or frame.fixed else ""
        return Absence(True, f"no values meet the hypotheses{narrowed}", scope=sizes, within=within)
    return Absence(True, scope=sizes, within=within)
