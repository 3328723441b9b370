"""numpy arrays, pandas and polars frames, and lists of rows. None of these libraries is imported."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from math import prod
from typing import Any

from symnfl.errors import InputError
from symnfl.tables.header import take_header
from symnfl.tables.records import cell_text, read_records
from symnfl.tables.table import Table, counted

_CELLS_AT_ONCE = 500_000
_MOST_PARTS = 4  # as from train_test_split
_FILE_NAME = re.compile(r"\.(csv|tsv|tab|txt|data?|arff|xlsx?|ods|parquet|jsonl?|gz|bz2|xz|zst|zip)$", re.I)

_Rows = Iterable[Sequence[Any]]
_Block = Callable[[slice], _Rows]


def read_frame(data: Any, is_label_chosen: bool) -> Table:
    libraries = {base.__module__.partition(".")[0] for base in type(data).__mro__}
    if "polars" in libraries and hasattr(data, "collect"):
        data = data.collect()
    if len(getattr(data, "shape", ())) == 1 and len(data) and isinstance(next(iter(data)), Mapping):
        return _list(list(data), is_label_chosen)
    is_list = isinstance(data, list | tuple)
    is_flat = is_list or ("numpy" in libraries and getattr(data, "ndim", 0) == 1)
    if is_flat and len(data) and all(map(_is_file, data)):
        raise InputError("expected one file, not a list of files; join their rows, or bound each by itself")
    if "numpy" in libraries and getattr(data, "ndim", 0) > 0:
        return _numpy(data)
    if libraries & {"pandas", "polars"} and (hasattr(data, "iloc") or hasattr(data, "slice")):
        frame = data.to_frame() if len(data.shape) == 1 else data
        library, rows = ("pandas", _pandas) if "pandas" in libraries else ("polars", _polars)
        return _table(f"{library} frame", len(frame), frame.shape[1], frame.columns, partial(rows, frame))
    if is_list:
        return _list(data, is_label_chosen)
    expected = "a path, a numpy array, a pandas or polars frame, or a list of rows"
    raise InputError(f"expected {expected}, not {type(data).__name__}")


def _pandas(frame: Any, part: slice) -> _Rows:
    # Column by column: one array for the frame would round its large integers to floats.
    return zip(*(column.tolist() for _, column in frame.iloc[part].items()), strict=True)


def _polars(frame: Any, part: slice) -> _Rows:
    # Python's own times stop at microseconds.
    return zip(*(c.to_physical() if c.dtype.is_temporal() else c for c in frame[part]), strict=True)


def _numpy(array: Any) -> Table:
    names = array.dtype.names or ()
    if names and array.ndim != 1:
        raise InputError(f"an array with named fields must have one dimension, not {array.ndim}")
    width = len(names) or prod(array.shape[1:])
    rows = array if names else array.reshape(len(array), width)
    return _table("numpy array", len(array), width, names, lambda part: rows[part].tolist())


def _is_file(item: Any) -> bool:
    is_name = isinstance(item, str) and bool(_FILE_NAME.search(item) or os.path.isfile(item))
    return is_name or isinstance(item, os.PathLike)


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
    table = _table("list of rows", len(rows), width, names, lambda part: rows[part])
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
    values = chain.from_iterable(block(slice(start, start + step)) for start in range(0, height, step))
    table = Table(width, ([*map(cell_text, row)] for row in values), height=height)
    table.names, table.how["format"] = dict(enumerate(map(str, names))), description
    if all(isinstance(value, str) for row in block(slice(1)) for value in row):
        take_header(table)
    return table
