"""Tokens to logical lines and blocks, by Python's off-side rule; and the mistakes that show in tokens."""

import re
import unicodedata

from symnfl import limits
from symnfl.frontend.diagnostics import BadInput, Source, Span
from symnfl.frontend.suggestions import SYMBOL_HINTS
from symnfl.frontend.tokens import CLOSERS, DEDENT, END, INDENT, NEWLINE, Token


def laid_out(source: Source, scanned: list[Token], line_start: int, *, one_line: bool = False) -> list[Token]:
    """The parser's tokens for whole lines that begin at `line_start`, with indentation made explicit."""
    tokens: list[Token] = []
    brackets: list[Token] = []
    indents = [""]
    line_is_empty = True
    for token in scanned:
        if token.kind == NEWLINE:
            line_start = token.end
            if not (line_is_empty or brackets or one_line and token.text):
                tokens.append(Token(tokens[-1].end, tokens[-1].end, NEWLINE))
                line_is_empty = True
        elif token.kind != "COMMENT":
            if line_is_empty and not one_line:
                tokens += _indentation(source, token, source.text[line_start : token.start], indents)
            line_is_empty = False
            tokens.append(token)
            if token.kind == "STRAY":
                raise _stray(source, token)
            if token.kind in CLOSERS:
                brackets.append(token)
                if len(brackets) > limits.NESTING:
                    raise source.error(token, f"brackets are nested more than {limits.NESTING} deep")
            elif token.kind in (")", "]", "}"):
                _close(source, token, brackets)
    if brackets:
        opener = brackets[-1]
        raise source.error(opener, f"this `{opener.text}` is never closed", f"add `{CLOSERS[opener.text]}`")
    end = tokens[-1].end if tokens else 0
    return [*tokens, *[Token(end, end, DEDENT)] * (len(indents) - 1), Token(end, end, END)]


def _indentation(source: Source, first: Span, margin: str, indents: list[str]) -> list[Token]:
    margin = re.sub(r"[^\t]", " ", margin.lstrip("\ufeff\f"))
    if margin in indents:
        closed = len(indents) - 1 - indents.index(margin)
        del indents[len(indents) - closed :]
        return [Token(first.start, first.end, DEDENT)] * closed
    if not margin.startswith(indents[-1]):
        mixed = len(set(margin + indents[-1])) > 1
        hint = "indent with tabs or with spaces, not both" if mixed else "line it up with a line above"
        raise source.error(first, "this line's indentation matches no enclosing block", hint)
    indents.append(margin)
    if len(indents) > limits.NESTING:
        raise source.error(first, f"blocks are nested more than {limits.NESTING} deep")
    return [Token(first.start, first.end, INDENT)]


def _close(source: Source, closer: Token, brackets: list[Token]) -> None:
    if not brackets:
        raise source.error(
            closer, f"this `{closer.text}` closes nothing", "remove it, or add its opening bracket"
        )
    opener = brackets.pop()
    if CLOSERS[opener.text] != closer.text:
        place = source.place(opener)
        message = f"`{closer.text}` does not close the `{opener.text}` at {place.line}:{place.column}"
        raise source.error(closer, message, f"write `{CLOSERS[opener.text]}`")


def _stray(source: Source, at: Token) -> BadInput:
    symbol = at.text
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
