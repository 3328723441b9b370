"""The view model: lines and tables, which `terminal` draws with rich and `html` with jinja.

A style is written as in rich, such as "bold red". In HTML its words are class names.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


class Line:
    """Pieces of text, each with a style or without."""

    def __init__(self, *parts: str | tuple[str, str]) -> None:
        self.parts = [(part, "") if isinstance(part, str) else part for part in parts]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


class Typeset(Line):
    """A line that a browser shows as mathematics."""

    def __init__(self, text: str, html: object) -> None:
        super().__init__(text)
        self.html = html


@dataclass(frozen=True)
class Table:
    """A cell that is a number is a bar of that length, from 0 to 1."""

    rows: Sequence[Sequence[str | Line | float | list[Block]]]
    head: Sequence[Sequence[str]] = ()
    # "numbers" are set flush right; "equations" have a name, a value and perhaps a bar.
    kind: Literal["words", "numbers", "equations"] = "words"


Block = Line | Table | list["Block"]  # a list is indented


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
