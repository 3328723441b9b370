"""How much an engine may do, and how it gives up.

Work is counted, never timed, so a verdict does not depend on the machine's load. A unit is about a
microsecond of an ordinary core.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Undecided(Exception):
    """The answer exists, but exact methods did not find it. The message says why."""


class Unsupported(Undecided):
    """No amount of work would help."""


class TooLarge(Undecided):
    """A limit was reached."""


class OutOfWork(TooLarge):
    """A budget is spent."""


class Budget:
    __slots__ = ("complaint", "left", "limit")

    def __init__(self, limit: int, complaint: str = "the work allowed ran out") -> None:
        self.limit = self.left = limit
        self.complaint = complaint

    @property
    def spent(self) -> int:
        return self.limit - self.left

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise self.exhausted()

    def exhausted(self) -> OutOfWork:
        return OutOfWork(self.complaint)

    def allow_only(self, work: int) -> int:
        """Sets what is left, without changing what was spent. Returns how much was added."""
        added = work - self.left
        self.left, self.limit = work, self.limit + added
        return added

    @contextmanager
    def extended(self, work: int) -> Iterator[None]:
        """The block may spend `work`, however much or little is left."""
        added = self.allow_only(work)
        try:
            yield
        finally:
            self.allow_only(self.left - added)

    @contextmanager
    def attempt(self, work: int) -> Iterator[None]:
        """Abandons the block quietly once it has spent `work`, or all that is left."""
        with self.extended(min(work, self.left)), suppress(OutOfWork):
            yield
