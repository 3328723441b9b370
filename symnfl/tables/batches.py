"""A large delimited file as polars frames, which is much faster than row by row."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from symnfl.tables.grid import Grid
from symnfl.tables.source import Source
from symnfl.tables.splitting import Dialect
from symnfl.tables.table import NotStrictCsv, sample_size

if TYPE_CHECKING:
    from polars import DataFrame

_CHARACTERS_AT_ONCE = 8_000_000


def csv_batches(source: Source, dialect: Dialect, grid: Grid) -> Iterator["DataFrame"]:
    """Raises NotStrictCsv unless each line from the first row on is empty, or a row in strict CSV."""
    import polars as pl

    separator, quote, width = dialect.separator, dialect.quote, grid.table.width
    if len(separator.encode()) != 1 or separator in " \n":
        raise NotStrictCsv
    mark = rf"\x{ord(separator):02x}"
    cell = rf"(?:[^{mark}{quote}\n]*" + (rf"|{quote}(?:[^{quote}\n]|{quote * 2})*{quote})" if quote else ")")
    strict_csv = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}\n)*\z"
    is_watched = pl.any_horizontal(pl.nth(column).str.contains(pattern) for column, pattern in grid.watch)
    last: list[tuple[str, ...]] = []
    with source.text() as text:
        for _ in islice(text, grid.first_line - 1):
            pass
        while block := text.read(_CHARACTERS_AT_ONCE) + text.readline():
            block = re.sub("\n\n+", "\n", block.strip("\n") + "\n")
            if block == "\n":
                continue
            if not pl.Series([block]).str.contains(strict_csv).item():
                raise NotStrictCsv
            schema = {str(column): pl.String for column in range(width)}
            batch = pl.read_csv(
                block.encode(), has_header=False, schema=schema, separator=separator, quote_char=quote or None
            ).fill_null("")
            if not all(grid.is_row(list(cells)) for cells in batch.filter(is_watched).unique().iter_rows()):
                raise NotStrictCsv
            source.share_read = text.buffer.tell() / source.size
            last = [*last, *batch.tail(sample_size(width)).iter_rows()][-sample_size(width) :]
            yield batch
    if grid.notes_among(list(enumerate(map(list, last), grid.first_line + 1))):
        raise NotStrictCsv
