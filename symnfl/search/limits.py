"""How large a ground formula may be."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NODES = 1_000_000  # of one ground statement
MAX_VARIABLES = 20_000
MAX_ELEMENTS = 1 << 20  # of a type, range or sequence that is run through
MAX_BITS = 332_193  # of a number: 100,000 digits
MAX_DEGREE = 2_000
MAX_FRAMES = 20_000


@contextmanager
def deep_stack() -> Iterator[None]:
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, MAX_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
