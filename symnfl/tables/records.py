"""Rows whose values have names, in JSON or in Python."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from symnfl.errors import InputError
from symnfl.tables.header import take_header
from symnfl.tables.source import Source
from symnfl.tables.table import Line, ReadOptions, Table, counted, excerpt
from symnfl.tables.values import number_token

_SCALARS = frozenset({str, int, float, bool})
_BRACKETS = re.compile(r"\s*(\{.*\}|\[.*\])\s*")
_NOT_BLANK = re.compile(r"\S")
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
    """One array of records, or one record after another. Each is an object, or an array of values."""

    def lines() -> Iterator[Line]:
        return ((n, "" if text.startswith(_NOT_JSON) else text) for n, text in source.lines(options.skip))

    def documents() -> Iterator[Any]:
        """JSON lines are read one by one, since they may not fit in memory."""
        line, text = next((line for line in lines() if line[1].strip()), (1, ""))
        is_lines = _BRACKETS.fullmatch(text) and text.count("[") == text.count("]")
        whole = () if is_lines else [(line, "\n".join(text for _, text in lines()).lstrip())]
        for line, text in whole or lines():
            end = 0
            while start := _NOT_BLANK.search(text, end):
                try:
                    document, end = _DECODER.raw_decode(text, start.start())
                except (json.JSONDecodeError, RecursionError) as error:
                    line += getattr(error, "lineno", 1) - 1
                    raise source.error(line, f"is not valid JSON: {getattr(error, 'msg', error)}") from None
                yield document

    first = list(islice(documents(), 2))
    names, rows = _rows_within(source, first[0]) if len(first) == 1 else ([], first)
    if not rows:
        raise source.error(None, "has no rows")
    width = len(names or rows[0]) if isinstance(rows[0], list) else None

    def records() -> Iterator[Mapping[Any, Any]]:
        for number, item in enumerate(rows if len(first) == 1 else documents(), 1):
            if width is None and isinstance(item, dict):
                yield item
            elif isinstance(item, list) and len(item) == width:
                yield dict(enumerate(map(cell_text, item)))
            else:
                expected = "an object" if width is None else f"an array of {counted(width, 'value')}"
                raise source.error(None, f"record {number} is not {expected}: {excerpt(cell_text(item))}")

    table = read_records(records, "JSON" if len(first) == 1 else "JSON lines")
    if width:
        table.names = dict(enumerate(map(cell_text, names)))
        take_header(table)
    return table


def _rows_within(source: Source, document: Any) -> tuple[list[Any], list[Any]]:
    """The names, if they stand apart, and the rows. Other objects could be read by rows or by columns."""
    match document:
        case list(rows):
            return [], rows
        case {"columns": list(names), "data": list(rows)}:
            return names, rows
        case dict() if not any(isinstance(value, list | dict) for value in document.values()):
            return [], [document]
        case dict():
            arrays = [value for value in document.values() if isinstance(value, list)]
            if len(arrays) == 1 and all(isinstance(item, dict) for item in arrays[0]):
                return [], arrays[0]
    raise source.error(None, 'is JSON, but no list of rows; save it as one (orient="records" in pandas)')
