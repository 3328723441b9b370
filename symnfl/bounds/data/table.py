"""What every reader is told, and what it hands back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symnfl.bounds.data.values import Kind

Row = Sequence[str]
SparseRow = Mapping[int, str]
Record = tuple[int, list[str]]  # a line number, from 1, and the cells that start there
Progress = Callable[[float | None], None]  # the share that has been read, where it is known

MOST_SAMPLE_ROWS = 5000
_MOST_SAMPLE_CELLS = 200_000
_FEWEST_SAMPLE_ROWS = 60


def sample_size(width: int) -> int:
    """How many rows the guesses about a table rest on."""
    return min(max(_MOST_SAMPLE_CELLS // max(width, 1), _FEWEST_SAMPLE_ROWS), MOST_SAMPLE_ROWS)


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


@dataclass(frozen=True)
class Scan:
    """The same rows as a duckdb table expression, with columns c0, c1, …."""

    source: str
    is_row_count: Callable[[int], bool]  # a scan that finds another number has misread the file
    typed: Mapping[int, str] = field(default_factory=dict)  # SQL for columns that are not text
    not_a_row: str = "false"  # SQL that is true where only the row-by-row reader can judge
    quote: str = ""
    printable: bool = False  # no cell holds an ASCII control character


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
    unused: Sequence[int] = ()  # columns that the format says are no features
    decimal: str | None = None  # the mark to assume where the numbers prove neither
    how: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    share_read: Callable[[], float | None] = lambda: None
    scan: Callable[[], Scan | None] = lambda: None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def excerpt(text: str) -> str:
    """Users' text for a message: short, quoted, and with control characters escaped."""
    return repr(text if len(text) <= 50 else text[:47] + "...")
