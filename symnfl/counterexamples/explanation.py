"""Why a counterexample is one. Plain data, quick to import; `explain` builds it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

SOLVER_NOTE = "A fresh solver call decided a quantifier over an infinite type."


@dataclass(frozen=True)
class Row:
    label: str  # such as `P([False, True])`
    value: str
    number: float | None = None  # for drawing only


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
    points: tuple[Row, ...] = ()  # its numbers, for a plot, also where `rows` is empty

    @property
    def brief(self) -> str:
        return f"{self.value} (about {self.decimal})" if self.decimal else self.value


@dataclass(frozen=True)
class Finding:
    """A part of the claim, and what makes it true or false."""

    text: str
    holds: bool
    at: tuple[tuple[str, str], ...] = ()  # the quantified variables' values
    sides: tuple[Shown, ...] = ()
    parts: tuple[Finding, ...] = ()
    note: str = ""

    @property
    def heading(self) -> str:
        at = ", ".join(f"{name} = {value}" for name, value in self.at)
        return ("holds" if self.holds else "fails") + (f" at {at}" if at else "")

    def walk(self, depth: int = 0) -> Iterator[tuple[int, Finding]]:
        yield depth, self
        for part in self.parts:
            yield from part.walk(depth + 1)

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
        rests = [f"This rests on a fallback: {rule}." for rule in self.fallbacks]
        return rests + [SOLVER_NOTE] * self.used_oracle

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
        sizes = ", ".join(f"{name} = Fin[{size}]" for name, size in self.sizes.items())
        blocks = [f"<p>{_code(sizes)}</p>"] * bool(sizes)
        blocks += [shown_html(shown) for shown in (*self.parameters, *self.lets)]
        for depth, finding in (step for root in self.findings for step in root.walk()):
            sides = "".join(map(shown_html, finding.sides)) + _note(finding.note)
            blocks.append(
                f'<div style="margin-left:{2 * depth}em"><p><b>{escape(finding.heading)}:</b> '
                f'{_code(finding.text)}</p><div style="margin-left:2em">{sides}</div></div>'
            )
        return f"<div>{''.join(blocks)}{''.join(map(_note, self.notes))}</div>"


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _note(text: str) -> str:
    return f"<p><i>{escape(text)}</i></p>" if text else ""


def shown_html(shown: Shown) -> str:
    if not shown.rows:
        text = f"{shown.name} = {shown.brief}" if shown.value else shown.name
        return f"<p>{_code(text)}</p>{_note(shown.note)}"
    cells = []
    for row in (*shown.rows, *shown.marginals):
        width = 10 * (row.number or 0) if shown.is_distribution else 0
        bar = f'<div style="background:#4878a8;height:0.8em;width:{width:.2f}em"></div>'
        label = f'<td style="text-align:left">{_code(row.label)}</td>'
        cells.append(f"<tr>{label}<td>{_code(row.value)}</td><td>{bar}</td></tr>")
    return f"<table>{''.join(cells)}</table>{_note(shown.note)}"
