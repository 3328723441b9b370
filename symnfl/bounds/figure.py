"""The paper's Figure 1, with the sharp bound beside it."""

import io
from dataclasses import dataclass
from math import ceil, log10
from pathlib import Path
from typing import TYPE_CHECKING

from symnfl.bounds.good_turing import good_turing_bound
from symnfl.bounds.numbers import Real, strictly_inside_unit
from symnfl.bounds.paper import paper_bound
from symnfl.bounds.sharp import sharp_bound
from symnfl.bounds.table1 import TABLE1
from symnfl.errors import InputError, MissingExtra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
_COLOURS = {0: "#0072b2", 1: "#009e73", 10: "#e69f00"}
_USER_COLOUR = "#c0182b"


@dataclass(frozen=True)
class Curve:
    r: int
    sizes: tuple[int, ...]
    paper: tuple[float, ...]
    sharp: tuple[float, ...]


def curve(r: int, delta: Real = 0.05, *, largest: int = 10**5, points: int = 36) -> Curve:
    """Both bounds for r repeats, at sizes spread evenly on a log scale from r + 1."""
    smallest = r + 1
    sizes = sorted({round(smallest * (largest / smallest) ** (i / (points - 1))) for i in range(points)})
    sizes = [min(max(n, smallest), largest) for n in sizes]
    return Curve(
        r,
        tuple(sizes),
        tuple(paper_bound(n, r, delta) for n in sizes),
        tuple(sharp_bound(n, r, delta) for n in sizes),
    )


def require_plotting(path: Path) -> None:
    """Refuse now what would fail only after a long read."""
    if path.suffix[1:].lower() not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in {', '.join('.' + name for name in FORMATS)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: cannot write: there is no folder {path.parent}")
    _figure_class()


def _figure_class() -> "type[Figure]":
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra("Drawing a plot", "plot") from None
    return Figure


def figure1(file_format: str, delta: Real = 0.05, sample: tuple[int, int] | None = None) -> bytes:
    """The picture, in one of FORMATS. `sample` is the (n, r) to mark."""
    largest = 10 ** min(max(5, ceil(log10(sample[0]) + 0.3) if sample else 0), 18)
    figure = _figure_class()(figsize=(11, 4.8), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    curves = [curve(r, delta, largest=largest) for r in _COLOURS]
    titles = ("The paper's bound B (its Figure 1)", "The sharp bound")
    for axes, title, bound in zip(panels, titles, (paper_bound, sharp_bound), strict=True):
        for line in curves:
            heights = line.paper if bound is paper_bound else line.sharp
            axes.plot(line.sizes, heights, color=_COLOURS[line.r], label=f"r = {line.r}")
        if bound is paper_bound:
            heights = tuple(good_turing_bound(n, 0, n, delta) for n in curves[0].sizes)
            axes.plot(curves[0].sizes, heights, "--", color="0.35", label="G-T, r = 0 (good_turing_bound)")
        heights = tuple(bound(row.n, row.r, delta) for row in TABLE1)
        axes.plot([row.n for row in TABLE1], heights, "^", color="0.35", fillstyle="none", label="Table 1")
        if sample:
            height = bound(*sample, delta)
            label = f"your data: {height:.6g}\n(n = {sample[0]:,}, r = {sample[1]:,})"
            axes.plot(sample[0], height, "*", color=_USER_COLOUR, markersize=15, label=label, clip_on=False)
        axes.set(title=title, xlabel="sample size n", xscale="log", yscale="log", xlim=(1, largest))
        axes.grid(color="0.9")
        axes.legend(loc="lower left")
    panels[0].set_ylabel("bound on |off-training-set error − i.i.d. error|")
    panels[0].set_ylim(top=1.5)
    figure.suptitle(f"Bounds at δ = {float(strictly_inside_unit(delta, 'delta')):g}, with r repeated rows")
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format, dpi=130)
    return picture.getvalue()
