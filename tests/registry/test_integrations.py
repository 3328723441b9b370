"""Python, Jupyter, pytest and Dask."""

import ast
import logging
import os
import runpy
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import symnfl
from symnfl.cli import pytest_plugin
from symnfl.files import write_atomically
from symnfl.registry.cluster import Cluster
from symnfl.registry.options import Options
from symnfl.registry.verify import verify_paths
from symnfl.registry.watchers import Watcher

MIXED = """
    theorem right(x: Real):
        show x * x >= 0

    nontheorem known(x: Real):
        show x > 0

    conjecture wrong(x: Prob):
        show x < 1
"""


def test_every_public_name_is_typed_and_callable():
    tree = ast.parse(Path(symnfl.__file__).read_text())
    typed = {
        alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names
    }
    assert typed - {None} == set(symnfl.__all__)
    assert all(callable(getattr(symnfl, name)) for name in symnfl.__all__)
    assert symnfl.__version__ == version("symnfl")


def test_verify_takes_a_string_or_a_path(write, engines, monkeypatch):
    monkeypatch.setattr("symnfl.registry.pool.Pool", lambda *_, **__: nullcontext(engines))
    results = symnfl.verify(MIXED)
    assert [result.status for result in results] == ["proved", "refuted", "refuted"]
    assert results["wrong"].counterexample.values == {"x": "1"}
    assert not results and "right" in results
    assert symnfl.verify(str(write("a.nfl", MIXED)), only="right")
    page = results._repr_html_()
    assert "x &lt; 1" in page and "x < 1" not in page
    for bad in ("theorem t:\n    show 1 +\n", "absent.nfl"):
        with pytest.raises(symnfl.InputError):
            symnfl.verify(bad)


def test_pytest_collects_statements_only_when_asked(write, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def pytest_says(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "symnfl.cli.pytest_plugin"]
        return subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True).stdout

    write("a.nfl", MIXED)
    write("bad.nfl", "theorem t:\n    show 1 = 1\n")
    assert "no tests ran" in pytest_says()
    said = pytest_says("--nfl", "--continue-on-collection-errors")
    assert all(
        part in said for part in ("1 failed, 2 passed, 1 error", "a.nfl::wrong", "x = 1", "bad.nfl:2:12")
    )


def test_a_dask_cluster_survives_a_lost_worker(write):
    distributed = pytest.importorskip("distributed")

    path = write("a.nfl", "".join(f"theorem t{i}(x: Real):\n    show x * x >= {i - 20}\n" for i in range(24)))
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "silence_logs": 50,
        "threads_per_worker": 1,
    }
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        pids = [nanny.pid for nanny in cluster.workers.values()]

        class Saboteur(Watcher):
            def finished(self, result):
                if len(pids) == 2:
                    psutil.Process(pids.pop()).kill()

        results = verify_paths([path], Options(scheduler=cluster.scheduler_address, cache=False), Saboteur())
    assert len(pids) == 1
    assert [result.status for result in results] == ["proved"] * 21 + ["refuted"] * 3


def test_an_absent_scheduler_is_bad_input(write, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("symnfl.registry.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(symnfl.InputError, match="cannot connect"):
            symnfl.verify(MIXED, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def sleep_in(pid_file):
    write_atomically(pid_file, str(os.getpid()))
    time.sleep(600)


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_a_cluster_stops_the_jobs_that_nobody_waits_for_and_reports_a_lost_scheduler(tmp_path, caplog):
    distributed = pytest.importorskip("distributed")

    def started(cluster, name):
        job = cluster.submit(sleep_in, tmp_path / name, timeout=None)
        assert eventually((tmp_path / name).exists)
        return job, psutil.Process(int((tmp_path / name).read_text()))

    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **settings) as local:
        with Cluster(local.scheduler_address) as cluster:
            _, process = started(cluster, "interrupted")
            cluster.interrupt()
            assert eventually(lambda: not process.is_running())
            _, process = started(cluster, "left")
        assert eventually(lambda: not process.is_running())
        with Cluster(local.scheduler_address) as cluster:
            job, process = started(cluster, "orphaned")
            logging.getLogger("distributed.client").addHandler(caplog.handler)
            local.close()
            assert "the connection was lost" in str(job.exception(60))
            with pytest.raises(symnfl.InputError, match="the connection was lost"):
                cluster.submit(abs, 1, timeout=None)
        logging.getLogger("distributed.client").removeHandler(caplog.handler)
        assert eventually(lambda: not process.is_running())
    assert not [r for r in caplog.records if r.name == "distributed.client" and r.exc_info]


def test_an_old_pytest_is_left_alone_until_it_is_asked(monkeypatch):
    monkeypatch.delattr(pytest, "StashKey")
    plugin = runpy.run_path(pytest_plugin.__file__)
    assert {name for name in plugin if name.startswith("pytest_")} == {"pytest_addoption", "pytest_configure"}
    plugin["pytest_configure"](SimpleNamespace(getoption=lambda _: False))
    with pytest.raises(pytest.UsageError, match="pytest 7"):
        plugin["pytest_configure"](SimpleNamespace(getoption=lambda _: True))


def hang_or_confirm(query, strategy):
    time.sleep(0 if strategy else 600)
    return "confirmed"


def test_a_second_solver_that_runs_away_is_stopped_and_tried_another_way(write, run, monkeypatch):
    pytest.importorskip("cvc5")
    monkeypatch.setattr("symnfl.registry.tasks.run_cross_check", hang_or_confirm)
    monkeypatch.setattr("symnfl.registry.verification_job._SECONDS_A_STRATEGY", 2)
    path = write("a.nfl", "lemma a(x: Real, y: Real):\n    assume x < y\n    show x < y + 1\n")
    check = run(path, cross_check=True, cache=False).cross_check
    assert check.confirmed and not check.undecided
