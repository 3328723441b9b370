"""Pictures of counterexamples, maps and optima."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

from symnfl.counterexamples.charts import Chart, charts
from symnfl.counterexamples.explanation import Explanation, Row
from symnfl.errors import InputError, MissingExtra
from symnfl.explorer.results import Cell, Grid, Optimisation, described

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Colours that stay apart for colour-blind readers. Each cell of a map also has its word.
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#8c8c8c"
_CELLS = {"holds": _BLUE, "fails": _ORANGE, "vacuous": _GREY, "unknown": "#b8860b", "skipped": "#ffffff"}
_MOST_COUNTEREXAMPLES = 6
_MOST_PANELS = 8  # of one counterexample
_LONGEST_LABEL = 48
_INCHES_A_ROW = 0.24
# Users' text is never read as mathematics, and the same input gives the same bytes.
_SETTINGS: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "symnfl", "font.size": 9}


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
    cells: tuple[Cell, ...],
    optimum: Optimisation | None,
) -> bytes:
    """A column of panels for each counterexample, after one for a map or an optimum."""
    columns: list[tuple[str, list[Panel]]] = []
    width = 6.0
    if cells:
        grid = Grid.of(cells)
        width = max(width, 0.65 * len(grid.columns) + 2)
        columns.append(("", [Panel(1.5 * len(grid.rows), partial(_map, grid))]))
    if optimum and len(optimum.by_size) > 1:
        columns.append(("", [_panel(_optima(optimum)), _blank(12)]))
    for explanation in explanations[:_MOST_COUNTEREXAMPLES]:
        panels = list(map(_panel, charts(explanation, complete=True)[-_MOST_PANELS:]))
        columns.append((described(explanation.sizes), panels or [_blank(1)]))
    across = min(len(columns), 3)
    down = -(-len(columns) // across)
    height = max(sum(_INCHES_A_ROW * panel.rows + 0.75 for panel in panels) for _, panels in columns) + 0.4

    def draw(figure: Figure) -> None:
        figure.suptitle(name, fontweight="bold", fontsize=11)
        parts = figure.subfigures(down, across, squeeze=False).flat
        for part, (title, panels) in zip(parts, columns, strict=False):
            if title:
                part.suptitle(title)
            ratios = [panel.rows + 0.4 for panel in panels]
            stacked = part.subplots(len(panels), squeeze=False, height_ratios=ratios).flat
            for axes, panel in zip(stacked, panels, strict=True):
                panel.draw(axes)

    return rendered(draw, (min(width, 40) * across, min(height * down + 0.4, 60)), format_)


def rendered(draw: Callable[[Figure], None], inches: tuple[float, float], format_: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph|constrained_layout")
        figure = Figure(figsize=inches, layout="constrained")
        draw(figure)
        content = io.BytesIO()
        undated = {"Date": None} if format_ == "svg" else None
        figure.savefig(content, format=format_, dpi=130, metadata=undated)
    return content.getvalue()


def _short(text: str, limit: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _panel(chart: Chart) -> Panel:
    return Panel(len(chart.rows), partial(_bars, chart))


def _bars(chart: Chart, axes: Axes) -> None:
    """A value that is no number has its text, and no bar."""
    rows = chart.rows
    low, high, *numbers = (
        max(-1e300, min(number or 0.0, 1e300)) for number in (*chart.limits, *(row.number for row in rows))
    )
    bars = axes.barh(
        range(len(rows)), numbers, color=_ORANGE if chart.kind == "failure" else _BLUE, height=0.7
    )
    axes.bar_label(bars, [_short(row.value, 22 if row.number else _LONGEST_LABEL) for row in rows], padding=3)
    axes.set_yticks(range(len(rows)), [_short(_compact(row.label)) for row in rows])
    room = 0.18 * (high - low)
    axes.set(xlim=(low - room * (low < 0), high + room), ylim=(len(rows) - 0.4, -0.6))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_title(fill(chart.title, 60, max_lines=2, placeholder="..."), loc="left", fontsize=9)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_visible(any(numbers))
    axes.xaxis.set_visible(any(numbers))
    axes.tick_params(axis="y", length=0)


def _compact(label: str) -> str:
    return re.sub(r"\b(T)rue\b|\b(F)alse\b", r"\1\2", label) if len(label) > _LONGEST_LABEL else label


def _blank(rows: float) -> Panel:
    return Panel(rows, lambda axes: axes.set_axis_off())


def _optima(optimum: Optimisation) -> Chart:
    rows = [
        Row(described(e.sizes), (e.value or "unbounded") + " (not certified)" * (not e.certified), e.number)
        for e in optimum.by_size[:32]
    ]
    return Chart(f"{'largest' if optimum.maximize else 'least'} {optimum.objective}", rows)


def _map(grid: Grid, axes: Axes) -> None:
    from matplotlib.patches import Rectangle

    for y, (_, statuses) in enumerate(grid.rows):
        for x, status in enumerate(statuses):
            axes.add_patch(Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, color=_CELLS[status]))
            ink = _GREY if status == "skipped" else "white"
            axes.text(x, y, status, ha="center", va="center", fontsize=8, color=ink)
    axes.set_xticks(range(len(grid.columns)), list(map(str, grid.columns)))
    axes.set_yticks(range(len(grid.rows)), [label for label, _ in grid.rows])
    axes.set(
        xlim=(-0.5, max(len(grid.columns), 1) - 0.5), ylim=(len(grid.rows) - 0.5, -0.5), xlabel=grid.across
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
