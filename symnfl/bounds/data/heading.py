"""What stands above a table's first row: titles, a header, a row of units."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from symnfl.bounds.data.table import Record
from symnfl.bounds.data.values import Kind, is_missing, kind_of, kind_of_value, number_token, tidy

MOST_COLUMNS_TO_JUDGE = 200
_MOST_HEADING_ROWS = 60
_MOST_DETAIL_ROWS = 20
_ENOUGH_ROWS = 20
_ROWS_IN_FULL = 500
_HEADER_WORD = re.compile(
    r"(class(es|_?name|_?label)?|labels?|target|outcome|category|id|index|name|text|type|result|response"
    r"|date|title|colou?r|size|shape|country|city|unnamed: \d+|(col(umn)?|feature|attr(ibute)?|var)[ _]?\d+)",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-–—=:+_ ]+")  # a line under the header, or "no unit" throughout
_ORDINAL_NAME = re.compile(r"(\D*)(\d{1,9})")


@dataclass
class Heading:
    first_row: int  # an index into the records
    header: int | None = None
    doubt: str | None = None


@dataclass
class _Column:
    """One column of the rows below a candidate header."""

    cells: list[str]
    counts: Counter[str] = field(init=False)

    def __post_init__(self) -> None:
        self.counts = Counter(self.cells)

    @cached_property
    def kind(self) -> Kind | None:
        present = [cell for cell in self.cells if not is_missing(cell)]
        return kind_of(present) if present else None

    @property
    def is_typed(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DATE)

    @cached_property
    def holds_words(self) -> bool:
        """Whether words among its numbers are usual, as in 1, 2, 5more."""
        return sum(count for cell, count in self.counts.items() if _is_word(cell)) > len(self.cells) / 5

    def is_foreign(self, cell: str) -> bool:
        """A word above numbers."""
        return self.is_typed and _is_word(cell) and self.counts[cell] < 2 and not self.holds_words

    def is_outlandish(self, cell: str) -> bool:
        """A number unlike those below it, in size or in form."""
        value = _size(cell)
        values = [size for size in map(_size, self.counts) if size is not None]
        if value is None or not values or self.counts[cell]:
            return False
        low, high = min(values), max(values)
        if not low - (high - low) <= value <= high + (high - low):
            return True
        return cell.isdigit() and not any(other.lstrip("-").isdigit() for other in self.counts)

    def has_other_shape(self, cell: str) -> bool:
        """Whether every text below has a trait that this one lacks."""
        lengths = {len(other) for other in self.counts if not is_missing(other)}
        if len(self.cells) < 5 or not lengths:
            return False
        has_digits = all(any(map(str.isdigit, other)) for other in self.counts if not is_missing(other))
        return (
            (len(lengths) == 1 and len(cell) not in lengths)
            or 2 * len(cell) < min(lengths)
            or (has_digits and not any(map(str.isdigit, cell)))
        )


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and kind_of_value(cell) is Kind.TEXT


def _size(cell: str) -> float | None:
    token = number_token(cell)
    return float(token.rstrip("$€£¥%")) if token else None


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _columns(rows: list[list[str]], width: int) -> list[_Column]:
    return [_Column(list(cells)) for cells in zip(*rows, strict=True)] or [_Column([]) for _ in range(width)]


def find_heading(records: list[Record], width: int, header: bool | None, *, titles: bool = True) -> Heading:
    """Judge the first of these records, which all have the table's width, by the ones below them."""
    # Rows from all over the sample: a sorted file's first rows say little of its columns.
    records = records[:_ROWS_IN_FULL] + records[_ROWS_IN_FULL::10]
    width = min(width, MOST_COLUMNS_TO_JUDGE)
    rows = [[tidy(cell) for cell in cells[:width]] for _, cells in records]
    top = min(_MOST_HEADING_ROWS, len(rows) // 2)
    start = 0
    if titles:
        start = _after_gap(records, rows, width)
        start += _below_titles(rows[start:], _columns(rows[max(top, start + 1) :], width), width)
    first, below = rows[start], rows[start + 1 :]
    if header is False:
        return Heading(start)
    # Files that were joined together repeat their header.
    others = [row for row in below if row != first]
    columns = _columns(others, width)
    verdict, certain = (True, True) if header else _is_header(first, columns, len(below) - len(others))
    doubt = None
    if not certain:
        taken, flag = ("column names", "--no-header") if verdict else ("data", "--header")
        doubt = f"line {records[start][0]} may be data or column names; it was read as {taken} (see {flag})"
    if not verdict:
        return Heading(start, doubt=doubt)
    end = start + 1
    while titles and end < min(len(rows) - 1, start + 4) and _is_subheader(rows[end], rows[end + 1 :], width):
        end += 1
    # Group names above the header, and units below it, repeat themselves or leave gaps.
    names = max(range(start, end), key=lambda i: len(set(rows[i]) - {""}))
    return Heading(end, names, doubt)


def _after_gap(records: list[Record], rows: list[list[str]], width: int) -> int:
    """A few lines, an empty one and then a header: the few are export details, however wide they are."""
    for i in range(1, min(_MOST_DETAIL_ROWS, len(rows) - 1)):
        if records[i][0] > records[i - 1][0] + 1 and rows[i] not in rows[:i]:
            pairs = list(zip(rows[i], _columns(rows[i + 1 : i + 200], width), strict=True))
            foreign = [column.is_foreign(cell) for cell, column in pairs if column.is_typed]
            # With an empty line after every row, a gap says nothing.
            if foreign and all(foreign) and records[i + 1][0] == records[i][0] + 1:
                return i
    return 0


def _below_titles(rows: list[list[str]], columns: list[_Column], width: int) -> int:
    """Skip titles and export details that a spreadsheet has padded to the table's width."""
    usual = sorted(map(_filled, rows[len(rows) // 2 :]))
    thin = 0
    for row in rows[: min(_MOST_HEADING_ROWS, len(rows) - 1)]:
        filled = _filled(row)
        position, lead = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        is_new_word = _is_word(lead) and not columns[position].counts[lead]
        if not (is_new_word and filled < usual[len(usual) // 2] and filled <= max(2, width // 2)):
            break
        thin += 1
    # Rows with gaps can be data, unless a header follows or no row of the table is as empty.
    if thin and _is_header(rows[thin], _columns(rows[thin + 1 :], width), 0) == (True, True):
        return thin
    return next((i for i in range(thin) if _filled(rows[i]) > 1 or usual[0] <= 1), thin)


def _is_subheader(row: list[str], below: list[list[str]], width: int) -> bool:
    """Words over numbers once more, and nothing that a row of data would hold."""
    if _RULE.fullmatch("".join(row)):
        return True
    pairs = list(zip(row, _columns(below, width), strict=True))
    if any(number_token(cell) or (column.counts[cell] and not is_missing(cell)) for cell, column in pairs):
        return False
    return any(column.is_foreign(cell) for cell, column in pairs)


def _is_header(row: list[str], columns: list[_Column], copies: int) -> tuple[bool, bool]:
    """The verdict, and whether it is beyond doubt. `copies` counts the later rows that equal this one."""
    pairs = list(zip(row, columns, strict=True))
    height = len(columns[0].cells)
    if not height:
        return not copies and all(_is_word(cell) for cell in row), True
    foreign = sum(column.is_foreign(cell) for cell, column in pairs)
    numbers = [
        (cell, column) for cell, column in pairs if column.is_typed and kind_of_value(cell) is column.kind
    ]
    texts = [(cell, column) for cell, column in pairs if column.kind is Kind.TEXT and not is_missing(cell)]
    recurring = sum(column.counts[cell] > 0 for cell, column in texts)
    named = sum(bool(_HEADER_WORD.fullmatch(cell)) and not column.counts[cell] for cell, column in pairs)
    if foreign and foreign >= len(numbers) + recurring:
        return True, True
    if numbers:
        if recurring:
            return False, not foreign
        odd = sum(column.is_outlandish(cell) for cell, column in numbers) if height >= 5 else 0
        run = _is_run(numbers)
        if (named and (foreign or run or odd)) or (foreign and (run or odd or foreign > 1)):
            return True, True
        if run and (2 * odd >= len(numbers) or (len(numbers) > 7 and height >= 5)):
            return True, height >= _ENOUGH_ROWS
        # pandas numbers the columns that have no names from 0, and others do so from 1.
        counts = run and numbers[0][0] in ("0", "1") and int(numbers[0][0]) + len(row) - 1 == _size(row[-1])
        if (
            run
            and (counts or row[:2] == ["", "0"])
            and height >= _ENOUGH_ROWS
            and (len(row) > 4 or row[0] in ("", "0"))
        ):
            return True, len(row) > 4
        return False, not (foreign or named or (run and len(numbers) > 3 and height >= 5))
    if named and named >= recurring:
        return True, True
    categories = sum(2 * len(column.counts) <= height for _, column in texts)
    if 3 * recurring > categories or not texts:
        return False, not foreign
    if foreign or _is_numbered(row) or any(column.has_other_shape(cell) for cell, column in texts):
        return True, True
    if copies or any(column.is_typed and is_missing(cell) for cell, column in pairs):
        return False, True
    if categories < 2 and len(set(row)) < len(row):
        return False, True
    return True, categories > 1 and categories * height >= 2 * _ENOUGH_ROWS


def _is_numbered(row: list[str]) -> bool:
    names = [parts for parts in map(_ORDINAL_NAME.fullmatch, row) if parts]
    return len(names) > 1 and all(a[1] == b[1] and int(b[2]) == int(a[2]) + 1 for a, b in pairwise(names))


def _is_run(numbers: list[tuple[str, _Column]]) -> bool:
    """Whether these cells go up in even steps, as years do, or are in order while the rows below are not."""

    def is_ordered(cells: list[str]) -> bool:
        sizes = [size for size in map(_size, cells) if size is not None]
        return len(set(sizes)) == len(sizes) > 3 and sorted(sizes) in (sizes, sizes[::-1])

    def is_even(cells: list[str]) -> bool:
        if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
            return False
        steps = {b - a for a, b in pairwise(map(int, cells))}
        return len(steps) == 1 and min(steps) > 0

    cells = [cell for cell, _ in numbers]
    below = [list(row) for row in zip(*(column.cells[:_ENOUGH_ROWS] for _, column in numbers), strict=True)]
    if is_even(cells):
        return not any(map(is_even, below))
    return is_ordered(cells) and not any(map(is_ordered, below))
