"""Why a counterexample is one, in text and numbers that are quick to load. `explain` builds it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symnfl.display import as_html

_LONGEST_BRIEF = 16
_SOLVER_NOTE = "A fresh solver call decided a quantifier over an infinite type."


def fallback_note(rule: str) -> str:
    return f"This rests on a fallback: {rule}."


@dataclass(frozen=True)
class Row:
    label: str  # such as `P([False, True])`
    value: str
    number: float | None = None  # for drawing only
    decimal: str = ""  # beside an irrational or a long fraction

    @property
    def about(self) -> str:
        return self.decimal and f" (about {self.decimal})"

    @property
    def brief(self) -> str:
        """Exact if that is short."""
        return f"about {self.decimal}" if self.decimal and len(self.value) > _LONGEST_BRIEF else self.value


@dataclass(frozen=True)
class Summands:
    """The terms of a sum that are not 0. The columns are its variables, a term's factors, and the term."""

    of: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    total: str


@dataclass(frozen=True)
class Shown:
    """A parameter, a `let` or one side of a comparison, with its value."""

    name: str
    value: str  # an expression that can be pasted back; empty if it was not computed, and `note` says why
    decimal: str = ""  # beside an irrational or a long fraction
    rows: tuple[Row, ...] = ()  # to be shown in place of `value`
    is_distribution: bool = False
    marginals: tuple[Row, ...] = ()
    note: str = ""
    number: float | None = None  # for drawing only
    points: tuple[Row, ...] = ()  # for drawing a function that is short enough to need no `rows`
    weights: tuple[Fraction, ...] = ()  # of a distribution over a few elements, in their order
    summands: Summands | None = None

    @property
    def row(self) -> Row:
        return Row(self.name, self.value, self.number, self.decimal)


@dataclass(frozen=True)
class Finding:
    """A part of the claim, and what makes it true or false."""

    text: str
    holds: bool
    at: tuple[tuple[str, str], ...] = ()  # the quantified variables' values
    sides: tuple[Shown, ...] = ()
    parts: tuple[Finding, ...] = ()
    note: str = ""
    compared: tuple[Row, ...] = ()  # for drawing both sides: `sides` leaves out a literal

    @property
    def heading(self) -> str:
        at = ", ".join(f"{name} = {value}" for name, value in self.at)
        return ("holds" if self.holds else "fails") + (f" at {at}" if at else "")

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "holds": self.holds,
            "at": dict(self.at),
            "sides": [{"text": side.name, "value": side.value or None} for side in self.sides],
            "parts": [part.as_json() for part in self.parts],
        }


@dataclass(frozen=True)
class Explanation:
    sizes: dict[str, int]
    parameters: tuple[Shown, ...]
    lets: tuple[Shown, ...] = ()
    findings: tuple[Finding, ...] = ()  # the claims that fail; for other instances, see `explain`
    fallbacks: tuple[str, ...] = ()
    used_oracle: bool = False

    @property
    def values(self) -> dict[str, str]:
        return {parameter.name: parameter.value for parameter in self.parameters}

    @property
    def notes(self) -> list[str]:
        return [*map(fallback_note, self.fallbacks), *[_SOLVER_NOTE] * self.used_oracle]

    def as_json(self) -> dict[str, Any]:
        return {
            "sizes": dict(self.sizes),
            "values": self.values,
            "lets": {let.name: let.value for let in self.lets if let.value},
            "why": [finding.as_json() for finding in self.findings],
            "fallbacks": list(self.fallbacks),
            "used_solver": self.used_oracle,
        }

    def _repr_html_(self) -> str:
        return as_html(self)
