"""A recorded proof is checked again by the kernel alone, and one that was tampered with is refused."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader
from symnfl.logic.build import FALSE
from symnfl.proof import kernel
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.records import Inference, record, replay
from symnfl.proof.kernel.rules import Refused
from symnfl.proof.prover import derive

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "replay.py"
# Between them they use every rule.
STATEMENTS = (
    Loader()
    .load_text("""
def count(n: Nat): Int = 0 if n <= 0 else count(n - 1) + 1
lemma counted(n: Nat):
    show count(n) == n
    proof:
        induct n
lemma squares[X](f: X -> Real, g: X -> Real, c: Prob):
    assume f == g
    show sum(f(x) * g(x) for x in X) >= 0 and exp(c) > 0
lemma pointwise[X](f: X -> Real, g: X -> Real):
    assume all(f(x) == g(x) for x in X)
    show f == g
""")
    .statements
)


@pytest.fixture(scope="module")
def theorems():
    return [derive(statement) for statement in STATEMENTS]


def test_a_replay_gives_the_same_theorem(theorems):
    for theorem in theorems:
        again = replay(record(theorem))
        for field in ("conclusion", "hypotheses", "cites", "axioms", "queries"):
            assert getattr(again, field) == getattr(theorem, field)
    assert {step.rule for theorem in theorems for step in record(theorem)} == rules.RULES.keys()


def test_a_process_that_imports_only_the_kernel_replays_the_library():
    names = ["aga_half", "lemma1a", "iid_total", "member_by_position"]
    run = subprocess.run([sys.executable, SCRIPT, *names], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    assert "replayed 4 proofs" in run.stdout


def changed(inferences, rule, change):
    """With its last use of the rule changed."""
    i = max(i for i, step in enumerate(inferences) if step.rule == rule)
    return [*inferences[:i], change(inferences[i]), *inferences[i + 1 :]]


def false_axiom(step):
    forged = replace(step.arguments["statement"], claims=(FALSE,))
    return replace(step, arguments={**step.arguments, "statement": forged})


TAMPERINGS = {
    "another conclusion": ("certify", lambda step: replace(step, conclusion=FALSE)),
    "another statement": ("certify", lambda step: replace(step, arguments={"statement": STATEMENTS[1]})),
    "a missing premise": ("modus_ponens", lambda step: replace(step, premises=step.premises[:1])),
    "itself as a premise": ("certify", lambda step: replace(step, premises=(step.premises[0] + 1,))),
    "a query without its facts": ("solve", lambda step: replace(step, premises=())),
    "a query that is assumed": (
        "solve",
        lambda s: Inference("assume", (), {"p": s.conclusion}, s.conclusion),
    ),
    "a function that is no rule": ("solve", lambda step: replace(step, rule="_derive")),
    "a changed axiom": ("cite", false_axiom),
}


@pytest.mark.parametrize(("rule", "change"), TAMPERINGS.values(), ids=TAMPERINGS.keys())
def test_a_tampered_record_is_refused(theorems, rule, change):
    with pytest.raises(Refused, match="inference"):
        replay(changed(record(theorems[0]), rule, change))


def test_an_empty_record_is_refused():
    with pytest.raises(Refused, match="empty"):
        replay([])


def test_the_kernel_opens_with_every_rule():
    assert [name for name in rules.RULES if f"\n    {name}(" not in kernel.__doc__] == []
