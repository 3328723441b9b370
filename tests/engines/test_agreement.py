"""No engine may establish what another refutes."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import assume, event, note

from symnfl.counterexamples.refutation import refute
from symnfl.exact.instances import judge
from symnfl.logic.printer import show
from symnfl.proof.prover import prove
from symnfl.search import driver
from symnfl.search.decide import decide_closed
from symnfl.search.outcome import SIMPLIFICATIONS, SearchOptions
from tests.engines.campaign import fuzzed
from tests.engines.samples import SAMPLES, judged_samples, within
from tests.engines.statements import FAMILIES, loaded_if_well_typed


def settings_to_try(random):
    """Everything on, everything off, one or two simplifications off, and one alone."""
    everything = frozenset(SIMPLIFICATIONS)
    one = {SIMPLIFICATIONS[random.randrange(len(SIMPLIFICATIONS))]}
    # Cheap points refute most false statements before the methods under test would see them.
    return [frozenset(), everything, frozenset({"points"}), frozenset({"points", *one}), everything - one]


def search_the_scope(statement, without):
    """Going far beyond the scope would take most of the time, and meet the same methods again."""
    smaller = {key: replace(allowance, beyond=3000) for key, allowance in driver._ALLOWANCES.items()}
    with patch.dict(driver._ALLOWANCES, smaller):
        outcome = refute(statement, SearchOptions(effort="light", without=without))
    assert not outcome.internal_error
    return outcome


def check_agreement(statement, settings):
    """The verdicts, once they are known to be consistent."""
    outcomes = {off: search_the_scope(statement, off) for off in settings}
    found = [outcome.counterexample for outcome in outcomes.values() if outcome.status == "refuted"]
    judged = [(instance, judge(statement, instance, decide_closed)) for instance in found]
    assert all(verdict.refutes for _, verdict in judged)
    proof = prove(statement)
    assert not any(failure.internal for failure in proof.failures), proof.failures
    proved = proof.proved
    if len(found) < len(outcomes):
        judged += judged_samples(Random(0), statement, SAMPLES, decide_closed)
        judged += judged_samples(Random(1), statement, 6, decide_closed, largest=3)
    for instance, verdict in (pair for pair in judged if pair[1].meets_hypotheses):
        at = f"{instance.sizes} { {name: show(value) for name, value in instance.values.items()} }"
        assert not (proved and verdict.refutes), f"proved, but false at {at}"
        for off, outcome in outcomes.items():
            said = f"{outcome.status} for {outcome.scope} without {sorted(off)}"
            if outcome.status == "vacuous":
                beyond = not within(statement, instance, outcome.scope or statement.scope)
                assert beyond, f"{said}, but the hypotheses hold at {at}"
            if verdict.refutes and (outcome.scope or outcome.status in ("checked", "settled")):
                beyond = outcome.status != "settled" and not within(statement, instance, outcome.scope)
                assert beyond, f"{said}, but false at {at}"
    return proved, [outcome.status for outcome in outcomes.values()]


@pytest.mark.parametrize("family", FAMILIES)
@fuzzed(4)
def test_the_engines_never_disagree(family, random):
    text = FAMILIES[family](random)
    statement = loaded_if_well_typed(text)
    assume(statement)
    note(text)
    proved, statuses = check_agreement(statement, settings_to_try(random))
    event(f"search: {statuses[0]}; proved: {proved}")
