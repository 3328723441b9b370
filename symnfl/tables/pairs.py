"""A small table that was typed by hand: one grid for each way in which it might be split.

Its lines are too few and too irregular to show a dialect, so the caller keeps the grid that makes sense.
"""

import csv
import re
from collections.abc import Iterator

from symnfl.tables.records import read_json
from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Record, trimmed
from symnfl.tables.workbook import is_workbook, open_sheets

_DELIMITERS = ("\t", ";", "|", ",", "&")
_ARROW = re.compile(r"\s(?:->|=>)\s|[:=→↦]")
_WORD = re.compile(r"""(?:"[^"]*"|\[[^\][]*\]|\([^()]*\)|\s+/\s+|\s+%|\S)+""")
# Not `#NAME?` and its like, which is what a spreadsheet makes of the labelling +-+.
_COMMENT = re.compile(r"(?<!\S)(?:#(?![A-Z/0]+[?!]|N/A|[,;\t])|//).*|^\s*%(?![,;\t]).*|^sep=.$")
_RULE = re.compile(r"\s*(?:\|[\s|:-]*-{3}[\s|:-]*|[=_─]{3,}[\s=_─]*|`{3}\w*)")
_JSON_RECORDS = re.compile(r'\s*((\[|\{.*\} *\n)\s*\{|\[\s*\[\s*"|\{\s*"columns")')
_ENTRY = re.compile(r"""(\[[^\][]*\]|\([^()]*\)|"[^"]*"|'[^']*'|[^\s,:]+)\s*:\s*([^,\s][^,\n]*)\s*,?\s*""")


def grids(source: Source) -> Iterator[list[Record]]:
    """Without empty rows, and without the empty cells that end a row."""
    if is_workbook(source):
        # A spreadsheet keeps 15 digits, and stores 0.1 + 0.2 with noise beyond them.
        yield from (list(sheet.records(".15g")) for sheet in open_sheets(source, set()))
        return
    lines = [_COMMENT.sub("", line) for _, line in source.lines()]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if _JSON_RECORDS.match(text := "\n".join(lines)):
        table = read_json(source, ReadOptions())
        rows = ([cell.replace("'", "") for cell in row] for row in table.rows)  # lists quote their entries
        yield [(n, trimmed(row)) for n, row in enumerate([table.names.values(), *rows]) if row]
        return
    if braced := re.fullmatch(r"\s*(?:\w+\s*=\s*)?\{\s*(.*)\}\s*", text, re.DOTALL):
        yield list(_entries(source, text, *braced.span(1)))
        return
    for delimiter in (*(d for d in _DELIMITERS if d in text), *([":"] if _ARROW.search(text) else []), " "):
        yield [(n, cells) for n, line in enumerate(lines, 1) if (cells := _split(line, delimiter))]


def splits(line: str) -> Iterator[list[str]]:
    return (_split(line, delimiter) for delimiter in (*_DELIMITERS, ":", " "))


def _split(line: str, delimiter: str) -> list[str]:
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
    return trimmed(cells)


def _entries(source: Source, text: str, start: int, end: int) -> Iterator[Record]:
    """`{labelling: weight, …}`: JSON, or a counterexample's prior pasted as it was printed."""
    line = text.count("\n", 0, start) + 1
    while start < end:
        entry = _ENTRY.match(text, start, end)
        if not entry:
            raise source.error(line, f"expected `labelling: weight` at {text[start:end][:30]!r}")
        yield line, [entry[1], entry[2].strip()]
        line, start = line + entry[0].count("\n"), entry.end()
