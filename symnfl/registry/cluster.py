"""The same jobs on a Dask cluster. Each runs in a killable process of ours, beside the Dask worker."""

import pickle
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache, partial
from typing import Any

from symnfl.errors import InputError, MissingExtra
from symnfl.registry.cache import code_digest
from symnfl.registry.pool import Job, NoWorkers, Pool, WorkerLost, pack_job
from symnfl.registry.serialize import pack
from symnfl.registry.tasks import ENGINE_MODULES

_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 120


@cache
def _local_pool() -> Pool:
    return Pool(1 << 10, preload=ENGINE_MODULES)  # it grows only with the Dask worker's threads


def _run_remotely(packed: bytes, timeout: float | None, code: str) -> bytes:
    if code != code_digest():
        raise NoWorkers("--scheduler: the cluster has another version of symnfl; install this one there")
    job = _local_pool().submit_packed(packed, timeout)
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
        self._futures: dict[Job[Any], Any] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._give_up_without_workers, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._client.close()

    def warm_up(self) -> None:
        """The cluster is running already."""

    def interrupt(self) -> None:
        self._client.cancel(list(self._futures.values()))

    def submit(self, function: Callable[..., Any], *arguments: object, timeout: float | None) -> Job[Any]:
        job: Job[Any] = Job()
        job.set_running_or_notify_cancel()
        packed = pack_job(function, arguments)
        future = self._futures[job] = self._client.submit(
            _run_remotely, packed, timeout, code_digest(), pure=False
        )
        future.add_done_callback(partial(self._deliver, job))
        return job

    def _deliver(self, job: Job[Any], future: Any) -> None:
        # Dask runs a lost worker's jobs again. What still fails here failed on several, or was cancelled.
        try:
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
