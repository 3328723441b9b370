import os
import signal
import subprocess
import sys
import time
from fractions import Fraction

import psutil
import pytest

from symnfl.errors import MissingExtra
from symnfl.logic.build import number
from symnfl.logic.terms import Definition, make, reference
from symnfl.registry.pool import Pool, WorkerLost
from symnfl.registry.worker import send_progress

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process limits")


def report_then_sleep():
    send_progress("half way")
    time.sleep(600)


def count_down(n):
    return n and 1 + sum(map(count_down, [n - 1]))


def identity(value):
    return value


def hoard(megabytes):
    sys.hoarded = b"x" * (megabytes << 20)
    return os.getpid()


def refuse():
    raise MissingExtra("This", "that")


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


def test_jobs_run_in_one_other_process(pool):
    assert pool.call(os.getpid) == pool.call(os.getpid) != os.getpid()


def test_printing_does_not_garble_the_answer(pool):
    assert pool.call(os.write, 1, b"noise") == 5


def test_errors_come_back(pool):
    with pytest.raises(ZeroDivisionError):
        pool.call(Fraction, 1, 0)
    with pytest.raises(MissingExtra, match='"that" extra'):
        pool.call(refuse)


def test_deep_terms_and_long_chains_of_definitions_travel(pool):
    term = number(1)
    for _ in range(5000):
        term = make("add", term, number(1))
    for i in range(2000):
        term = reference(Definition(f"d{i}", (), term))
    assert pool.call(identity, term) is term


def test_a_job_may_recurse_deeply_but_not_for_ever(pool):
    assert pool.call(count_down, 2000) == 2000
    with pytest.raises(WorkerLost, match="too deeply"):
        pool.call(count_down, -1)


def test_a_time_out_keeps_the_last_progress(pool):
    with pytest.raises(WorkerLost) as lost:
        pool.call(report_then_sleep, timeout=2)
    assert (lost.value.cause, lost.value.progress) == ("time", "half way")


def test_a_dead_worker_costs_one_job(pool):
    doomed, next_job = pool.submit(os._exit, 7), pool.submit(abs, -1)
    assert "status 7" in str(doomed.exception())
    assert next_job.result() == 1


@linux_only
def test_memory_is_capped_at_two_gigabytes(pool):
    with pytest.raises(WorkerLost, match="2 GB"):
        pool.call(bytearray, 2 << 30)


# The sum never lets go of the interpreter's lock, as native code may not.
BUSY_SCRIPT = """
import os
from symnfl.registry.pool import Pool
with Pool(1) as pool:
    print(pool.call(os.getpid), flush=True)
    pool.call(sum, range(10 ** 15))
"""


@linux_only
@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT"])
def test_no_worker_outlives_an_unguarded_script(tmp_path, blow):
    (tmp_path / "script.py").write_text(BUSY_SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.3)
        parent.send_signal(getattr(signal, blow))
        parent.wait(60)
    deadline = time.monotonic() + 30
    try:
        while worker.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                worker.kill()
                pytest.fail("the worker outlived its parent")
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        pass


def test_a_worker_that_has_grown_is_replaced_between_jobs():
    with Pool(1) as pool:
        assert pool.call(hoard, 10) == pool.call(hoard, 600) != pool.call(os.getpid)
