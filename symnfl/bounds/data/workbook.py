"""xlsx workbooks."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from symnfl.bounds.data.grid import Grid
from symnfl.bounds.data.source import Source
from symnfl.bounds.data.table import MOST_SAMPLE_ROWS, ReadOptions, Record, Table, excerpt
from symnfl.errors import InputError, MissingExtra

_ROWS_TO_COMPARE_SHEETS = 300


def read_workbook(source: Source, options: ReadOptions) -> Table:
    try:
        from openpyxl import load_workbook
    except ImportError:
        raise MissingExtra("Reading xlsx", "data") from None

    # openpyxl warns of styles and extensions that it drops, none of which hold values.
    source.stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="openpyxl")
    stream = source.stack.enter_context(source.path.open("rb"))
    try:
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except Exception as error:
        raise _damaged(source, error) from None
    source.stack.callback(book.close)
    sheet = _choose_sheet(source, book.worksheets, options.sheet)
    records = (record for record in _records(source, sheet) if record[0] > (options.skip or 0))
    head = list(islice(records, MOST_SAMPLE_ROWS))
    if not head:
        raise source.error(None, f"sheet {excerpt(sheet.title)} is empty")
    # Titles often start further left than the table does.
    tabular = [cells for _, cells in head if sum(map(bool, cells)) > 1] or [cells for _, cells in head]
    left = min(next(i for i, cell in enumerate(cells) if cell) for cells in tabular)
    width = max(map(len, tabular)) - left

    def aligned() -> Iterator[Record]:
        for line, cells in chain(head, records):
            kept = cells if any(cells[:left]) and not any(cells[left:]) else cells[left:]
            if any(cells[:left]) and any(cells[left:]):
                raise source.error(line, f"row {line} has a cell to the left of the table")
            yield line, kept + [""] * (width - len(kept))

    table = Grid(source, aligned(), width, options, advice="clear the cells beside the table").table
    table.how.update(format="xlsx", sheet=excerpt(sheet.title))
    if left:
        table.how["sheet"] += f", with its column {left + 1} as column 1"
    if others := [excerpt(other.title) for other in book.worksheets if other is not sheet]:
        table.how["sheet"] += f" (not read: {', '.join(others)})"
    return table


def _damaged(source: Source, error: Exception) -> InputError:
    # openpyxl has no error of its own for a malformed file.
    return source.error(None, f"is not a readable xlsx workbook: {excerpt(str(error))}")


def _records(source: Source, sheet: Any) -> Iterator[Record]:
    """The rows that hold anything, without their empty cells at the end."""
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the sheet short
    try:
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else str(value).strip() for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
    except Exception as error:
        raise _damaged(source, error) from None


def _choose_sheet(source: Source, sheets: list[Any], wanted: str | int | None) -> Any:
    if not sheets:
        raise source.error(None, "has no sheet of cells")
    if wanted is not None:
        named = [sheet for sheet in sheets if sheet.title == wanted]
        named += [sheet for i, sheet in enumerate(sheets, 1) if str(i) == str(wanted)]
        named += [sheet for sheet in sheets if sheet.title.lower() == str(wanted).lower()]
        if not named:
            titles = ", ".join(excerpt(sheet.title) for sheet in sheets)
            raise source.error(None, f"has no sheet {wanted!r}; its sheets are {titles}")
        return named[0]
    shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(shown) == 1:
        return shown[0]
    # The first sheet, unless it is only notes beside a much larger one.
    sizes = [
        sum(len(cells) - 0.9 for _, cells in islice(_records(source, sheet), _ROWS_TO_COMPARE_SHEETS))
        for sheet in shown
    ]
    return next(sheet for sheet, size in zip(shown, sizes, strict=True) if 3 * size >= max(sizes))
