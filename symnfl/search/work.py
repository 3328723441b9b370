"""How much the search may do. Work is counted, never timed, so a verdict does not depend on the load.

A unit is about a microsecond of an ordinary core.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

MAX_NODES = 1_000_000  # of one ground statement
MAX_VARIABLES = 20_000
MAX_ELEMENTS = 1 << 20  # of a type, range or sequence that is run through
MAX_BITS = 332_193  # of a number: 100,000 digits
MAX_DEGREE = 2_000
MAX_FRAMES = 20_000


class GivenUp(Exception):
    """The search cannot go on at this size. The message says why."""


class OutOfWork(GivenUp):
    def __init__(self) -> None:
        super().__init__("the work allowed for one size ran out")


class TooLarge(GivenUp):
    """This size cannot be ground, and no larger one will be tried."""


class Unsupported(GivenUp):
    """No ground formula says this."""


class Budget:
    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise OutOfWork

    @contextmanager
    def attempt(self, work: int) -> Iterator[None]:
        """Abandons the block quietly once it has spent `work`."""
        limit = self.limit
        self.limit = min(limit, self.spent + work)
        try:
            with suppress(OutOfWork):
                yield
        finally:
            self.limit = limit

    @contextmanager
    def extended(self, work: int) -> Iterator[None]:
        """The block may spend `work`, however little is left."""
        limit, self.limit = self.limit, self.spent + work
        try:
            yield
        finally:
            self.limit = limit


@contextmanager
def deep_stack() -> Iterator[None]:
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, MAX_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
