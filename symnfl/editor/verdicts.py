"""Verifies the buffers' statements in the background. An edit outdates only the work that it bears on."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import WeakKeyDictionary

from symnfl.editor.diagnostics import Verdict
from symnfl.logic.declarations import Statement
from symnfl.present.progress import Abandoned
from symnfl.registry.cache import digest
from symnfl.registry.digests import Digests
from symnfl.registry.pool import Pool, available_cores
from symnfl.registry.results import Entry, Result
from symnfl.registry.tasks import ENGINE_MODULES
from symnfl.registry.verify import verify_statements
from symnfl.registry.watchers import Watcher

_MOST_WORKERS = 4  # in each of the two pools


class _Run(Watcher):
    """The verification of some statements, by their fingerprints."""

    def __init__(
        self, statements: dict[str, Statement], deliver: Callable[["_Run", str, Result], None]
    ) -> None:
        self.unfinished = dict(statements)  # belongs to the event loop
        self.abandoned = threading.Event()
        self._statements, self._deliver, self._loop = statements, deliver, asyncio.get_running_loop()
        self._fingerprints = {statement.key: mark for mark, statement in statements.items()}

    def waiting(self) -> None:
        if self.abandoned.is_set():
            raise Abandoned

    def finished(self, result: Result) -> None:
        if mark := self._fingerprints.pop(result.key, None):
            self._loop.call_soon_threadsafe(self._deliver, self, mark, result)

    def on(self, pool: Pool) -> None:
        if self.abandoned.is_set():
            return
        try:
            verify_statements(list(self._statements.values()), watcher=self, workers=pool)
        except Abandoned:
            pool.interrupt()
            pool.warm_up()
        except Exception as error:
            for statement in self._statements.values():
                reason = f"internal error: {error!r}"
                self.finished(Result(**vars(Entry.of(statement)), status="unknown", reason=reason))


class _Runner:
    """One run at a time, on workers of its own, so that abandoning a run kills no other's job."""

    def __init__(self) -> None:
        self.pool = Pool(min(available_cores(), _MOST_WORKERS), preload=ENGINE_MODULES)
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._latest is not None and not self._latest.done()

    def start(self, run: _Run) -> None:
        self._latest = self._thread.submit(run.on, self.pool)

    def close(self) -> None:
        self._thread.shutdown()
        self.pool.close()


class Verdicts:
    """Lives on the event loop. One runner may go on with slow work while the other follows the edits."""

    def __init__(self, on_result: Callable[[], None]) -> None:
        self._on_result = on_result
        self._runners = [_Runner(), _Runner()]
        self._runs: dict[_Run, _Runner] = {}  # the oldest first
        self._fingerprints: WeakKeyDictionary[Statement, str] = WeakKeyDictionary()
        self._wanted: dict[str, Statement] = {}
        self._verdicts: dict[str, Verdict] = {}

    def warm_up(self) -> None:
        self._runners[0].pool.warm_up()

    def get(self, statement: Statement) -> Verdict | None:
        return self._verdicts.get(self._fingerprints.get(statement, ""))

    def want(self, statements: Sequence[Statement]) -> None:
        """Work on these and no others, starting with those that have just changed."""
        digests, before = Digests(), self._wanted
        self._wanted = {self._fingerprint(statement, digests): statement for statement in statements}
        self._verdicts = {mark: it for mark, it in self._verdicts.items() if mark in self._wanted}
        self._runs = {run: runner for run, runner in self._runs.items() if run.unfinished}
        going_on = [run for run in self._runs if run.unfinished.keys() <= self._wanted.keys()]
        open_ = [mark for mark in self._wanted if mark not in self._verdicts]
        if any(all(mark not in run.unfinished for run in going_on) for mark in open_):
            going_on = going_on[:1]
        self._abandon_all_but(going_on)
        due = [mark for mark in open_ if all(mark not in run.unfinished for run in going_on)]
        if due:
            run = _Run(
                {mark: self._wanted[mark] for mark in sorted(due, key=before.__contains__)}, self._take
            )
            free = [runner for runner in self._runners if runner not in self._runs.values()]
            self._runs[run] = min(free, key=lambda runner: runner.is_busy)
            self._runs[run].start(run)

    def forget_doubtful(self) -> None:
        """Those that a lost worker or a timeout may have weakened. The cache has all that was finished."""
        self._verdicts = {
            mark: it
            for mark, it in self._verdicts.items()
            if it.result.status in ("proved", "refuted") and not it.result.warnings
        }

    def close(self) -> None:
        self._abandon_all_but([])
        for runner in self._runners:
            runner.close()

    def _abandon_all_but(self, going_on: list[_Run]) -> None:
        for run in self._runs.keys() - going_on:
            run.abandoned.set()
            del self._runs[run]

    def _take(self, run: _Run, mark: str, result: Result) -> None:
        if not run.abandoned.is_set():
            del run.unfinished[mark]
            self._verdicts[mark] = Verdict(result)
            self._on_result()

    def _fingerprint(self, statement: Statement, digests: Digests) -> str:
        """Of all that its verdict depends on: its text, claim and proof, and those of all it may cite."""
        if statement not in self._fingerprints:
            own = digests.of((statement, statement.lines, statement.proof), statement.place.line)
            lemmas = sorted(self._fingerprint(lemma, digests) for lemma in statement.citable)
            self._fingerprints[statement] = digest(
                own, digests.of((statement.annotations, statement.cautions)), *lemmas
            )
        return self._fingerprints[statement]
