"""Counterexamples in a terminal: with bars and colour on a screen, plain in a pipe."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from symnfl.counterexamples.explanation import Explanation, Finding, Row, Shown

_BAR_WIDTH = 20
_LONGEST_VALUE = 400
_WIDEST_COLUMN = 60


@dataclass(frozen=True)
class Counterexample:
    """A rich renderable. Print it with `soft_wrap=True`, so that values stay fit to paste."""

    explanation: Explanation
    indent: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in lines(self.explanation, bars=can_draw(console)):
            yield Text(" " * self.indent, no_wrap=options.no_wrap, overflow=options.overflow) + line


def can_draw(console: Console) -> bool:
    return console.is_terminal and console.encoding.startswith("utf")


def plain(explanation: Explanation) -> str:
    return "\n".join(line.plain for line in lines(explanation))


def lines(explanation: Explanation, *, bars: bool = False) -> Iterator[Text]:
    if explanation.sizes:
        yield Text(", ".join(f"{name} = Fin[{size}]" for name, size in explanation.sizes.items()))
    for parameter in explanation.parameters:
        yield from shown_lines(parameter, bars=bars)
    for let in explanation.lets:
        first, *rest = shown_lines(let, bars=bars)
        yield from (Text.assemble(("let ", "dim"), first), *rest)
    for finding in explanation.findings:
        yield from _finding_lines(finding)
    for note in explanation.notes:
        yield Text(note, "yellow")


def shown_lines(shown: Shown, *, bars: bool = False) -> Iterator[Text]:
    name, note = (shown.name, "bold"), (f"  ({shown.note})" if shown.note else "", "dim")
    if not shown.rows:
        yield Text.assemble(name, f" = {_cut(shown.brief)}" if shown.value else "", note)
        return
    yield Text.assemble(name, ":", note)
    yield from _table(shown.rows, bars and shown.is_distribution, "blue")
    if shown.marginals:
        yield Text("  marginals:", "dim")
        yield from _table(shown.marginals, bars, "cyan")


def _table(rows: Sequence[Row], bars: bool, colour: str) -> Iterator[Text]:
    labels = min(max(len(row.label) for row in rows), _WIDEST_COLUMN)
    values = min(max(len(row.value) for row in rows), _WIDEST_COLUMN)
    for row in rows:
        line = Text(f"  {_cut(row.label):<{labels}} = {_cut(row.value)}")
        if bars and row.number:
            line.append(" " * max(values - len(row.value), 0) + "  ").append(_bar(row.number), colour)
        yield line


def _bar(share: float) -> str:
    whole, eighths = divmod(max(1, round(min(share, 1) * _BAR_WIDTH * 8)), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def _finding_lines(root: Finding) -> Iterator[Text]:
    for depth, finding in root.walk():
        margin = "  " * depth
        heading = (_cut(finding.heading), "green" if finding.holds else "red")
        yield Text.assemble(margin, heading, ": ", _cut(finding.text))
        for side in finding.sides:
            for line in shown_lines(side):
                yield Text(margin + "  ") + line
        if finding.note:
            yield Text.assemble(margin, (f"  ({finding.note})", "dim"))


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[:_LONGEST_VALUE]}... ({len(text):,} characters; --json has all of it)"
