"""Mistakes and verdicts, each at its place in the text."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lsprotocol import types as lsp
from lsprotocol.types import DiagnosticSeverity as Severity

from symnfl.editor.document import Document
from symnfl.frontend.diagnostics import BadInput, Span, shortened
from symnfl.frontend.names import with_imports
from symnfl.logic.declarations import Location, Statement
from symnfl.present.blocks import Block, Line
from symnfl.present.terminal import as_text
from symnfl.present.views.counterexamples import counterexample
from symnfl.present.views.verdicts import failures, remarks
from symnfl.registry.results import Result


def _diagnostic(document: Document, at: Span, severity: Severity, code: str, message: str) -> lsp.Diagnostic:
    return lsp.Diagnostic(document.range(at), message, severity, code, source="symnfl")


def mistake(document: Document, error: BadInput) -> lsp.Diagnostic:
    message = shortened(error.message) + (error.hint and f"\nhint: {shortened(error.hint)}")
    return _diagnostic(document, document.span(error.place, error.width), Severity.Error, "mistake", message)


def mistakes(document: Document) -> Iterator[lsp.Diagnostic]:
    """Its own, those of its imports, and what is not checked because of them."""
    module = document.module
    yield from (mistake(document, error) for error in module.errors)
    for imported in module.imports:
        if errors := [error for below in with_imports(imported) for error in below.errors]:
            at = next(
                it.span for it in module.source_map.values() if it.definition == Location(imported.file, 1)
            )
            where = f"{Path(errors[0].place.file).name}:{errors[0].place.line}"
            yield _diagnostic(
                document, at, Severity.Error, "mistake", f"{where}: {shortened(errors[0].message)}"
            )
    for name in module.skipped:
        yield _diagnostic(
            document, name, Severity.Warning, "skipped", "not checked, as it depends on a mistake"
        )


def verdict(document: Document, statement: Statement, result: Result | None) -> Iterator[lsp.Diagnostic]:
    """The verdict at the statement's name, and each failure at its step."""
    name = document.module.trees[statement.name].name
    if result is None:
        yield _diagnostic(document, name, Severity.Hint, "verifying", "verifying")
        return
    notes = "; ".join(filter(None, [result.summary, "its written proof fails" * bool(result.proof_failure)]))
    blocks: list[Block] = [Line(result.status, notes and f": {notes}"), *remarks(result)]
    blocks += counterexample(result.counterexample) if result.counterexample else ()
    yield _diagnostic(document, name, _severity(result), result.status, as_text(blocks))
    for step in result.proof_failures:
        _heading, *details = failures(replace(result, proof_failures=(step,)), "")
        place = replace(step.place, line=step.place.line + statement.place.line - result.line)
        message = as_text([Line(f"the proof fails: {step.reason}"), *details])
        yield _diagnostic(document, document.span(place), Severity.Error, "step", message)


def _severity(result: Result) -> Severity:
    """Only what is settled is as quiet as a hint: `checked` is not a proof."""
    if result.exit_status() == 1:
        return Severity.Error
    if result.exit_status() or result.warnings:
        return Severity.Warning
    return Severity.Hint if result.status in ("proved", "refuted") else Severity.Information
