"""The lexer. It takes any text as the user wrote it, and leaves mistakes for `layout` to report."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from symnfl.frontend.diagnostics import LINE_END, Span
from symnfl.frontend.suggestions import SYMBOL_HINTS
from symnfl.logic.vocabulary import RESERVED, name_end

# These words are keywords only where the grammar can take them.
DECLARATIONS = ("def", "type", "import", "theorem", "lemma", "conjecture", "nontheorem", "axiom")
LINE_WORDS = (
    *("source", "let", "assume", "show", "scope", "trigger", "proof", "have", "use", "fix", "suppose"),
    *("obtain", "witness", "cases", "case", "calc", "induct", "base", "step"),
)
INFIX_WORDS = ("by", "with", "generalizing")

NEWLINE, INDENT, DEDENT, END = LAYOUT = "_NEWLINE", "_INDENT", "_DEDENT", "$END"
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_SYMBOLS = {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "×": "*", "−": "-", "∧": "and", "∨": "or", "¬": "not"}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_STRING = "|".join(
    rf"r?{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}|r?{q}(?!{q * 2})(?:[^{q}\\\r\n]|\\\r\n|\\.)*+{q}"
    for q in "\"'"
)
_FOREIGN = "|".join(re.escape(s) for s in sorted(SYMBOL_HINTS, key=len, reverse=True) if len(s) > 1)
_TOKEN = re.compile(
    rf"""(?:\A\ufeff+)?[^\S\r\n]*+(?:
      (?P<STRING>{_STRING})
    | (?P<NAME>[A-Za-z_][A-Za-z0-9_]*+(?![^\x00-\x7f]))
    | (?P<NUMBER>(?:{_DIGITS}(?:\.(?!\.)(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−]?[0-9]+)?)
    | (?P<STRAY>{_FOREIGN})
    | (?P<symbol>\*\*|//|->|[=!<>]=|=\u0338|[-+*/%<>=,:~|&.()\[\]{{}}{"".join(_SYMBOLS)}])
    | (?P<{NEWLINE}>{LINE_END}|\Z)
    | (?P<COMMENT>\#[^\r\n]*|\\[^\S\r\n]*(?:{LINE_END}))
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(eq=False)
class Token(Span):
    start: int
    end: int
    kind: str  # NAME, NUMBER, STRING, COMMENT, STRAY, one of LAYOUT; or a symbol or reserved word, in ASCII
    text: str = ""  # normalised


def normalised(text: str) -> str:
    """In Unicode's NFC form, with Unix line ends."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def scan(text: str) -> Iterator[Token]:
    """Everything but spaces. Each line ends in a NEWLINE, the last too; a final `\\` counts as a COMMENT."""
    end, word = 0, " "
    while word:
        match = _TOKEN.match(text, end)
        assert match and match.lastgroup
        kind = match.lastgroup
        start, end = match.span(kind)
        if kind == "other":
            kind, end = ("NAME", last) if (last := name_end(text, start)) > start else ("STRAY", end)
        word = normalised(text[start:end])
        if kind == "symbol" or word in RESERVED:
            kind = word = _SYMBOLS.get(word, word)
        yield Token(start, end, kind, word)
