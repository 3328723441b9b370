"""The same jobs on a Dask cluster. Each runs in a killable process of ours, beside the Dask worker."""

import logging
import pickle
import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from typing import Any

from symnfl.errors import InputError, MissingExtra
from symnfl.registry.cache import code_digest
from symnfl.registry.pool import Job, NoWorkers, Pool, WorkerLost, pack_job
from symnfl.registry.serialize import pack
from symnfl.registry.tasks import ENGINE_MODULES

_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 120
_CLIENT_LOG = logging.getLogger("distributed.client")


@cache
def _pool_of(thread: int) -> Pool:
    return Pool(1, preload=ENGINE_MODULES)


def _is_wanted() -> bool:
    """Dask cannot stop a running task, and only marks it when its client cancels it or goes away."""
    from distributed import Status, get_worker

    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is not None and task.state != "cancelled" and worker.status != Status.closing


def _run_remotely(packed: bytes, timeout: float | None, code: str) -> bytes:
    if code != code_digest():
        raise NoWorkers("--scheduler: the cluster has another version of symnfl; install this one there")
    pool = _pool_of(threading.get_ident())
    job = pool.submit_packed(packed, timeout)
    while wait([job], timeout=0.2).not_done:
        if not _is_wanted():
            pool.interrupt()
    error = job.exception()
    return pack((None if error else job.result(), error, job.seconds))


class Cluster(AbstractContextManager["Cluster"]):
    size = 1 << 10  # how many jobs to hand over at once; Dask shares them out

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MissingExtra("--scheduler", "dask") from None
        connect: Any = Client  # it has no annotations
        try:
            self._client = connect(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"--scheduler {address}: cannot connect: {error}") from None
        self._lost = NoWorkers(f"--scheduler {address}: the connection was lost")
        self._futures: dict[Job[Any], Any] = {}
        self._closed = threading.Event()
        _CLIENT_LOG.addFilter(self._is_connected)  # it logs a lost scheduler with a traceback
        threading.Thread(target=self._give_up_without_workers, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._client.close()
        _CLIENT_LOG.removeFilter(self._is_connected)

    def _is_connected(self, *_: object) -> bool:
        return bool(self._client.status == "running")

    def warm_up(self) -> None:
        """The cluster is running already."""

    def interrupt(self) -> None:
        with self._connected():
            self._client.cancel(list(self._futures.values()))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Without its scheduler a client fails in many ways, which all mean the same."""
        if not self._is_connected():
            raise self._lost
        try:
            yield
        except (Exception, CancelledError):
            if not self._is_connected():
                raise self._lost from None
            raise

    def submit(self, function: Callable[..., Any], *arguments: object, timeout: float | None) -> Job[Any]:
        job: Job[Any] = Job()
        job.set_running_or_notify_cancel()
        packed = pack_job(function, arguments)
        with self._connected():
            future = self._client.submit(_run_remotely, packed, timeout, code_digest(), pure=False)
        self._futures[job] = future
        future.add_done_callback(partial(self._deliver, job))
        return job

    def _deliver(self, job: Job[Any], future: Any) -> None:
        # Dask runs a lost worker's jobs again. What still fails here failed on several, or was cancelled.
        try:
            with self._connected():
                value, error, job.seconds = pickle.loads(future.result())
        except NoWorkers as refusal:
            value, error = None, refusal
        except ImportError as missing:
            value, error = None, NoWorkers(f"--scheduler: install symnfl on the cluster too: {missing}")
        except BaseException as failure:
            value, error = None, WorkerLost("death", f"the cluster lost the job: {failure!r}")
        self._finish(job, value, error)

    def _finish(self, job: Job[Any], value: object, error: BaseException | None) -> None:
        if self._futures.pop(job, None) is None:
            return
        if error:
            job.set_exception(error)
        else:
            job.set_result(value)

    def _give_up_without_workers(self) -> None:
        last_seen = time.monotonic()
        while not self._closed.wait(1):
            with suppress(Exception):
                if not self._futures or self._client.nthreads():
                    last_seen = time.monotonic()
                    continue
            if time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
                reason = f"--scheduler: the cluster has had no worker for {_SECONDS_WITHOUT_WORKERS} s"
                for job in list(self._futures):
                    self._finish(job, None, NoWorkers(reason))
