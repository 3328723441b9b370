"""What to say about a token that the grammar cannot take."""

from itertools import pairwise

from symnfl.errors import did_you_mean
from symnfl.frontend.diagnostics import BadInput, Source
from symnfl.frontend.suggestions import CONDITIONING, EXISTS, FOR_ALL, IMPLIES, NAME_HINTS, SYMBOL_HINTS
from symnfl.frontend.tokens import DEDENT, END, INDENT, LAYOUT, NEWLINE, Token
from symnfl.logic.vocabulary import RESERVED

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a string in quotes",
    NEWLINE: "the end of the line",
    INDENT: "an indented block",
}
_SIGNS = {
    "->",
    "==",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "+",
    "-",
    "*",
    "/",
    "//",
    "%",
    "**",
    "|",
    "&",
    ".",
    "(",
    "[",
}
_OPERATORS = RESERVED - {"else", "for"} | _SIGNS
_CONTINUE = "to go on to the next line, put the whole expression in brackets"
_FORMS = {
    "def": "write `def name(x: Type): Type = value`",
    "let": "write `let name = value`; for a function, `let f = lambda (x: Type): value`",
    "scope": "write `scope X <= 4, n <= 30`",
    "source": 'write `source "where it comes from"`',
    "import": "write `import name` for the file name.nfl",
    "type": "write `type Name[X] = X -> Bool`",
    "obtain": "write `obtain x: Type with claim`",
    **{
        kind: f"write `{kind} name[X](x: Type):`, then an indented block"
        for kind in ("theorem", "lemma", "conjecture", "nontheorem", "axiom")
    },
}


def syntax_error(source: Source, tokens: list[Token], position: int, acceptable: set[str]) -> BadInput:
    token, first = tokens[position], position
    while first and tokens[first - 1].kind not in LAYOUT:
        first -= 1
    line = tokens[first:position]
    expected = _expected(acceptable)
    if token.kind == INDENT:
        continues = tokens[position + 1].kind in _OPERATORS
        hint = _CONTINUE if continues else "line it up with the line above"
        return source.error(token, "this line is indented too far", hint)
    if token.kind in (DEDENT, END) or INDENT in acceptable:
        hint = "a statement needs a `show` line" if "show" in acceptable else ""
        return source.error(token, f"expected {expected}", hint)
    found = _DESCRIPTIONS[NEWLINE] if token.kind == NEWLINE else source.quote(token)
    if line:
        hint = _hint_within_line(line, token, acceptable)
    else:
        hint = _hint_at_line_start(token, tokens[position + 1], acceptable)
    return source.error(token, f"expected {expected}, but found {found}", hint)


def _expected(acceptable: set[str]) -> str:
    if "True" in acceptable:
        return "an expression"
    names = []
    if "**" in acceptable:
        acceptable, names = acceptable - _OPERATORS, ["an operator"]
    names += [f"`{kind}`" for kind in sorted(acceptable) if kind not in (*_DESCRIPTIONS, *LAYOUT)]
    names += [text for kind, text in _DESCRIPTIONS.items() if kind in acceptable]
    if not names:
        return "the end of the block" if DEDENT in acceptable else "nothing more"
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def _hint_at_line_start(token: Token, following: Token, acceptable: set[str]) -> str:
    if token.kind == "STRING":
        return "a docstring comes first in its file or block; start a comment with `#`"
    if token.kind in ("//", "%", "/"):
        return "start a comment with `#`"
    if token.kind in _OPERATORS - {"(", "[", "not", "True", "False", "lambda"}:
        return _CONTINUE
    if "theorem" in acceptable and token.text in ("let", "assume", "show", "scope", "source", "proof"):
        return f"`{token.text}` belongs in a statement's indented block"
    if "show" in acceptable and token.text in _FORMS:
        return f"`{token.text}` does not belong directly in a statement; check the indentation"
    if following.kind == "=":
        return "write `let name = value`" if "let" in acceptable else "write `def name: Type = value`"
    keywords = [kind for kind in acceptable if kind.islower()]
    hint = NAME_HINTS.get(token.text) or did_you_mean(token.text, keywords, as_hint=True)
    return hint or (
        "start a claim with `show`, and a hypothesis with `assume`" if "show" in acceptable else ""
    )


def _hint_within_line(line: list[Token], token: Token, acceptable: set[str]) -> str:
    words, previous = [t.text for t in line], line[-1]
    after_value = "**" in acceptable
    in_heading = words[0] in _FORMS and "=" not in words
    for word in words:
        if NAME_HINTS.get(word) in (FOR_ALL, EXISTS):
            return NAME_HINTS[word]
    if previous.text in ("all", "any") and token.kind == "NAME":
        return FOR_ALL if previous.text == "all" else EXISTS
    if token.kind in RESERVED and "NAME" in acceptable and "True" not in acceptable:
        return f"`{token.text}` is a reserved word; choose another name"
    if token.kind == NEWLINE and ":" in acceptable and words[0] not in ("def", "let", "have", "case"):
        return "end the line with `:`"
    if in_heading:
        return _FORMS[words[0]]
    if token.kind == "=" and after_value:
        return "compare with `==`"
    if token.kind == "iff" and after_value:
        return "`iff` does not chain: add brackets"
    if token.kind == "->":
        return IMPLIES
    if token.kind in ("|", ".") or previous.kind == "." and token.kind != "NAME":
        return SYMBOL_HINTS["|" if token.kind == "|" else "."]
    if token.kind == "for" and any(a in ("E", "Pr", "Var") and b == "[" for a, b in pairwise(words)):
        return "write round brackets: `E(f(x) for x ~ D)`"
    if token.text == "given" and after_value:
        return CONDITIONING
    if token.kind == "~" and after_value:
        return "a draw stands in a `for`: `E(f(x) for x ~ D)`"
    if "True" in acceptable:
        return _hint_for_missing_value(previous, token)
    if token.kind == "for" and after_value:
        return "a `for` stands alone inside `sum(...)`, `all(...)` and the like, or inside `[...]`"
    if "else" in acceptable and token.kind != "NAME":
        return "write `a if condition else b`, or `condition implies claim`"
    if previous.kind == "NUMBER" and token.kind == "NAME" and previous.end == token.start:
        return f"write `{previous.text} * {token.text}`"
    if token.kind in (",", "}") and acceptable - _OPERATORS == {":"} and "{" in words:
        return "braces hold a table, `{key: value}`, or a set, `{a, b}`"
    if token.kind == "," and previous.kind == "NUMBER":
        return "a decimal takes a point, as in `0.5`, and no separator but `_`"
    if "~" in acceptable:
        return "write `for x in X`"
    if token.kind in ("NAME", "NUMBER") and after_value:
        fallback = "is an operator or a comma missing? A call needs brackets: `f(x)`"
        return NAME_HINTS.get(token.text) or NAME_HINTS.get(previous.text) or fallback
    return ""


def _hint_for_missing_value(previous: Token, token: Token) -> str:
    if token.kind == NEWLINE:
        return _CONTINUE
    if token.kind in ("lambda", "not"):
        return f"put brackets around the `{token.text}` expression"
    if token.kind == "if":
        return "write `a if condition else b`, or `condition implies claim`"
    if token.kind == "for":
        return FOR_ALL
    if token.kind == "~":
        return "write `not`; the complement of a set is `X - S`"
    if token.kind == ":" and previous.kind == "NAME":
        return f"leave out the `:` after `{previous.text}`"
    return ""
