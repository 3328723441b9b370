"""Reading a prior from a table as people save it. What could be read in two ways is refused."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symnfl import arguments
from symnfl.errors import InputError
from symnfl.priors import spellings
from symnfl.priors.prior import Prior, exact_total, wrong_total
from symnfl.tables.pairs import grids, splits
from symnfl.tables.source import Source, open_source, scratch_folder

MAX_BYTES = 64 * 2**20

_WEIGHT_NAME = re.compile(
    r"(?:pr?|w|n|%)(?:\s*[(\[].*)?$|.*(?:prob|prior|weight|mass|count|freq|percent|pct|chance|share)", re.I
)
_ASIDE_NAME = re.compile(
    r"(?:#|id|index|no\.?|nr|row|name|notes?|comments?|description|remarks?|unnamed.*)", re.I
)
_UNIT = re.compile(r"[(\[][^\W\d]*[%-]?[)\]]|%|-?")
_LIKE_A_WEIGHT = re.compile(r"(?<![1-9])\.[0-9]|[0-9] ?%|(?<![0-9/])[0-9]+/[0-9]+(?![0-9/])")
_TOTAL = re.compile(r"(?:grand )?(?:total|sum|σ|∑)s?:?", re.I)
_EXAMPLE = "each line needs a labelling and its probability, such as `+-+ 0.4`"
_SAMPLE = 200  # rows enough to tell what each column holds

# A column for each case repeats a few spellings very often.
_labelling = lru_cache(maxsize=4096)(spellings.labelling)
_weight = lru_cache(maxsize=4096)(spellings.weight)


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


Grid = list[Row]


class _Fault(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


@dataclass(frozen=True)
class _Reading:
    weights: dict[str, Fraction]
    cases: tuple[str, ...] | None


def read_prior(path: str | os.PathLike[str], *, normalize: bool = False) -> Prior:
    """The prior in a table of labellings and probabilities. `normalize` divides the weights by their sum."""
    file = arguments.path(path, "the prior's file")
    return read_prior_offering(file, arguments.flag(normalize, "normalize"), "normalize=True")


def read_prior_offering(path: str | os.PathLike[str], normalize: bool, remedy: str) -> Prior:
    with scratch_folder() as scratch, open_source(path, scratch, lambda _: None, MAX_BYTES) as source:
        return _prior_in(source, normalize, remedy)


def _prior_in(source: Source, normalize: bool, remedy: str) -> Prior:
    readings: list[_Reading] = []
    faults: list[tuple[int, _Fault]] = []
    for records in grids(source):
        grid = [Row(line, tuple(cells)) for line, cells in records]
        try:
            readings.append(_read_either_way_up(grid))
        except _Fault as fault:
            if grid:
                faults.append((sum(_is_entry(row.cells) for row in grid[:_SAMPLE]), fault))
    if not readings:
        if not faults:
            raise source.error(None, f"there is no prior here: {_EXAMPLE}")
        # Grids come with the more deliberate separators first.
        most = max(entries for entries, _ in faults)
        likeliest = next(fault for entries, fault in faults if 2 * entries >= most)
        raise source.error(likeliest.line, likeliest.cause)
    try:
        chosen, *others = [r for r in readings if exact_total(r.weights.values()) == 1] or readings
        if any(other.weights != chosen.weights for other in others):
            raise InputError("this can be read as two different priors; keep one table, with one separator")
        total = exact_total(chosen.weights.values())
        if total != 1 and not (normalize and total):
            raise InputError(wrong_total(total, remedy))
        return Prior(chosen.weights, cases=chosen.cases, normalize=normalize)
    except InputError as error:
        raise source.error(None, str(error)) from None


def _read_either_way_up(grid: Grid) -> _Reading:
    """The paper's own table has the labellings in one row, and their weights in the next."""
    try:
        return _read(grid)
    except _Fault as fault:
        if len(grid) != 2 or len(grid[0].cells) != len(grid[1].cells):
            raise
        columns = [Row(grid[1].line, pair) for pair in zip(grid[0].cells, grid[1].cells, strict=True)]
        if not all(
            _labelling(f) and _weight(p) is not None and not _labelling(p) for _, (f, p) in columns[1:]
        ):
            raise
        try:
            return _read(columns)
        except _Fault:
            raise fault from None


def _is_entry(cells: tuple[str, ...]) -> bool:
    labels = {i for i, cell in enumerate(cells) if _labelling(cell)}
    return bool(labels) and any(labels != {i} and _weight(cell) is not None for i, cell in enumerate(cells))


def _is_header(cells: tuple[str, ...]) -> bool:
    """Cases may be named `0`, `1`, `f` or `001`, so a name for the weights is the surest sign."""
    filled = [cell for cell in cells if cell]
    numbers = [cell for cell in filled if _weight(cell) is not None]
    if len(filled) < 2 or numbers and (len(filled) == 2 or not all(map(str.isdigit, numbers))):
        return False
    if any(map(_LIKE_A_WEIGHT.search, filled)):
        return False
    if _WEIGHT_NAME.match(filled[-1]) and not (numbers and _labelling(filled[-1])):
        return True
    if _WEIGHT_NAME.match(filled[0]) and not (numbers and (_labelling(filled[0]) or " " in filled[0])):
        return True
    return all(_weight(cell) is None and len(_labelling(cell) or "") < 2 for cell in filled) and all(
        re.search(r"[^\W\d]", cell) for cell in filled
    )


def _is_prose(row: Row) -> bool:
    """A title or a footnote, as against an entry with a slip in it."""
    text = " ".join(row.cells).strip()
    words = [word for word in re.findall(r"[^\W\d_]{2,}", text) if not _labelling(word)]
    if not words or _labelling(text.split()[0]) or any(len(_labelling(c) or "") > 1 for c in row.cells):
        return False
    pairs = ([cell for cell in cells if cell] for cells in (row.cells, *splits(text)))
    return not any(len(cells) == 2 and _is_entry(tuple(cells)) and len(cells[1]) > 1 for cells in pairs)


def _parts(grid: Grid) -> tuple[tuple[str, ...], Grid]:
    """The header, if there is one, and the entries: without titles, footnotes and a row of totals."""
    entries = [i for i, row in enumerate(grid[:_SAMPLE]) if _is_entry(row.cells) and not _is_prose(row)]
    entries = entries or [i for i, row in enumerate(grid[:_SAMPLE]) if _is_entry(row.cells)]
    start = next((i for i in entries if not _is_header(grid[i].cells)), None)
    if start is None:
        culprit = next((row for row in grid if not _is_prose(row) and not _is_header(row.cells)), None)
        raise _Fault((culprit or grid[-1]).line if grid else 1, _EXAMPLE)
    width = len(grid[start].cells)

    def is_aside(row: Row) -> bool:
        if any(map(_LIKE_A_WEIGHT.search, row.cells)):
            return False
        return _is_prose(row) and (len(row.cells) != width or all(_weight(c) is None for c in row.cells))

    header = next((i for i in reversed(range(start)) if _is_header(grid[i].cells)), None)
    if header is not None and len(grid[header].cells) < width - 1 and _is_prose(grid[header]):
        header = None
    above = grid[: header or 0]
    if stray := next((row for row in above if not _is_prose(row)), None):
        raise _Fault(stray.line, "this line is above the header, and it does not look like a title")
    rows = grid[0 if header is None else header + 1 :]
    if (
        header is not None
        and all(_UNIT.fullmatch(cell) for cell in rows[0].cells)
        and rows[0] is not grid[start]
    ):
        rows = rows[1:]
    first = next(i for i, row in enumerate(rows) if not is_aside(row) or row is grid[start])
    last = len(rows)
    while last > first + 1 and (is_aside(rows[last - 1]) or any(map(_TOTAL.fullmatch, rows[last - 1].cells))):
        last -= 1
    names = () if header is None else grid[header].cells
    return names, [row for row in rows[first:last] if row.cells != names]


def _read(grid: Grid) -> _Reading:
    header, rows = _parts(grid)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if len(header) == width - 1 and _counts_rows([row.cells[0] for row in rows]):
        header = ("", *header)  # R leaves out the name of its row numbers
    if len(header) != width and not (len(header) > width and _ASIDE_NAME.fullmatch(header[-1])):
        if any(len(row.cells) == len(header) for row in rows):
            width = len(header)
        elif header and _WEIGHT_NAME.match(header[-1]) and width > 2 and len(header) > 2:
            raise _Fault(rows[0].line, f"this line has {width} columns, and the header has {len(header)}")
        else:
            header = ()
    width = max(width, len(header))
    padded = [Row(row.line, row.cells + ("",) * (width - len(row.cells))) for row in rows]
    weights_at, labels_at = _columns(header, padded, width)
    found: dict[str, Row] = {}
    for row in padded:
        if len(row.cells) > width:
            raise _Fault(row.line, f"this line has {len(row.cells)} columns, where the others have {width}")
        labelling = _labelling_in(row, labels_at)
        first = next(iter(found), labelling)
        if len(labelling) != len(first):
            raise _ragged(row, found[first], labels_at[0], len(labelling), len(first))
        if labelling in found:
            raise _Fault(
                row.line, f"the labelling {labelling[:64]} is already on line {found[labelling].line}"
            )
        found[labelling] = row
    _refuse_three_values(padded, labels_at)
    weights = _weights(padded, weights_at, header[weights_at] if header else "")
    names = tuple(header[i] for i in labels_at) if header and len(labels_at) > 1 else None
    return _Reading(dict(zip(found, weights, strict=True)), names)


def _counts_rows(column: list[str]) -> bool:
    return list(map(_weight, column)) in ([*range(first, first + len(column))] for first in (0, 1))


def _columns(header: tuple[str, ...], rows: Grid, width: int) -> tuple[int, list[int]]:
    """Which column has the weights, and which have the labels."""
    columns = [[row.cells[i] for row in rows[:_SAMPLE]] for i in range(width)]
    labels = [sum(bool(_labelling(cell)) for cell in column) for column in columns]
    numbers = [sum(_weight(cell) is not None for cell in column) for column in columns]

    def is_aside(i: int) -> bool:
        name = header[i] if header else None
        counts = _counts_rows(columns[i])
        if name is None or not name and not counts:
            return not any(columns[i])
        return not name or bool(_ASIDE_NAME.fullmatch(name)) and (counts or labels[i] < len(columns[i]))

    used = [i for i in range(width) if not is_aside(i)]
    if len(used) < 2:
        raise _Fault(rows[0].line, _EXAMPLE)

    def weight_likeness(i: int) -> tuple[int, ...]:
        named = bool(header and _WEIGHT_NAME.match(header[i]))
        unlike_labels = any(_weight(cell) is not None and not _labelling(cell) for cell in columns[i])
        # A case may well be called p or n, so a one-letter name counts for less.
        spelt_out = named and numbers[i] > 0 and len(header[i]) > 1
        return named and unlike_labels, spelt_out, unlike_labels, named, numbers[i] > 0, i

    weights_at = max(used, key=weight_likeness)
    labels_at = [i for i in used if i != weights_at]
    if header and len(labels_at) > 1 and not any(weight_likeness(weights_at)[:4]):
        raise _Fault(rows[0].line, "every column holds labels; name the column of weights `probability`")
    words = [i for i in labels_at if any(len(_labelling(cell) or "") > 1 for cell in columns[i])]
    if len(words) == 1:
        # Beside whole labellings, a column of text can only be a remark.
        labels_at = [i for i in labels_at if i in words or labels[i] or numbers[i]]
    return weights_at, labels_at


def _labelling_in(row: Row, labels_at: list[int]) -> str:
    labels = []
    for i in labels_at:
        cell = row.cells[i]
        label = _labelling(cell)
        if len(labels_at) == 1 and not label:
            mangled = "; a spreadsheet may have changed it, so format the column as text" * bool(
                re.match(r"#|[0-9][0-9.,]*[.e]", cell, re.I)
            )
            raise _Fault(row.line, f"{cell[:64]!r} is not a labelling: write +-+, 101 or TFT{mangled}")
        if len(labels_at) > 1 and len(label or "") != 1:
            found = f"has {cell[:64]!r}" if cell else "is empty"
            raise _Fault(
                row.line,
                f"column {i + 1} {found}, where one case's label (+ or -, 1 or 0, T or F) is expected; "
                "a line has either one labelling or a column for each case, and one weight",
            )
        labels.append(label or "")
    return "".join(labels)


def _ragged(row: Row, first: Row, column: int, length: int, expected: int) -> _Fault:
    cell, other = row.cells[column], first.cells[column]
    cause = f"{cell[:64]} has length {length}, but {other[:64]} on line {first.line} has length {expected}"
    if cell.isdigit() and other.isdigit():
        cause += "; if a spreadsheet dropped leading zeros, format the column as text"
    return _Fault(row.line, cause)


def _refuse_three_values(rows: Grid, labels_at: list[int]) -> None:
    """Beside 0, a dash may mean `missing`, and -1 a third class."""
    if len(labels_at) > 1 and any(row.cells[i] in ("0", "0.0") for row in rows for i in labels_at):
        for row in rows:
            for i in labels_at:
                if row.cells[i][0] in "-−–":
                    raise _Fault(
                        row.line, f"the labels include both 0 and {row.cells[i]}; use two values only"
                    )


def _weights(rows: Grid, column: int, name: str) -> list[Fraction]:
    weights = []
    for line, cells in rows:
        weight = _weight(cells[column])
        if weight is None:
            cause = (
                f"{cells[column][:64]!r} is not a probability" if cells[column] else "the weight is missing"
            )
            raise _Fault(line, f"{cause}: write 0.4, 2/5 or 40%")
        if weight < 0:
            raise _Fault(line, f"the weight {cells[column]} is negative")
        weights.append(weight)
    try:
        total = exact_total(weights)
    except InputError as error:
        raise _Fault(rows[0].line, str(error)) from None
    if total == 100 and re.search("%|percent|pct", name, re.I):
        return [weight / 100 for weight in weights]
    if total != 1:
        _refuse_doubtful_marks(rows, column)
    return weights


def _refuse_doubtful_marks(rows: Grid, column: int) -> None:
    """`1,200` beside `800` is a count, and beside `0,800` a decimal. Rescaling would hide a wrong guess."""
    cells = [row.cells[column] for row in rows]
    doubtful = [row for row, cell in zip(rows, cells, strict=True) if spellings.thousands_reading(cell)]
    if not doubtful or len(doubtful) == len(rows):
        return
    cell = doubtful[0].cells[column]
    mark = "," if "," in cell else "."
    if not any(other.count(mark) == 1 and not spellings.thousands_reading(other) for other in cells):
        whole = spellings.thousands_reading(cell)
        decimal = cell.replace(",", ".")
        raise _Fault(
            doubtful[0].line, f"{cell} could be a decimal or a thousand: write {decimal}0 or {whole}"
        )
