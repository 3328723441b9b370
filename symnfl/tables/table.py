"""What every reader is told, and what it hands back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from symnfl.tables.values import Kind

if TYPE_CHECKING:
    from polars import DataFrame

Row = Sequence[str]
SparseRow = Mapping[int, str]
Line = tuple[int, str]  # a line's number, from 1, and its text
Record = tuple[int, list[str]]  # a line's number, and the cells that start there
Progress = Callable[[float | None], None]  # the share that has been read, where it is known


def sample_size(width: int) -> int:
    """How many rows the guesses about a table rest on."""
    return min(max(200_000 // max(width, 1), 200), 5000)


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides; None leaves the matter to the reader."""

    format: str | None = None
    separator: str | None = None
    quote: str | None = None
    header: bool | None = None
    skip: int | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None


class NotStrictCsv(Exception):
    """The file has lines that only the row-by-row reader can judge."""


@dataclass
class Table:
    """Columns count from 0 here. A reader adds to `how` and `warnings` as its rows are read."""

    width: int
    rows: Iterator[Row] = field(default_factory=lambda: iter(()))
    sparse_rows: Iterator[SparseRow] | None = None  # in place of `rows`
    defaults: Mapping[int, str] = field(default_factory=dict)  # for cells that a sparse row omits, else "0"
    names: Mapping[int, str] = field(default_factory=dict)
    kinds: Mapping[int, Kind] = field(default_factory=dict)  # where the format declares them
    label: Sequence[int] = ()  # the format's own; else the last column
    label_doubt: str | None = None  # why that may be the wrong one
    unused: Sequence[int] = ()  # columns that the format says are no features
    decimal: str | None = "."  # the mark to assume where the numbers prove neither
    how: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    height: int | None = None  # where it is known before the rows are read
    batches: Callable[[], Iterator["DataFrame"]] | None = None  # the same rows, faster


def trimmed(cells: Iterable[str]) -> list[str]:
    """Without the spaces around each cell, and without the empty cells at the end."""
    texts = [cell.strip() for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def excerpt(text: str) -> str:
    """Users' text for a message: short, quoted, and with control characters escaped."""
    return repr(text if len(text) <= 50 else text[:47] + "...")
