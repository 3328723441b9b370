"""CSV, TSV and columns set apart by whitespace."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from symnfl.tables.batches import csv_batches
from symnfl.tables.dialect import SEPARATORS, choose_dialect
from symnfl.tables.grid import Grid
from symnfl.tables.source import Source
from symnfl.tables.splitting import BLANKS, COMMENT_MARKS, WHITESPACE, Splitter
from symnfl.tables.table import Line, ReadOptions, Record, Table

_FEWEST_LINES_TO_JUDGE, _LINES_TO_JUDGE = 60, 500
_EXCEL_HINT = re.compile(r'"?sep=(\W)"?\W*', re.IGNORECASE)


def first_lines(source: Source, skip: int | None) -> list[Line]:
    """The lines, other than blank ones, that the guesses about the format rest on."""
    lines = (line for line in source.lines(skip) if line[1].strip(BLANKS))
    first = list(islice(lines, _FEWEST_LINES_TO_JUDGE))
    is_wide = sum(len(text) for _, text in first) > 500_000
    return first if is_wide else [*first, *islice(lines, _LINES_TO_JUDGE)]


def read_delimited(source: Source, options: ReadOptions) -> Table:
    skip = options.skip
    lines = first_lines(source, skip)
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0][1])):
        skip = lines.pop(0)[0]
        options = replace(options, separator=options.separator or hint[1])
    if not lines:
        raise source.error(None, f"has no rows below line {skip}" if skip else "is empty")
    dialect = choose_dialect(source, lines, options)
    width = _usual_width([cells for _, cells in Splitter(dialect).records(lines)])
    splitter = Splitter(dialect, width)
    separator = {v: name for name, v in SEPARATORS.items()}.get(dialect.separator, repr(dialect.separator))
    table = Table(width, decimal="." if dialect.separator == "," else None)
    table.how.update(format="delimited text", separator=separator)
    if dialect.quote != '"':
        table.how["quote"] = "single" if dialect.quote else "none"

    def records() -> Iterator[Record]:
        warned = False
        for line, cells in splitter.records(source.lines(skip)):
            if splitter.swallowing and options.quote is None:
                raise source.error(
                    line,
                    f"a quote opens on line {line} and closes on line {splitter.swallowing}, yet each of "
                    "these lines looks like a whole row; pass --quote none if they are rows, or --quote "
                    "double if they are one",
                )
            if splitter.stray_quote == line and not cells[0].lstrip().startswith(COMMENT_MARKS):
                cause = f"line {line} opens a quote that does not close within its row"
                if len(cells) != width and line > lines[0][0]:
                    raise source.error(line, cause)
                if not warned:
                    table.warnings.append(f"{cause}, so such quotes were read as text (see --quote)")
                    warned = True
            yield line, cells

    advice = f"mend it, or pass --separator if the separator is not {separator}"
    grid = Grid(table, records(), options, source.error, advice, dialect.separator == WHITESPACE)
    table.batches = lambda: csv_batches(source, dialect, grid)
    return table


def _usual_width(rows: list[list[str]]) -> int:
    """The commonest width. Comments, and the one cell of a title or a note, have no say."""
    unmarked = [cells for cells in rows if not "".join(cells[:1]).lstrip().startswith(COMMENT_MARKS)]
    rows = unmarked if len(unmarked) > 1 else rows
    split = [cells for cells in rows if len(cells) > 1]
    widths = [len(cells) for cells in (split if len(split) > 1 else rows)]
    return Counter(widths).most_common(1)[0][0]
