"""One run of `symnfl verify`, or one after every edit."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from symnfl.errors import InputError, refuse
from symnfl.present.blocks import Line, counted
from symnfl.present.progress import Abandoned, Listing, Progress
from symnfl.present.terminal import say
from symnfl.present.views.verdicts import Requirement, exit_status
from symnfl.registry.coq_folder import CoqFolder
from symnfl.registry.lookup import find_files
from symnfl.registry.options import Options
from symnfl.registry.queries import QueryFolder
from symnfl.registry.results import Verification
from symnfl.registry.snapshot import snapshot
from symnfl.registry.verify import open_workers, verify_paths, verify_statements

if TYPE_CHECKING:
    from symnfl.logic.declarations import Statement
    from symnfl.registry.cluster import Cluster
    from symnfl.registry.pool import Pool

_MILLISECONDS_BETWEEN_LOOKS = 2000  # for the edits that send no event, as on a network disk


def verified(statements: Sequence[Statement], options: Options | None = None) -> Verification:
    """For the commands that show results in their own way. Bad input is raised."""
    with Progress() as progress:
        verification = verify_statements(statements, options or Options(), progress)
    refuse(verification.errors)
    return verification


@contextmanager
def _watching(paths: Sequence[Path]) -> Iterator[threading.Event]:
    """An event that is set once any file that a run could read has changed."""
    from watchfiles import watch

    def follow() -> None:
        folders = filter(os.path.isdir, {*(Path(file).parent for file in before), *paths})
        try:
            for _ in watch(
                *folders,
                watch_filter=None,
                recursive=False,
                ignore_permission_denied=True,
                stop_event=edited,
                rust_timeout=_MILLISECONDS_BETWEEN_LOOKS,
                yield_on_timeout=True,
            ):
                if snapshot(find_files(paths)[0]) != before:
                    edited.set()
        finally:
            edited.set()

    before, edited = snapshot(find_files(paths)[0]), threading.Event()
    with ThreadPoolExecutor(1) as thread:
        following = thread.submit(follow)
        try:
            yield edited
        finally:
            edited.set()
    try:
        following.result()
    except FileNotFoundError:
        pass  # a folder was removed just now, which is an edit
    except OSError as error:
        raise InputError(f"--watch: cannot watch the files: {error}") from None


@dataclass(frozen=True)
class Run:
    paths: Sequence[Path]
    options: Options
    as_json: bool
    fold: bool
    require: Requirement
    queries: QueryFolder | None
    coq_folder: CoqFolder | None
    in_order: bool

    def once(self, workers: Pool | Cluster | None = None, edited: threading.Event | None = None) -> int:
        started = time.monotonic()
        listing = (
            None if self.as_json else Listing(fold=self.fold, require=self.require, in_order=self.in_order)
        )
        with listing or Progress() as watcher:
            watcher.abandon = edited
            verification = verify_paths(self.paths, self.options, watcher, workers)
        watcher.complain(*verification.errors)
        if listing:
            listing.conclude(verification, time.monotonic() - started, coq=self.options.coq)
        else:
            print(json.dumps(verification.as_json(), indent=None if edited else 2), flush=True)
        if self.queries:
            self._emit(self.queries, verification)
        if self.coq_folder and not verification.errors:  # or a part of the project would replace the whole
            self._emit_coq(self.coq_folder, verification._coq_project)
        return exit_status(verification, self.require)

    def _emit(self, queries: QueryFolder, verification: Verification) -> None:
        files = find_files(self.paths)[0]
        whole = () if self.options.only or verification.errors else files
        outdated = queries.write(verification, whole, inputs=snapshot(files))
        count = sum(len(result.queries) for result in verification.by_key.values())
        said = f"wrote {count} quer{'y' if count == 1 else 'ies'} to {queries.folder}"
        say(Line(said), console=Console(stderr=self.as_json))
        Progress().complain(*(f"warning: {path} is outdated; --force removes it" for path in outdated))

    def _emit_coq(self, destination: CoqFolder, files: Mapping[str, str]) -> None:
        destination.write(files, inputs=snapshot(find_files(self.paths)[0]))
        proofs = counted(sum("/Proofs/" in name for name in files), "proof")
        say(
            Line(f"wrote a Coq project of {proofs} to {destination.folder}"),
            console=Console(stderr=self.as_json),
        )

    def watch(self) -> int:
        """Until Ctrl-C."""
        console = Console(stderr=self.as_json)
        with open_workers(self.options) as workers:
            while True:
                with _watching(self.paths) as edited:
                    if not self.as_json:
                        console.clear()
                    try:
                        self.once(workers, edited)
                    except Abandoned:
                        workers.interrupt()
                    else:
                        say(Line(("Watching for edits. Ctrl-C stops.", "dim")), console=console)
                        while not edited.wait(1):  # on Windows an endless wait does not hear Ctrl-C
                            pass
                console.line()
