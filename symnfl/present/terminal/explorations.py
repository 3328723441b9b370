"""What `symnfl explore` prints."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.text import Text

from symnfl.explorer.exploration import Findings
from symnfl.explorer.results import Cell, Found, Grid, Needs, Optimisation, described
from symnfl.present.terminal.counterexamples import can_draw, lines

_COLOURS = {"holds": "green", "fails": "red", "unknown": "yellow", "needed": "green", "unused": "yellow"}


def print_lines(texts: Iterable[Text]) -> None:
    console = Console()
    for text in texts:
        console.print(text, soft_wrap=True)


def waiting(*, quiet: bool = False) -> AbstractContextManager[object]:
    console = Console()
    return console.status("searching (Ctrl-C stops)") if can_draw(console) and not quiet else nullcontext()


def found_lines(heading: str, found: Found) -> Iterator[Text]:
    yield Text(heading, "bold")
    yield from (Text("  ") + line for line in lines(found.explanation, bars=can_draw(Console())))


def print_findings(findings: Findings) -> None:
    name, blocks = findings.statement.name, []
    if findings.optimisation:
        blocks.append(list(_optimum_lines(findings.optimisation)))
    else:
        for number, found in enumerate(findings.found, 1):
            blocks.append(list(found_lines(f"{name}: counterexample {number}", found)))
    if findings.absence:
        blocks.append([Text(findings.shortfall)])
        if findings.absence.tried:
            blocks[-1] += found_lines(f"{name}: your values", findings.absence.tried)
    if findings.cells:
        blocks.append([Text(f"{name}: size by size", "bold"), *_map_lines(findings.cells)])
    if findings.needs:
        blocks.append([Text(f"{name}: hypotheses", "bold"), *_needs_lines(findings.needs)])
    print_lines([line for block in blocks for line in (Text(), *block)][1:])


def _optimum_lines(optimum: Optimisation) -> Iterator[Text]:
    yield from map(Text, optimum.sentences())
    for extreme in optimum.by_size if len(optimum.by_size) > 1 else ():
        remark = "not certified" if not extreme.certified else "" if extreme.attained else "not attained"
        value = f"{extreme.value}{f' ({remark})' if remark else ''}" if extreme.value else "unbounded"
        yield Text(f"  {described(extreme.sizes)}: {value}")
    yield Text()
    yield from found_lines(f"Where {optimum.objective} is {optimum.best.reached}", optimum.found)


def _map_lines(cells: tuple[Cell, ...]) -> Iterator[Text]:
    grid = Grid.of(cells)
    margin = max(len(label) for label, _ in grid.rows)
    headings = [f"{grid.across} = {size}" for size in grid.columns]
    width = max(map(len, [*headings, *(cell.status for cell in cells), "skipped"]))
    per_line = max(1, (Console().width - margin - 2) // (width + 2))
    for start in range(0, max(len(headings), 1), per_line):
        shown = slice(start, start + per_line)
        if headings:
            yield _row(" " * (margin and margin + 2), headings[shown], width)
        for label, statuses in grid.rows:
            yield _row(f"  {label:<{margin}}" if margin else "", statuses[shown], width)
    for limits in dict.fromkeys(described(cell.within, "<=") for cell in cells if cell.within):
        yield Text(f"  Some sizes were searched only for {limits}.")


def _row(label: str, words: Iterable[str], width: int) -> Text:
    row = Text.assemble(label, *((f"  {word:<{width}}", _COLOURS.get(word, "")) for word in words))
    row.rstrip()
    return row


def _needs_lines(needs: Needs) -> Iterator[Text]:
    for hypothesis in needs.hypotheses:
        margin = "    " if hypothesis.part_of else "  "
        verdict = (hypothesis.verdict, _COLOURS[hypothesis.verdict])
        yield Text.assemble(margin, verdict, f": {hypothesis.text}")
        yield Text(f"{margin}  without it, {hypothesis.detail}", "dim")
    if needs.note:
        yield Text(f"  {needs.note}")


def write_files(findings: Findings, save: Path | None, plot: Path | None, force: bool) -> None:
    for path, write, possible in (
        (save, findings.save, findings.found),
        (plot, findings.plot, findings.pictured or findings.cells),
    ):
        if path and possible:
            write(path, force)
        if path:
            print(
                f"Wrote {path}" if possible else f"{path} was not written: nothing was found", file=sys.stderr
            )
