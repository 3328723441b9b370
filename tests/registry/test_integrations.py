"""Python, Jupyter, pytest and Dask."""

import ast
import socket
import subprocess
import sys
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path

import pytest

import symnfl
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


def test_pytest_collects_statements_only_when_asked(write, tmp_path):
    def pytest_says(*arguments):
        # Named here too, so that the test does not depend on when symnfl was installed.
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:symnfl", "-p", "symnfl.cli.pytest_plugin"]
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
    import psutil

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
