"""From lines of delimited text to records, for a given separator and quote."""

import csv
import re
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import islice, tee

from symnfl.tables.table import Line, Record

WHITESPACE = " "
NO_SEPARATOR = "\n"
BLANKS = " \t\f\v\r\x00\x1a\xa0\u3000"
COMMENT_MARKS = ("#", "%", "//", "```")
_MOST_LINES_IN_A_CELL = 10_000
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'  # empty where quotes are ordinary characters


@dataclass
class Splitter:
    """A quote may close on a later line, but only if the record then has the table's width.

    A CSV reader believes every quote, and a stray one then swallows rows without a trace.
    """

    dialect: Dialect
    width: int | None = None
    has_line_breaks: bool = False  # some cell surely runs over several lines, so others may too
    stray_quote: int = 0  # the latest line whose opening quote was taken as text
    swallowing: int = 0  # the last line of a record whose lines each look like a whole row

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        """The records that are not blank lines."""
        csv.field_size_limit(_LONGEST_CELL)
        separator, quote = self.dialect.separator, self.dialect.quote
        word = re.compile(rf"{quote}((?:[^{quote}\\]|\\.|{quote * 2})*){quote}(?!\S)|(\S+)" if quote else "")
        [lines] = tee(lines, 1)
        while numbered := next(lines, None):
            number, line = numbered
            if not line.strip(BLANKS):
                continue
            if not quote or quote not in line:
                yield number, line.split(None if separator == WHITESPACE else separator)
            elif separator == WHITESPACE:
                yield number, [quoted or bare for quoted, bare in word.findall(line)]
            else:
                yield number, self._quoted(number, line, lines)

    def _quoted(self, number: int, line: str, lines: Iterator[Line]) -> list[str]:
        """The first reading that has the table's width: on this line alone, then with those that follow."""
        separator = self.dialect.separator

        def looking_ahead() -> Iterator[str]:
            yield line
            yield from (text for _, text in islice(copy(lines), _MOST_LINES_IN_A_CELL))

        # `"a" ,b` and `"a" b,c` are not strict CSV, but their quotes do close on this line.
        for escape, strict in (None, True), ("\\", True), (None, False):
            if (cells := self._parse([line], escape, strict)) and cells[-1].endswith("\n"):
                cells = []
            if self._fits(cells):
                return cells
        if cells:
            return (
                literal if self._fits(literal := line.split(separator)) and not self._parse([line]) else cells
            )
        for escape in (None, "\\"):
            if self._fits(cells := self._parse(looking_ahead(), escape)):
                taken = [line, *(text for _, text in islice(lines, "".join(cells).count("\n")))]
                if len(cells) == 1 or any(len(text.split(separator)) != len(cells) for text in taken):
                    self.has_line_breaks = True
                elif not self.has_line_breaks:
                    self.swallowing = number + len(taken) - 1
                return cells
        self.stray_quote = number
        return line.split(separator)

    def _fits(self, cells: list[str]) -> bool:
        return bool(cells) and self.width in (None, len(cells))

    def _parse(self, lines: Iterable[str], escape: str | None = None, strict: bool = True) -> list[str]:
        """The first record, or nothing if it is malformed."""
        separator = self.dialect.separator
        # The csv module takes one character, and not a line end.
        delimiter = separator if len(separator) == 1 and separator != NO_SEPARATOR else "\x1f"
        reader = csv.reader(
            (line.replace(separator, delimiter) + "\n" for line in lines),
            delimiter=delimiter,
            quotechar=self.dialect.quote,
            escapechar=escape,
            skipinitialspace=True,
            strict=strict,
        )
        try:
            cells = next(reader)
        except csv.Error:
            return []
        return cells if delimiter == separator else [cell.replace(delimiter, separator) for cell in cells]
