"""Whether a line that could be a row is the header: names above words, or numbers above numbers."""

import re
from itertools import pairwise

from symnfl.tables.profile import Column, Profile
from symnfl.tables.table import Row
from symnfl.tables.values import Kind, is_missing, is_word, number_token

_ENOUGH_ROWS = 20
_HEADER_WORD = re.compile(
    r"(class(es|_?name|_?label)?|labels?|target|outcome|category|id|index|name|text|type|result|response"
    r"|date|title|colou?r|size|shape|country|city|unnamed: \d+|(col(umn)?|feature|attr(ibute)?|var)[ _]?\d+)",
    re.IGNORECASE,
)

_Pairs = list[tuple[str, Column]]


def is_header(cells: Row, profile: Profile) -> tuple[bool, bool]:
    """The verdict, and whether it is beyond doubt."""
    row = profile.texts(cells)
    others = [other for other in profile.rows if other != row]
    if not others:
        return len(profile.rows) == 1 and all(map(is_word, row)), True
    columns = [Column(column) for column in zip(*others, strict=True)]
    pairs = [(cell, column) for cell, column in zip(row, columns, strict=True) if not is_missing(cell)]
    numbers = [(cell, column) for cell, column in pairs if column.is_typed and not is_word(cell)]
    texts = [(cell, column) for cell, column in pairs if column.kind is Kind.TEXT]
    recurring = sum(column.counts[cell] > 0 for cell, column in texts)
    foreign = sum(is_word(c) and column.refuses_words and not column.counts[c] for c, column in pairs)
    named = sum(bool(_HEADER_WORD.fullmatch(cell)) and not column.counts[cell] for cell, column in pairs)
    if numbers:
        if recurring:
            return False, not foreign
        return _is_header_of_numbers(row, numbers, foreign, named, len(others))
    if foreign + named >= max(recurring, 1):
        return True, True
    categories = sum(2 * len(column.counts) <= len(others) for _, column in texts)
    if 3 * recurring > categories or not texts:
        return False, not foreign
    if _is_counting([re.sub(r"^\D+", "", cell) for cell in row]) or any(map(_has_other_shape, texts)):
        return True, True
    has_gap = any(column.is_typed and is_missing(cell) for cell, column in zip(row, columns, strict=True))
    if has_gap or len(profile.rows) > len(others) + 1 or (categories < 2 and len(set(row)) < len(row)):
        return False, True
    return True, categories > 1 and categories * len(others) >= 2 * _ENOUGH_ROWS


def _is_header_of_numbers(
    row: Row, numbers: _Pairs, foreign: int, named: int, height: int
) -> tuple[bool, bool]:
    """Years, wavelengths, or the numbers that pandas gives to columns without names."""
    cells = [cell for cell, _ in numbers]
    below = list(zip(*(column.cells[:_ENOUGH_ROWS] for _, column in numbers), strict=True))
    is_run = any(test(cells) and not any(map(test, below)) for test in (_is_counting, _is_ordered))
    odd = sum(map(_is_outlier, numbers)) if height >= 5 else 0
    if foreign + named > 1 or (foreign + named and (is_run or odd)):
        return True, True
    if is_run and (2 * odd >= len(numbers) or (len(numbers) > 7 and height >= 5)):
        return True, height >= _ENOUGH_ROWS
    is_default = any(list(row) == [str(i + first) for i in range(len(row))] for first in (0, 1))
    if is_run and height >= _ENOUGH_ROWS and (row[:2] == ("", "0") or is_default):
        return len(row) > 4 or row[0] != "1", len(row) > 4
    return False, not (foreign or named or (is_run and len(numbers) > 3 and height >= 5))


def _sizes(cells: Row) -> list[float]:
    return [float(token.rstrip("$€£¥%")) for token in map(number_token, cells) if token]


def _is_counting(cells: Row) -> bool:
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = {b - a for a, b in pairwise(map(int, cells))}
    return len(steps) == 1 and min(steps) > 0


def _is_ordered(cells: Row) -> bool:
    sizes = _sizes(cells)
    return len(set(sizes)) == len(sizes) > 3 and sorted(sizes) in (sizes, sizes[::-1])


def _is_outlier(pair: tuple[str, Column]) -> bool:
    """A number unlike those below it, in size or in form."""
    cell, column = pair
    own, sizes = _sizes([cell]), _sizes(list(column.counts))
    if not own or not sizes or column.counts[cell]:
        return False
    low, high = min(sizes), max(sizes)
    is_only_integer = cell.isdigit() and not any(other.lstrip("-").isdigit() for other in column.counts)
    return is_only_integer or not 2 * low - high <= own[0] <= 2 * high - low


def _has_other_shape(pair: tuple[str, Column]) -> bool:
    """Whether every text below has a trait that this one lacks."""
    cell, column = pair
    others = [other for other in column.counts if not is_missing(other)]
    traits = (len, lambda text: any(map(str.isdigit, text)))
    return len(column.cells) >= 5 and (
        2 * len(cell) < min(map(len, others))
        or any(len(seen := set(map(trait, others))) == 1 and trait(cell) not in seen for trait in traits)
    )
