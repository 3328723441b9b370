"""The goal and the facts at a step of a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symnfl.present.blocks import Block, Line

if TYPE_CHECKING:
    from symnfl.proof.inspection import ProofPoint
    from symnfl.proof.outcome import Goal


def listed(heading: str, items: Sequence[str]) -> list[Block]:
    return [Line(heading), list(map(Line, items))] if items else []


def goal_and_facts(goal: Goal) -> list[Block]:
    return [Line(f"goal: {goal.goal}"), *listed("facts:", goal.named_facts)] if goal.goal_term else []


def proof_point(point: ProofPoint, file: str) -> Iterator[Block]:
    """`file` is what to call its file."""
    statement, before = point.statement, point.before
    yield Line((f"{file}:{point.line}: in {statement.name}", "dim"))
    yield [Line((statement.lines[point.line - statement.place.line].strip(), "bold"))]
    if before:
        yield from goal_and_facts(before)
        for number, goal in enumerate(point.after, 1):
            which = f", {number} of {len(point.after)}" if len(point.after) > 1 else ""
            yield Line((f"after this step{which}:", "bold"))
            yield list(_changes(before, goal))
    if point.misfit:
        yield Line((point.misfit, "red"))


def _changes(before: Goal, after: Goal) -> Iterator[Block]:
    yield Line("the same goal" if after.goal_term is before.goal_term else f"goal: {after.goal}")
    old, new = before.named_facts, after.named_facts
    if set(before.fact_terms) <= set(after.fact_terms):
        yield from listed("new facts:", [fact for fact in new if fact not in old])
    else:
        yield from listed("facts:", new)
