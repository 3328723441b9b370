"""CSV, TSV and columns set apart by whitespace."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice

from symnfl.bounds.data.database import file_literal, literal
from symnfl.bounds.data.dialect import COMMENT_MARKS, Lines, choose_dialect, describe_separator
from symnfl.bounds.data.grid import TOTALS, Grid
from symnfl.bounds.data.layout import lead
from symnfl.bounds.data.source import Source
from symnfl.bounds.data.splitting import BLANKS, WHITESPACE, Dialect, Splitter
from symnfl.bounds.data.table import ReadOptions, Record, Scan, Table

_MOST_LINES_TO_JUDGE = 2000
_MOST_CHARACTERS_TO_JUDGE = 500_000
_FEWEST_LINES_TO_JUDGE = 60
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)


def first_lines(source: Source, skip: int = 0) -> Lines:
    """The lines, other than blank ones, that the guesses about the format rest on."""
    lines: Lines = []
    size = 0
    for number, line in source.lines():
        if number > skip and line.strip(BLANKS):
            lines.append((number, line))
            size += len(line)
            enough = size > _MOST_CHARACTERS_TO_JUDGE and len(lines) >= _FEWEST_LINES_TO_JUDGE
            if enough or len(lines) == _MOST_LINES_TO_JUDGE:
                break
    return lines


def read_delimited(source: Source, options: ReadOptions) -> Table:
    skip = options.skip or 0
    lines = first_lines(source, skip)
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0][1])) and not hint[1].isalnum():
        skip = lines.pop(0)[0]
        options = replace(options, separator=options.separator or hint[1])
    if not lines:
        raise source.error(None, f"has no rows below line {skip}" if skip else "is empty")
    dialect, width = choose_dialect(source, lines, options)
    splitter = Splitter(dialect, width)
    separator = describe_separator(dialect.separator)
    records = splitter.records(dropwhile(lambda line: line[0] <= skip, source.lines()))
    warnings: list[str] = []
    grid = Grid(
        source,
        _with_sound_quotes(source, splitter, records, lines[0][0], options, warnings),
        width,
        options,
        advice=f"mend it, or pass --separator if the separator is not {separator}",
        splits_words=dialect.separator == WHITESPACE,
    )
    table = grid.table
    warnings += table.warnings
    table.warnings = warnings
    table.how.update(format="delimited text", separator=separator)
    if dialect.quote != '"':
        table.how["quote"] = "single" if dialect.quote else "none"
    table.decimal = "." if dialect.separator == "," else None
    table.scan = lambda: _scan(source, dialect, grid)
    return table


def _with_sound_quotes(
    source: Source,
    splitter: Splitter,
    records: Iterator[Record],
    first_line: int,
    options: ReadOptions,
    warnings: list[str],
) -> Iterator[Record]:
    warned = False
    for line, cells in records:
        if splitter.swallowing and options.quote is None:
            last = splitter.swallowing
            raise source.error(
                line,
                f"a quote opens on line {line} and closes on line {last}, yet each of these lines looks "
                "like a whole row; pass --quote none if they are rows, or --quote double if they are one",
            )
        if splitter.stray_quote == line and not lead(cells).startswith(COMMENT_MARKS):
            cause = f"line {line} opens a quote that does not close within its row"
            if len(cells) != splitter.width and line > first_line:
                raise source.error(line, cause)
            if not warned:
                warnings.append(f"{cause}, so such quotes were read as text (see --quote)")
                warned = True
        yield line, cells


def _scan(source: Source, dialect: Dialect, grid: Grid) -> Scan | None:
    """duckdb may read the file where every line from the first row on is a row, or empty."""
    if not source.is_utf8 or len(dialect.separator.encode()) != 1 or dialect.separator in " \n":
        return None
    ordinary = bytes(range(32, 127)) + bytes(range(128, 256)) + b"\r" + dialect.separator.encode()
    line_ends, controls, tail = 0, 0, b""
    for chunk in source.chunks():
        special = chunk.translate(None, ordinary)
        if b"\0" in special:
            return None
        line_ends += special.count(b"\n")
        controls += len(special)
        tail = tail[-4096:] + chunk if len(chunk) < 4096 else chunk
    last_line = line_ends - tail[len(tail.rstrip(b"\r\n")) :].count(b"\n") + 1
    names = [f"c{i}" for i in range(grid.table.width)]
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    quote = literal(dialect.quote)
    first = f"coalesce({', '.join(names)}, '')"
    words = "|".join(map(re.escape, sorted({"", lead(grid.header), *TOTALS})))
    watched = literal(f"(?i)^[ \t]*([#%\ufeff]|//|```|({words})[ \t]*$)")
    return Scan(
        f"read_csv({file_literal(source.safe_path())}, auto_detect = false, header = false, "
        f"skip = {grid.first_line - 1}, delim = {literal(dialect.separator)}, quote = {quote}, "
        f"escape = {quote}, columns = {{{columns}}}, strict_mode = true, compression = 'none', "
        "hive_partitioning = false, buffer_size = 4194304)",
        is_row_count=lambda n: n == last_line - grid.first_line + 1 or n == _filled_lines(source, grid),
        not_a_row=f"regexp_matches({first}, {watched})",
        quote=dialect.quote,
        printable=controls == line_ends,
    )


def _filled_lines(source: Source, grid: Grid) -> int:
    with source.path.open("rb") as lines:
        return sum(line not in (b"\n", b"\r\n") for line in islice(lines, grid.first_line - 1, None))
