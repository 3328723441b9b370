"""One worker process, started when it is first needed, and a clock for each request."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from symnfl.errors import InputError
from symnfl.logic.terms import Term
from symnfl.registry.pool import Pool, WorkerLost

DEFAULT_TIMEOUT = 120.0

_T = TypeVar("_T")


def _decide(question: Term) -> bool | None:
    from symnfl.search.decide import decide_closed

    return decide_closed(question)


class WorkerSession(AbstractContextManager["WorkerSession"]):
    def __init__(self, timeout: float = DEFAULT_TIMEOUT) -> None:
        if not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
        self.timeout = timeout
        self.pool = Pool(1)
        self.restart_clock()

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self.timeout

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        """The function's result, or `WorkerLost`."""
        if (left := self.seconds_left) <= 0:
            raise WorkerLost("time", "the time ran out")
        return self.pool.call(function, *arguments, timeout=left)

    def oracle(self, question: Term) -> bool | None:
        try:
            return self.run(_decide, question)
        except WorkerLost:
            return None
