"""How long an editor's user waits in a file of 100 statements, beside the command line.

    python benchmarks/editor.py [ROUNDS]

Each figure is the median wall-clock time from an edit, over ROUNDS edits (or 9) that no cache has seen.
It fails if a mistake takes a quarter longer than a warm `verify`, or the edited statement's verdict longer
than under `--watch`. The other 99 may cite that statement, so their verdicts are renewed too.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from edit_loop import cold_and_warm, statements
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

SYMNFL = [sys.executable, "-m", "symnfl"]
TEXT = statements(100)
PAUSE = 1  # seconds between edits, as when one reads the answer


def edited(number):
    """The first statement, whose verdict `--watch` prints first, with another bound."""
    return TEXT.replace("== 2\n", f"<= {number + 3}\n", 1)


def medians(rows):
    return [median(column) for column in zip(*rows, strict=True)]


def under_watch(file, numbers):
    def read_until(text):
        next(line for line in watch.stdout if text in line)

    times = []
    with subprocess.Popen([*SYMNFL, "verify", "--watch", file], stdout=subprocess.PIPE, text=True) as watch:
        read_until("Watching for edits")
        for number in numbers:
            time.sleep(PAUSE)
            started = time.perf_counter()
            file.write_text(edited(number))
            read_until(" s2 ")
            first = time.perf_counter() - started
            read_until("Watching for edits")
            times.append((first, time.perf_counter() - started))
        watch.terminate()
    return medians(times)


async def in_an_editor(file, numbers):
    client, published, versions = LanguageClient("benchmark", "1"), asyncio.Queue(), count(1)
    latest = None
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))

    async def until(version, is_awaited):
        nonlocal latest
        while latest is None or latest.version != version or not is_awaited(latest.diagnostics):
            latest = await published.get()

    async def after(text, *awaited):
        await asyncio.sleep(PAUSE)
        started, document = (
            time.perf_counter(),
            lsp.VersionedTextDocumentIdentifier(next(versions), file.as_uri()),
        )
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        times = []
        for is_awaited in awaited:
            await until(document.version, is_awaited)
            times.append(time.perf_counter() - started)
        return times

    def first_is_settled(found):
        return found[0].code in ("proved", "refuted")

    def is_settled(found):
        return len(found) == 100 and all(it.code in ("proved", "refuted") for it in found)

    await client.start_io(*SYMNFL, "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    client.text_document_did_open(
        lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(file.as_uri(), "nfl", 0, TEXT))
    )
    await until(0, is_settled)
    times = []
    for number in numbers:
        broken = TEXT.replace("== 2\n", f"<= typo{number}\n", 1)
        mistake = await after(broken, lambda found: found[0].code == "mistake")
        times.append(mistake + await after(edited(number), first_is_settled, is_settled))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return medians(times)


def main():
    rounds = int(sys.argv[1]) if sys.argv[1:] else 9
    with tempfile.TemporaryDirectory() as scratch:
        file, cache = Path(scratch, "work", "many.nfl"), Path(scratch, "cache")
        os.environ["SYMNFL_CACHE_DIR"] = str(cache)
        file.parent.mkdir()
        file.write_text(TEXT)
        warm = cold_and_warm(cache, "verify", file)[1]
        watch, watch_all = under_watch(file, range(rounds))
        mistake, verdict, every = asyncio.run(in_an_editor(file, range(rounds, 2 * rounds)))
    print(f"a mistake shows after  {mistake:5.2f} s; a warm verify takes     {warm:5.2f} s")
    print(f"a verdict shows after  {verdict:5.2f} s; under verify --watch in {watch:5.2f} s")
    print(f"all 100 show after     {every:5.2f} s; under verify --watch in {watch_all:5.2f} s")
    sys.exit(mistake > 1.25 * warm or verdict > watch)


if __name__ == "__main__":
    main()
