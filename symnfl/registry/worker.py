"""The inside of a worker process: its limits, and the loop that runs jobs. `pool` is the outside."""

import ctypes
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, Literal

from symnfl.errors import InputError
from symnfl.limits import WORKER_FRAMES, collect_garbage_less_often, make_room_for_deep_terms
from symnfl.registry.serialize import pack

STACK_BYTES = 250 << 20  # Windows allows a thread less than 256 MiB
OUT_OF_MEMORY = 86  # the exit status of a worker that finds itself over its cap
_PR_SET_PDEATHSIG = 1

Tag = Literal["ready", "progress", "returned", "raised", "memory", "depth"]

_to_parent: IO[bytes] | None = None


def write_message(stream: IO[bytes], message: bytes) -> None:
    """The other side reads it with `pickle.load`, and so has all of it before any of it can fail to load."""
    pickle.dump(message, stream)
    stream.flush()


def _send(tag: Tag, value: object = None) -> None:
    if _to_parent is not None:
        write_message(_to_parent, pack((tag, value)))


def send_progress(value: object) -> None:
    """From within a job, say how far it has come, in case it is lost. Outside a worker, do nothing."""
    _send("progress", value)


def _die_with(parent: int) -> None:
    # Elsewhere the closed pipe ends the worker, as soon as the job lets another thread run.
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)


def _cap_memory(limit: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # a lower cap is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

    def watch() -> None:
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < limit:
            time.sleep(0.1)
        os._exit(OUT_OF_MEMORY)

    if sys.platform == "darwin":  # it ignores the cap, and counts ru_maxrss in bytes
        threading.Thread(target=watch, daemon=True).start()


def _portable(error: Exception) -> Exception:
    """The error in a form that the parent can unpickle, with where it happened."""
    trace = "".join(traceback.format_exception(error, limit=-30))
    try:
        copy: Exception = pickle.loads(pack(error))
    except Exception:
        copy = InputError(str(error)) if isinstance(error, InputError) else RuntimeError(repr(error))
    if not isinstance(error, InputError):
        copy.add_note(trace)
    return copy


def _run(job: bytes) -> None:
    failure: tuple[Tag, Any]
    try:
        function, arguments = pickle.loads(job)
        return _send("returned", function(*arguments))
    except MemoryError:
        failure = ("memory", None)
    except RecursionError:
        failure = ("depth", None)
    except Exception as error:
        failure = ("memory", None) if "out of memory" in str(error) else ("raised", _portable(error))
    # Only now are the job's frames, and so its memory, let go.
    return _send(*failure)


def _run_jobs(jobs: queue.SimpleQueue[bytes], preload: list[str]) -> None:
    try:
        for module in preload:
            import_module(module)
        _send("ready")
        while True:
            _run(jobs.get())
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def serve(parent: int, memory: int, preload: list[str]) -> None:
    """Run the jobs that arrive on standard input, until it closes."""
    global _to_parent
    _to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the messages
    _die_with(parent)
    _cap_memory(memory)
    make_room_for_deep_terms(WORKER_FRAMES)
    collect_garbage_less_often()
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    usual = threading.stack_size(STACK_BYTES)
    threading.Thread(target=_run_jobs, args=(jobs, preload), daemon=True).start()
    threading.stack_size(usual)
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
