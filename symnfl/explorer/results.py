"""What an exploration finds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from symnfl.counterexamples.explanation import Explanation
from symnfl.counterexamples.shown_values import as_float
from symnfl.exact.instances import Instance
from symnfl.exact.reals import Real

CellStatus = Literal["fails", "holds", "vacuous", "unknown", "skipped"]


def described(sizes: dict[str, int], relation: str = "=") -> str:
    return ", ".join(f"{name} {relation} {size}" for name, size in sizes.items())


@dataclass(frozen=True)
class Found:
    instance: Instance
    explanation: Explanation


@dataclass(frozen=True)
class Absence:
    """Why there is no counterexample, or no further one."""

    certain: bool  # within `scope`
    reason: str = ""
    tried: Found | None = None  # the user's own values, when they were all given
    within: dict[str, int] = field(default_factory=dict)  # the limits of the sizes left to the search
    scope: str = ""  # the sizes, in words


@dataclass(frozen=True)
class Extreme:
    """The optimum at one size. `reached`, `bound` and `value` are expressions of the language."""

    sizes: dict[str, int]
    found: Found
    reached: str  # at `found`
    bound: str | None  # nothing at this size is beyond it
    exact_reached: Real
    exact_bound: Real | None
    attained: bool | None  # None unless certified
    within: dict[str, int]  # limits on integers and sequences

    @property
    def certified(self) -> bool:
        """Whether `bound` is the optimum; or, without one, the objective is unbounded."""
        return self.attained is not None

    @property
    def value(self) -> str | None:
        """The optimum if it is certified, and otherwise the best that was reached. `None` if unbounded."""
        return self.bound if self.certified else self.reached

    @property
    def exact_value(self) -> Real | None:
        return self.exact_bound if self.certified else self.exact_reached

    @property
    def number(self) -> float | None:
        return None if self.exact_value is None else as_float(self.exact_value)

    def as_json(self) -> dict[str, Any]:
        names = ("sizes", "value", "certified", "attained", "reached", "bound", "within")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Optimisation:
    objective: str
    maximize: bool
    over: Literal["counterexamples", "instances"]
    best: Extreme
    by_size: tuple[Extreme, ...]
    certified: bool  # at every size that was to be searched
    scope: str  # the sizes that were settled, in words
    unsettled: tuple[str, ...]

    @property
    def attained(self) -> bool | None:
        return self.best.attained if self.certified else None

    def as_json(self) -> dict[str, Any]:
        return self.best.as_json() | {
            "objective": self.objective,
            "direction": "maximize" if self.maximize else "minimize",
            "over": self.over,
            "value": self.best.value if self.certified else self.best.reached,
            "certified": self.certified,
            "attained": self.attained,
            "scope": self.scope,
            "by_size": [extreme.as_json() for extreme in self.by_size],
            "instance": self.best.found.explanation.as_json(),
        }

    def sentences(self) -> Iterator[str]:
        best, objective = self.best, self.objective
        extreme, limit, beyond = (
            ("maximum", "supremum", "above") if self.maximize else ("minimum", "infimum", "below")
        )
        over = "the counterexamples" if self.over == "counterexamples" else "all that meets the hypotheses"
        scope = f" for {self.scope}" if self.scope else ""
        irrational = best.number is not None and "(" in (best.bound or "")
        bound = f"{best.bound} (about {best.number:.6g})" if irrational else best.bound
        if self.over == "instances":
            yield "No counterexample was found, so the claim is set aside."
        if not self.certified:
            yield f"The best value of {objective} found over {over} is {best.reached}: not certified."
            if best.bound is not None:
                at = f"At {described(best.sizes)} no" if best.sizes else "No"
                within = f" with {described(best.within, '<=')}" if best.within else ""
                yield f"{at} value{within} is {beyond} {best.bound}."
        elif best.bound is None:
            yield f"{objective} is unbounded {beyond} over {over}: certified, and so not attained."
        elif best.attained:
            yield f"The {extreme} of {objective} over {over} is {bound}: certified{scope}, and attained."
        else:
            yield f"The {limit} of {objective} over {over} is {bound}: certified{scope}, and not attained."
        if self.unsettled and not self.certified:
            yield (f"Settled{scope}. " if scope else "") + f"Not settled: {'; '.join(self.unsettled)}."


@dataclass(frozen=True)
class Cell:
    sizes: dict[str, int]
    status: CellStatus
    within: dict[str, int] = field(default_factory=dict)  # where it holds only up to these

    def as_json(self) -> dict[str, Any]:
        return {"sizes": self.sizes, "status": self.status, "within": self.within}


@dataclass(frozen=True)
class Grid:
    """A map laid out flat: the last axis runs across, and the others down."""

    across: str
    columns: list[int]
    rows: list[tuple[str, list[CellStatus]]]

    @staticmethod
    def of(cells: tuple[Cell, ...]) -> Grid:
        if not cells[0].sizes:
            return Grid("", [], [("", [cells[0].status])])
        *down, across = cells[0].sizes
        columns = sorted({cell.sizes[across] for cell in cells})
        statuses = {tuple(cell.sizes.values()): cell.status for cell in cells}
        rows: list[tuple[str, list[CellStatus]]] = []
        for key in sorted({sizes[:-1] for sizes in statuses}):
            label = described(dict(zip(down, key, strict=True)))
            rows.append((label, [statuses.get((*key, column), "skipped") for column in columns]))
        return Grid(across, columns, rows)


@dataclass(frozen=True)
class Hypothesis:
    text: str
    needed: bool | None  # None if that is unknown
    detail: str  # a counterexample without it, the scope checked without it, or why it is unknown
    part_of: str = ""  # the `assume` line, when this is one of its conjuncts

    @property
    def verdict(self) -> str:
        return "unknown" if self.needed is None else "needed" if self.needed else "unused"

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"part_of": self.part_of or None}


@dataclass(frozen=True)
class Needs:
    hypotheses: tuple[Hypothesis, ...]
    note: str = ""

    @property
    def unused(self) -> list[str]:
        return [hypothesis.text for hypothesis in self.hypotheses if hypothesis.needed is False]
