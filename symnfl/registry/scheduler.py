"""Runs many verification jobs at once: tasks on the workers or from the cache, and lemmas first."""

from __future__ import annotations

import heapq
import queue
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from symnfl.errors import InputError
from symnfl.logic.declarations import Statement
from symnfl.registry.cache import Cache
from symnfl.registry.cluster import Cluster
from symnfl.registry.pool import Job, NoWorkers, Pool, WorkerLost
from symnfl.registry.results import Result
from symnfl.registry.serialize import pack
from symnfl.registry.tasks import Task, TaskResult
from symnfl.registry.verification_job import Steps
from symnfl.registry.watchers import Watcher


class Scheduler:
    def __init__(
        self,
        start: Callable[[Statement], Steps[Result]],
        workers: Pool | Cluster,
        cache: Cache | None,
        watcher: Watcher,
    ) -> None:
        self._start, self._workers, self._cache, self._watcher = start, workers, cache, watcher
        self.results: dict[Statement, Result] = {}
        self.errors: list[str] = []
        self.repeatable = True  # no task was cut short
        self._jobs: dict[Statement, Steps[Result]] = {}
        self._turn: dict[Statement, tuple[int, int]] = {}  # the lowest goes first, so results come in order
        self._resumable: list[tuple[tuple[int, int], Statement, object]] = []
        self._queued: list[tuple[bool, tuple[int, int], Statement, Task]] = []
        self._running: dict[Job[Any], tuple[Statement, Task]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._wanted: dict[Statement, list[Statement]] = {}
        self._waiting_for: defaultdict[Statement, list[Statement]] = defaultdict(list)

    def run(self, statements: Iterable[Statement]) -> None:
        for position, statement in enumerate(statements):
            self._open(statement, position)
        try:
            while self._jobs:
                # A worker's answer goes first, so that it does not wait behind many reads of the cache.
                if self._resumable and self._finished.empty():
                    self._resume(*heapq.heappop(self._resumable)[1:])
                else:
                    self._watcher.waiting()
                    with suppress(queue.Empty):
                        self._collect(self._finished.get(timeout=0.2))
                self._submit()
        finally:
            for job in self._running:
                job.cancel()

    def _open(self, statement: Statement, position: int) -> None:
        if statement not in self._turn:
            self._turn[statement] = (position, len(self._turn))
            self._jobs[statement] = self._start(statement)
            self._answer(statement, None)

    def _answer(self, statement: Statement, answer: object) -> None:
        heapq.heappush(self._resumable, (self._turn[statement], statement, answer))

    def _resume(self, statement: Statement, answer: object) -> None:
        try:
            need = self._jobs[statement].send(answer)
        except StopIteration as stop:
            self._close(statement, stop.value)
            return
        if not isinstance(need, Task):
            self._wanted[statement] = need
            for lemma in need:
                self._open(lemma, self._turn[statement][0])
            self._await_lemmas(statement)
        elif self._cache and (stored := self._cache.get(need.key)):
            self._answer(statement, TaskResult(stored[0], stored[1], cached=True))
        else:
            heapq.heappush(self._queued, (need.is_long, self._turn[statement], statement, need))

    def _await_lemmas(self, statement: Statement) -> None:
        missing = next((lemma for lemma in self._wanted[statement] if lemma not in self.results), None)
        if missing:
            self._waiting_for[missing].append(statement)
        else:
            self._answer(statement, [self.results[lemma] for lemma in self._wanted.pop(statement)])

    def _close(self, statement: Statement, result: Result) -> None:
        del self._jobs[statement]
        self.results[statement] = result
        self._watcher.finished(result)
        for waiter in self._waiting_for.pop(statement, ()):
            self._await_lemmas(waiter)

    def _submit(self) -> None:
        # One task more than there are workers, so that none waits for this thread.
        while self._queued and len(self._running) <= self._workers.size:
            if self._queued[0][-1].is_long and self._resumable:
                return  # a statement that is yet to be resumed may have a short task
            *_, statement, task = heapq.heappop(self._queued)
            job = self._workers.submit(task.function, *task.arguments, timeout=task.timeout)
            self._running[job] = (statement, task)
            job.add_done_callback(self._finished.put)
            running = list(self._running.values())[: self._workers.size]
            self._watcher.working([f"{task.activity} {statement.name}" for statement, task in running])

    def _collect(self, job: Job[Any]) -> None:
        statement, task = self._running.pop(job)
        error = job.exception()
        if isinstance(error, NoWorkers):
            raise error
        final = error is None and task.is_final(job.result())
        if error is None:
            done = TaskResult(job.result(), job.seconds)
            if self._cache and final:
                self._cache.put(task.key, (done.value, done.seconds), pack)
        elif isinstance(error, WorkerLost):
            done = TaskResult(error.progress, job.seconds, lost=str(error), timed_out=error.cause == "time")
        elif isinstance(error, InputError):
            message = str(error)
            placed = message if statement.place.file in message else f"{statement.place}: {message}"
            self.errors += [placed] * (placed not in self.errors)
            done = TaskResult(None, job.seconds, lost="bad input")
        else:
            self._watcher.crashed(statement.name, error)
            done = TaskResult(None, job.seconds, lost=f"internal error while {task.activity}: {error!r}")
        self.repeatable &= final
        self._answer(statement, done)
