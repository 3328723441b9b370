"""Code actions: do what a mistake's hint says, and keep a proof that the automation found."""

import re
from collections.abc import Callable, Iterator

from lsprotocol import types as lsp

from symnfl.editor.diagnostics import Verdict, mistake
from symnfl.editor.document import Document
from symnfl.frontend.diagnostics import BadInput, Span
from symnfl.frontend.recovery import split_declarations
from symnfl.frontend.suggestions import NAME_HINTS
from symnfl.frontend.tokens import NEWLINE
from symnfl.logic.declarations import Statement

# The hints that name one text to put in the mistake's place. The others show a form, or leave a choice.
_REPLACEMENT = re.compile(
    r"did you mean `(\w+)`\?"
    r"|(?:write(?: a plain| a power with)?|compare with) `([a-z]+|not in|[-+*/%<>=!~)\]}]+)`(?:$|;|, as in)"
)
_Edit = tuple[str, Span, str]  # a title, and a text for a span


def code_actions(
    document: Document, uri: str, asked: lsp.Range, verdict_of: Callable[[Statement], Verdict | None]
) -> Iterator[lsp.CodeAction]:
    def is_asked(span: Span) -> bool:
        lines = document.range(span)
        return lines.start.line <= asked.end.line and asked.start.line <= lines.end.line

    def action(edit: _Edit, *, mends: BadInput | None = None) -> lsp.CodeAction:
        title, span, text = edit
        change = lsp.TextEdit(document.range(span), text.replace("\n", document.newline))
        return lsp.CodeAction(
            title,
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[mistake(document, mends)] if mends else None,
            edit=lsp.WorkspaceEdit({uri: [change]}),
        )

    for error in document.module.errors:
        span = document.span(error.place, error.width)
        if is_asked(span) and (edit := _hinted(document, error, span)):
            yield action(edit, mends=error)
    for statement in document.module.statements:
        span, verdict = document.trimmed(document.module.trees[statement.name]), verdict_of(statement)
        if verdict and (proof := verdict.result.found_proof) and is_asked(span):
            end = document.line_end(span.end)
            yield action(("Insert the proof that was found", Span(end, end), "\n" + proof))


def _hinted(document: Document, error: BadInput, span: Span) -> _Edit | None:
    text, here = document.text, Span(span.start, span.start)
    word_before = re.search(r"(\w+) +$", error.line_text[: error.place.column - 1][-100:])
    if word_before and NAME_HINTS.get(word_before[1]) == error.hint:
        return None  # as in `ln x`, which needs more than another word
    if match := _REPLACEMENT.match(error.hint):
        new = match[1] or match[2]
        # A word that stands for a symbol must not run into its neighbours.
        neighbours = text[span.start - 1 : span.start], text[span.end : span.end + 1]
        left, right = (" " * (new[0].isalpha() and it.isalnum()) for it in neighbours)
        return f"Write `{new}`", span, left + new + right
    if match := re.search(r"add `(import \w+)`$", error.hint):
        return f"Add `{match[1]}`", *_new_import(document, match[1])
    if re.fullmatch(r"write `[\d.]+ \* \w+`", error.hint):
        return error.hint.replace("write", "Write", 1), here, " * "
    if error.hint == "end the line with `:`":
        end = len(text[: span.start].rstrip())
        return "End the line with `:`", Span(end, end), ":"
    return ("Delete it", span, "") if error.hint == "delete it" else None


def _new_import(document: Document, line: str) -> tuple[Span, str]:
    """Before the first declaration, and the comments that stand directly above it."""
    tokens = [token for declaration in split_declarations(document.text) for token in declaration]
    first = next(i for i, it in enumerate(tokens) if it.kind not in (NEWLINE, "COMMENT", "STRING"))
    is_import = tokens[first].text == "import"
    while not is_import and first > 1 and tokens[first - 2].kind == "COMMENT":
        first -= 2
    return Span(tokens[first].start, tokens[first].start), line + ("\n" if is_import else "\n\n")
