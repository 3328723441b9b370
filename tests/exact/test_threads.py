"""Arb's precision and Python's recursion limit belong to the whole process."""

import sys
from concurrent.futures import ThreadPoolExecutor

from flint import ctx

import symnfl
from symnfl.limits import deep_stack


def test_threads_that_evaluate_and_bound_leave_the_precision_alone():
    def work(k):
        if k % 4 == 0:
            return symnfl.bound(n=100 + k, r=3)
        return symnfl.evaluate(f"sum(floor(exp(i + 60) + sqrt({k})) for i in range(20))")

    before, interval = ctx.prec, sys.getswitchinterval()
    expected = list(map(work, range(12)))
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(work, range(12))) == expected
    finally:
        sys.setswitchinterval(interval)
    assert ctx.prec == before


def test_the_stack_stays_deep_until_the_last_thread_leaves():
    before = sys.getrecursionlimit()
    first, second = deep_stack(before + 10), deep_stack(before + 10)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert sys.getrecursionlimit() == before + 10
    second.__exit__(None, None, None)
    assert sys.getrecursionlimit() == before
