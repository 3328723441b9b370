"""A Pygments lexer for `.nfl` files. Installing the package registers it, as `nfl`."""

import re
from collections.abc import Callable

from pygments import lexer
from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

from symnfl.frontend.tokens import NUMERAL, STRING, SYMBOLS
from symnfl.logic.vocabulary import BUILTIN_USAGE, RESERVED, TYPE_NAMES

DECLARATIONS = ("def", "type", "import", "theorem", "lemma", "conjecture", "nontheorem", "axiom")
LINE_WORDS = (
    *("source", "let", "assume", "show", "scope", "trigger", "proof", "have", "use", "fix", "suppose"),
    *("obtain", "witness", "cases", "case", "calc", "induct", "base", "step"),
)
INFIX_WORDS = ("by", "with", "generalizing")

bygroups: Callable[..., object] = lexer.bygroups

_NAME = r"[^\W\d][\w\u0300-\u036f]*"
# A name in a line of its own, or before an operator, is not being used as a keyword.
_AS_KEYWORD = r"(?=:|[ \t]+(?![ \t]|[*/%=<>]|!=|[-+] |(?:if|and|or|in|for|implies|iff)\b)\S)"


class NflLexer(RegexLexer):
    name = "symnfl"
    aliases = ["nfl", "symnfl"]
    filenames = ["*.nfl"]
    flags = re.MULTILINE | re.DOTALL
    tokens = {
        "root": [
            (r"#[^\n]*", Comment.Single),
            (STRING, String),
            (rf"^({'|'.join(DECLARATIONS)})([ \t]+)({_NAME})", bygroups(Keyword, Whitespace, Name.Function)),
            (rf"^([ \t]+)({'|'.join(LINE_WORDS)}){_AS_KEYWORD}", bygroups(Whitespace, Keyword)),
            (words(("True", "False"), suffix=r"\b"), Keyword.Constant),
            (words(sorted(RESERVED), suffix=r"\b"), Keyword),
            (rf"(?<=[\w)\]}}] )(?:{'|'.join(INFIX_WORDS)}){_AS_KEYWORD}", Keyword),
            (words(TYPE_NAMES, suffix=r"\b"), Keyword.Type),
            (words(tuple(BUILTIN_USAGE), suffix=r"(?=\()"), Name.Builtin),
            (_NAME, Name),
            (NUMERAL, Number),
            (rf"\*\*|//|->|[=!<>]=|[-+*/%<>=~{''.join(SYMBOLS)}]", Operator),
            (r"[()\[\]{},:\\]", Punctuation),
            (r"\n|[^\S\n]+", Whitespace),
        ]
    }
