"""Text to a surface syntax tree, by Lark's LALR(1) parser."""

import zlib
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import lark

from symnfl import limits
from symnfl.errors import InputError
from symnfl.files import write_atomically
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import BadInput, Source
from symnfl.frontend.layout import laid_out
from symnfl.frontend.recovery import split_declarations, unparsed
from symnfl.frontend.syntax_errors import syntax_error
from symnfl.frontend.tokens import Token, scan
from symnfl.frontend.tree_builder import TreeBuilder

_HERE = Path(__file__).parent
_lark_token = cache(lark.Token)  # Lark sees only kinds; `TreeBuilder` has the texts and spans


def parse_file(source: Source) -> tuple[str, list[s.Declaration | s.Unparsed]]:
    """Its docstring and its declarations. Each is parsed alone, so that a mistake spoils no other."""
    doc, start = "", 0
    found: list[s.Declaration | s.Unparsed] = []
    for scanned in split_declarations(source.text):
        try:
            tree = _parse(source, laid_out(source, scanned, start), "declarations" if start else "file")
            doc, declarations = (doc, tree) if start else tree
            found += declarations
        except BadInput as error:
            found.append(unparsed(source.text[start : scanned[-1].end], error))
        start = scanned[-1].end
    return doc, found


def parse_lone_expression(source: Source) -> s.Expression:
    tokens = laid_out(source, list(scan(source.text)), 0, one_line=True)
    tree: s.Expression = _parse(source, tokens, "lone_expression")
    return tree


@cache
def grammar() -> lark.Lark:
    """Making the tables takes longer than parsing the library, so they are kept beside the bytecode."""
    text = (_HERE / "grammar.lark").read_text(encoding="utf-8")
    saved = _HERE / "__pycache__" / f"grammar-{lark.__version__}-{zlib.crc32(text.encode()):08x}.pickle"
    with suppress(Exception), saved.open("rb") as file:  # unpickling a damaged file can raise anything
        return lark.Lark.load(file)
    starts = ["file", "declarations", "lone_expression"]
    made = lark.Lark(text, parser="lalr", lexer="basic", start=starts, keep_all_tokens=True)
    content = BytesIO()
    made.save(content)
    with suppress(InputError, OSError):
        saved.parent.mkdir(exist_ok=True)
        write_atomically(saved, content.getvalue(), overwrite=True)
    return made


@cache
def terminals() -> dict[str, str]:
    """Lark's name for each quoted word or symbol of the grammar."""
    return {terminal.pattern.value: terminal.name for terminal in grammar().terminals}


def _parse(source: Source, tokens: list[Token], goal: str) -> Any:
    limits.make_room_for_deep_terms()
    parser: Any = grammar().parse_interactive("", goal)  # Lark leaves its methods untyped
    names = terminals()
    fed: list[lark.Token] = []
    try:
        for token in tokens:
            is_keyword = token.kind == "NAME" and names.get(token.text) in parser.choices()
            fed.append(
                _lark_token(names[token.text] if is_keyword else names.get(token.kind, token.kind), "")
            )
            tree = parser.feed_token(fed[-1])
    except lark.UnexpectedToken:
        # The parser has already reduced for the wrong token, so a fresh one says what could have come.
        parser = grammar().parse_interactive("", goal)
        for good in fed[:-1]:
            parser.feed_token(good)
        spellings = {name: text for text, name in names.items()}
        acceptable = {spellings.get(name, name) for name in parser.accepts()}
        raise syntax_error(source, tokens, len(fed) - 1, acceptable) from None
    return TreeBuilder(source, tokens).build(tree, 0)
