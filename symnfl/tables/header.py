"""Whether a line that could be a row is the header: names above words, or numbers above numbers."""

import re
from itertools import chain, islice, pairwise

from symnfl.tables.profile import Profile, sizes_of
from symnfl.tables.table import Row, Table, sample_size
from symnfl.tables.values import is_word

_ENOUGH_ROWS = 20
_HEADER_WORD = re.compile(
    r"(class(es|_?name|_?label)?|labels?|target|outcome|category|id|index|name|text|type|result|response"
    r"|date|title|colou?r|size|shape|country|city|unnamed: \d+|(col(umn)?|feature|attr(ibute)?|var)[ _]?\d+)",
    re.IGNORECASE,
)


def is_header(cells: Row, profile: Profile) -> tuple[bool, bool]:
    """The verdict, and whether it is beyond doubt."""
    row, pairs, fit = profile.texts(cells), profile.pairs(cells), profile.fit(cells)
    if len(profile.copies) == 1:
        return len(profile.rows) == 1 and all(map(is_word, row)), True
    copies = profile.copies[row]
    names = fit.foreign + sum(c.counts[text] <= copies for text, c in pairs if _HEADER_WORD.fullmatch(text))
    numbers = [(text, column) for text, column in pairs if column.is_typed and not is_word(text)]
    recurring = sum(column.counts[text] > copies and not column.is_typed for text, column in pairs)
    if not numbers and names + fit.rare >= max(recurring, 1):
        return True, True
    if recurring:
        return False, not fit.foreign
    if not numbers:
        # A header has no gaps, and names no two columns alike.
        is_data = copies > 1 or len({text for text, _ in pairs}) < len(row) - (not row[0])
        return not is_data, is_data
    # Years, wavelengths, or the numbers that pandas gives to columns without names.
    line, *below = zip(*((text, *column.cells[:_ENOUGH_ROWS]) for text, column in numbers), strict=True)
    is_run = _order(line) > max((_order(other) for other in below if other != line), default=0)
    outliers = sum(column.is_outlier(text) for text, column in numbers)
    if names > 1 or (names and (is_run or outliers)):
        return True, True
    is_long = len(profile.rows) > _ENOUGH_ROWS
    is_default = is_long and list(line) == list(map(str, range(len(line))))
    if is_run and len(profile.rows) > 5 and (2 * outliers >= len(line) or len(line) > 7 or is_default):
        return True, is_long and (len(line) > 4 or not is_default)
    return False, not (names or (is_run and len(line) > 3 and len(profile.rows) > 5))


def take_header(table: Table) -> None:
    """For rows that come without names, as from csv.reader, which leaves the header among them."""
    sample = list(islice(table.rows, sample_size(table.width)))
    if (
        sample[1:]
        and not table.names
        and is_header(sample[0], Profile(sample, table.width, False)) == (True, True)
    ):
        table.names, table.how["header"] = dict(enumerate(sample.pop(0))), "row 1"
    table.rows = chain(sample, table.rows)


def _order(cells: Row) -> int:
    """2 for three numbers or more that rise in equal steps, 1 for four or more in order, else 0."""
    steps = [b - a for a, b in pairwise(sizes_of(cells))]
    if len(steps) >= 2 and 0 < min(steps) == max(steps):
        return 2
    return len(steps) >= 3 and (min(steps) > 0 or max(steps) < 0)
