"""Text to tokens, with indentation made explicit."""

import re
import unicodedata
from typing import NamedTuple

from symnfl import limits
from symnfl.frontend.diagnostics import BadInput, Source, Span
from symnfl.frontend.suggestions import SYMBOL_HINTS
from symnfl.logic.vocabulary import RESERVED, name_end

SYMBOLS = {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "×": "*", "−": "-", "∧": "and", "∨": "or", "¬": "not"}
NEWLINE, INDENT, DEDENT, END = "_NEWLINE", "_INDENT", "_DEDENT", "$END"

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
NUMERAL = rf"(?:{_DIGITS}(?:\.(?!\.)(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−]?[0-9]+)?"
STRING = "|".join(
    rf"r?{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}|r?{q}(?!{q * 2})(?:[^{q}\\\n]|\\.)*+{q}"
    for q in "\"'"
)
_HABITS = "|".join(re.escape(s) for s in sorted(SYMBOL_HINTS, key=len, reverse=True) if len(s) > 1)
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<STRING>{STRING})
    | (?P<NAME>[A-Za-z_][A-Za-z0-9_]*+(?![^\x00-\x7f]))
    | (?P<open>[(\[{{]) | (?P<close>[)\]}}])
    | (?P<NUMBER>{NUMERAL})
    | (?P<habit>{_HABITS})
    | (?P<operator>\*\*|//|->|[=!<>]=|[-+*/%<>=,:~])
    | (?P<newline>\n|\Z)
    | (?P<skip>\#[^\n]*|\\[^\S\n]*\n)
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str  # NAME, NUMBER, STRING, a layout token, or the ASCII form of a symbol or reserved word
    text: str
    start: int
    end: int


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def tokenize(source: Source, *, layout: bool = True) -> list[Token]:
    """The tokens of a text. Without `layout`, it is all one line."""
    text = source.text
    tokens: list[Token] = []
    brackets: list[Token] = []
    indents = [""]
    position = line_start = 0
    line_is_empty = True
    while True:
        match = _TOKEN.match(text, position)
        assert match and match.lastgroup
        kind = match.lastgroup
        start, position = match.span(kind)
        word = text[start:position]
        if kind == "skip":
            continue
        if kind == "newline":
            if not (line_is_empty or brackets) and (layout or not word):
                tokens.append(Token(NEWLINE, "", tokens[-1].end, tokens[-1].end))
                line_is_empty = True
            if not word:
                break
            line_start = position
            continue
        if line_is_empty and layout:
            _indent(source, Span(start, position), text[line_start:start], indents, tokens)
        line_is_empty = False
        if kind == "other" and word in SYMBOLS:
            kind = word = SYMBOLS[word]
        elif kind == "other" and name_end(text, start) > start:
            position = name_end(text, start)
            kind, word = "NAME", text[start:position]
        elif kind in ("other", "habit"):
            raise _stray(source, Span(start, position))
        is_own_kind = kind in ("operator", "open", "close") or word in RESERVED
        token = Token(word if is_own_kind else kind, word, start, position)
        tokens.append(token)
        if kind == "open":
            brackets.append(token)
            if len(brackets) > limits.NESTING:
                raise source.error(token, f"brackets are nested more than {limits.NESTING} deep")
        elif kind == "close":
            _close(source, token, brackets)
    if brackets:
        opener = brackets[-1]
        raise source.error(opener, f"this `{opener.text}` is never closed", f"add `{_CLOSERS[opener.text]}`")
    end = tokens[-1].end if tokens else 0
    return [*tokens, *[Token(DEDENT, "", end, end)] * (len(indents) - 1), Token(END, "", end, end)]


def _indent(source: Source, first: Span, margin: str, indents: list[str], tokens: list[Token]) -> None:
    margin = re.sub(r"[^\t]", " ", margin.lstrip("\f"))
    if margin == indents[-1]:
        return
    if margin.startswith(indents[-1]):
        indents.append(margin)
        tokens.append(Token(INDENT, "", first.start, first.end))
        if len(indents) > limits.NESTING:
            raise source.error(first, f"blocks are nested more than {limits.NESTING} deep")
        return
    if margin not in indents:
        mixed = len(set(margin + indents[-1])) > 1
        hint = "indent with tabs or with spaces, not both" if mixed else "line it up with a line above"
        raise source.error(first, "this line's indentation matches no enclosing block", hint)
    while indents[-1] != margin:
        indents.pop()
        tokens.append(Token(DEDENT, "", first.start, first.end))


def _close(source: Source, closer: Token, brackets: list[Token]) -> None:
    if not brackets:
        raise source.error(
            closer, f"this `{closer.text}` closes nothing", "remove it, or add its opening bracket"
        )
    opener = brackets.pop()
    if _CLOSERS[opener.text] != closer.text:
        place = source.place(opener)
        message = f"`{closer.text}` does not close the `{opener.text}` at {place.line}:{place.column}"
        raise source.error(closer, message, f"write `{_CLOSERS[opener.text]}`")


def _stray(source: Source, at: Span) -> BadInput:
    symbol = source.text[at.start : at.end]
    after_value = re.fullmatch(r"[\w)\]]", source.text[at.start - 1 : at.start])
    if symbol == "'" and after_value:
        return source.error(at, "a name cannot hold `'`", "use a digit or `_`, as in `x2`")
    if symbol in ('"', "'"):
        return source.error(at, "this string is never closed", "end it with the quotes that it starts with")
    if symbol == "!" and after_value:
        return source.error(at, "unexpected `!`", "write `factorial(n)`")
    if len(symbol) == 1 and not symbol.isprintable():
        name = f"U+{ord(symbol):04X} {unicodedata.name(symbol, '')}".strip()
        return source.error(at, f"unexpected invisible character {name}", "delete it")
    return source.error(at, f"unexpected `{symbol}`", SYMBOL_HINTS.get(symbol, ""))
