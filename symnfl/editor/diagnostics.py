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


class Verdict:
    """A result in words. They are found once, and shown again after every edit."""

    def __init__(self, result: Result) -> None:
        self.result = result
        notes = "; ".join(
            filter(None, [result.summary, "its written proof fails" * bool(result.proof_failure)])
        )
        blocks: list[Block] = [Line(result.status, notes and f": {notes}"), *remarks(result)]
        blocks += counterexample(result.counterexample) if result.counterexample else ()
        self._message = as_text(blocks)
        self._steps = []
        for step in result.proof_failures:
            _heading, *details = failures(replace(result, proof_failures=(step,)), "")
            self._steps.append((step.place, as_text([Line(f"the proof fails: {step.reason}"), *details])))

    def placed(self, document: Document, statement: Statement) -> Iterator[lsp.Diagnostic]:
        """At the statement's name, and each failure at its step. The statement may have moved since."""
        name = document.module.trees[statement.name].name
        yield _diagnostic(document, name, _severity(self.result), self.result.status, self._message)
        for place, message in self._steps:
            moved = replace(place, line=place.line + statement.place.line - self.result.line)
            yield _diagnostic(document, document.span(moved), Severity.Error, "step", message)


def pending(document: Document, statement: Statement) -> lsp.Diagnostic:
    return _diagnostic(
        document, document.module.trees[statement.name].name, Severity.Information, "verifying", "verifying"
    )


def _severity(result: Result) -> Severity:
    """Only what is settled is as quiet as a hint: `checked` is not a proof."""
    if result.exit_status() == 1:
        return Severity.Error
    if result.exit_status() or result.warnings:
        return Severity.Warning
    return Severity.Hint if result.status in ("proved", "refuted") else Severity.Information
