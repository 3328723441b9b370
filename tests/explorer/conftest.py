import pickle
import sys

import pytest

from symnfl.cli.main import main
from symnfl.registry.pool import Pool

SOURCE = """
def falling(m: Int, k: Nat): Real = 1 if k <= 0 else (m - k + 1) * falling(m, k - 1)

conjecture quarter(k: Real, x: Prob):
    show x * (1 - x) <= k

conjecture cubic(x: Prob):
    show x - x ** 3 <= 1/4

conjecture even[A](D: Dist[A]):
    show all(D(a) == 1 / card(A) for a in A)

conjecture sets[A](S: A -> Bool):
    show all(a in S for a in A)

conjecture pigeons[A](D: Dist[A], n: Nat):
    assume n >= 1
    show any(D(a) >= 1 / n for a in A)
    scope A <= 3, n <= 2

conjecture heavy[A](D: Dist[A], n: Nat):
    assume card(A) <= n and n != 77
    assume all(D(x) > 0 for x in A)
    show any(D(a) >= 1 / n for a in A)
    scope A <= 3, n <= 3

conjecture learner[X](L: Seq[X * Bool] -> X -> Bool, s: Seq[X], f: X -> Bool, sum: Nat):
    let h = L([(x, f(x)) for x in s])
    assume falling(sum, 2) > 0
    show all(h(x) == f(x) for x in s)

conjecture powers(n: Nat):
    show 2 ** n <= n * n
    scope n <= 5
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mine.nfl"
    path.write_text(SOURCE)
    return path


@pytest.fixture
def in_process(monkeypatch):
    """Runs the real jobs, and pickles as a worker would, without starting one for each test."""

    def call(_, function, *arguments, **options):
        return pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps(arguments)))))

    monkeypatch.setattr(Pool, "warm_up", lambda *_: None)
    monkeypatch.setattr(Pool, "call", call)


@pytest.fixture
def run(in_process, monkeypatch, capsys):
    def command(*words):
        monkeypatch.setattr(sys, "argv", ["symnfl", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return command
