"""Completion. It goes by the tokens before the cursor, since a line that is being typed seldom parses."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types as lsp
from lsprotocol.types import CompletionItemKind as Kind

from symnfl.editor.document import Document
from symnfl.editor.navigation import declared_text
from symnfl.frontend.names import TypeName
from symnfl.frontend.reading import library_folder
from symnfl.frontend.recovery import split_declarations
from symnfl.frontend.tokens import CLOSERS, DECLARATIONS, INFIX_WORDS, LINE_WORDS, NEWLINE, Token
from symnfl.logic.declarations import Statement
from symnfl.logic.vocabulary import BUILTIN_USAGE, RESERVED, TYPE_NAMES

_KEYWORDS = (*DECLARATIONS, *LINE_WORDS, *INFIX_WORDS, *sorted(RESERVED))


def completions(document: Document, offset: int) -> list[lsp.CompletionItem]:
    declarations = (
        tokens for tokens in split_declarations(document.text) if tokens and tokens[0].start < offset
    )
    *_, tokens = [[], *declarations]
    before = [token for token in tokens if token.start < offset]
    if before and before[-1].kind in ("COMMENT", "STRING") and offset <= before[-1].end:
        return []
    if (
        before
        and before[-1].kind != NEWLINE
        and before[-1].text[:1].isidentifier()
        and offset <= before[-1].end
    ):
        before.pop()  # the word that is being typed
    start = tokens[0].start if tokens else 0
    match _list_opener(before):
        case "import":
            items = list(_modules(document))
        case "use" | "by":
            items = [*_facts(before), *_declared(document, start, statements=True)]
        case _:
            items = [*_declared(document, start, statements=False), *_words(before)]
    nearest: dict[str, lsp.CompletionItem] = {}
    for item in items:
        nearest.setdefault(item.label, item)
    return list(nearest.values())


def _list_opener(before: list[Token]) -> str:
    """The keyword before a list such as `use a(x), b,`, if the cursor is where an item starts."""
    depth = 0
    for token in reversed(before):
        depth += (token.kind in CLOSERS.values()) - (token.kind in CLOSERS)
        if not depth and token.text in ("import", "use", "by"):
            return token.text
        if depth < 0 or (not depth and token.kind == NEWLINE) or before[-1].kind != ",":
            break
    return ""


def _modules(document: Document) -> Iterator[lsp.CompletionItem]:
    own = Path(document.module.file)
    for path in (*own.parent.glob("*.nfl"), *library_folder().glob("*.nfl")):
        if path != own:
            yield lsp.CompletionItem(path.stem, kind=Kind.Module)


def _facts(before: list[Token]) -> Iterator[lsp.CompletionItem]:
    for keyword, name, colon in zip(before, before[1:], before[2:], strict=False):
        if keyword.text in ("have", "suppose", "with") and (name.kind, colon.kind) == ("NAME", ":"):
            yield lsp.CompletionItem(name.text, kind=Kind.Variable, detail="a fact of this proof")
    if any(token.text == "induct" for token in before):
        yield lsp.CompletionItem("ih", kind=Kind.Variable, detail="the induction hypothesis")


def _declared(document: Document, start: int, *, statements: bool) -> Iterator[lsp.CompletionItem]:
    """What a declaration that starts there may name."""
    module = document.module
    for owner in (module, *module.imports, *(module.implicit if statements else ())):
        for name, meaning in owner.names.items():
            is_earlier = owner is not module or (
                name in owner.places and document.offset_of(owner.places[name]) < start
            )
            if isinstance(meaning, Statement):
                kind, fits = Kind.Method, statements and meaning.kind != "nontheorem"
            else:
                kind, fits = Kind.Class if isinstance(meaning, TypeName) else Kind.Function, not statements
            if meaning and fits and is_earlier:
                text = declared_text(owner, name)
                yield lsp.CompletionItem(name, kind=kind, detail=Path(owner.file).stem, documentation=text)


def _words(before: list[Token]) -> Iterator[lsp.CompletionItem]:
    """The language's own, and then any other name in this declaration."""
    for name, usage in BUILTIN_USAGE.items():
        yield lsp.CompletionItem(name, kind=Kind.Function, detail=usage.replace("`", ""))
    yield from (lsp.CompletionItem(name, kind=Kind.Class) for name in TYPE_NAMES)
    yield from (lsp.CompletionItem(word, kind=Kind.Keyword) for word in _KEYWORDS)
    yield from (lsp.CompletionItem(it.text, kind=Kind.Variable) for it in before[2:] if it.kind == "NAME")
