"""From the records of a text file or a sheet to a table: which lines are rows."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, dropwhile, islice

from symnfl.errors import InputError
from symnfl.tables.heading import find_heading
from symnfl.tables.profile import TOTALS, Profile, filled, is_after_gap
from symnfl.tables.table import ReadOptions, Record, Row, Table, counted, excerpt, sample_size
from symnfl.tables.values import number_token, tidy

_MOST_NOTES_WITHOUT_WARNING = 20
_ORANGE_MARK = re.compile(r"([cmiw])[CDST]?#(?=[^\W\d])")


class Grid:
    """Gives a table its names and rows. `advice` says what to do about a row of another width."""

    def __init__(
        self,
        table: Table,
        records: Iterator[Record],
        options: ReadOptions,
        error: Callable[[int | None, str], InputError],
        advice: str,
        splits_words: bool = False,
    ) -> None:
        self.table, self._error, self._advice = table, error, advice
        self._skipped: Counter[str] = Counter()
        self._first_skipped: dict[str, int] = {}
        head = list(islice(records, sample_size(table.width)))
        sample = [record for record in head if filled(record[1])]
        self._profile = profile = Profile([cells for _, cells in sample], table.width, splits_words)
        if not profile.rows:
            raise error(None, "has no rows")
        heading = find_heading(sample, profile, options)
        header_line, names = heading.header or (0, [])
        self._model_line = next(n for n, cells in sample if n >= header_line and profile.has_width(cells))
        if heading.misfit:
            raise self._ragged(heading.misfit, f"if it is a title, pass --skip {heading.misfit[0]}")
        body = sample[len(heading.above) :]
        if not body:
            raise error(header_line, "has a header and no rows; if that line is data, pass --no-header")
        self.first_line = body[0][0]
        table.names = {i: name for i, cell in enumerate(names) if (name := tidy(cell).rstrip(",;"))}
        table.how["header"] = f"line {header_line}" if header_line else "none"
        table.warnings += filter(None, [heading.doubt])
        for line, _ in heading.above:
            if line != header_line:
                self._skip("title line" if line < header_line or not header_line else "header line", line)
        # A header of numbers can equal a real row, and dropping those would hide repeats.
        texts = (filled(cells) for _, cells in heading.above)
        self._heading = {tuple(line) for line in texts if not all(map(number_token, line))}
        self._assign_roles([cells for _, cells in body if profile.has_width(cells)], heading.roles)
        self.watch = self._patterns()
        table.rows = self._rows(dropwhile(lambda record: record[0] < self.first_line, chain(head, records)))
        self._misfit = body[0] if profile.fit(body[0][1]).foreign else None

    def _assign_roles(self, body: list[list[str]], roles: Row) -> None:
        """Keep the label off unnamed columns at the end that are empty, or hold a note or two."""
        table = self.table
        self._used = table.width
        tolerated = len(body) // 10 if table.names else 0
        while self._used > 1 and self._used - 1 not in table.names and body:
            if len(filled([cells[self._used - 1] for cells in body])) > tolerated:
                break
            self._used -= 1
        # Orange gives the roles in a line of their own, or before the names, as in cD#kind.
        marks = {i: mark[1] for i, name in table.names.items() if (mark := _ORANGE_MARK.match(name))}
        marks |= {i: role for i, role in enumerate(roles) if role and "=" not in role}
        table.label = [i for i, role in marks.items() if role in ("class", "c")]
        table.unused = [*(i for i in marks if i not in table.label), *range(self._used, table.width)]

    def _patterns(self) -> list[tuple[int, str]]:
        """Columns and patterns that pick out the few lines that need a closer look."""
        leads = "|".join([TOTALS, *(re.escape(line[0]) for line in self._heading if len(line[0]) < 100)])
        patterns = [(0, f"(?i)^\\s*([#%`\ufeff]|//|({leads})?[\\s:,;]*$)")]
        columns = self._profile.columns[: self._used]
        fullest = sorted(range(len(columns)), key=lambda i: columns[i].missing)
        patterns += [(i, r"^\D*$|^\W*[A-Za-z]") for i in fullest if columns[i].refuses_words][:1]
        return [*patterns, (min(reversed(fullest), key=lambda i: columns[i].missing), r"^[\s,;]*$")]

    def _rows(self, records: Iterator[Record]) -> Iterator[Row]:
        """The last lines are held back, since they may be notes."""
        width, most = self.table.width, sample_size(self.table.width)
        watch = [(column, re.compile(pattern, re.ASCII).match) for column, pattern in self.watch]
        last: deque[Record] = deque()
        for record in records:
            line, cells = record
            if len(cells) != width or any(match(cells[i]) for i, match in watch):
                if what := self._filler(cells):
                    self._skip(what, line)
                    continue
                if not self._misfit and self._profile.is_note(cells):
                    self._misfit = record
            last.append(record)
            if len(last) > most:
                yield self._row(last.popleft())
        notes = self.notes_among(list(last))
        yield from map(self._row, islice(last, len(last) - len(notes)))
        for line, what in notes.items():
            self._skip(what, line)
        if len(notes) > _MOST_NOTES_WITHOUT_WARNING:
            self.table.warnings.append(
                f"the {len(notes)} lines from line {min(notes)} on do not fit the columns, and were left out"
            )
        if self._misfit and self._misfit[0] not in notes:
            line, cells = self._misfit
            self.table.warnings.append(
                f"line {line}, which starts with {excerpt(filled(cells)[0])}, does not fit the columns, "
                "but was counted as a row; if it is none, remove it and its like (or see --skip)"
            )

    def notes_among(self, last: Sequence[Record]) -> dict[int, str]:
        """The lines from the first note below the last line that wholly fits, and what each is."""
        profile = self._profile
        if last and last[0][0] > self.first_line:
            # A sorted file ends with other values than it starts with.
            profile = Profile([cells for _, cells in last], profile.width, profile.splits_words)
        start = len(last)
        for i in reversed(range(1, len(last))):
            if profile.is_note(last[i][1], is_after_gap(last, i)):
                start = i
            elif profile.fits_wholly(last[i][1]):
                break
        return {n: "totals row" if profile.is_total(cells) else "note line" for n, cells in last[start:]}

    def is_row(self, cells: list[str]) -> bool:
        return not self._filler(cells) and not self._profile.is_note(cells)

    def _filler(self, cells: list[str]) -> str | None:
        """What this line is, if it is no row wherever it stands."""
        if not (texts := filled(cells)):
            return "empty row"
        if self._profile.is_comment(cells):
            return "comment line"
        return "repeated header" if tuple(texts) in self._heading else None

    def _row(self, record: Record) -> Row:
        cells, width = record[1], self.table.width
        if len(cells) == width:
            return cells
        if len(cells) < self._used or filled(cells[width:]):
            raise self._ragged(record, self._advice)
        return (cells + [""] * width)[:width]

    def _ragged(self, record: Record, advice: str) -> InputError:
        line, cells = record
        return self._error(
            line,
            f"line {line} has {counted(len(cells), 'field')}, but line {self._model_line} has "
            f"{self.table.width} (line {line} starts with {excerpt(filled(cells)[0])}); {advice}",
        )

    def _skip(self, what: str, line: int) -> None:
        self._skipped[what] += 1
        self._first_skipped.setdefault(what, line)
        self.table.how["skipped"] = ", ".join(
            f"{counted(count, what)} ({'line' if count == 1 else 'from line'} {self._first_skipped[what]})"
            for what, count in self._skipped.items()
        )
