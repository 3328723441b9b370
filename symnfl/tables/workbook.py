"""Workbooks: xlsx, xls and ods."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from symnfl.tables.grid import Grid
from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Record, Table, excerpt, trimmed
from symnfl.tables.values import is_word

_ROWS_TO_COMPARE_SHEETS = 300
_ROWS_TO_FIND_THE_EDGES = 5000
_FEWEST_CELLS = 5  # beyond the first column; a sheet with fewer is no table


@dataclass(eq=False)
class Sheet:
    source: Source
    title: str
    is_visible: bool
    values: Callable[[], Iterable[Iterable[object]]]

    def records(self, float_format: str = "") -> Iterator[Record]:
        """The rows that hold anything, without their empty cells at the end."""
        with self.source.reading("a workbook"):
            for line, values in enumerate(self.values(), 1):
                texts = (
                    f"{v:{float_format}}".removesuffix(".0") if type(v) is float else str(v) for v in values
                )
                if cells := trimmed(texts):
                    yield line, cells


def open_sheets(source: Source, uncomputed: set[str]) -> list[Sheet]:
    """As the sheets are read, `uncomputed` gains the cells that have a formula and no stored value."""
    with source.reading("a workbook"):
        if _kind(source) != "xlsx":
            from python_calamine import SheetVisibleEnum, load_workbook

            book = load_workbook(source.stack.enter_context(source.path.open("rb")))
            return [
                Sheet(source, s.name, s.visible == SheetVisibleEnum.Visible, partial(_values, book, s.name))
                for s in book.sheets_metadata
            ]
        # calamine shows neither formulas nor number formats.
        import openpyxl

        # openpyxl warns of styles and extensions that it drops, none of which hold values.
        source.stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="openpyxl")
        stored, written = (
            openpyxl.load_workbook(
                source.stack.enter_context(source.path.open("rb")), read_only=True, data_only=data_only
            ).worksheets
            for data_only in (True, False)
        )
        return [
            Sheet(source, s.title, s.sheet_state == "visible", partial(_xlsx_values, s, twin, uncomputed))
            for s, twin in zip(stored, written, strict=True)
        ]


def is_workbook(source: Source) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _kind(source: Source) -> str:
    return "xls" if not source.head.startswith(b"PK") else "ods" if b"opendoc" in source.head[:99] else "xlsx"


def _values(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name).to_python(skip_empty_area=False)


def _xlsx_values(stored: Any, written: Any, uncomputed: set[str]) -> Iterator[list[object]]:
    for sheet in (stored, written):
        sheet.reset_dimensions()  # some programs store a wrong size, which would cut the sheet short
    formulas = enumerate(written.iter_rows())
    for line, row in enumerate(stored.iter_rows()):
        if blanks := [c for c in row if c.value is None and c.data_type == "n" and hasattr(c, "column")]:
            twins = next(twins for other, twins in formulas if other == line)
            uncomputed.update(f"{stored.title}!{c.coordinate}" for c in blanks if twins[c.column - 1].value)
        yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> object:
    """The number 1 in the format `000` shows as 001."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else cell.value


def read_workbook(source: Source, options: ReadOptions) -> Table:
    uncomputed: set[str] = set()
    sheets = open_sheets(source, uncomputed)
    sheet, rivals = _choose_sheet(source, sheets, options.sheet)
    uncomputed.clear()
    records = (record for record in sheet.records() if record[0] > (options.skip or 0))
    head = list(islice(records, _ROWS_TO_FIND_THE_EDGES))
    if not head:
        raise source.error(None, f"sheet {excerpt(sheet.title)} is empty")
    # Titles often start further left than the table does.
    tabular = [cells for _, cells in head if sum(map(bool, cells)) > 1] or [cells for _, cells in head]
    left = min(next(i for i, cell in enumerate(cells) if cell) for cells in tabular)
    table = Table(max(map(len, tabular)) - left, decimal=None)
    table.how.update(format=_kind(source), sheet=excerpt(sheet.title))
    if left:
        table.how["sheet"] += f", with its column {left + 1} as column 1"
    if others := [excerpt(other.title) for other in sheets if other is not sheet]:
        table.how["sheet"] += f" (not read: {', '.join(others)})"
    if rivals:
        table.warnings.append(
            f"sheet {excerpt(sheet.title)} was read, but there are other sheets with tables: "
            f"{', '.join(excerpt(rival.title) for rival in rivals)}; choose with --sheet"
        )

    def aligned() -> Iterator[Record]:
        for line, cells in chain(head, records):
            if any(cells[:left]) and any(cells[left:]):
                raise source.error(line, f"row {line} has a cell to the left of the table")
            kept = cells[left:] or cells[-1:]
            yield line, kept + [""] * (table.width - len(kept))
        if uncomputed:
            table.warnings.append(
                f"formulas with no stored value were read as blank ({len(uncomputed):,}, such as "
                f"{excerpt(min(uncomputed))}); open the workbook in a spreadsheet and save it again"
            )

    Grid(table, aligned(), options, source.error, "clear the cells beside the table")
    return table


def _choose_sheet(source: Source, sheets: list[Sheet], wanted: str | int | None) -> tuple[Sheet, list[Sheet]]:
    """The sheet that the user names; else the first that is not just notes, and the others with tables."""
    if wanted is not None or not sheets:
        named = [sheet for sheet in sheets if sheet.title == wanted]
        named += [sheet for i, sheet in enumerate(sheets, 1) if str(i) == str(wanted)]
        named += [sheet for sheet in sheets if sheet.title.lower() == str(wanted).lower()]
        if not named:
            titles = ", ".join(excerpt(sheet.title) for sheet in sheets) or "none"
            raise source.error(None, f"has no sheet {wanted or 1!r}; its sheets are {titles}")
        return named[0], []
    shown = [sheet for sheet in sheets if sheet.is_visible] or sheets
    heads = {s: [cells for _, cells in islice(s.records(), _ROWS_TO_COMPARE_SHEETS)] for s in shown}
    sizes = {sheet: sum(len(cells) - 0.9 for cells in head) for sheet, head in heads.items()}
    likely = [s for s in shown if 3 * sizes[s] >= max(sizes.values()) or _is_data(heads[s])]
    return likely[0], [s for s in shown if s is not likely[0] and (s in likely or sizes[s] > _FEWEST_CELLS)]


def _is_data(rows: list[list[str]]) -> bool:
    """In half the columns of data, the cells are numbers or recur. Those of notes do neither."""
    columns = [list(filter(None, column)) for column in zip_longest(*rows[1:]) if any(column)]
    regular = sum(2 * sum(map(is_word, set(column))) <= len(column) for column in columns)
    return len(rows) > 3 and 2 * regular >= len(columns)
