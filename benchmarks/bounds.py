"""`symnfl bound` beside the obvious way to get the same numbers.

    python benchmarks/bounds.py            # everything: a few minutes, and 3 GB of scratch space
    python benchmarks/bounds.py formula    # or: count, spill

Counting is timed as whole commands, start-up included, and is the best of three. Memory is the peak
resident size. The exit status is 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROWS = 5_000_000
REPEAT_EVERY = 1000
PANDAS = """
import json, sys, pandas
frame = pandas.read_csv(sys.argv[1])
print(json.dumps({"n": len(frame), "r": int(frame.duplicated(list(frame.columns[:-1])).sum())}))
"""
# In a process of its own, since a child's peak memory starts from its parent's.
WRITE = """
import sys, duckdb
path, rows, every = sys.argv[1:]
duckdb.execute("SET enable_progress_bar = false; SET memory_limit = '1GB'")
duckdb.execute(f'''COPY (
    SELECT ['Private', 'State', 'Self-employed', 'Federal', '?'][1 + (hash(8 * k) % 5)::INT] AS employer,
        'city_' || hash(8 * k + 1) % 5000 AS city, 17 + hash(8 * k + 2) % 70 AS age,
        hash(8 * k + 3) % 1000000 AS income, hash(8 * k + 4) % 100000 / 100 AS amount,
        hash(8 * k + 5) % 10000 / 10000 AS score, hash(8 * k + 6) % 100 AS hours,
        ['yes', 'no'][1 + (hash(8 * i + 7) % 2)::INT] AS label
    FROM (SELECT i, i + (i % {every} = 0)::INT AS k FROM range({rows}) t(i))
) TO '{path}' ''')
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    scratch_megabytes: float
    counts: tuple[int, int]

    def __str__(self):
        return f"{self.seconds:6.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:,.0f} MB"


def size_of(folder):
    try:
        files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
        return sum(path.stat().st_size for path in files)
    except FileNotFoundError:
        return 0


def measure(*arguments):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        started, spilled = time.perf_counter(), 0
        child = subprocess.Popen(
            [sys.executable, *arguments],
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": scratch},
        )
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            spilled = max(spilled, size_of(Path(scratch)))
            time.sleep(0.05)
        seconds, usage = time.perf_counter() - started, ended[2]
        output.seek(0)
        answer = json.load(output)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = usage.ru_utime + usage.ru_stime
    return Run(seconds, cpu, peak / 1e6, spilled / 1e6, (answer["n"], answer["r"]))


def write_csv(folder, rows):
    path = Path(folder) / "rows.csv"
    subprocess.run([sys.executable, "-c", WRITE, path, str(rows), str(REPEAT_EVERY)], check=True)
    print(f"\nCounting {rows:,} rows of text, integers and decimals ({path.stat().st_size / 1e6:,.0f} MB)")
    return str(path)


def target(description, met):
    print(f"  {description}: {'met' if met else 'MISSED'}", flush=True)
    return met


def count():
    with tempfile.TemporaryDirectory() as folder:
        path = write_csv(folder, ROWS)
        runs = [
            (measure("-m", "symnfl", "bound", path, "--json"), measure("-c", PANDAS, path)) for _ in range(3)
        ]
    ours, theirs = map(min, zip(*runs, strict=True))
    assert ours.counts == theirs.counts == (ROWS, ROWS // REPEAT_EVERY), (ours.counts, theirs.counts)
    print(f"  symnfl {ours}\n  pandas {theirs}")
    speed, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    return target(f"time {speed:.2f} of pandas', at most 1", speed <= 1) & target(
        f"memory {memory:.2f} of pandas', at most 0.5", memory <= 0.5
    )


def spill():
    with tempfile.TemporaryDirectory() as folder:
        ours = measure("-m", "symnfl", "bound", write_csv(folder, 10 * ROWS), "--json")
    assert ours.counts == (10 * ROWS, 10 * ROWS // REPEAT_EVERY), ours.counts
    print(f"  symnfl {ours}, with {ours.scratch_megabytes:,.0f} MB on disk")
    return target("spills, and stays under 2 GB", ours.scratch_megabytes > 0 and ours.megabytes < 2000)


def full_sum_bound(n, r, delta):
    import numpy as np
    from scipy import optimize, special, stats

    k = np.arange(n + 1)
    kept, factorial = k[r:], lambda x: special.gammaln(x + 1)
    log_f = factorial(kept) - factorial(r) - factorial(kept - r)
    log_f += factorial(n) - factorial(n - kept + r) - (kept - r) * np.log(n)
    f = np.concatenate([np.ones(r), np.exp(np.minimum(log_f, 0))])
    return optimize.brentq(lambda p: stats.binom.pmf(k, n, p) @ f - delta, 0, 1, rtol=1e-7)


def formula():
    from symnfl.bounds.paper import paper_bound

    def timed(name, function, n, r):
        started = time.perf_counter()
        value = function(n, r, 0.05)
        seconds = time.perf_counter() - started
        print(f"  {name} n = {n:.0e}, r = {r:<9} B = {value:<12.6g}{seconds:8.3f} s", flush=True)
        return value, seconds

    full_sum_bound(100, 1, 0.05)  # so that its imports are not timed
    print("\nThe paper's bound")
    ours, our_seconds = timed("symnfl", paper_bound, 10**7, 100)
    theirs, their_seconds = timed("scipy ", full_sum_bound, 10**7, 100)
    assert abs(ours / theirs - 1) < 2e-5
    for r in (0, 100, 10**8):
        timed("symnfl", paper_bound, 10**9, r)
    return target(
        f"{their_seconds / our_seconds:.0f} times faster, at least 100", their_seconds >= 100 * our_seconds
    )


if __name__ == "__main__":
    parts = {"count": count, "spill": spill, "formula": formula}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"expected any of {', '.join(parts)}, not {', '.join(unknown)}")
    missed = [name for name, part in parts.items() if name in (sys.argv[1:] or parts) and not part()]
    sys.exit(1 if missed else 0)
