"""What an exploration found."""

from collections.abc import Iterator

from symnfl.explorer.exploration import Findings
from symnfl.explorer.results import Cell, Found, Grid, Needs, Optimisation, described
from symnfl.present.blocks import Block, Line, Table
from symnfl.present.views.counterexamples import counterexample

_COLOURS = {"holds": "green", "fails": "red", "unknown": "yellow", "needed": "green", "unused": "yellow"}
_COLUMNS_ABREAST = 8


def titled(title: str, found: Found) -> list[Block]:
    return [Line((title, "bold")), list(counterexample(found.explanation))]


def findings(result: Findings) -> list[Block]:
    name, sections = result.statement.name, []
    if result.optimisation:
        sections.append(list(_optimum(result.optimisation)))
    else:
        sections += (titled(f"{name}: counterexample {k}", found) for k, found in enumerate(result.found, 1))
    if result.absence:
        tried = titled(f"{name}: your values", result.absence.tried) if result.absence.tried else []
        sections.append([Line(result.shortfall), *tried])
    if result.cells:
        sections.append([Line((f"{name}: size by size", "bold")), list(_map(result.cells))])
    if result.needs:
        sections.append([Line((f"{name}: hypotheses", "bold")), list(_needs(result.needs))])
    return [block for section in sections for block in (Line(), *section)][1:]


def _optimum(optimum: Optimisation) -> Iterator[Block]:
    yield from map(Line, optimum.sentences())
    for extreme in optimum.by_size if len(optimum.by_size) > 1 else ():
        remark = "" if extreme.attained else " (not attained)" if extreme.certified else " (not certified)"
        value = extreme.value + remark if extreme.value else "unbounded"
        yield [Line(f"{described(extreme.sizes)}: ", value)]
    yield Line()
    yield from titled(f"Where {optimum.objective} is {optimum.best.reached}", optimum.best.found)


def _map(cells: tuple[Cell, ...]) -> Iterator[Block]:
    grid = Grid.of(cells)
    for start in range(0, max(len(grid.columns), 1), _COLUMNS_ABREAST):
        shown = slice(start, start + _COLUMNS_ABREAST)
        head = ["", *(f"{grid.across} = {size}".ljust(len("unknown")) for size in grid.columns[shown])]
        yield Table(
            [[label, *(Line((it, _COLOURS.get(it, ""))) for it in row[shown])] for label, row in grid.rows],
            [head] if grid.columns else [],
        )
    for limits in dict.fromkeys(described(cell.within, "<=") for cell in cells if cell.within):
        yield Line(f"Some sizes were searched only for {limits}.")


def _needs(needs: Needs) -> Iterator[Block]:
    for hypothesis in needs.hypotheses:
        verdict = Line((hypothesis.verdict, _COLOURS[hypothesis.verdict]), f": {hypothesis.text}")
        blocks: list[Block] = [verdict, [Line((f"without it, {hypothesis.detail}", "dim"))]]
        yield from [blocks] if hypothesis.part_of else blocks
    if needs.note:
        yield Line(needs.note)
