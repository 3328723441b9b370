"""Worker processes that can be killed: for work that may run for ever, or eat all the memory.

    with Pool() as pool:
        answer = pool.call(function, argument, timeout=60)

The function is defined at the top of an importable module, and its arguments and result can be pickled.
Workers are fresh interpreters, not forks, so that a notebook or a script with no main guard can start them.
They do not hear Ctrl-C: the parent does, and leaving the `with` block kills them.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import psutil

from symnfl.errors import InputError
from symnfl.registry.serialize import pack
from symnfl.registry.worker import OUT_OF_MEMORY, write_message

MEMORY_BYTES = 2 << 30

_T = TypeVar("_T")
_START = (
    "import json, sys; sys.path[:], settings = json.loads(sys.argv[1]);"
    "from symnfl.registry.worker import serve; serve(*settings)"
)
# One hash seed makes the work repeatable. The others keep idle threads and arenas out of the memory cap.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
# Each query makes and frees a z3 context. Without these, glibc maps that memory afresh every time.
_ENVIRONMENT |= {"MALLOC_TRIM_THRESHOLD_": str(128 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}


@dataclass(eq=False)
class WorkerLost(Exception):
    """A job did not finish. The pool lives on. `progress` is the last value that the job sent, if any."""

    cause: Literal["time", "memory", "depth", "death"]
    reason: str
    progress: Any = None

    def __str__(self) -> str:
        return self.reason


class NoWorkers(InputError):
    """No job can run, so the whole run ends."""


class Job(Future[_T]):
    seconds = 0.0  # how long it ran, not counting its wait for a worker


def pack_job(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    return pack((function, arguments), whole=arguments)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """One process. On Linux it dies with the thread that starts it, which lives until the pool closes."""

    def __init__(self, preload: Sequence[str]) -> None:
        self._ready = self._timed_out = False
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._scratch = tempfile.TemporaryDirectory(
            ignore_cleanup_errors=True
        )  # a killed job cannot clean up
        settings = json.dumps([list(map(str, sys.path)), [os.getpid(), MEMORY_BYTES, list(preload)]])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=os.environ | _ENVIRONMENT | {"TMPDIR": self._scratch.name},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def usable(self) -> bool:
        # The engines' caches grow from job to job, and must not use up the next job's memory.
        return not self._timed_out and self.process.poll() is None and self._resident() < MEMORY_BYTES // 4

    def _resident(self) -> int:
        """Its memory in bytes."""
        with suppress(psutil.Error):
            return psutil.Process(self.process.pid).memory_info().rss
        return 0

    def run(self, job: Job[Any], packed: bytes, timeout: float | None) -> Any:
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(min(timeout or 0, threading.TIMEOUT_MAX), self._time_out)
        alarm.daemon = True
        started = progress = None
        try:
            if not self._ready:
                pickle.load(self.process.stdout)
                self._ready = True
            started = time.monotonic()
            if timeout is not None:
                alarm.start()
            write_message(self.process.stdin, packed)
            while (message := pickle.loads(pickle.load(self.process.stdout)))[0] == "progress":
                progress = message[1]
        except (EOFError, OSError, pickle.UnpicklingError):
            message = (self._cause_of_death(), None)
        except BaseException:
            self.kill()  # its next message would be taken for another job's answer
            raise
        finally:
            alarm.cancel()
            job.seconds = time.monotonic() - started if started else 0.0
        tag, value = message
        if tag == "returned":
            return value
        if tag == "raised":
            raise value
        self.kill()
        raise WorkerLost(tag, self._describe(tag), progress)

    def _time_out(self) -> None:
        self._timed_out = True
        self._kill_with_children()

    def _kill_with_children(self) -> None:
        """A job may have started a program, such as coqc. A worker leads a process group of its own."""
        if sys.platform != "win32" and self.process.poll() is None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()

    def _stderr_tail(self) -> str:
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - 2000))
        return self._stderr.read().decode(errors="replace").strip()

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        if self._timed_out:
            return "time"
        # Native libraries abort when an allocation fails, each in its own words.
        out_of_memory = any(sign in self._stderr_tail().lower() for sign in ("alloc", "memory"))
        return "memory" if out_of_memory or self.process.returncode == OUT_OF_MEMORY else "death"

    def _describe(self, cause: str) -> str:
        if cause == "time":
            return "the time ran out"
        if cause == "memory":
            return f"the work needs more than a worker's {MEMORY_BYTES / 2**30:.2g} GB of memory"
        if cause == "depth":
            return "the terms are nested too deeply"
        status = self.process.returncode
        how = f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
        return ": ".join([f"the worker process {how}", *self._stderr_tail().splitlines()[-1:]])

    def kill(self) -> None:
        self._kill_with_children()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        for stream in (self.process.stdin, self.process.stdout, self._stderr):
            with suppress(OSError):
                assert stream
                stream.close()
        self._scratch.cleanup()


class Pool(AbstractContextManager["Pool"]):
    """Up to `size` workers (by default one a core), started as jobs arrive, each with `preload` imported."""

    def __init__(self, size: int | None = None, *, preload: Sequence[str] = ()) -> None:
        self.size = size or available_cores()
        self._preload = preload
        self._threads = ThreadPoolExecutor(self.size)  # each waits on one worker
        self._lock = threading.Lock()
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._closed = False

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(
        self, function: Callable[..., _T], *arguments: object, timeout: float | None = None
    ) -> Job[_T]:
        """Queue a job. Its result is the function's, or the function's exception, or `WorkerLost`."""
        return self.submit_packed(pack_job(function, arguments), timeout)

    def submit_packed(self, packed: bytes, timeout: float | None) -> Job[Any]:
        job: Job[Any] = Job()
        self._threads.submit(self._run, job, packed, timeout)
        return job

    def call(self, function: Callable[..., _T], *arguments: object, timeout: float | None = None) -> _T:
        """Run a job and wait for it. Ctrl-C kills the running jobs, and leaves the pool fit for more."""
        job = self.submit(function, *arguments, timeout=timeout)
        try:
            while not job.done():
                wait([job], timeout=0.2)  # on Windows an endless wait does not hear Ctrl-C
        except BaseException:
            if not job.cancel():
                self.interrupt()
            raise
        return job.result()

    def warm_up(self) -> None:
        """Start a worker now, so that it imports while the caller does something else."""
        self._threads.submit(lambda: self._idle.append(self._take()))

    def interrupt(self) -> None:
        """Kill every worker. Later jobs get new ones."""
        with self._lock:
            workers = list(self._workers)
        for worker in workers:
            worker.kill()

    def close(self) -> None:
        self._closed = True
        self.interrupt()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _take(self) -> _Worker:
        """An idle worker that is fit for a job, or else a new one."""
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).usable:
                    return worker
                self._workers.remove(worker)
                worker.close()
            if self._closed:
                raise WorkerLost("death", "the work was stopped")
            try:
                self._workers.add(worker := _Worker(self._preload))
            except OSError as error:
                raise WorkerLost("death", f"no worker process could be started: {error}") from None
            return worker

    def _run(self, job: Job[Any], packed: bytes, timeout: float | None) -> None:
        if not job.set_running_or_notify_cancel():
            return
        try:
            worker = self._take()
            try:
                value = worker.run(job, packed, timeout)
            finally:
                self._idle.append(worker)
        except Exception as error:
            job.set_exception(error)
        else:
            job.set_result(value)
