"""Pictures of counterexamples, maps and optima."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from symnfl.counterexamples.explanation import Explanation, Finding, Row
from symnfl.errors import InputError, MissingExtra
from symnfl.explorer.results import Cell, Grid, Optimisation, described

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Colours that stay apart for colour-blind readers. Each cell of a map also has its word.
_BLUE, _SKY, _ORANGE, _GREY = "#0072b2", "#56b4e9", "#d55e00", "#8c8c8c"
_CELLS = {"holds": _BLUE, "fails": _ORANGE, "vacuous": _GREY, "unknown": "#b8860b", "skipped": "#ffffff"}
_MOST_COUNTEREXAMPLES = 6
_MOST_PANELS = 8  # of one counterexample
_LONGEST_LABEL = 48
_INCHES_A_ROW = 0.24


class Panel(NamedTuple):
    rows: float
    draw: Callable[[Axes], None]


def check_plot_file(path: Path) -> str:
    """The format to write."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{path}: a plot's name must end in .png or .svg")
    if find_spec("matplotlib") is None:
        raise MissingExtra("A plot", "plot")
    return path.suffix.lower()[1:]


def picture(
    name: str,
    format_: str,
    explanations: Sequence[Explanation],
    cells: tuple[Cell, ...] = (),
    optimum: Optimisation | None = None,
) -> bytes:
    """A column of panels for each counterexample, after one for a map or an optimum."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns: list[tuple[str, list[Panel]]] = []
    if cells:
        grid = Grid.of(cells)
        columns.append(("", [Panel(1.5 * len(grid.rows), partial(_map, grid))]))
    if optimum and len(optimum.by_size) > 1:
        columns.append(("", [_optima(optimum), Panel(12, lambda axes: axes.set_axis_off())]))
    for explanation in explanations[:_MOST_COUNTEREXAMPLES]:
        columns.append((described(explanation.sizes), list(_panels(explanation))[-_MOST_PANELS:]))
    across = min(len(columns), 3)
    down = -(-len(columns) // across)
    height = max(sum(_INCHES_A_ROW * panel.rows + 0.75 for panel in panels) for _, panels in columns) + 0.4
    width = max(6.0, 0.65 * len(Grid.of(cells).columns) + 2) if cells else 6.0
    # Users' text is never read as mathematics, and the same input gives the same bytes.
    settings: Any = {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "symnfl",
        "font.size": 9,
    }
    with rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph|constrained_layout")
        figure = Figure(figsize=(min(width, 40) * across, min(height * down + 0.4, 60)), layout="constrained")
        figure.suptitle(name, fontweight="bold", fontsize=11)
        for part, (title, panels) in zip(
            figure.subfigures(down, across, squeeze=False).flat, columns, strict=False
        ):
            if title:
                part.suptitle(title)
            ratios = [panel.rows + 0.4 for panel in panels]
            for axes, panel in zip(
                part.subplots(len(panels), squeeze=False, height_ratios=ratios).flat, panels, strict=True
            ):
                panel.draw(axes)
        content = io.BytesIO()
        figure.savefig(
            content, format=format_, dpi=130, metadata={"Date": None} if format_ == "svg" else None
        )
    return content.getvalue()


def _panels(explanation: Explanation) -> Iterator[Panel]:
    scalars: list[Row] = []
    others: list[str] = []
    for shown in (*explanation.parameters, *explanation.lets):
        if len(shown.points) == 1 and shown.points[0].label == shown.name:
            scalars += shown.points
        elif shown.points:
            yield _bars(
                shown.name + (f"  ({shown.note})" if shown.note else ""),
                shown.points,
                _BLUE,
                shown.is_distribution,
            )
        else:
            others += [f"{row.label} = {row.value}" for row in shown.rows] or [
                f"{shown.name} = {shown.value}"
            ]
        if shown.marginals:
            yield _bars(f"marginals of {shown.name}", shown.marginals, _SKY, True)
    if scalars:
        yield _bars("numbers", scalars, _BLUE)
    if not explanation.findings:
        yield _words(others)
        return
    root = explanation.findings[0]
    finding, at = next(_comparisons(root, []), (root, []))
    heading = ("holds" if finding.holds else "fails") + (f" at {', '.join(at)}" if at else "")
    title = [f"{_short(heading, 70)}:", _short(finding.text, 70)]
    if sides := _numeric_sides(finding):
        yield from [_words(others)] * bool(others)
        yield _bars("\n".join(title), sides, _BLUE if finding.holds else _ORANGE)
    else:
        yield _words([*others[:13], "", *title])


def _numeric_sides(finding: Finding) -> list[Row]:
    return [side.points[0] for side in finding.sides if len(side.points) == 1]


def _comparisons(finding: Finding, at: list[str]) -> Iterator[tuple[Finding, list[str]]]:
    """The comparisons of numbers that share the finding's fate, and where they do."""
    at = [*at, *(f"{name} = {value}" for name, value in finding.at)]
    if _numeric_sides(finding):
        yield finding, at
    for part in finding.parts:
        if part.holds == finding.holds:
            yield from _comparisons(part, at)


def _short(text: str, limit: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _words(lines: Sequence[str]) -> Panel:
    def draw(axes: Axes) -> None:
        axes.set_axis_off()
        axes.text(
            0, 1, "\n".join(_short(line, 60) for line in lines[:16]), va="top", family="monospace", fontsize=8
        )

    return Panel(0.6 * min(len(lines), 16), draw)


def _bars(title: str, rows: Sequence[Row], colour: str, shares: bool = False) -> Panel:
    def draw(axes: Axes) -> None:
        numbers = [max(-1e300, min(row.number or 0.0, 1e300)) for row in rows]
        bars = axes.barh(range(len(rows)), numbers, color=colour, height=0.7)
        axes.bar_label(bars, [_short(row.value, 22) for row in rows], padding=3)
        axes.set_yticks(range(len(rows)), [_short(_compact(row.label)) for row in rows])
        axes.set_ylim(len(rows) - 0.4, -0.6)
        low, high = min(0, *numbers), max(float(shares), *numbers)
        room = 0.18 * (high - low) or 1
        axes.set_xlim(low - room * (low < 0), high + room)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(title, loc="left", fontsize=9)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(axis="y", length=0)

    return Panel(len(rows), draw)


def _compact(label: str) -> str:
    return re.sub(r"\b(T)rue\b|\b(F)alse\b", r"\1\2", label) if len(label) > _LONGEST_LABEL else label


def _optima(optimum: Optimisation) -> Panel:
    rows = [
        Row(
            described(e.sizes),
            f"{e.value or 'unbounded'}{'' if e.certified else ' (not certified)'}",
            e.number,
        )
        for e in optimum.by_size[:32]
    ]
    return _bars(f"{'largest' if optimum.maximize else 'least'} {_short(optimum.objective)}", rows, _ORANGE)


def _map(grid: Grid, axes: Axes) -> None:
    from matplotlib.patches import Rectangle

    for y, (_, statuses) in enumerate(grid.rows):
        for x, status in enumerate(statuses):
            axes.add_patch(Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, color=_CELLS[status]))
            axes.text(
                x,
                y,
                status,
                ha="center",
                va="center",
                fontsize=8,
                color=_GREY if status == "skipped" else "white",
            )
    axes.set_xticks(range(len(grid.columns)), list(map(str, grid.columns)))
    axes.set_yticks(range(len(grid.rows)), [label for label, _ in grid.rows])
    axes.set(
        xlim=(-0.5, max(len(grid.columns), 1) - 0.5), ylim=(len(grid.rows) - 0.5, -0.5), xlabel=grid.across
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
