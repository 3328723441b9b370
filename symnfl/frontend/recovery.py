"""Error recovery: where a declaration starts, and what one that does not parse may be meant to declare."""

import re
from collections.abc import Iterator

from symnfl.errors import closest
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import LINE_END, BadInput
from symnfl.frontend.tokens import CLOSERS, DECLARATIONS, LINE_WORDS, NEWLINE, Token, scan

_OPENING_WORDS = (*DECLARATIONS, "corollary", "proposition", "definition")
_IMPORTING_WORDS = ("import", "from", "include", "open", "require", "load", "using")
_INNER_WORDS = frozenset(LINE_WORDS) - {"let"}  # a `let` in the margin is most likely meant as a `def`


def split_declarations(text: str) -> Iterator[list[Token]]:
    """The text's tokens, cut before each declaration. A line that may belong to the one above stays with it,
    so that no statement is checked without one of its lines."""
    tokens = list(scan(text))
    first = open_brackets = 0
    for i, token in enumerate(tokens):
        open_brackets += (token.kind in CLOSERS) - (token.kind in (")", "]", "}"))
        if not (i and tokens[i - 1].kind == NEWLINE and tokens[i - 1].end == token.start):
            continue
        if token.kind == "NAME" and token.text not in _INNER_WORDS:
            is_heading = token.text in DECLARATIONS and tokens[i + 1].kind == "NAME"
            after_gap = i > 1 and tokens[i - 2].kind == NEWLINE
            if is_heading or open_brackets <= 0 and (after_gap or closest(token.text, _OPENING_WORDS)):
                yield tokens[first:i]
                first, open_brackets = i, 0
    yield tokens[first:]


def unparsed(text: str, error: BadInput) -> s.Unparsed:
    """Reads the bare lines, since a string that is left open can swallow whole declarations."""
    names, may_import = [], False
    for line in re.split(LINE_END, text):
        words = [token.text for token in scan(re.split(r"[(\[:=]", line)[0]) if token.kind == "NAME"]
        if words and words[0] not in _INNER_WORDS and (words[0] in DECLARATIONS or not line[0].isspace()):
            names += words[words[0] in DECLARATIONS :]
            may_import |= bool(closest(words[0], _IMPORTING_WORDS)) or "import" in words
    return s.Unparsed(error, tuple(names), may_import)
