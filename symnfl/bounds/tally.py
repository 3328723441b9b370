"""Counting distinct rows one by one. This defines r; `bulk` is a faster way to the same number."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import islice, repeat
from operator import countOf
from pathlib import Path
from typing import NamedTuple

from symnfl.tables.table import Row, SparseRow, Table
from symnfl.tables.values import Kind, Meaning

# The columns that make up a feature vector, each with the way it is read.
View = Mapping[int, Meaning]

MOST_DIGESTS_IN_MEMORY = 1_000_000
_DIGEST_SIZE = 16
_CELLS_AT_ONCE = 50_000
_MOST_TOKENS_KEPT = 50_000


class Tally(NamedTuple):
    n: int
    distinct: list[int]  # under each view
    singletons: int  # the rows that occur once, under the first view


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
        self._digests: Counter[bytes] = Counter()

    def add(self, keys: Iterable[str]) -> None:
        encoded = (key.encode("utf-8", "surrogatepass") for key in keys)
        self._digests.update([blake2b(key, digest_size=_DIGEST_SIZE).digest() for key in encoded])
        if len(self._digests) > MOST_DIGESTS_IN_MEMORY:
            self._spill()

    def _spill(self) -> None:
        self._folder.mkdir(exist_ok=True)
        parts = defaultdict(list)
        for digest, times in self._digests.items():
            parts[digest[0]].append(digest * min(times, 2))
        for first, digests in parts.items():
            with (self._folder / str(first)).open("ab") as file:
                file.writelines(digests)
        self._digests.clear()

    def count(self) -> tuple[int, int]:
        """How many keys there are, and how many of them came only once."""
        distinct = singletons = 0
        for times in self._parts():
            distinct, singletons = distinct + len(times), singletons + countOf(times.values(), 1)
        return distinct, singletons

    def _parts(self) -> Iterator[Counter[bytes]]:
        if not self._folder.exists():
            yield self._digests
            return
        self._spill()
        for part in map(Path.read_bytes, self._folder.iterdir()):
            yield Counter([part[i : i + _DIGEST_SIZE] for i in range(0, len(part), _DIGEST_SIZE)])


def _tally(n: int, tallies: Sequence[_Distinct]) -> Tally:
    counts = [tally.count() for tally in tallies]
    return Tally(n, [distinct for distinct, _ in counts], counts[0][1])


def count_dense(
    table: Table, rows: Iterator[Row], views: Sequence[View], scratch: Path, report: Callable[[int], None]
) -> Tally:
    """`report` hears how many rows have been read."""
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
    return _tally(n, tallies)


def count_sparse(
    table: Table,
    rows: Iterator[SparseRow],
    omissions: Sequence[set[int]],
    scratch: Path,
    report: Callable[[int], None],
) -> Tally:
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
    return _tally(n, tallies)
