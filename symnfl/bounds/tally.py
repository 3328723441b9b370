"""Counting distinct rows one by one. This defines r; `bulk` is a faster way to the same number."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import islice, repeat
from pathlib import Path

from symnfl.tables.table import Row, SparseRow, Table
from symnfl.tables.values import Kind, Meaning

# The columns that make up a feature vector, each with the way it is read.
View = Mapping[int, Meaning]

MOST_DIGESTS_IN_MEMORY = 1_000_000
_DIGEST_SIZE = 16
_CELLS_AT_ONCE = 50_000
_MOST_TOKENS_KEPT = 50_000


class Tokens(dict[str, str]):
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
    """Counts distinct keys by their digests. When those are many they go to disk, by first byte."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: set[bytes] = set()

    def add(self, keys: Iterable[str]) -> None:
        encoded = (key.encode("utf-8", "surrogatepass") for key in keys)
        self._digests.update([blake2b(key, digest_size=_DIGEST_SIZE).digest() for key in encoded])
        if len(self._digests) > MOST_DIGESTS_IN_MEMORY:
            self._spill()

    def _spill(self) -> None:
        self._folder.mkdir(exist_ok=True)
        parts = defaultdict(list)
        for digest in self._digests:
            parts[digest[0]].append(digest)
        for first, digests in parts.items():
            with (self._folder / str(first)).open("ab") as file:
                file.writelines(digests)
        self._digests.clear()

    def count(self) -> int:
        if not self._folder.exists():
            return len(self._digests)
        self._spill()
        return sum(
            len({part[i : i + _DIGEST_SIZE] for i in range(0, len(part), _DIGEST_SIZE)})
            for part in map(Path.read_bytes, self._folder.iterdir())
        )


def count_dense(
    table: Table, rows: Iterator[Row], views: Sequence[View], scratch: Path, report: Callable[[int], None]
) -> tuple[int, list[int]]:
    """The number of rows, and of distinct ones under each view. `report` hears how many have been read."""
    wanted = {pair for view in views for pair in view.items()}
    tokens = {meaning: Tokens(meaning) for _, meaning in wanted}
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
        report(n)
    return n, [tally.count() for tally in tallies]


def count_sparse(
    table: Table,
    rows: Iterator[SparseRow],
    omissions: Sequence[set[int]],
    scratch: Path,
    report: Callable[[int], None],
) -> tuple[int, list[int]]:
    """The same, leaving out each set of columns in turn. Writing a default out changes nothing."""
    by_kind = {kind: Tokens(Meaning(kind)) for kind in Kind}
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
        report(n)
    return n, [tally.count() for tally in tallies]
