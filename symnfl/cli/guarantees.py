"""What `symnfl bound` prints."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from typing import NamedTuple

from rich import progress as bars
from rich.console import Console

from symnfl.bounds.guarantee import PROVED_BY, Bound, checked_error, ots_errors
from symnfl.bounds.numbers import exact
from symnfl.bounds.paper import paper_bound, rows_for_paper_bound
from symnfl.bounds.sharp import rows_for_sharp_bound, sharp_bound
from symnfl.bounds.table1 import TABLE1
from symnfl.tables.table import Progress, counted

SECONDS_BEFORE_A_BAR = 0.5
SECONDS_BETWEEN_LINES = 3.0
_PAPERS_DELTA = 0.05
_CHOOSE_FIRST = "but picking the smaller after seeing the data voids both."


class Part(NamedTuple):
    text: str
    json: Mapping[str, object]


def _entries(figure: str) -> str:
    return ", ".join(PROVED_BY[figure])


def _confidence(delta: float) -> str:
    return f"{(100 * (1 - Decimal(repr(delta)))).normalize():f}%" if delta > 1e-12 else f"1 - {delta}"


def guarantee(result: Bound) -> Part:
    lines = []
    if result.read:
        lines += ["Read as", *(f"  {key:<10} {value}" for key, value in result.read.items()), ""]
    lines += [f"n = {result.n} rows, r = {result.r} repeats, delta = {result.delta}"]
    for title, figure in (
        ("sharp bound", "sharp"),
        ("paper's B", "paper"),
        ("Theorem 2's form", "closed_form"),
    ):
        lines.append(f"  {title:<17} {getattr(result, figure):<12.6g} ({_entries(figure)})")
    if result.good_turing is not None:
        once = f"from {counted(result.singletons or 0, 'row')} seen only once"
        lines.append(f"  {'Good-Turing':<17} {result.good_turing:<12.6g} ({_entries('good_turing')}), {once}")
    sentence = (
        f"If the rows are i.i.d., then with probability at least {_confidence(result.delta)} every "
        f"classifier's error on unseen cases is within {result.sharp:.6g} of its usual (i.i.d.) error, "
        f"by the registry's {' and '.join(PROVED_BY['sharp'])}."
    )
    lines += ["", sentence]
    if result.sharp >= 1:
        lines.append("A bound of 1 says nothing: there are too few rows, or too many repeats.")
    for title, other in (("paper's", result.paper), ("Good-Turing", result.good_turing)):
        if other is not None and other < result.sharp:
            lines.append(f"The {title} bound is smaller here, {_CHOOSE_FIRST}")
    return Part("\n".join(lines), result.as_json())


def unseen_error(result: Bound, iid_error: str) -> Part:
    error, best = float(checked_error(iid_error)), result.ots_error(iid_error)
    by_1a, by_1b = ots_errors(result.sharp, iid_error)
    first, second = PROVED_BY["ots_error"]
    text = (
        f"If the usual error is at most {error}, the error on unseen cases is at most {best:.6g} "
        f"({first} gives {by_1a:.6g}, {second} gives {by_1b:.6g}).\nThe two failure probabilities add: "
        f"this fails with probability at most {result.delta} plus that of your own bound."
    )
    return Part(text, {"iid_error": error, "ots_error": best})


def rows_needed(target: str, delta: str) -> Part:
    goal = float(exact(target, "--target"))
    sharp, paper = rows_for_sharp_bound(target, delta), rows_for_paper_bound(target, delta)
    ours, theirs = ("over 10^18" if rows is None else str(rows) for rows in (sharp, paper))
    text = f"With no repeats, a bound of {goal} takes {ours} rows ({theirs} by the paper's bound)."
    return Part(text, {"target": goal, "rows_needed": sharp, "rows_needed_paper": paper})


def table1(delta: str) -> Part:
    risk = float(exact(delta, "--delta"))
    lines = [
        f"Table 1 of Roos et al. 2005, recomputed from n and r at delta = {risk}"
        + ("" if risk == _PAPERS_DELTA else f" (printed for {_PAPERS_DELTA})"),
        f"{'data':<35}{'n':>6}{'r':>6}  printed  {'paper':<11}{'sharp':<12}ratio",
    ]
    rows = []
    for name, n, r, printed in TABLE1:
        paper, sharp = paper_bound(n, r, delta), sharp_bound(n, r, delta)
        rows.append({"data": name, "n": n, "r": r, "printed": printed, "paper": paper, "sharp": sharp})
        lines.append(
            f"{name:<35}{n:>6}{r:>6}  {printed:<9.4f}{paper:<11.6g}{sharp:<12.6g}{paper / sharp:>5.1f}"
        )
    return Part("\n".join(lines), {"table1": rows})


@contextmanager
def reading_progress() -> Iterator[Progress]:
    """Nothing for a short read; then a bar on a terminal, and a line now and then in a log."""
    bar = bars.Progress(
        bars.TextColumn("Reading"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("", total=None)
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + (SECONDS_BEFORE_A_BAR if on_terminal else SECONDS_BETWEEN_LINES)

    with ExitStack() as stack:

        def show(share: float | None) -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            if on_terminal:
                if not bar.live.is_started:
                    stack.enter_context(bar)
                bar.update(task, total=None if share is None else 1, completed=share)
            else:
                print("reading..." if share is None else f"reading... {share:.0%}", file=sys.stderr)
                due = time.monotonic() + SECONDS_BETWEEN_LINES

        yield show
