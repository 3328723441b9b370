"""numpy arrays, pandas and polars frames, and lists of rows. None of these libraries is imported."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from math import prod
from typing import Any

from symnfl.errors import InputError
from symnfl.tables.header import is_header
from symnfl.tables.profile import Profile
from symnfl.tables.records import cell_text, read_records
from symnfl.tables.table import Row, Table, counted, sample_size

_CELLS_AT_ONCE = 500_000
_MOST_PARTS = 4  # as from train_test_split
_FILE_NAME = re.compile(r"\.(csv|tsv|tab|txt|data?|arff|xlsx?|ods|parquet|jsonl?|gz|bz2|xz|zst|zip)$", re.I)

_Block = Callable[[int, int], Sequence[Sequence[Any]]]


def read_frame(data: Any, is_label_chosen: bool) -> Table:
    libraries = {base.__module__.partition(".")[0] for base in type(data).__mro__}
    if "polars" in libraries and hasattr(data, "collect"):
        data = data.collect()
    if len(getattr(data, "shape", ())) == 1 and len(data) and isinstance(next(iter(data)), Mapping):
        return _list(list(data), is_label_chosen)
    if isinstance(data, list | tuple) or ("numpy" in libraries and getattr(data, "ndim", 0) == 1):
        _refuse_file_names(data)
    if "pandas" in libraries and hasattr(data, "iloc"):
        return _pandas(data.to_frame() if data.ndim == 1 else data)
    if "polars" in libraries and hasattr(data, "slice"):
        return _polars(data.to_frame() if hasattr(data, "to_frame") else data)
    if "numpy" in libraries and len(getattr(data, "shape", ())) > 0:
        return _numpy(data)
    if isinstance(data, list | tuple):
        return _list(data, is_label_chosen)
    expected = "a path, a numpy array, a pandas or polars frame, or a list of rows"
    raise InputError(f"expected {expected}, not {type(data).__name__}")


def _pandas(frame: Any) -> Table:
    def block(start: int, stop: int) -> Sequence[Sequence[Any]]:
        # Column by column: one array for the frame would round its large integers to floats.
        return list(zip(*(column.tolist() for _, column in frame.iloc[start:stop].items()), strict=True))

    return _table("pandas frame", len(frame), frame.shape[1], frame.columns, block)


def _polars(frame: Any) -> Table:
    def block(start: int, stop: int) -> Sequence[Sequence[Any]]:
        # Python's own times stop at microseconds.
        columns = (c.to_physical() if c.dtype.is_temporal() else c for c in frame[start:stop].get_columns())
        return list(zip(*(column.to_list() for column in columns), strict=True))

    return _table("polars frame", frame.height, frame.width, frame.columns, block)


def _numpy(array: Any) -> Table:
    names = array.dtype.names or ()
    if names and array.ndim != 1:
        raise InputError(f"an array with named fields must have one dimension, not {array.ndim}")
    width = len(names) or prod(array.shape[1:])
    rows = array if names else array.reshape(len(array), width)
    return _table("numpy array", len(array), width, names, lambda start, stop: rows[start:stop].tolist())


def _refuse_file_names(items: Sequence[Any]) -> None:
    def is_file(item: Any) -> bool:
        is_name = isinstance(item, str) and bool(_FILE_NAME.search(item) or os.path.isfile(item))
        return is_name or isinstance(item, os.PathLike)

    if len(items) and all(map(is_file, items)):
        raise InputError("expected one file, not a list of files; join their rows, or bound each by itself")


def _list(items: Sequence[Any], is_label_chosen: bool) -> Table:
    if items and all(isinstance(item, Mapping) for item in items):
        return read_records(lambda: iter(items), "list of records")
    rows = [_row(item) for item in items]
    if _are_tables(items, is_label_chosen):
        raise InputError(
            "expected a list of rows, not several tables or columns such as (X, y); "
            'join them into one table, or pass the features alone with label="none"'
        )
    width = len(rows[0]) if rows else 0
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(f"row {number} has {counted(len(row), 'value')}, but row 1 has {width}")
    names = getattr(items[0], "_fields", ()) if items else ()
    table = _table("list of rows", len(rows), width, names, lambda start, stop: rows[start:stop])
    if width > 3 * len(rows) and len(rows) < 10:
        table.warnings.append(f"the list was read as {counted(len(rows), 'row')} of {width:,} columns")
    return table


def _row(item: Any) -> Sequence[Any]:
    value = item.tolist() if hasattr(item, "tolist") else item
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping | set | frozenset | range) or hasattr(type(value), "__match_args__"):
        raise InputError(
            f"cannot tell the columns of a {type(value).__name__}; make each row a list or a dict"
        )
    return [value]


def _are_tables(items: Sequence[Any], is_label_chosen: bool) -> bool:
    """Many matrices may be images, and many pairs of vectors may be rows. A few are (X, y) or its like."""
    are_few = len(items) <= _MOST_PARTS
    for item in items[:_MOST_PARTS]:
        cells = _row(item)
        is_matrix = len(cells) > 0 and all(isinstance(cell, list | tuple | Mapping) for cell in cells)
        # A frame's column has a name and numbered entries; its row has a number and named entries.
        is_column = hasattr(item, "to_frame") and isinstance(item.name, str)
        is_column = is_column and not isinstance(next(iter(getattr(item, "index", ())), 0), str)
        is_part = are_few and isinstance(items, tuple) and len(getattr(item, "shape", ())) > 0
        may_be_row = not are_few and (is_label_chosen or len(cells) == 2)
        if hasattr(item, "columns") or is_column or is_part or (is_matrix and not may_be_row):
            return True
    return False


def _table(description: str, height: int, width: int, names: Sequence[object], block: _Block) -> Table:
    if not height or not width:
        raise InputError(f"the {description} has no {'columns' if height else 'rows'}")
    step = max(_CELLS_AT_ONCE // width, 100)
    values = chain.from_iterable(block(start, start + step) for start in range(0, height, step))
    rows: Iterator[Row] = ([*map(cell_text, row)] for row in values)
    table = Table(width, rows, names={i: str(name) for i, name in enumerate(names)}, height=height)
    table.how["format"] = description
    if not len(names) and height > 1 and all(isinstance(value, str) for value in block(0, 1)[0]):
        # As from csv.reader, which leaves the header among the rows.
        sample = [[*map(cell_text, row)] for row in block(0, sample_size(width))]
        if is_header(sample[0], Profile(sample, width, False)) == (True, True):
            table.names, table.how["header"] = dict(enumerate(next(rows))), "row 1"
    return table
