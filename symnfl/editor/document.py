"""A checked text, with the conversions between its offsets and the editor's positions."""

import re
from bisect import bisect_right
from io import StringIO
from itertools import accumulate

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from symnfl.frontend.diagnostics import Span
from symnfl.frontend.names import Module, with_imports
from symnfl.logic.declarations import Location


class Document:
    """An offset counts characters. A position counts the units that the editor chose, usually UTF-16's."""

    def __init__(self, module: Module, codec: PositionCodec) -> None:
        self.module, self.text, self.codec = module, module.text, codec
        # Not `splitlines`, which also cuts at a form feed, where no editor does.
        self._lines = [*StringIO(self.text, newline="")]
        self._lines += [""] * (not self._lines or self.text.endswith(("\r", "\n")))
        self._starts = [0, *accumulate(map(len, self._lines))][:-1]
        self.newline = match[0] if (match := re.search(r"\r\n?|\n", self.text)) else "\n"

    @property
    def modules(self) -> list[Module]:
        """All that it can name something from, itself first."""
        return with_imports(*self.module.implicit, self.module)[::-1]

    def offset(self, position: lsp.Position) -> int:
        if position.line >= len(self._lines):
            return len(self.text)
        line = self._lines[position.line][: position.character].rstrip("\r\n")
        units = accumulate(map(self.codec.client_num_units, line))
        return self._starts[position.line] + bisect_right(list(units), position.character)

    def offset_of(self, place: Location) -> int:
        return min(self._starts[place.line - 1] + place.column - 1, len(self.text))

    def line_end(self, offset: int) -> int:
        line = bisect_right(self._starts, offset) - 1
        return self._starts[line] + len(self._lines[line].rstrip("\r\n"))

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.text[self._starts[line] : offset]
        return lsp.Position(line, len(before) if before.isascii() else self.codec.client_num_units(before))

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self.position(span.start), self.position(span.end))

    def span(self, place: Location, width: int | None = None) -> Span:
        """So many characters from a place, or else the rest of its line."""
        start = self.offset_of(place)
        end = self.line_end(start)
        return Span(start, max(start, end if width is None else min(start + width, len(self.text))))

    def trimmed(self, span: Span) -> Span:
        """Without the line ends that a declaration ends in."""
        return Span(span.start, span.start + len(self.text[span.start : span.end].rstrip()))
