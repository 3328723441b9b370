"""Rows whose values have names, in JSON or in Python."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from symnfl.errors import InputError
from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Table, counted, excerpt
from symnfl.tables.values import number_token

_SCALARS = frozenset({str, int, float, bool})
_NOT_JSON = ("//", "```")
# Numbers stay as they are written, so none is rounded.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def cell_text(value: Any) -> str:
    """Text that is the same for equal values, and whole: numpy's own leaves out digits and entries."""
    if type(value) in _SCALARS:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if getattr(value, "ndim", 0) and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return repr(sorted((_entry(key), _entry(entry)) for key, entry in value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return repr((list if isinstance(value, list | tuple) else sorted)(map(_entry, value)))
    if " at 0x" in (text := str(value)) and not isinstance(value, str):
        raise InputError(f"cannot compare values of type {type(value).__name__}; make them numbers or text")
    return text


def _entry(value: Any) -> str:
    return number_token(text := cell_text(value)) or text


def _flattened(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def read_records(records: Callable[[], Iterator[Mapping[Any, Any]]], description: str) -> Table:
    """The columns are all the keys that occur, so the records are read twice."""
    orders = list(dict.fromkeys(tuple(key for key, _ in _flattened(record)) for record in records()))
    names = list(dict.fromkeys(chain.from_iterable(orders)))
    if not names:
        raise InputError(f"the {description} has no columns")
    rows = ([cell_text(row.get(name)) for name in names] for row in map(dict, map(_flattened, records())))
    table = Table(len(names), rows, names=dict(enumerate(names)), how={"format": description})
    last_keys = [order[-1] for order in orders if order]
    table.label = [names.index(last_keys[0])]
    if len(set(last_keys)) > 1:
        table.label_doubt = "not every record ends with that key"
    return table


def read_json(source: Source, options: ReadOptions) -> Table:
    """JSON lines, or one array. Each record is an object, or an array of values."""

    def lines() -> Iterator[tuple[int, str]]:
        return ((n, "" if text.startswith(_NOT_JSON) else text) for n, text in source.lines(options.skip))

    def decoded(first_line: int, text: str) -> Any:
        try:
            return _DECODER.decode(text)
        except json.JSONDecodeError as error:
            raise source.error(first_line + error.lineno - 1, f"is not valid JSON: {error.msg}") from None
        except RecursionError:
            raise source.error(first_line, "is nested too deeply") from None

    filled = (text.strip() for _, text in lines() if text.strip())
    first, second = next(filled, ""), next(filled, "")
    is_lines = first[:1] + first[-1:] in ("{}", "[]") and second[:1] == first[:1]
    document = [] if is_lines else decoded((options.skip or 0) + 1, "\n".join(text for _, text in lines()))
    document = document if isinstance(document, list) else _rows_within(source, document)

    def records() -> Iterator[Mapping[Any, Any]]:
        items = (decoded(*line) for line in lines() if line[1].strip()) if is_lines else document
        width = None
        for number, item in enumerate(items, 1):
            width = len(item) if width is None and isinstance(item, list) else width
            if not isinstance(item, dict) and not (isinstance(item, list) and len(item) == width):
                expected = "an object" if width is None else f"an array of {counted(width, 'value')}"
                raise source.error(None, f"record {number} is not {expected}: {excerpt(cell_text(item))}")
            yield item if isinstance(item, dict) else dict(enumerate(item, 1))

    if next(records(), None) is None:
        raise source.error(None, "has no rows")
    return read_records(records, "JSON lines" if is_lines else "JSON")


def _rows_within(source: Source, document: Any) -> list[Any]:
    """An object is one record, or wraps one array of them. Any other could be read by rows or by columns."""
    values = list(document.values()) if isinstance(document, dict) else [{}]
    if not any(isinstance(value, list | dict) for value in values):
        return [document]
    arrays = [value for value in values if isinstance(value, list)]
    if len(arrays) != 1 or not all(isinstance(item, dict) for item in arrays[0]):
        raise source.error(None, 'is JSON, but no list of rows; save it as one (orient="records" in pandas)')
    return arrays[0]
