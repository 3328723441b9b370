"""A file as rows of text cells: one grid for each way in which it might be split."""

import csv
import gzip
import io
import re
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from symnfl.errors import InputError, MissingExtra
from symnfl.files import marked_encoding

MAX_BYTES = 64 * 2**20

_DELIMITERS = ("\t", ";", "|", ",", "&")
_ARROW = re.compile(r"\s(?:->|=>)\s|[:=→↦]")
_WORD = re.compile(r"""(?:"[^"]*"|\[[^\][]*\]|\([^()]*\)|\s+/\s+|\s+%|\S)+""")
# Not `#NAME?` and its like, which is what a spreadsheet makes of the labelling +-+.
_COMMENT = re.compile(r"(?<!\S)(?:#(?![A-Z/0]+[?!]|N/A|[,;\t])|//).*|^\s*%(?![,;\t]).*|^sep=.$")
_RULE = re.compile(r"\s*(?:\|[\s|:-]*-{3}[\s|:-]*|[=_─]{3,}[\s=_─]*|`{3}\w*)")
_ENTRY = re.compile(r"""(\[[^\][]*\]|\([^()]*\)|"[^"]*"|'[^']*'|[^\s,:]+)\s*:\s*([^,\s][^,\n]*)\s*,?\s*""")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


Grid = list[Row]


def grids(path: Path) -> Iterator[Grid]:
    content = _content(path)
    if content.startswith(b"PK\x03\x04"):
        yield from _sheets(path, content)
        return
    lines = [_COMMENT.sub("", line) for line in re.split(r"\r\n|\r|\n", _decode(path, content))]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if braced := re.fullmatch(r"\s*(?:\w+\s*=\s*)?\{\s*(.*)\}\s*", text := "\n".join(lines), re.DOTALL):
        yield list(_entries(path, text, *braced.span(1)))
        return
    for delimiter in (*(d for d in _DELIMITERS if d in text), *([":"] if _ARROW.search(text) else []), " "):
        yield _trimmed([Row(number, _split(line, delimiter)) for number, line in enumerate(lines, 1)])


def splits(line: str) -> Iterator[tuple[str, ...]]:
    return (_split(line, delimiter) for delimiter in (*_DELIMITERS, ":", " "))


def _split(line: str, delimiter: str) -> tuple[str, ...]:
    if delimiter == " ":
        cells = [word.strip('"') for word in _WORD.findall(line)]
    elif delimiter == ":":
        cells = _ARROW.split(line.rstrip(",; "))
    elif delimiter == "," and re.match(r"\s*[\[(]", line):
        cells = re.findall(r"(?:\[[^\][]*\]|\([^()]*\)|[^,])+", line)
    elif '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.removesuffix("\\\\").split(delimiter)
    return tuple(cell.strip() for cell in cells)


def _trimmed(rows: Grid) -> Grid:
    """Without empty rows, and without the empty cells that end a row."""
    trimmed = []
    for line, cells in rows:
        length = len(cells)
        while length and not cells[length - 1]:
            length -= 1
        if length:
            trimmed.append(Row(line, cells[:length]))
    return trimmed


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if content.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(content)) as unpacked:
                content = unpacked.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot read: {getattr(error, 'strerror', None) or error}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: a prior file may have at most {MAX_BYTES // 2**20} MB")
    return content


def _decode(path: Path, content: bytes) -> str:
    unmarked = "utf-16-be" if content[:1] == b"\0" else "utf-16-le" if content[1:2] == b"\0" else "utf-8"
    for encoding in (marked_encoding(content) or unmarked, "cp1252"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.rstrip("\x1a")
    raise InputError(f"{path}: this is not a text file; save the table as CSV or .xlsx")


def _entries(path: Path, text: str, start: int, end: int) -> Iterator[Row]:
    """`{labelling: weight, …}`: JSON, or a counterexample's prior pasted as it was printed."""
    line = text.count("\n", 0, start) + 1
    while start < end:
        entry = _ENTRY.match(text, start, end)
        if not entry:
            raise InputError(f"{path}:{line}: expected `labelling: weight` at {text[start:end][:30]!r}")
        yield Row(line, (entry[1], entry[2].strip()))
        line, start = line + entry[0].count("\n"), entry.end()


def _sheets(path: Path, content: bytes) -> list[Grid]:
    try:
        import openpyxl
    except ImportError:
        raise MissingExtra("Reading a workbook", "data") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
            return [
                _trimmed(
                    [Row(line, tuple(map(_shown, row))) for line, row in enumerate(sheet.iter_rows(), 1)]
                )
                for sheet in book.worksheets
            ]
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{path}: cannot read it as an .xlsx workbook: {error}") from None


def _shown(cell: Any) -> str:
    """A cell's text. The number 1 in the format `000` is the labelling 001."""
    if cell.value is None:
        return ""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    # A spreadsheet keeps 15 digits, and stores 0.1 + 0.2 with noise beyond them.
    return f"{cell.value:.15g}" if isinstance(cell.value, float) else str(cell.value).strip()
