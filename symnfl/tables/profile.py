"""What a table's columns hold, and so whether a line's cells fit them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from symnfl.tables.splitting import COMMENT_MARKS
from symnfl.tables.table import Row
from symnfl.tables.values import Kind, is_missing, is_word, kind_of, number_token, tidy

TOTALS = "totals?|grand total|sum|mean|average|summe|gesamt"
_TOTAL = re.compile(f"({TOTALS}):?", re.IGNORECASE)
_MOST_COLUMNS = 200
_MOST_LINES_AT_AN_END = 60


def filled(cells: Row) -> list[str]:
    """The cells that hold anything. Saving a file again with another separator pads it with the old one."""
    return [text for text in map(tidy, cells) if text.strip(",;")]


def is_total(cells: Row) -> bool:
    return bool(_TOTAL.fullmatch("".join(filled(cells)[:1])))


class Column:
    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self.counts = Counter(cells)
        present = [cell for cell in cells if not is_missing(cell)]
        self.missing = len(cells) - len(present)
        self.kind = kind_of(present) if present else None
        self.is_typed = self.kind in (Kind.NUMBER, Kind.DATE)

    @cached_property
    def refuses_words(self) -> bool:
        """Some columns of numbers hold words too, as in 1, 2, 5more."""
        words = sum(count for cell, count in self.counts.items() if is_word(cell)) if self.is_typed else 0
        return self.is_typed and words <= max(1, len(self.cells) / 5)


class Fit(NamedTuple):
    fitting: int  # numbers among numbers, and words that other rows have in the same column
    foreign: int  # other words among numbers
    new: int  # other words among words
    is_thin: bool  # of another width, or emptier than any row


class Profile:
    def __init__(self, lines: list[list[str]], width: int, splits_words: bool) -> None:
        self.width = width
        self.splits_words = splits_words  # whitespace separates, so a title has many cells
        whole = [self.texts(cells) for cells in lines if self.has_width(cells)]
        unmarked = [row for row in whole if not row[0].startswith(COMMENT_MARKS)]
        self._marks_are_data = 2 * len(unmarked) < len(whole)
        self.rows = rows = whole if self._marks_are_data else unmarked
        self._copies = Counter(rows)
        self._counts = [Counter(cells) for cells in zip(*rows, strict=True)]
        # Headers and notes are at the ends, so the lines in the middle say what a row is like.
        margin = min((len(rows) + 1) // 3, _MOST_LINES_AT_AN_END)
        middle = rows[margin : max(len(rows) - margin, margin + 1)]
        self.columns = [Column(cells) for cells in zip(*middle, strict=True)]
        self._has_categories = all(c.is_typed or 2 * len(c.counts) <= len(middle) for c in self.columns)
        self._fewest_filled = min((sum(map(bool, row)) for row in middle), default=0)

    def texts(self, cells: Row) -> tuple[str, ...]:
        return tuple(tidy(cell).rstrip(",;") for cell in cells[: min(self.width, _MOST_COLUMNS)])

    def has_width(self, cells: Row) -> bool:
        return len(cells) >= self.width and not filled(cells[self.width :])

    def fit(self, cells: Row) -> Fit:
        row = self.texts(cells)
        # Files that were joined together repeat their header, so a few copies of a line do not vouch for it.
        copies = min(self._copies[row], max(len(self.rows) // 5, 2))
        fitting = foreign = new = 0
        for text, column, counts in zip(row, self.columns, self._counts, strict=False):
            if is_missing(text):
                continue
            if counts[text] > max(copies, column.refuses_words) or (column.is_typed and not is_word(text)):
                fitting += 1
            elif column.refuses_words:
                foreign += 1
            else:
                new += is_word(text)
        count = sum(map(bool, row))
        is_empty = count < self._fewest_filled and count <= max(2, len(row) // 2)
        return Fit(fitting, foreign, new, is_empty or not self.has_width(cells))

    def fits_wholly(self, cells: Row) -> bool:
        fit = self.fit(cells)
        return not fit.foreign and not fit.is_thin and (fit.fitting >= fit.new or not self._has_categories)

    def is_note(self, cells: Row, follows_a_note: bool = False) -> bool:
        """Whether more speaks against this line being a row than for it: a title, a header, a total."""
        if follows_a_note and not self.fits_wholly(cells):
            return True
        if is_total(cells) and any(column.is_typed for column in self.columns):
            return all(counts[filled(cells)[0]] <= 1 for counts in self._counts)
        fit = self.fit(cells)
        return bool(fit.foreign or fit.new) and fit.foreign + fit.is_thin > fit.fitting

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
