"""How large an input may be. Past a limit the answer is a refusal or `unknown`: see docs/limits.md."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

# The language.
FILE_BYTES = 4_000_000
IMPORT_DEPTH = 100
NESTING = 500  # brackets, blocks and operators around any part of a line; `a + b + c` counts two
NUMERAL_DIGITS = 200_000
NUMERAL_EXPONENT = 10_000  # as in `1e-30`
FIN_SIZE = 10**18
TYPE_SIZE = 500  # names and operators in one type, with its aliases written out
TERM_DEPTH = 1_000  # nesting with every `let` and `def` written out
TERM_SIZE = 1_000_000  # operations in one line, with every `let` written out
CLAUSES = 100  # the `for`s of one generator
STATEMENT_PARTS = 500  # parameters, hypotheses and claims together
INTEGRAND_STEPS = 3_000  # unfolding the functions under the integrals of one line
INFERENCE_RETRIES = 50_000  # subexpressions of one line that are read again to find their types

# Proofs.
PROOF_GOAL_SIZE = 50_000  # operations in a goal or a fact, with every `def` written out
RELATIVISED_TERMS = 2_000  # different subterms that change when a lemma is restated for a sample or a range

# Frames of Python's stack.
TERM_FRAMES = 15 * TERM_DEPTH  # a recursive walk to the bottom of the deepest term that the language accepts
SEARCH_FRAMES = 20_000
EVALUATION_FRAMES = 50_000  # a few thousand levels of a recursive definition
WORKER_FRAMES = 100_000  # a worker's thread has a stack to match


def make_room_for_deep_terms(frames: int = TERM_FRAMES) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), frames))


def collect_garbage_less_often() -> None:
    """For symnfl's own processes. At Python's usual rate, scanning live terms takes 30% of the time."""
    gc.set_threshold(100_000)


_LIMIT_LOCK = Lock()
_earlier_limits: list[int] = []  # one for each open `deep_stack`, in any thread


@contextmanager
def deep_stack(frames: int = SEARCH_FRAMES) -> Iterator[None]:
    """Raises the recursion limit for one block. Threads share the limit, so the last to leave restores it."""
    with _LIMIT_LOCK:
        _earlier_limits.append(sys.getrecursionlimit())
        make_room_for_deep_terms(frames)
    try:
        yield
    finally:
        with _LIMIT_LOCK:
            before = _earlier_limits.pop()
            if not _earlier_limits:
                sys.setrecursionlimit(before)
