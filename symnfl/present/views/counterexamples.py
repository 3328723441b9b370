"""A counterexample: its sizes, its values, and why the claim fails."""

import re
from collections.abc import Iterator, Sequence

from symnfl.counterexamples.explanation import Explanation, Finding, Row, Shown, Summands
from symnfl.present.blocks import Block, Line, Table

_LONGEST_VALUE = 400


def counterexample(explanation: Explanation, *, whole: bool = False) -> Iterator[Block]:
    """Very long values are cut, unless it is to be `whole`."""
    if explanation.sizes:
        yield Line(", ".join(f"{name} = Fin[{size}]" for name, size in explanation.sizes.items()))
    for parameter in explanation.parameters:
        yield from value(parameter, whole=whole)
    for let in explanation.lets:
        yield from value(let, "let ", whole=whole)
    for finding in explanation.findings:
        yield from _finding(finding, whole)
    yield from (Line((note, "yellow")) for note in explanation.notes)


def value(shown: Shown, keyword: str = "", *, whole: bool = False) -> Iterator[Block]:
    name, note = [(keyword, "dim"), (shown.name, "bold")], (shown.note and f"  ({shown.note})", "dim")
    if shown.rows:
        yield Line(*name, ":", note)
        yield [_equations(shown.rows, shown.is_distribution, whole)]
    elif shown.value:
        yield Table([[Line(*name), Line(_cut(shown.value, whole), shown.row.about, note)]], kind="equations")
    else:
        yield Line(*name, note)
    if shown.marginals:
        yield [Line(("marginals:", "dim")), _equations(shown.marginals, True, whole)]
    if shown.summands:
        yield _summands(shown.summands, shown.name)


def _summands(terms: Summands, side: str) -> list[Block]:
    whose = "its terms" if terms.of == side else f"the terms of {terms.of}"
    total: list[str | Line] = [
        Line(("total", "dim")),
        *[""] * (len(terms.head) - 2),
        Line((terms.total, "bold")),
    ]
    return [Line((f"{whose}, where not 0:", "dim")), Table([*terms.rows, total], [terms.head], "numbers")]


def _equations(rows: Sequence[Row], bars: bool, whole: bool) -> Table:
    cells = [(_cut(row.label, whole), _cut(row.value, whole) + row.about, row.number or 0.0) for row in rows]
    return Table(cells if bars else [row[:2] for row in cells], kind="equations")


def _finding(finding: Finding, whole: bool) -> Iterator[Block]:
    heading = (_cut(finding.heading, whole), "green" if finding.holds else "red")
    yield Line(heading, ": ", _cut(finding.text, whole))
    yield [block for side in finding.sides for block in value(side, whole=whole)]
    if finding.note:
        yield [Line((f"({finding.note})", "dim"))]
    yield [block for part in finding.parts for block in _finding(part, whole)]


def _cut(text: str, whole: bool) -> str:
    if len(text) > _LONGEST_VALUE:
        # Each number keeps both its ends and its length, so that a fraction still reads as one.
        text = re.sub(r"[0-9]{50,}", lambda n: f"{n[0][:8]}...{n[0][-8:]} [{len(n[0]):,} digits]", text)
    if whole or len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[:_LONGEST_VALUE]}... ({len(text):,} characters; --json has all of it)"
