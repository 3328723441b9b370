"""numpy arrays, pandas and polars frames, and lists of rows. None of these libraries is imported."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any

from symnfl.bounds.data.table import Row, Table, counted
from symnfl.errors import InputError

_CELLS_AT_ONCE = 500_000
_SCALARS = frozenset({str, int, float, bool})

_Block = Callable[[int, int], Sequence[Sequence[Any]]]


def read_frame(data: Any) -> Table:
    libraries = {base.__module__.partition(".")[0] for base in type(data).__mro__}
    if "pandas" in libraries and hasattr(data, "iloc"):
        return _pandas(data.to_frame() if data.ndim == 1 else data)
    if "polars" in libraries and hasattr(data, "collect"):
        return _polars(data.collect())
    if "polars" in libraries and hasattr(data, "slice"):
        return _polars(data.to_frame() if hasattr(data, "to_frame") else data)
    if "numpy" in libraries and len(getattr(data, "shape", ())) > 0:
        return _numpy(data)
    if isinstance(data, list | tuple):
        return _lists(data)
    raise InputError(
        f"expected a path, a numpy array, or a pandas or polars frame, not {type(data).__name__}"
    )


def _pandas(frame: Any) -> Table:
    def block(start: int, stop: int) -> Sequence[Sequence[Any]]:
        # Column by column: one array for the frame would round its large integers to floats.
        return list(zip(*(column.tolist() for _, column in frame.iloc[start:stop].items()), strict=True))

    return _table("pandas frame", len(frame), frame.shape[1], frame.columns, block)


def _polars(frame: Any) -> Table:
    def block(start: int, stop: int) -> Sequence[Sequence[Any]]:
        # Python's own times stop at microseconds.
        columns = frame.slice(start, stop - start).get_columns()
        return list(
            zip(*((c.to_physical() if c.dtype.is_temporal() else c).to_list() for c in columns), strict=True)
        )

    return _table("polars frame", frame.height, frame.width, frame.columns, block)


def _numpy(array: Any) -> Table:
    names = array.dtype.names or ()
    if names and array.ndim != 1:
        raise InputError(f"an array with named fields must have one dimension, not {array.ndim}")
    width = len(names) or prod(array.shape[1:])
    rows = array if names else array.reshape(len(array), width)
    return _table("numpy array", len(array), width, names, lambda start, stop: rows[start:stop].tolist())


def _lists(data: Sequence[Any]) -> Table:
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in data]
    rows = [row if isinstance(row, list | tuple) else [row] for row in rows]
    width = len(rows[0]) if rows else 0
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(f"row {number} has {counted(len(row), 'value')}, but row 1 has {width}")
    return _table("list of rows", len(rows), width, (), lambda start, stop: rows[start:stop])


def _table(description: str, height: int, width: int, names: Sequence[object], block: _Block) -> Table:
    if not height or not width:
        raise InputError(f"the {description} has no {'columns' if height else 'rows'}")
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        step = max(_CELLS_AT_ONCE // width, 100)
        for done in range(0, height, step):
            for row in block(done, done + step):
                yield [str(value) if type(value) in _SCALARS else _text(value) for value in row]

    return Table(
        width,
        rows(),
        names={i: str(name) for i, name in enumerate(names)},
        decimal=".",
        how={"format": description},
        share_read=lambda: done / height,
    )


def _text(value: Any) -> str:
    """Text that is the same for equal values, and whole: numpy's own leaves out digits and entries."""
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if getattr(value, "ndim", 0) and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return repr([_entry(entry) for entry in value])
    if isinstance(value, dict):
        return repr(sorted((_entry(key), _entry(entry)) for key, entry in value.items()))
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_entry, value)))
    text = str(value)
    if not isinstance(value, str) and " at 0x" in text:
        raise InputError(
            f"cannot compare values of type {type(value).__name__}; turn them into numbers or text"
        )
    return text


def _entry(value: Any) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else _text(value)
