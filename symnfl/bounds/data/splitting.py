"""From lines of delimited text to records, for a given separator and quote."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symnfl.bounds.data.table import Record

WHITESPACE = " "
NO_SEPARATOR = "\n"
BLANKS = " \t\f\v\r\x00\x1a\xa0\u3000"  # with DOS's end-of-file mark
_MOST_LINES_IN_A_CELL = 10_000
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'  # empty where quotes are ordinary characters


class Splitter:
    """Yields the records that are not blank lines, and keeps track of doubtful quoting.

    A quote that opens a cell may close on a later line. It is believed only if the record then has
    the table's width, because a stray one would otherwise swallow rows without a trace.
    """

    def __init__(self, dialect: Dialect, width: int | None = None) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.separator, self.quote, self.width = dialect.separator, dialect.quote, width
        self.stray_quote = 0  # the latest line whose opening quote was taken as text
        self.swallowing = 0  # the last line of a record whose lines each look like a whole row
        quote = re.escape(self.quote)
        self._spaced_cell = re.compile(
            rf"{quote}((?:[^{quote}]|{quote}{quote})*){quote}(?!\S)"
            rf"|{quote}((?:[^{quote}\\]|\\.)*){quote}(?!\S)|(\S+)"
            if quote
            else ""
        )

    def records(self, lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
        source = iter(lines)
        ahead: deque[tuple[int, str]] = deque()
        separator = None if self.separator == WHITESPACE else self.separator
        while numbered := ahead.popleft() if ahead else next(source, None):
            number, line = numbered
            if not line.strip(BLANKS):
                continue
            if not self.quote or self.quote not in line:
                yield number, line.split(separator)
            elif separator is None:
                yield number, [a or b or c for a, b, c in self._spaced_cell.findall(line)]
            else:
                yield number, self._quoted(number, line, ahead, source)

    def _quoted(
        self, number: int, line: str, ahead: deque[tuple[int, str]], source: Iterator[tuple[int, str]]
    ) -> list[str]:
        simple = self._parse([line])
        if self._fits(simple):
            return simple
        escaped = self._parse([line], escape="\\") if "\\" + self.quote in line else []
        if self._fits(escaped):
            return escaped
        if simple:
            return simple
        literal = line.split(self.separator)
        # `"a" ,b` and `"a" b,c` are not strict CSV, but their quotes do close on this line.
        lenient = self._parse([line, "end"], strict=False)
        closes = bool(lenient) and not lenient[-1].endswith("\nend\n")
        if closes:
            return lenient if self._fits(lenient) or not self._fits(literal) else literal
        taken = [line]

        def following() -> Iterator[str]:
            yield line
            while len(taken) < _MOST_LINES_IN_A_CELL:
                if len(ahead) < len(taken):
                    if (numbered := next(source, None)) is None:
                        return
                    ahead.append(numbered)
                taken.append(ahead[len(taken) - 1][1])
                yield taken[-1]

        for escape in (None, "\\"):
            del taken[1:]
            if self._fits(spanning := self._parse(following(), escape)):
                if len(spanning) > 1 and all(len(t.split(self.separator)) == len(spanning) for t in taken):
                    self.swallowing = number + len(taken) - 1
                for _ in taken[1:]:
                    ahead.popleft()
                return spanning
        self.stray_quote = number
        return literal

    def _fits(self, cells: list[str]) -> bool:
        return bool(cells) and self.width in (None, len(cells))

    def _parse(self, lines: Iterable[str], escape: str | None = None, strict: bool = True) -> list[str]:
        """The first record, or nothing if it is malformed."""
        # The csv module takes one character, and not a line end.
        delimiter = self.separator if len(self.separator) == 1 and self.separator != NO_SEPARATOR else "\x1f"
        reader = csv.reader(
            (line.replace(self.separator, delimiter) + "\n" for line in lines),
            delimiter=delimiter,
            quotechar=self.quote,
            escapechar=escape,
            skipinitialspace=True,
            strict=strict,
        )
        try:
            cells = next(reader)
        except csv.Error:
            return []
        return cells if delimiter == self.separator else [c.replace(delimiter, self.separator) for c in cells]
