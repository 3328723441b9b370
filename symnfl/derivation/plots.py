"""A formula's curves, or the region in which a condition holds. Each point is an exact value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import nan
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from symnfl.budget import Budget, Undecided
from symnfl.counterexamples.shown_values import as_float
from symnfl.derivation.coordinates import Axis, Coordinates, Point
from symnfl.derivation.question import Question
from symnfl.errors import InputError
from symnfl.exact.values import Value
from symnfl.explorer.plots import rendered
from symnfl.logic.printer import show, show_number
from symnfl.logic.terms import Term, subterms, type_variables_in
from symnfl.logic.types import BOOL, PROB

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_AXES = 3
_WORK_AT_A_POINT, _WORK_IN_ALL = 200_000, 15_000_000
_LARGEST_INTEGER = 30
_REACH = 2  # of a real that may have any sign
# By the number of axes. They have many divisors, so that a line such as `a + b == 1/3` is met.
_STEPS = (0, 240, 60, 20)


@dataclass(frozen=True)
class _Graph:
    coordinates: Coordinates
    formula: Term
    axes: list[Axis]
    budget: Budget = field(default_factory=lambda: Budget(_WORK_IN_ALL))

    def value(self, along: Sequence[Value]) -> Value | None:
        given = dict(zip(self.axes, along, strict=True))
        point = Point(tuple(given.get(axis, axis.least or 0) for axis in self.coordinates.axes))
        if self.budget.left <= 0 or not self.coordinates.admits(point):
            return None
        at = self.coordinates.evaluator(point, _WORK_AT_A_POINT)
        try:
            return at.value(self.formula)
        except Undecided:
            return None
        finally:
            self.budget.left -= min(at.evaluator.meter.spent, _WORK_AT_A_POINT)

    def grid(self, axis: Axis, steps: int) -> list[Value]:
        """It reaches past the whole numbers that a condition names."""
        named = [abs(int(part.data)) for part in subterms(self.formula) if part.op == "number"]
        largest = max(named, default=0) if len(self.axes) == 1 and self.formula.type == BOOL else 0
        if axis.is_whole:
            end = max(_LARGEST_INTEGER, 2 * largest)
            return list(range(-end if axis.least is None else axis.least, end + 1, 1 + end // 300))
        low, high = (0, 1) if axis.declared == PROB else (-max(_REACH, 2 * largest), max(_REACH, 2 * largest))
        return [low + Fraction(k * (high - low), steps) for k in range(steps + 1)]


def picture(question: Question, text: str | None, format_: str) -> bytes:
    """Without a formula, it draws the values of the quantity itself, as far as they can be worked out."""
    coordinates = Coordinates(question.frame)
    formula = coordinates.flat(question.read(text) if text else question.term)
    types = type_variables_in(formula)
    axes = [it for it in coordinates.axes if it.term in formula.free or it.term.data in types]
    axes = axes or coordinates.axes[-1:]
    if unplotted := [p.name for p in coordinates.others if p.variable in formula.free]:
        raise InputError(f"it depends on {', '.join(unplotted)}; give a value with --with")
    if not 1 <= len(axes) <= _MOST_AXES:
        advice = "; fix some with --size or --with" * bool(axes)
        raise InputError(f"a plot needs 1 to {_MOST_AXES} numbers to vary, and here are {len(axes)}{advice}")
    # A real runs across rather than an integer, and a parameter rather than a size.
    graph = _Graph(
        coordinates, formula, sorted(axes, key=lambda axis: (axis.is_whole, axis.term.op == "card"))
    )

    def draw(figure: Figure) -> None:
        figure.suptitle(shorten(question.text, 80), fontweight="bold", fontsize=11)
        panel = figure.add_subplot(projection="3d" if question.is_condition and len(axes) == 3 else None)
        panel.set_title(fill(shorten(text or "exact values; no formula was found", 240), 80))
        panel.set_xlabel(show(graph.axes[0].term))
        (_region if question.is_condition else _curves)(graph, panel)

    return rendered(draw, (6.4, 4.8), format_)


def _curves(graph: _Graph, panel: Axes) -> None:
    across, *others = graph.axes
    xs = graph.grid(across, _STEPS[1])
    for fixed in product(*(_few(axis)[:: len(others)] for axis in others)):
        ys = [_height(graph.value([x, *fixed])) for x in xs]
        label = ", ".join(
            f"{show(a.term)} = {show_number(Fraction(v))}" for a, v in zip(others, fixed, strict=True)
        )
        panel.plot(list(map(float, xs)), ys, marker="." if across.is_whole else "", label=label)
    panel.grid(alpha=0.3)
    if others:
        panel.legend()


def _few(axis: Axis) -> list[Value]:
    return [2, 3, 5, 10] if axis.is_whole else [Fraction(k, 10) for k in (1, 3, 5, 8)]


def _height(value: Value | None) -> float:
    height = None if value is None else as_float(value)
    return nan if height is None else height


def _region(graph: _Graph, panel: Any) -> None:
    grids = [graph.grid(axis, _STEPS[len(graph.axes)]) for axis in graph.axes]
    truths = {along: graph.value(along) for along in product(*grids)}
    for holds, colour, label in ((False, "#d9d9d9", "fails"), (True, "#0072b2", "holds")):
        points = [along for along, truth in truths.items() if truth is holds]
        columns = [[float(along[i]) for along in points] for i in range(len(grids))]
        if len(grids) == 1:
            panel.scatter(*columns, [holds] * len(points), s=12, color=colour if holds else "#8c8c8c")
        elif holds or len(grids) == 2:
            panel.scatter(*columns, s=16, marker="s", color=colour, label=label)
    if len(grids) == 1:
        panel.set_yticks([0, 1], ["fails", "holds"])
        panel.set_ylim(-0.5, 1.5)
        return
    for name, axis, grid in zip("xyz", graph.axes, grids, strict=False):
        panel.set(**{f"{name}label": show(axis.term), f"{name}lim": (float(grid[0]), float(grid[-1]))})
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1))
