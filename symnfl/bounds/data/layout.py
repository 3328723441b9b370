"""Where a table starts among a file's first records, which need not all have its width."""

from dataclasses import dataclass

from symnfl.bounds.data.dialect import COMMENT_MARKS
from symnfl.bounds.data.heading import MOST_COLUMNS_TO_JUDGE, find_heading
from symnfl.bounds.data.table import ReadOptions, Record, Row
from symnfl.bounds.data.values import Kind, is_missing, kind_of, number_token, tidy


def lead(cells: Row) -> str:
    """The first cell that holds anything."""
    return next(filter(None, map(tidy, cells)), "")


class Shape:
    """What the table's rows look like, so that other lines can be told from them."""

    def __init__(self, records: list[Record], width: int, splits_words: bool) -> None:
        self.width = width
        self.splits_words = splits_words  # whitespace separates, so a title has many cells
        self.whole = [(line, cells[:width]) for line, cells in records if self.has_width(cells)]
        unmarked = [cells for _, cells in self.whole if not lead(cells).startswith(COMMENT_MARKS)]
        self._marks_are_data = 2 * len(unmarked) < len(self.whole)
        lower = [cells[:MOST_COLUMNS_TO_JUDGE] for cells in unmarked[len(unmarked) // 2 :][:200]]
        self.numeric = [
            i
            for i, cells in enumerate(zip(*lower, strict=True))
            if kind_of(cells) is Kind.NUMBER and not all(is_missing(tidy(cell)) for cell in cells)
        ]

    def has_width(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and not lead(cells[self.width :])

    def numbers_and_words(self, cells: list[str]) -> tuple[int, int]:
        """How many of each this line has where the rows have numbers."""
        texts = [text for i in self.numeric if i < len(cells) and not is_missing(text := tidy(cells[i]))]
        numbers = sum(number_token(text) is not None for text in texts)
        return numbers, len(texts) - numbers

    def is_comment(self, cells: list[str]) -> bool:
        """A line that starts with # is a row if it can be one: #3 and #ff0000 are values."""
        first = cells[0].strip()
        if first.startswith("```"):
            return len(cells) == 1
        if not first.startswith(COMMENT_MARKS) or is_missing(first):
            return False
        numbers, words = self.numbers_and_words(cells)
        stands_apart = first.lstrip("#%/")[:1] in ("", " ")
        if self._marks_are_data:
            return False
        if not self.has_width(cells):
            # A row that was cut short is ragged, whatever it starts with.
            return stands_apart or not numbers
        return (words > 0 and not numbers) or (self.splits_words and stands_apart)


@dataclass
class Layout:
    first_line: int  # every record from here on is a row, or must be accounted for
    model_line: int  # a line that has the table's width, for messages
    header: Record | None = None
    doubt: str | None = None
    misfit: Record | None = None  # a line above the table that is too much like a row to skip


def find_layout(records: list[Record], shape: Shape, options: ReadOptions) -> Layout:
    rows = [record for record in shape.whole if not shape.is_comment(record[1])] or shape.whole
    top = rows[0][0]
    above = [record for record in records if record[0] < top]
    heading = find_heading(rows, shape.width, options.header, titles=options.skip is None)
    layout = Layout(top, top, None if heading.header is None else rows[heading.header], heading.doubt)
    if heading.first_row:
        layout.first_line = rows[heading.first_row - 1][0] + 1
    # The names may stand in a line that is not as wide as the rows, or behind a #.
    names = _names_in(above[-1][1], rows, shape) if above and options.header is not False else None
    if names and not (layout.header and _is_surely_header(layout, shape, options)):
        layout = Layout(top, top, (above.pop()[0], names))
    elif layout.header:
        layout.model_line = layout.header[0]
    misfits = (record for record in above if not _is_title(record, shape, layout, options))
    layout.misfit = next(misfits, None)
    return layout


def _is_surely_header(layout: Layout, shape: Shape, options: ReadOptions) -> bool:
    if shape.numeric and layout.header:
        return shape.numbers_and_words(layout.header[1])[1] > 0
    return not layout.doubt and not options.header


def _names_in(cells: list[str], rows: list[Record], shape: Shape) -> list[str] | None:
    names = [tidy(cell) for cell in cells]
    if names[0].startswith(COMMENT_MARKS):
        bare = names[0].lstrip("#%/ ")
        if shape.splits_words and not bare and len(names) > shape.width:
            names = names[1:]
        elif bare:
            names[0] = bare
        return names if len(names) == shape.width else None
    if len(names) != shape.width - 1 or len(names) < 2 or any(map(number_token, names)):
        return None
    if not any(tidy(cells[-1]) for _, cells in rows):
        return [*names, ""]  # a separator ends each row
    return ["", *names]  # R writes no name above its row names


def _is_title(record: Record, shape: Shape, layout: Layout, options: ReadOptions) -> bool:
    line, cells = record
    if lead(cells).startswith((*COMMENT_MARKS, "```")):
        return True
    if options.skip is not None:
        return False
    if len(cells) == 1 or lead(cells).startswith(("|", ";")):
        return True
    numbers, words = shape.numbers_and_words(cells)
    is_short = 2 * len(cells) <= max(shape.width, 4)
    if numbers and not words:
        # Such as "Rows,150" above a header, or "150 4".
        return is_short and (
            layout.header is not None or (shape.splits_words and len(cells) < shape.width - 1)
        )
    if layout.header or shape.splits_words or line + 1 < layout.first_line:
        return True
    # Directly above the rows, a list of words is a header of the wrong width, and prose is a title.
    return is_short and any(" " in text or number_token(text) for text in map(tidy, cells))
