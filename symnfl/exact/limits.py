"""Where the evaluator stops. Limits count work and size, never time, so they do not depend on the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symnfl.budget import Budget, TooLarge
from symnfl.limits import EVALUATION_FRAMES, deep_stack

DEFAULT_WORK = 10_000_000  # steps; a step is one operation on small numbers
MAX_DIGITS = 100_000  # of a numerator or denominator
MAX_BITS = 332_193
MAX_ELEMENTS = 1 << 22  # of a sequence, or of a type that is run through
MAX_DEGREE = 128  # of a polynomial
MAX_PRECISION = 1 << 14  # bits of an interval
MAX_WRITTEN = 200_000  # operations in the expression for an irrational number


_METER: ContextVar[Budget | None] = ContextVar("meter", default=None)


def evaluation_budget(work: int = DEFAULT_WORK) -> Budget:
    return Budget(work, f"exact evaluation needs more than {work:,} steps")


@contextmanager
def metered(budget: Budget | None) -> Iterator[None]:
    """Charges `spend` to this budget, and turns a full stack into `TooLarge`."""
    token = _METER.set(budget)
    try:
        with deep_stack(EVALUATION_FRAMES):
            yield
    except RecursionError:
        raise TooLarge("the recursion is too deep to evaluate") from None
    finally:
        _METER.reset(token)


def spend(steps: int) -> None:
    budget = _METER.get()
    if budget is not None:
        budget.spend(steps)


def allow_bits(bits: int) -> None:
    """Refuses a number of this size, or pays for it: Python's gcd takes quadratic time."""
    if bits > MAX_BITS:
        raise TooLarge(f"a number has more than {MAX_DIGITS:,} digits")
    spend((bits >> 8) + 2 * (bits >> 10) ** 2)


def allow_degree(degree: int) -> None:
    if degree > MAX_DEGREE:
        raise TooLarge(f"exact algebra needs a polynomial of degree above {MAX_DEGREE}")
