"""Counting a large file with polars, which only looks up and hashes: `Meaning` says what each cell is."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from symnfl.bounds.tally import Tally, Tokens, View
from symnfl.tables.table import NotStrictCsv

if TYPE_CHECKING:
    from polars import DataFrame

MOST_COLUMNS = 300  # a batch of a wider table has too few rows to be worth a query for each column
HASHES_AT_ONCE = 2_000_000


def count_in_bulk(
    batches: Iterator["DataFrame"], views: Sequence[View], scratch: Path, report: Callable[[int], None]
) -> Tally | None:
    """None if the file must be read row by row.

    Rows are compared by a 64-bit hash. A collision can only add a repeat or lose a singleton, which keeps a
    bound true.
    """
    try:
        import polars as pl
    except ImportError:
        return None
    readings = {reading for view in views for reading in view.items()}
    names = {reading: str(i) for i, reading in enumerate(readings)}
    tokens = {meaning: Tokens(meaning) for _, meaning in readings}
    unknown_cells = [
        pl.nth(c).filter(~pl.nth(c).str.contains(rf"\A(?:{m.own_tokens})\z")).unique().implode().alias(name)
        for (c, m), name in names.items()
    ]
    n, files = 0, list[Path]()
    try:
        for batch in _read_ahead(batches):
            unknown = batch.select(unknown_cells).row(0, named=True)
            hashes = batch.select(
                pl.nth(c).replace(_respellings(unknown[name], tokens[m])).hash().alias(name)
                for (c, m), name in names.items()
            )
            files.append(scratch / f"hashes{len(files)}")
            # The constant gives a view without columns its one vector.
            hashes = hashes.with_columns(constant=0)
            vectors = (hashes.select("constant", *map(names.get, view.items())) for view in views)
            rows = pl.DataFrame({str(i): vector.hash_rows() for i, vector in enumerate(vectors)})
            files[-1].write_bytes(rows.write_ipc(None).getvalue())
            n += len(batch)
            report(n)
    except (NotStrictCsv, UnicodeError, pl.exceptions.PolarsError):
        return None
    # Equal hashes have equal remainders, so the parts can be counted one at a time.
    parts, distinct, singletons = n // HASHES_AT_ONCE + 1, [0] * len(views), 0
    for part in range(parts if n else 0):
        for i in range(len(views)):
            columns = (pl.read_ipc(file.read_bytes()).to_series(i) for file in files)
            chosen = pl.concat(column.filter(column % parts == part) for column in columns)
            distinct[i] += chosen.n_unique()
            if i == 0:
                singletons += int(chosen.is_unique().sum())
            report(n)
    return Tally(n, distinct, singletons)


def _read_ahead(batches: Iterator["DataFrame"]) -> Iterator["DataFrame"]:
    """polars releases the interpreter's lock, so the next batch is read while this one is hashed."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def _respellings(cells: list[str], tokens: Tokens) -> dict[str, str]:
    return {cell: token for cell in cells if (token := tokens[cell]) != cell}
