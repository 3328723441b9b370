"""From the records of a text file or a sheet to a table: what is a row, and what is not."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from symnfl.bounds.data.layout import Shape, find_layout, lead
from symnfl.bounds.data.source import Source
from symnfl.bounds.data.splitting import BLANKS
from symnfl.bounds.data.table import ReadOptions, Record, Row, Table, counted, excerpt, sample_size
from symnfl.bounds.data.values import number_token, tidy
from symnfl.errors import InputError

TOTALS = frozenset(word + end for word in ("total", "totals", "grand total", "sum") for end in ("", ":"))
_ROOM_FOR_TITLES = 100


def _is_a_list(cell: str) -> bool:
    return any(separator in cell for separator in ",;\t") and not number_token(tidy(cell))


class Grid:
    def __init__(
        self,
        source: Source,
        records: Iterator[Record],
        width: int,
        options: ReadOptions,
        *,
        advice: str,
        splits_words: bool = False,
    ) -> None:
        """`advice` says what to do about a row of another width."""
        self._source, self._advice = source, advice
        self._skipped: Counter[str] = Counter()
        self._first_skipped: dict[str, int] = {}
        head = list(islice(records, sample_size(width) + _ROOM_FOR_TITLES))
        filled = [record for record in head if lead(record[1])]
        self._shape = shape = Shape(filled, width, splits_words)
        if not shape.whole:
            raise source.error(None, "has no rows")
        self._layout = layout = find_layout(filled, shape, options)
        if layout.misfit:
            raise self._ragged(layout.misfit, f"if it is a title, pass --skip {layout.misfit[0]}")
        header_line, names = layout.header or (0, [])
        below = [line for line, _ in filled if line >= layout.first_line]
        if not below:
            raise source.error(
                header_line, "has a header and no rows; if that line is data, pass --no-header"
            )
        self.first_line = below[0]
        self.header = [tidy(name) for name in names]
        self.table = Table(
            width,
            self._rows(dropwhile(lambda record: record[0] < self.first_line, chain(head, records))),
            names={i: name for i, name in enumerate(self.header) if name},
            how={"header": f"line {header_line}" if header_line else "none"},
            warnings=[layout.doubt] if layout.doubt else [],
        )
        for line, _ in filled[: -len(below)]:
            if line != header_line:
                self._skip("title line", line)
        body = [cells for line, cells in shape.whole if line >= self.first_line]
        self._may_have_totals = shape.numeric and not any(
            lead(cells).lower() in TOTALS for cells in body[:-1]
        )
        self._set_spare_columns_aside(body)
        if width == 1 and options.separator is None and body and all(_is_a_list(cells[0]) for cells in body):
            self.table.warnings.append(
                f"the table has one column, whose cells look like whole rows (as on line {self.first_line}), "
                "so no label was left out; split them into columns"
            )

    def _set_spare_columns_aside(self, body: list[list[str]]) -> None:
        """Keep the label off unnamed columns at the end that are empty, or hold a note or two."""
        used = self.table.width
        tolerated = len(body) // 10 if self.header else 0
        while used > 1 and used - 1 not in self.table.names:
            if not body or sum(bool(tidy(cells[used - 1])) for cells in body) > tolerated:
                break
            used -= 1
        self.table.label, self.table.unused = (used - 1,), range(used, self.table.width)

    def _skip(self, what: str, line: int) -> None:
        self._skipped[what] += 1
        self._first_skipped.setdefault(what, line)
        self.table.how["skipped"] = ", ".join(
            f"{counted(count, what)} ({'line' if count == 1 else 'from line'} {self._first_skipped[what]})"
            for what, count in self._skipped.items()
        )

    def _ragged(self, record: Record, advice: str) -> InputError:
        line, cells = record
        return self._source.error(
            line,
            f"line {line} has {counted(len(cells), 'field')}, but line {self._layout.model_line} has "
            f"{self._shape.width} (line {line} starts with {excerpt(lead(cells))}); {advice}",
        )

    def _rows(self, records: Iterator[Record]) -> Iterator[Row]:
        width = self.table.width
        # Only a line that starts like this needs a closer look.
        watched = {"", "".join(self.header[:1]).lower(), *TOTALS}
        total: Record | None = None
        for line, cells in records:
            first = cells[0].strip(BLANKS).lower() if cells else ""
            suspect = len(cells) != width or first in watched or first[0] in "#%/`"
            if suspect and (what := self._what_else(cells)):
                self._skip(what, line)
                continue
            if len(cells) != width:
                if not self._shape.has_width(cells + [""] * len(self.table.unused)):
                    raise self._ragged((line, cells), self._advice)
                cells = (cells + [""] * width)[:width]
            if total:
                yield total[1]
                total = None
            if suspect and self._may_have_totals and lead(cells).lower() in TOTALS:
                total = (line, cells)
            else:
                yield cells
        if total:
            self._skip("totals row", total[0])

    def _what_else(self, cells: list[str]) -> str | None:
        """What this record is, if it is no row."""
        texts = [text for text in map(tidy, cells) if text]
        if not texts:
            return "empty row"
        if self._shape.is_comment(cells):
            return "comment line"
        # A header of numbers can equal a real row, and dropping those would hide repeats.
        if texts == list(self.table.names.values()) and not all(map(number_token, texts)):
            return "repeated header"
        return None
