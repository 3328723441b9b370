"""Blocks in a terminal: with bars and colour on a screen, and bare in a pipe."""

import re
from collections.abc import Iterable, Iterator

from rich import table
from rich.bar import Bar
from rich.console import Console, RenderableType
from rich.text import Text

from symnfl.present.blocks import Block, Line, Table

_CONTROLS = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BAR_WIDTH = 20
_UNLIMITED = 10**7  # nothing is squeezed to fit: a cut number would be a wrong one


def harmless(text: str) -> str:
    """Text from a file, with whatever could steer a terminal spelt out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def can_draw(console: Console) -> bool:
    return console.is_terminal and console.encoding.startswith("utf")


def say(*blocks: Block, console: Console | None = None, crop: bool = False) -> None:
    """Print without wrapping, so that values stay fit to paste. With `crop`, a screen cuts long lines."""
    console = console or Console()
    for text in _lines(blocks, console):
        if crop and console.is_terminal:
            text.truncate(console.width, overflow="ellipsis" if can_draw(console) else "crop")
        console.print(text, soft_wrap=True)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(text.plain for text in _lines(blocks, Console(force_terminal=False)))


def rich_text(line: Line) -> Text:
    return Text.assemble(*((harmless(text), style) for text, style in line.parts))


def drawn(renderable: RenderableType, console: Console) -> Iterator[Line]:
    """What rich draws, at its natural width."""
    options = console.options.update(width=_UNLIMITED)
    options.encoding = "utf-8" if can_draw(console) else "ascii"
    for segments in console.render_lines(renderable, options, pad=False):
        yield Line(*((segment.text, str(segment.style or "")) for segment in segments))


def _lines(blocks: Iterable[Block], console: Console, margin: str = "") -> Iterator[Text]:
    for block in blocks:
        if isinstance(block, list):
            yield from _lines(block, console, margin + "  ")
        elif isinstance(block, Table):
            yield from _lines(drawn(_table(block, console), console), console, margin)
        else:
            text = Text(margin) + rich_text(block)
            text.rstrip()
            yield text


def _table(block: Table, console: Console) -> table.Table:
    grid = table.Table.grid(padding=(0, 1 if block.kind == "equations" else 2))
    for row in block.head:
        grid.add_row(*(_cell(title, console) for title in row), style="bold")
    for cells in block.rows:
        name, *values = (_cell(it, console) for it in cells if can_draw(console) or not isinstance(it, float))
        grid.add_row(name, *["="] * (block.kind == "equations"), *values)
    for column in grid.columns[1:] if block.kind == "numbers" else ():
        column.justify = "right"
    return grid


def _cell(cell: str | Line | float | list[Block], console: Console) -> RenderableType:
    if isinstance(cell, list):
        return Text("\n").join(_lines(cell, console))
    if isinstance(cell, str | Line):
        return rich_text(Line(cell.replace("\n", r"\n")) if isinstance(cell, str) else cell)
    thinnest = 1 / (8 * _BAR_WIDTH)
    return Bar(1, 0, cell and max(cell, thinnest), width=_BAR_WIDTH, color="blue")
