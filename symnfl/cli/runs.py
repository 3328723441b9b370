"""One run of `symnfl verify`, or one after every edit."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from symnfl.cli.verdicts import Listing, Progress, say
from symnfl.registry.lookup import find_files
from symnfl.registry.options import Options
from symnfl.registry.snapshot import snapshot
from symnfl.registry.verify import open_workers, verify_paths

if TYPE_CHECKING:
    from symnfl.registry.cluster import Cluster
    from symnfl.registry.pool import Pool

_SECONDS_BETWEEN_LOOKS = 0.25


class _Edited(Exception):
    """The run is out of date."""


class _Edits:
    """Tells whether any file that a run could read has changed since this was made."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._before, self._looked = self._state(), time.monotonic()

    def _state(self) -> object:
        return snapshot(find_files(self._paths)[0])

    def check(self) -> None:
        if time.monotonic() - self._looked >= _SECONDS_BETWEEN_LOOKS:
            if self._state() != self._before:
                raise _Edited
            self._looked = time.monotonic()


@dataclass(frozen=True)
class Run:
    paths: Sequence[Path]
    options: Options
    as_json: bool
    fold: bool
    require_proved: bool
    emit_to: Path | None
    force: bool

    def once(self, workers: Pool | Cluster | None = None, check: Callable[[], None] | None = None) -> int:
        started, console = time.monotonic(), Console()
        if self.emit_to:
            from symnfl.registry.queries import emit_queries, make_folder

            make_folder(self.emit_to)
        listing = (
            None if self.as_json else Listing(console, fold=self.fold, require_proved=self.require_proved)
        )
        with listing or Progress() as watcher:
            watcher.while_waiting = check
            verification = verify_paths(self.paths, self.options, watcher, workers)
        watcher.complain(verification.errors)
        if listing:
            listing.conclude(verification, time.monotonic() - started)
        else:
            print(json.dumps(verification.as_json(), indent=None if check else 2), flush=True)
        if self.emit_to:
            count = emit_queries(verification, self.emit_to, overwrite=self.force)
            say(
                Console(stderr=self.as_json),
                f"wrote {count} quer{'y' if count == 1 else 'ies'} to {self.emit_to}",
            )
        return verification.exit_status(self.require_proved)

    def watch(self) -> int:
        """Until Ctrl-C."""
        console = Console(stderr=self.as_json)
        with open_workers(self.options) as workers:
            while True:
                edits, finished = _Edits(self.paths), False
                if not self.as_json:
                    console.clear()
                try:
                    self.once(workers, edits.check)
                    finished = True
                    say(console, ("Watching for edits. Ctrl-C stops.", "dim"))
                    while True:
                        time.sleep(_SECONDS_BETWEEN_LOOKS)
                        edits.check()
                except _Edited:
                    if not finished:
                        workers.interrupt()
                    time.sleep(0.05)  # an editor may still be writing
                    say(console)
