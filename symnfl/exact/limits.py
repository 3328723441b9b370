"""Where the evaluator stops. Limits count work and size, never time, so they do not depend on the machine."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

DEFAULT_WORK = 10_000_000  # steps; a step is one operation on small numbers
MAX_DIGITS = 100_000  # of a numerator or denominator
MAX_BITS = 332_193
MAX_ELEMENTS = 1 << 22  # of a sequence, or of a type that is run through
MAX_DEGREE = 128  # of a polynomial
MAX_PRECISION = 1 << 14  # bits of an interval
MAX_WRITTEN = 200_000  # operations in the expression for an irrational number
MAX_FRAMES = 50_000  # of Python's stack: a few thousand levels of a recursive definition


class Undecided(Exception):
    """The value exists, but exact methods did not find it. The message says why."""


class TooLarge(Undecided):
    """A limit was reached."""


class Meter:
    """The work that is left."""

    __slots__ = ("left", "work")

    def __init__(self, work: int = DEFAULT_WORK) -> None:
        self.work = self.left = work

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise self.exhausted()

    def exhausted(self) -> TooLarge:
        return TooLarge(f"exact evaluation needs more than {self.work:,} steps")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Charges `spend` to this meter, and turns a full stack into `TooLarge`."""
        token, frames = _METER.set(self), sys.getrecursionlimit()
        sys.setrecursionlimit(max(frames, MAX_FRAMES))
        try:
            yield
        except RecursionError:
            raise TooLarge("the recursion is too deep to evaluate") from None
        finally:
            sys.setrecursionlimit(frames)
            _METER.reset(token)


_METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def unmetered() -> Iterator[None]:
    """For an oracle, which has a budget of its own."""
    token = _METER.set(None)
    try:
        yield
    finally:
        _METER.reset(token)


def spend(steps: int) -> None:
    meter = _METER.get()
    if meter is not None:
        meter.spend(steps)


def allow_bits(bits: int) -> None:
    """Refuses a number of this size, or pays for it: Python's gcd takes quadratic time."""
    if bits > MAX_BITS:
        raise TooLarge(f"a number has more than {MAX_DIGITS:,} digits")
    spend((bits >> 8) + 2 * (bits >> 10) ** 2)


def allow_degree(degree: int) -> None:
    if degree > MAX_DEGREE:
        raise TooLarge(f"exact algebra needs a polynomial of degree above {MAX_DEGREE}")
