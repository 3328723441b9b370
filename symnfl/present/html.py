"""The templates. They escape all that they are given, so nothing that a user writes becomes a tag."""

import re
from collections.abc import Iterator
from pathlib import Path

import jinja2
from pygments.token import Comment, Keyword, String

from symnfl.frontend.highlighting import NflLexer
from symnfl.present.blocks import counted

FOLDER = Path(__file__).parent / "templates"
_CLASSES = {Keyword: "keyword", String: "text", Comment.Single: "comment"}


def _source_lines(text: str) -> Iterator[list[tuple[str, str]]]:
    """Each line's tokens, with their CSS classes."""
    line: list[tuple[str, str]] = []
    for kind, token in NflLexer().get_tokens(text):
        for piece in filter(None, re.split("(\n)", token)):
            if piece == "\n":
                yield line
            line = [] if piece == "\n" else [*line, (piece, _CLASSES.get(kind, ""))]


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(counted=counted, source_lines=_source_lines, split=re.split)
