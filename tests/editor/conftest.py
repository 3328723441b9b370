"""A real server, driven through pytest-lsp's client."""

import asyncio
import itertools
import sys
import textwrap

import psutil
import pytest_asyncio
import pytest_lsp
from lsprotocol import types as lsp

PATIENCE = 60  # seconds; only a failing test waits so long


def utf16(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Buffer:
    def __init__(self, client, uri):
        self.client, self.uri, self.text = client, uri, None
        self.id, self._versions = lsp.TextDocumentIdentifier(uri), itertools.count()

    def write(self, text):
        is_new, self.text, self.version = self.text is None, text, next(self._versions)
        if is_new:
            item = lsp.TextDocumentItem(self.uri, "nfl", self.version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            identifier = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(identifier, [change]))
        return self

    def replace(self, old, new):
        assert old in self.text
        return self.write(self.text.replace(old, new, 1))

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def until(self, condition=lambda found: True):
        """The diagnostics of the present text, once they meet the condition."""
        async with asyncio.timeout(PATIENCE):
            while True:
                latest = self.client.published.get(self.uri)
                if latest and latest.version == self.version and condition(latest.diagnostics):
                    return list(latest.diagnostics)
                await asyncio.sleep(0.01)

    async def settled(self):
        return await self.until(lambda found: all(it.code != "verifying" for it in found))

    def codes(self, found):
        return {self.at(it.range): it.code for it in found}

    def position(self, marked):
        """Where the `|` is in the first occurrence of this text."""
        before = self.text[: self.text.index(marked.replace("|", "")) + marked.index("|")]
        return lsp.Position(before.count("\n"), utf16(before.rpartition("\n")[2]))

    def _offset(self, position):
        lines = self.text.split("\n")
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start)

    def at(self, range_):
        return self.text[self._offset(range_.start) : self._offset(range_.end)]

    async def hover(self, marked):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.position(marked)))
        return found and found.contents.value

    async def definition(self, marked):
        params = lsp.DefinitionParams(self.id, self.position(marked))
        return await self.client.text_document_definition_async(params)

    async def completions(self, marked):
        params = lsp.CompletionParams(self.id, self.position(marked))
        return {item.label: item for item in await self.client.text_document_completion_async(params)}

    async def actions(self, range_):
        params = lsp.CodeActionParams(self.id, range_, lsp.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    def apply(self, action):
        (edit,) = action.edit.changes[self.uri]
        start, end = self._offset(edit.range.start), self._offset(edit.range.end)
        return self.write(self.text[:start] + edit.new_text + self.text[end:])


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.buffers = client, folder, []
        self.server = psutil.Process(client._server.pid)

    def open(self, text, name="a.nfl", uri=None):
        """A buffer that has never been saved."""
        self.buffers.append(Buffer(self.client, uri or (self.folder / name).as_uri()))
        return self.buffers[-1].write(textwrap.dedent(text).lstrip("\n") if text[:1] == "\n" else text)


def new_client():
    client = pytest_lsp.LanguageClient(converter_factory=pytest_lsp.client.default_converter)
    client.published = {}

    @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def note(params):
        client.published[params.uri] = params

    @client.feature(lsp.WINDOW_SHOW_MESSAGE)
    def complain(params):
        client.messages.append(params)

    return client


async def started():
    config = pytest_lsp.ClientServerConfig([sys.executable, "-m", "symnfl", "lsp"], new_client)
    client = await config.start()
    await client.initialize_session(lsp.InitializeParams(lsp.ClientCapabilities()))
    return client


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_client():
    """One server for a file's tests, since starting it costs more than most of them."""
    client = await started()
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_client, tmp_path):
    yield (editor := Editor(shared_client, tmp_path))
    for buffer in editor.buffers:
        buffer.close()
    assert shared_client.messages == []


@pytest_asyncio.fixture(loop_scope="module")
async def own_editor(tmp_path):
    """With a server that the test may end."""
    client = await started()
    yield (editor := Editor(client, tmp_path))
    if editor.server.is_running():
        editor.server.kill()
    await client.stop()
