"""Arb has one precision for the whole process, so threads take turns with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_TURN = RLock()


@contextmanager
def at_precision(bits: int) -> Iterator[None]:
    with _TURN, ctx.workprec(bits):  # noqa: TID251
        yield
