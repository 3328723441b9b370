"""Counting a large file with duckdb.

duckdb only splits, looks up and hashes. It first lists the distinct cells, Python says what each means,
and it then hashes the rows with those meanings. At anything but plain rows it gives up, and the file is
read row by row instead, which also finds the words for an error.
"""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symnfl.bounds.tally import View
from symnfl.tables.database import connect, file_literal, literal
from symnfl.tables.table import Progress, Scan
from symnfl.tables.values import Meaning

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MOST_COLUMNS = 300  # planning a wider query takes longer than counting in Python
_MEMORY_MB = 320
_SLICES = 4  # counting a part at a time is faster, and takes less memory

_Reading = tuple[int, Meaning]  # a column, and one way to read it


def count_in_bulk(
    scan: Scan, views: Sequence[View], scratch: Path, progress: Progress
) -> tuple[int, list[int]] | None:
    """The number of rows, and of distinct ones under each view, or None where this way cannot be trusted.

    Rows are compared by a 64-bit hash. A collision can only add a repeat, which keeps a bound true.
    """
    try:
        import duckdb
    except ImportError:
        return None
    readings = list(dict.fromkeys(reading for view in views for reading in view.items()))
    try:
        with connect(scratch, _MEMORY_MB) as connection:
            database = _Database(connection, progress)
            respelt = _load_tokens(database, scan, readings, scratch / "tokens")
            if respelt is None:
                return None
            hashes = _hashes(scan, views, readings, respelt)
            if next(database.run(f"CREATE TEMP TABLE hashes AS {hashes}", until=0.8)) != (scan.height,):
                return None
            watched = database.run("SELECT DISTINCT watched FROM hashes WHERE watched NOT NULL", until=0.8)
            if not all(scan.is_row([cell or "" for cell in cells]) for (cells,) in watched):
                return None
            distinct = [0] * len(views)
            for step, (i, part) in enumerate(product(range(len(views)), range(_SLICES)), 1):
                query = f"SELECT count(DISTINCT h{i}) FROM hashes WHERE h{i} & {_SLICES - 1} = {part}"
                distinct[i] += next(database.run(query, until=0.8 + 0.2 * step / len(views) / _SLICES))[0]
            return scan.height, distinct
    except (duckdb.Error, UnicodeError):
        return None


@dataclass
class _Database:
    connection: "DuckDBPyConnection"
    progress: Progress
    done: float = 0

    def run(self, query: str, until: float) -> Iterator[tuple[Any, ...]]:
        """The rows of a query that takes the progress to `until`. It runs aside, so that Ctrl-C works."""
        with ThreadPoolExecutor(1) as worker:
            result = worker.submit(self.connection.execute, query)
            try:
                while wait([result], timeout=0.2).not_done:
                    share = max(self.connection.query_progress(), 0) / 100
                    self.progress(self.done + share * (until - self.done))
            except BaseException:
                self.connection.interrupt()
                raise
        self.done = until
        while rows := result.result().fetchmany(10_000):
            yield from rows
            self.progress(until)


def _load_tokens(database: _Database, scan: Scan, readings: list[_Reading], file: Path) -> set[int] | None:
    """Fill the table `tokens` with the cells that are not their own token, and say which readings have any."""
    meanings: dict[int, dict[int, Meaning]] = {}
    for i, (column, meaning) in enumerate(readings):
        meanings.setdefault(column, {})[i] = meaning

    def unless_own_token(column: int) -> str:
        patterns = {meaning.own_tokens for meaning in meanings[column].values()}
        if len(patterns) > 1 or not (pattern := patterns.pop()):
            return f"c{column}"
        return f"CASE WHEN NOT regexp_full_match(c{column}, {literal(pattern)}) THEN c{column} END"

    columns = ", ".join(f'{unless_own_token(column)} AS "{column}"' for column in meanings)
    respelt = set()
    with file.open("w", encoding="ascii") as tokens:
        cells = f"SELECT DISTINCT * FROM (UNPIVOT (SELECT {columns} FROM {scan.source}) ON COLUMNS(*))"
        for column, cell in database.run(cells, until=0.4):
            if scan.is_misread(cell):
                return None
            for i, meaning in meanings[int(column)].items():
                if (token := meaning.token(cell)) != cell:
                    respelt.add(i)
                    tokens.write(f'{{"reading":{i},"cell":{json.dumps(cell)},"token":{json.dumps(token)}}}\n')
    schema = "format = 'newline_delimited', columns = {reading: 'INT', cell: 'VARCHAR', token: 'VARCHAR'}"
    if respelt:
        next(database.run(f"CREATE TEMP TABLE tokens AS FROM read_json({file_literal(file)}, {schema})", 0.4))
    return respelt


def _hashes(scan: Scan, views: Sequence[View], readings: list[_Reading], respelt: set[int]) -> str:
    tokens = [
        f"coalesce({f't{i}.token, ' if i in respelt else ''}c{column}, '') AS v{i}"
        for i, (column, _) in enumerate(readings)
    ]
    joins = [
        f"LEFT JOIN (FROM tokens WHERE reading = {i}) t{i} ON t{i}.cell = c{readings[i][0]}" for i in respelt
    ]
    matches = [f"regexp_matches(coalesce(c{c}, ''), {literal(pattern)})" for c, pattern in scan.watch]
    cells = ", ".join(f"c{column}" for column in range(scan.width))
    watched = f"CASE WHEN {' OR '.join(matches) or 'false'} THEN [{cells}] END AS watched"
    # duckdb hashes text in words of 8 bytes, and changes to the last bytes of two words can cancel.
    # A second, shifted hash rules that out.
    parts = {
        reading: f"v{i}, CASE WHEN strlen(v{i}) > 12 THEN hash('    ' || v{i}) ELSE 0 END"
        for i, reading in enumerate(readings)
    }
    hashes = [
        f"hash({', '.join(parts[r] for r in view.items()) or 0}) AS h{i}" for i, view in enumerate(views)
    ]
    rows = f"SELECT {', '.join(tokens)}, {watched} FROM {scan.source} {' '.join(joins)}"
    return f"SELECT {', '.join(hashes)}, watched FROM ({rows})"
