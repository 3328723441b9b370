"""Colours for the lexer's tokens, as a Pygments lexer. Installing the package registers it, as `nfl`."""

import re
from collections.abc import Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

from symnfl.frontend.tokens import DECLARATIONS, INFIX_WORDS, LINE_WORDS, NEWLINE, Token, scan
from symnfl.logic.vocabulary import BUILTIN_USAGE, RESERVED, TYPE_NAMES

_COLOURS = {
    "COMMENT": Comment.Single,
    "STRING": String,
    "NUMBER": Number,
    "STRAY": Error,
    NEWLINE: Whitespace,
    **dict.fromkeys(RESERVED, Keyword),
    **dict.fromkeys(("True", "False"), Keyword.Constant),
    **dict.fromkeys("()[]{},:.", Punctuation),
}
# A name in a line of its own, or before an operator, is not being used as a keyword.
_AFTER_KEYWORD = re.compile(r":|[ \t]+(?![ \t]|[*/%=<>]|!=|[-+] |(?:if|and|or|in|for|implies|iff)\b)\S")


class NflLexer(Lexer):
    name = "symnfl"
    aliases = ["nfl", "symnfl"]
    filenames = ["*.nfl"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        previous, colour = Token(0, 0, NEWLINE), Whitespace
        for token in scan(text):
            if token.kind != "NAME":
                colour = _COLOURS.get(token.kind, Operator)
            elif colour is Keyword and previous.text in DECLARATIONS:
                colour = Name.Function
            else:
                colour = _name_colour(text, previous, token)
            pieces = ((previous.end, token.start, Whitespace), (token.start, token.end, colour))
            yield from ((start, kind, text[start:end]) for start, end, kind in pieces if start < end)
            previous = token


def _name_colour(text: str, previous: Token, token: Token) -> Any:
    keywords: tuple[str, ...]
    if previous.kind == NEWLINE:
        keywords = DECLARATIONS if previous.end == token.start else LINE_WORDS
    else:
        keywords = INFIX_WORDS if previous.kind in ("NAME", "NUMBER", "True", "False", *")]}") else ()
    if token.text in keywords and _AFTER_KEYWORD.match(text, token.end):
        return Keyword
    if token.text in BUILTIN_USAGE and text.startswith("(", token.end):
        return Name.Builtin
    return Keyword.Type if token.text in TYPE_NAMES else Name
