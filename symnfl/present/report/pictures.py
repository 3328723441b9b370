"""A counterexample as small charts: the sides of what fails, and each table of values."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite

from symnfl.counterexamples.explanation import Explanation, Finding, Row, Shown


@dataclass(frozen=True)
class Bar:
    label: str
    value: str
    # As shares of the chart's width.
    start: float
    length: float
    shade: int | None = None  # for a value that is not a number: equal values have equal shades


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]
    zero: float = 0
    is_failure: bool = False


def _as_row(shown: Shown) -> Row:
    with suppress(ValueError, OverflowError):
        return Row(shown.name, shown.value, float(Fraction(shown.decimal or shown.value)))
    return Row(shown.name, shown.value)


def _chart(title: str, rows: Sequence[Row], *, up_to: float = 0, is_failure: bool = False) -> Chart:
    numbers = [row.number for row in rows if row.number is not None and isfinite(row.number)]
    if len(numbers) < len(rows):
        shades = list(dict.fromkeys(row.value for row in rows))
        cells = [Bar(row.label, row.value, 0, 1, shades.index(row.value)) for row in rows]
        return Chart(title, cells, is_failure=is_failure)
    low = min(0, *numbers)
    span = max(up_to, *numbers) - low or 1
    bars = [
        Bar(row.label, row.value, (min(number, 0) - low) / span, abs(number) / span)
        for row, number in zip(rows, numbers, strict=True)
    ]
    return Chart(title, bars, -low / span, is_failure)


def _sides(finding: Finding) -> list[Row]:
    """An explanation leaves out a side that is a plain number, but a picture needs both."""
    sides = [_as_row(side) for side in finding.sides if side.value]
    if len(sides) == 1:
        rest = finding.text.removeprefix(sides[0].label).removesuffix(sides[0].label)
        number = _as_row(Shown(rest.strip("<>=! "), rest.strip("<>=! ")))
        sides += [number] * (number.number is not None)
    return sides


def charts(explanation: Explanation) -> list[Chart]:
    found = []
    for shown in explanation.parameters:
        if shown.rows:
            found.append(_chart(shown.name, shown.rows, up_to=shown.is_distribution))
        if shown.marginals:
            found.append(_chart(f"Marginals of {shown.name}", shown.marginals, up_to=1))
    for _, finding in (step for root in explanation.findings for step in root.walk()):
        if not finding.holds and len(sides := _sides(finding)) > 1:
            return [*found, _chart(f"It {finding.heading}", sides, is_failure=True)]
    values = [_as_row(shown) for shown in (*explanation.parameters, *explanation.lets) if shown.value]
    values = values or [Row(f"card({name})", str(size), size) for name, size in explanation.sizes.items()]
    return found or ([_chart("The values", values)] if values else [])
