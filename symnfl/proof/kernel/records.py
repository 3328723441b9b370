"""A theorem's derivation as data, which can be stored, exported, and checked again by the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symnfl.logic.terms import Term
from symnfl.proof.kernel.rules import RULES, Refused, Theorem


@dataclass(frozen=True)
class Inference:
    """The call `rule(*premises, **arguments)`, and what it concluded, if that was kept."""

    rule: str
    premises: tuple[int, ...]  # the positions of earlier inferences
    arguments: Mapping[str, Any]
    conclusion: Term | None = None


def record(theorem: Theorem) -> list[Inference]:
    """Each inference beneath the theorem once, after its premises. The theorem's own comes last."""
    positions: dict[Theorem, int] = {}
    waiting = [theorem]
    while waiting:
        if missing := [premise for premise in waiting[-1].premises if premise not in positions]:
            waiting += reversed(missing)
        else:
            positions.setdefault(waiting.pop(), len(positions))
    return [
        Inference(t.rule, tuple(positions[p] for p in t.premises), dict(t.arguments), t.conclusion)
        for t in positions
    ]


def replay(inferences: Sequence[Inference]) -> Theorem:
    """Believes nothing in the record: each rule checks its own step, and z3 is asked again."""
    made: dict[int, Theorem] = {}
    for position, step in enumerate(inferences):
        try:
            theorem = RULES[step.rule](*(made[i] for i in step.premises), **step.arguments)
        except Exception as error:
            raise Refused(f"inference {position}, {step.rule}: {error!r}") from error
        if theorem is None or step.conclusion not in (None, theorem.conclusion):
            raise Refused(f"inference {position}, {step.rule}: it does not give the recorded conclusion")
        made[position] = theorem
    if not made:
        raise Refused("the record is empty")
    return made[len(made) - 1]
