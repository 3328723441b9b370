"""Hover, go to definition, and the outline."""

import re
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types as lsp

from symnfl.editor.document import Document
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Span
from symnfl.frontend.names import Module, TypeName
from symnfl.frontend.source_map import Occurrence
from symnfl.logic.declarations import Location
from symnfl.logic.vocabulary import BUILTIN_USAGE
from symnfl.present.terminal import as_text
from symnfl.present.views.entries import without_proof
from symnfl.present.views.goals import proof_point
from symnfl.proof.inspection import goals_at


def _occurrence(document: Document, offset: int) -> Occurrence | None:
    """What is under the cursor, or the name that ends at it."""
    module = document.module
    for name, place in module.places.items():
        if 0 <= offset - document.offset_of(place) <= len(name):
            return Occurrence(document.span(place, len(name)), None, place)
    here, before = module.source_map.at(offset), module.source_map.at(offset - 1)
    return before if before and before.definition and not (here and here.definition) else here


def _owner(document: Document, place: Location) -> Module | None:
    return next((module for module in document.modules if module.file == place.file), None)


def declared_text(module: Module, name: str) -> str:
    """Its heading, its docstring and what it says."""
    if isinstance(module.names.get(name), TypeName):
        return re.split(r"\r\n?|\n", module.text)[module.places[name].line - 1]
    return without_proof(module, name) if name in module.trees else ""


def hover(document: Document, offset: int) -> lsp.Hover | None:
    found = _occurrence(document, offset)
    parts = [_fenced(text, "nfl") for text in (_about(document, offset, found) if found else ()) if text]
    line = document.position(offset).line + 1
    point = goals_at(document.module, line)
    if point and (point.line > point.statement.place.line or not parts):
        _place, _step, *goals = proof_point(point, "")
        parts.append(_fenced(as_text(goals), "text"))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n---\n".join(parts))) if parts else None


def _about(document: Document, offset: int, found: Occurrence) -> Iterator[str]:
    text = " ".join(document.text[found.span.start : found.span.end].split())
    if found.type:
        yield f"{text if len(text) <= 60 else text[:57] + '...'}: {found.type}"
    if found.definition and (owner := _owner(document, found.definition)):
        if found.definition == Location(owner.file, 1) and owner is not document.module:
            yield f'# {Path(owner.file).name}\n"""{owner.doc}"""' if owner.doc else ""
        yield from (
            declared_text(owner, it) for it, place in owner.places.items() if place == found.definition
        )
    elif (
        (head := re.match(r"\w+", text))
        and offset <= found.span.start + head.end()
        and head[0] in BUILTIN_USAGE
    ):
        yield "# built in: " + BUILTIN_USAGE[head[0]].replace("`", "")


def _fenced(text: str, language: str) -> str:
    """With a fence that the text cannot close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def definition(document: Document, offset: int) -> tuple[Path, lsp.Range] | None:
    found = _occurrence(document, offset)
    if not (found and found.definition and (owner := _owner(document, found.definition))):
        return None
    there = Document(owner, document.codec)
    start = there.offset_of(found.definition)
    name = re.compile(r"\w*").match(there.text, start)
    return Path(owner.file), there.range(Span(start, name.end() if name and start else start))


def outline(document: Document) -> list[lsp.DocumentSymbol]:
    module, symbols = document.module, []
    for name, place in sorted(module.places.items(), key=lambda item: item[1].line):
        tree = module.trees.get(name)
        at = tree.name if tree else document.span(place, len(name))
        if isinstance(tree, s.Statement):
            kind, detail = lsp.SymbolKind.Method, tree.kind
        else:
            kind, detail = (lsp.SymbolKind.Function, "def") if tree else (lsp.SymbolKind.Class, "type")
        whole = document.trimmed(tree) if tree else at
        symbols.append(lsp.DocumentSymbol(name, kind, document.range(whole), document.range(at), detail))
    return symbols
