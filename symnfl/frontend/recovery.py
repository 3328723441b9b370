"""Error recovery: where a declaration starts, and what one that does not parse may be meant to declare."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from symnfl.errors import closest
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import LINE_END, BadInput
from symnfl.frontend.tokens import CLOSERS, DECLARATIONS, LINE_WORDS, NEWLINE, Token, scan

_OPENING_WORDS = (*DECLARATIONS, "corollary", "proposition", "definition")
_IMPORTING_WORDS = ("import", "from", "include", "open", "require", "load", "using", "use")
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
            stands_apart = after_gap and not _continues_a_statement(tokens[i:])
            if is_heading or open_brackets <= 0 and (stands_apart or _resembles(token.text, _OPENING_WORDS)):
                yield tokens[first:i]
                first, open_brackets = i, 0
    yield tokens[first:]


def _resembles(word: str, known: Collection[str]) -> bool:
    return word in known or closest(word, known) is not None


def _continues_a_statement(tokens: list[Token]) -> bool:
    """Whether a line in the margin is a misspelt line of a statement, or has such lines indented below it."""
    if tokens[0].text != "let" and _resembles(tokens[0].text, ("assume", "show")):
        return True
    for before, token in pairwise(tokens):
        if before.kind == NEWLINE and token.kind != NEWLINE:
            return before.end != token.start and token.text in LINE_WORDS
    return False


def unparsed(text: str, error: BadInput) -> s.Unparsed:
    """Reads the bare lines, since a string that is left open can swallow whole declarations."""
    names, may_import = [], False
    for line in re.split(LINE_END, text):
        head = re.split(r"[(\[:=]", re.sub(r"\[[^][]*\]", " ", line))[0]
        words = [token.text for token in scan(head) if token.kind == "NAME"]
        if (
            not words
            or line[0].isspace()
            and (words[0] in LINE_WORDS or not _resembles(words[0], _OPENING_WORDS))
        ):
            continue
        names += [] if words[0] in _INNER_WORDS else words[words[0] in DECLARATIONS :]
        may_import |= _resembles(words[0], _IMPORTING_WORDS) or "import" in words
    return s.Unparsed(error, tuple(names), may_import)
