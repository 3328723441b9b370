"""What a table's columns hold, and so whether a line's cells fit them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import isclose
from typing import NamedTuple

from symnfl.tables.splitting import COMMENT_MARKS
from symnfl.tables.table import Record, Row
from symnfl.tables.values import Kind, is_missing, is_word, kind_of, number_token, tidy

TOTALS = "totals?|grand total|sum|mean|average|summe|gesamt"
_TOTAL = re.compile(f"({TOTALS}):?", re.IGNORECASE)
_MOST_COLUMNS = 200
_MOST_LINES_AT_AN_END = 60


def filled(cells: Row) -> list[str]:
    """The cells that hold anything. Saving a file again with another separator pads it with the old one."""
    return [text for text in map(tidy, cells) if text.strip(",;")]


def sizes_of(cells: Row) -> list[float]:
    return [float(token.rstrip("$€£¥%")) for token in map(number_token, cells) if token]


def is_after_gap(records: Sequence[Record], i: int) -> bool:
    line, cells = records[i - 1]
    return 0 < i < len(records) and records[i][0] > line + "".join(cells).count("\n") + 1


class Column:
    """Headers and notes are at the ends, so the cells in the `middle` say what a column is like."""

    def __init__(self, cells: Row, middle: slice) -> None:
        self.cells, self.counts = cells, Counter(cells)
        present = Counter({text: n for text, n in Counter(cells[middle]).items() if not is_missing(text)})
        self.missing = len(cells[middle]) - present.total()
        self.is_typed = bool(present) and kind_of(list(present.elements())) is not Kind.TEXT
        # Some columns of numbers hold words too, as in 1, 2, 5more.
        words = (n for text, n in present.items() if is_word(text))
        self.refuses_words = self.is_typed and sum(words) <= max(1, present.total() / 5)
        unique = sum(self.counts[text] == 1 for text in present)
        self.is_categorical = 100 * unique < present.total() and max(2 * len(self.counts), 10) <= len(cells)

    @cached_property
    def sizes(self) -> list[float]:
        return sorted(sizes_of(self.cells))

    def verdict(self, text: str, copies: int) -> str:
        """The field of `Fit` that counts this cell, in a line of which there are so many `copies`."""
        if self.counts[text] > max(copies, self.refuses_words):
            return "fitting"
        if is_word(text):
            return "foreign" if self.refuses_words else "rare" if self.is_categorical else "new"
        if self.is_typed:
            return "outliers" if self.is_outlier(text) else "fitting"
        return "rare" if self.is_categorical and copies and len(self.sizes) < 2 else "outliers"

    def is_outlier(self, text: str) -> bool:
        if self.counts[text] > 1 or len(self.sizes) < 5:
            return False
        low, high = self.sizes[1], self.sizes[-2]
        return any(not 2 * low - high <= size <= 2 * high - low for size in sizes_of([text]))

    def is_sum(self, text: str) -> bool:
        """Only a part of a long column is at hand, and its sum falls short of the total."""
        if not self.is_outlier(text):
            return False
        [size] = sizes_of([text])
        others = sum(self.sizes) - size
        return isclose(size, others, rel_tol=0.005) or (len(self.cells) >= 200 and size > others > 0)


class Fit(NamedTuple):
    is_thin: bool  # of another width, or emptier than any row
    fitting: int = 0  # numbers among their like, and words that other rows have in the same column
    outliers: int = 0  # other numbers
    foreign: int = 0  # other words among numbers
    rare: int = 0  # other values among categories
    new: int = 0  # other words among free text


class Profile:
    def __init__(self, lines: Sequence[Row], width: int, splits_words: bool) -> None:
        self.width = width
        self.splits_words = splits_words  # whitespace separates, so a title has many cells
        whole = [self.texts(cells) for cells in lines if self.has_width(cells)]
        unmarked = [row for row in whole if not row[0].startswith(COMMENT_MARKS)]
        self._marks_are_data = 2 * len(unmarked) < len(whole)
        self.rows = rows = whole if self._marks_are_data else unmarked
        self.copies = Counter(rows)
        margin = min((len(rows) + 1) // 3, _MOST_LINES_AT_AN_END)
        middle = slice(margin, max(len(rows) - margin, margin + 1))
        self.columns = [Column(cells, middle) for cells in zip(*rows, strict=True)]
        self._fewest_filled = min((sum(map(bool, row)) for row in rows[middle]), default=0)

    def texts(self, cells: Row) -> tuple[str, ...]:
        return tuple(tidy(cell).rstrip(",;") for cell in cells[: min(self.width, _MOST_COLUMNS)])

    def pairs(self, cells: Row) -> list[tuple[str, Column]]:
        """The cells that are not missing, each with its column."""
        return [
            pair for pair in zip(self.texts(cells), self.columns, strict=False) if not is_missing(pair[0])
        ]

    def has_width(self, cells: Row) -> bool:
        return len(cells) >= self.width and not filled(cells[self.width :])

    def fit(self, cells: Row) -> Fit:
        row = self.texts(cells)
        # Files that were joined together repeat their header, so a few copies of a line do not vouch for it.
        copies = min(self.copies[row], max(len(self.rows) // 5, 2))
        verdicts = Counter(column.verdict(text, copies) for text, column in self.pairs(cells))
        count = sum(map(bool, row))
        is_empty = count < self._fewest_filled and count <= max(2, len(row) // 2)
        return Fit(is_empty or not self.has_width(cells), **verdicts)

    def fits_wholly(self, cells: Row) -> bool:
        fit = self.fit(cells)
        return not fit.foreign and not fit.is_thin and fit.rare < max(fit.fitting, 1)

    def is_total(self, cells: Row) -> bool:
        """Whether the line calls itself a total, or half of its numbers are their columns' sums."""
        pairs = self.pairs(cells)
        if pairs and _TOTAL.fullmatch(pairs[0][0]) and any(column.is_typed for column in self.columns):
            return pairs[0][1].counts[pairs[0][0]] <= 1
        sums = [column.is_sum(text) for text, column in pairs if column.is_typed and not is_word(text)]
        return 2 * sum(sums) >= len(sums) > 0

    def is_note(self, cells: Row, stands_apart: bool = False) -> bool:
        """Whether more speaks against this line being a row than for it: a title, a header, a total."""
        fit = self.fit(cells)
        strays = fit.foreign + fit.rare + (stands_apart and fit.is_thin)
        return (strays + fit.new > 0 and strays + fit.is_thin > fit.fitting) or self.is_total(cells)

    def is_comment(self, cells: Row) -> bool:
        """A line that starts with # is a row if it can be one: #3 and #ff0000 are values."""
        first = "".join(cells[:1]).strip()
        if first.startswith("```"):
            return len(cells) == 1
        if not first.startswith(COMMENT_MARKS) or is_missing(first) or self._marks_are_data:
            return False
        stands_apart = first.lstrip("#%/")[:1] in ("", " ")
        has_numbers = any(number_token(tidy(cell)) for cell in cells[1:])
        if not self.has_width(cells):
            # A row that was cut short is ragged, whatever it starts with.
            return stands_apart or not has_numbers
        return (self.fit(cells).foreign > 0 and not has_numbers) or (self.splits_words and stands_apart)
