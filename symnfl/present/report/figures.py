"""The page's numbers for Figure 1 and Table 1 of Roos et al., with the sharp bound beside the paper's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import log10

from symnfl.bounds.figure import curve
from symnfl.bounds.paper import closed_form_bound, paper_bound
from symnfl.bounds.sharp import sharp_bound
from symnfl.bounds.table1 import TABLE1, Table1Row
from symnfl.registry.cache import Cache, digest

DELTA = 0.05
DECADES = 5
WIDTH, HEIGHT = 440, 260  # of a plot, without its axes' labels
_REPEATS = (0, 1, 3, 10)


@dataclass(frozen=True)
class DataSet:
    row: Table1Row
    paper: float
    sharp: float


@dataclass(frozen=True)
class Plot:
    title: str
    curves: dict[int, str]  # repeats -> an SVG polyline's points
    marks: list[tuple[float, float, str]]
    closed_form: str = ""


@dataclass(frozen=True)
class Bounds:
    figure1: tuple[Plot, Plot]
    table1: list[DataSet]


def _point(n: float, bound: float) -> tuple[float, float]:
    return round(WIDTH * log10(n) / DECADES, 1), round(HEIGHT * (1 - bound), 1)


def _points(sizes: Iterable[int], bounds: Iterable[float]) -> str:
    return " ".join("{},{}".format(*_point(n, bound)) for n, bound in zip(sizes, bounds, strict=True))


def _marks(table: list[DataSet], bound: Callable[[DataSet], float]) -> list[tuple[float, float, str]]:
    return [(*_point(data.row.n, bound(data)), f"{data.row.name}: {bound(data):.6g}") for data in table]


def _compute() -> Bounds:
    table = [
        DataSet(row, paper_bound(row.n, row.r, DELTA), sharp_bound(row.n, row.r, DELTA)) for row in TABLE1
    ]
    curves = [curve(r, DELTA, largest=10**DECADES) for r in _REPEATS]
    closed = {n: bound for n in curves[0].sizes if (bound := closed_form_bound(n, 0, DELTA)) <= 1}
    paper = Plot(
        "The paper’s bound",
        {line.r: _points(line.sizes, line.paper) for line in curves},
        _marks(table, lambda data: data.paper),
        _points(closed, closed.values()),
    )
    sharp = Plot(
        "The sharp bound",
        {line.r: _points(line.sizes, line.sharp) for line in curves},
        _marks(table, lambda data: data.sharp),
    )
    return Bounds((paper, sharp), table)


def bounds(cache: Cache | None) -> Bounds:
    """They take seconds to certify, and are the same in every report."""
    key = digest("the report's bounds")
    found: Bounds | None = cache.get(key) if cache else None
    if found is None:
        found = _compute()
        if cache:
            cache.put(key, found)
    return found
