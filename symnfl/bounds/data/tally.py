"""Counting distinct rows one by one. This defines r; `bulk` is a faster way to the same number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import islice, repeat
from pathlib import Path

from symnfl.bounds.data.database import connect, file_literal, run
from symnfl.bounds.data.table import Progress, Row, SparseRow, Table
from symnfl.bounds.data.values import Kind, Meaning

# The columns that make up a feature vector, each with the way it is read.
View = Mapping[int, Meaning]

MOST_DIGESTS_IN_MEMORY = 1_000_000
_CELLS_AT_ONCE = 50_000
_MOST_TOKENS_KEPT = 50_000


class _Tokens(dict[str, str]):
    """A meaning's tokens, remembered: most columns repeat a few values."""

    def __init__(self, meaning: Meaning) -> None:
        self._token = meaning.token

    def __missing__(self, cell: str) -> str:
        token = self._token(cell)
        if len(cell) < 100:
            if len(self) >= _MOST_TOKENS_KEPT:
                self.clear()
            self[cell] = token
        return token


class _Distinct:
    """Counts distinct keys by their 128-bit digests, which go to disk when they are many."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._digests: set[bytes] = set()

    def add(self, keys: Iterable[str]) -> None:
        self._digests.update(
            [blake2b(key.encode("utf-8", "surrogatepass"), digest_size=16).digest() for key in keys]
        )
        if len(self._digests) > MOST_DIGESTS_IN_MEMORY:
            self._spill()

    def _spill(self) -> None:
        with self._file.open("a", encoding="ascii") as file:
            file.writelines(digest.hex() + "\n" for digest in self._digests)
        self._digests.clear()

    def count(self, progress: Progress) -> int:
        if not self._file.exists():
            return len(self._digests)
        self._spill()
        digests = f"read_csv({file_literal(self._file)}, auto_detect = false, columns = {{digest: 'UUID'}})"
        with connect(self._file.parent, "Counting over a million distinct rows") as connection:
            return run(connection, f"SELECT count(DISTINCT digest) FROM {digests}", progress)


def count_dense(
    table: Table, rows: Iterator[Row], views: Sequence[View], scratch: Path, progress: Progress
) -> tuple[int, list[int]]:
    """The number of rows, and of distinct ones under each view."""
    wanted = {pair for view in views for pair in view.items()}
    tokens = {meaning: _Tokens(meaning) for _, meaning in wanted}
    tallies = [_Distinct(scratch / f"digests{i}") for i in range(len(views))]
    n = 0
    while batch := list(islice(rows, _CELLS_AT_ONCE // table.width + 20)):
        n += len(batch)
        columns = list(zip(*batch, strict=True))
        read = {(c, meaning): list(map(tokens[meaning].__getitem__, columns[c])) for c, meaning in wanted}
        for view, tally in zip(views, tallies, strict=True):
            vectors = zip(repeat(""), *(read[pair] for pair in view.items()), strict=False)
            # No token holds a NUL, so the joined text determines the vector.
            tally.add(map("\0".join, islice(vectors, len(batch))))
        progress(table.share_read())
    return n, [tally.count(progress) for tally in tallies]


def count_sparse(
    table: Table, rows: Iterator[SparseRow], omissions: Sequence[set[int]], scratch: Path, progress: Progress
) -> tuple[int, list[int]]:
    """The same, leaving out each set of columns in turn. Writing a default out changes nothing."""
    by_kind = {kind: _Tokens(Meaning(kind)) for kind in Kind}
    tokens = {column: by_kind[kind] for column, kind in table.kinds.items()}
    numbers = by_kind[Kind.NUMBER]
    defaults = {column: tokens[column][cell] for column, cell in table.defaults.items()}
    tallies = [_Distinct(scratch / f"digests{i}") for i in range(len(omissions))]

    def key(row: SparseRow, omitted: set[int]) -> str:
        return "\0".join(
            [
                f"{column}:{token}"
                for column, cell in sorted(row.items())
                if column not in omitted
                and (token := tokens.get(column, numbers)[cell]) != defaults.get(column, "0")
            ]
        )

    n = 0
    while batch := list(islice(rows, 200)):
        n += len(batch)
        for omitted, tally in zip(omissions, tallies, strict=True):
            tally.add(key(row, omitted) for row in batch)
        progress(table.share_read())
    return n, [tally.count(progress) for tally in tallies]
