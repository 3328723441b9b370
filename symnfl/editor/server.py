"""The protocol's messages: what to check when a buffer changes, and who answers each request."""

import asyncio
import os
import sys
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from symnfl import __version__
from symnfl.editor import actions, completion, diagnostics, navigation
from symnfl.editor.buffers import BufferLoader
from symnfl.editor.document import Document
from symnfl.editor.verdicts import Verdicts
from symnfl.errors import InputError
from symnfl.frontend.diagnostics import BadInput, Source, Span
from symnfl.frontend.names import Module
from symnfl.frontend.reading import AXIOMS_FILE
from symnfl.logic.declarations import Statement

_SECONDS_AFTER_A_KEY = 0.05
_SECONDS_AFTER_A_VERDICT = 0.02  # those from the cache come all at once


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would apply a partial edit by Python's idea of a line.
        super().__init__("symnfl", __version__, lsp.TextDocumentSyncKind.Full)
        self.verdicts = Verdicts(self._publish_soon)
        self._loader = BufferLoader()
        self._documents: dict[str, Document] = {}
        self._check_due: asyncio.TimerHandle | None = None
        self._publication_due: asyncio.TimerHandle | None = None
        self._published: dict[str, lsp.PublishDiagnosticsParams] = {}

    def changed(self) -> None:
        """A buffer or a file has. They are checked once the typing pauses, or a request needs it."""
        if self._check_due:
            self._check_due.cancel()
        self._check_due = asyncio.get_running_loop().call_later(_SECONDS_AFTER_A_KEY, self._check)

    def document(self, uri: str) -> Document:
        if self._check_due:
            self._check()
        return self._documents.get(uri) or self._read(uri)

    def uri(self, path: Path) -> str:
        """As the editor knows it, if it is open."""
        return next((uri for uri in self._documents if self._path(uri) == path), path.as_uri())

    def _path(self, uri: str) -> Path:
        """A buffer with no file imports from the workspace's folder."""
        return Path(
            os.path.realpath(to_fs_path(uri) or Path(self.workspace.root_path or "", quote(uri, safe="")))
        )

    def _check(self) -> None:
        assert self._check_due
        self._check_due.cancel()
        self._check_due = None
        buffers = self.workspace.text_documents.values()
        self._loader.update({self._path(buffer.uri): buffer.source for buffer in buffers})
        self._documents = {buffer.uri: self._read(buffer.uri) for buffer in buffers}
        self.verdicts.want([it for document in self._documents.values() for it in _to_verify(document)])
        self._publish()

    def _read(self, uri: str) -> Document:
        path = self._path(uri)
        try:
            module = self._loader.check(path)
        except Exception as error:
            # Nothing could be read: the text is too long, or one of the prelude's files has a mistake.
            text = self.workspace.get_text_document(uri).source
            module = Module(Source(str(path), str(path), text))
            if not (isinstance(error, BadInput) and error.place.file == str(path)):
                message = str(error) if isinstance(error, InputError) else f"internal error: {error!r}"
                error = module.source.error(Span(0, 0), message)
            module.errors.append(error)
        return Document(module, self.workspace.position_codec)

    def _publish_soon(self) -> None:
        loop = asyncio.get_running_loop()
        self._publication_due = self._publication_due or loop.call_later(
            _SECONDS_AFTER_A_VERDICT, self._publish
        )

    def _publish(self) -> None:
        self._publication_due = None
        if self._check_due:
            return  # the places are outdated
        for uri in self._published.keys() - self._documents.keys():
            del self._published[uri]
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
        for uri, document in self._documents.items():
            found = list(diagnostics.mistakes(document))
            for statement in _to_verify(document):
                verdict = self.verdicts.get(statement)
                found += (
                    verdict.placed(document, statement)
                    if verdict
                    else [diagnostics.pending(document, statement)]
                )
            message = lsp.PublishDiagnosticsParams(uri, found, self.workspace.get_text_document(uri).version)
            if message != self._published.get(uri):
                self._published[uri] = message
                self.text_document_publish_diagnostics(message)


def _to_verify(document: Document) -> list[Statement]:
    return [] if document.module.file == str(AXIOMS_FILE) else document.module.statements


def _initialized(ls: Server, _: lsp.InitializedParams) -> None:
    ls.verdicts.warm_up()
    workspace = ls.client_capabilities.workspace
    if workspace and (watching := workspace.did_change_watched_files) and watching.dynamic_registration:
        files = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher("**/*.nfl")])
        registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, files)
        ls.client_register_capability(lsp.RegistrationParams([registration]))


def _saved(ls: Server, _: lsp.DidSaveTextDocumentParams) -> None:
    ls.verdicts.forget_doubtful()
    ls.changed()


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    document = ls.document(params.text_document.uri)
    return navigation.hover(document, document.offset(params.position))


def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    document = ls.document(params.text_document.uri)
    found = navigation.definition(document, document.offset(params.position))
    return lsp.Location(ls.uri(found[0]), found[1]) if found else None


def _outline(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    return navigation.outline(ls.document(params.text_document.uri))


def _completions(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document = ls.document(params.text_document.uri)
    return completion.completions(document, document.offset(params.position))


def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri = params.text_document.uri
    return list(actions.code_actions(ls.document(uri), uri, params.range, ls.verdicts.get))


def serve() -> None:
    """Until the editor says `exit`, or closes standard input."""
    # An answer passes through several threads, and each would wait 5 ms for the one that reads the cache.
    sys.setswitchinterval(0.0005)
    server = Server()
    server.feature(lsp.INITIALIZED)(_initialized)
    for change in (
        lsp.TEXT_DOCUMENT_DID_OPEN,
        lsp.TEXT_DOCUMENT_DID_CHANGE,
        lsp.TEXT_DOCUMENT_DID_CLOSE,
        lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    ):
        server.feature(change)(lambda _: server.changed())
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION)(_completions)
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)(_code_actions)
    try:
        server.start_io()
    finally:
        server.verdicts.close()
