"""Bad input, shown with its place, its line, a caret and the likely fix."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from symnfl.errors import InputError
from symnfl.logic.declarations import Location

LINE_END = r"\r\n?|\n"
_EXCERPT_WIDTH = 120
_MESSAGE_WIDTH = 600


class Span:
    """Offsets into a `Source`'s text. Tokens and nodes are spans."""

    def __init__(self, start: int, end: int) -> None:
        self.start, self.end = start, end


@dataclass(eq=False)
class BadInput(InputError):
    """A mistake at a place in a text. `line_text` is that line, and `width` is how much of it is meant."""

    place: Location
    message: str
    hint: str = ""
    line_text: str = ""
    width: int = 1
    further: tuple[str, ...] = ()  # the other mistakes of a file that is refused as a whole

    def __str__(self) -> str:
        lines = [f"{self.place}: error: {shortened(self.message)}"]
        if self.line_text.strip():
            lines += [f"    {line}" for line in _excerpt(self.line_text, self.place.column - 1, self.width)]
        if self.hint:
            lines.append(f"hint: {shortened(self.hint)}")
        return "\n\n".join(["\n".join(map(_visible, lines)), *self.further])


class NeedsContext(BadInput):
    """An expression whose type only its surroundings can give. Inference may try it again."""


@dataclass(frozen=True)
class Source:
    file: str  # identifies the text
    shown: str  # the name that the user knows it by
    text: str  # as the user wrote it

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(LINE_END, self.text))]

    def place(self, at: Span) -> Location:
        line = bisect_right(self._line_starts, at.start)
        return Location(self.file, line, at.start - self._line_starts[line - 1] + 1)

    def error(self, at: Span, message: str, hint: str = "", kind: type[BadInput] = BadInput) -> BadInput:
        place = self.place(at)
        start, end, *_ = *self._line_starts[place.line - 1 : place.line + 1], None
        line = self.text[start:end].rstrip("\r\n")
        return kind(Location(self.shown, place.line, place.column), message, hint, line, at.end - at.start)

    def quote(self, at: Span) -> str:
        text = " ".join(self.text[at.start : min(at.end, at.start + 200)].split())
        return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}...`"


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def shortened(text: str) -> str:
    half = _MESSAGE_WIDTH // 2
    return text if len(text) <= _MESSAGE_WIDTH else f"{text[:half]} ... {text[-half:]}"


def _visible(text: str) -> str:
    """The text with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _excerpt(line: str, offset: int, width: int) -> tuple[str, str]:
    first = max(offset - _EXCERPT_WIDTH // 2, 0) if offset > _EXCERPT_WIDTH - 10 else 0
    last = first + _EXCERPT_WIDTH
    before = (("..." if first else "") + line[first:offset]).replace("\t", "    ")
    after = line[offset:last] + ("..." if len(line) > last else "")
    return before + after, " " * _cells(before) + "^" * max(_cells(after[:width]), 1)


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
