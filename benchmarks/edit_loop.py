"""How long `symnfl verify` keeps a user waiting: cold against warm, after one edit, and as files grow.

    python benchmarks/edit_loop.py [--cpu]

Each figure is the wall-clock time of the whole command, with a cache of its own.
A warm one is the median of five. With --cpu it is processor time, workers included, for a busy machine.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# True and false in turn, and each different from the last, so that no two share any work.
SHAPES = (
    "theorem s{i}[Z](D: Dist[Z]):\n    show sum({i} * D(z) for z in Z) == {i}\n",
    "theorem s{i}(x: Real):\n    show x * x + {i} * {i} >= 2 * {i} * x\n",
    "nontheorem s{i}[Z](D: Dist[Z], z: Z):\n    show D(z) >= 1 / {i}\n",
)


def statements(count):
    return "\n".join(SHAPES[i % len(SHAPES)].format(i=i + 2) for i in range(count))


def clock():
    return sum(os.times()[2:4]) if "--cpu" in sys.argv else time.perf_counter()


def seconds(cache, *arguments):
    started = clock()
    environment = os.environ | {"SYMNFL_CACHE_DIR": str(cache)}
    command = [sys.executable, "-m", "symnfl", *map(str, arguments)]
    if status := subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode:
        print(f"`symnfl {' '.join(command[3:])}` exited with {status}", file=sys.stderr)
    return clock() - started


def cold_and_warm(cache, *arguments):
    cold = seconds(cache, *arguments)
    return cold, statistics.median(seconds(cache, *arguments) for _ in range(5))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{'':18}{'cold':>9}{'warm':>9}{'cold/warm':>11}{'one edit':>10}")
        cold, warm = cold_and_warm(Path(scratch, "cache"), "verify")
        print(f"{'the library':18}{cold:8.2f}s{warm:8.2f}s{cold / warm:11.0f}", flush=True)
        colds = {}
        for count in (1, 100, 1000):
            file, cache = Path(scratch, str(count), "many.nfl"), Path(scratch, f"cache{count}")
            file.parent.mkdir()
            file.write_text(statements(count))
            colds[count], warm = cold_and_warm(cache, "verify", file)
            file.write_text(statements(count).replace("== 2\n", ">= 2\n", 1))
            edited = seconds(cache, "verify", file)
            label = f"{count:,} statement{'s' * (count > 1)}"
            print(
                f"{label:18}{colds[count]:8.2f}s{warm:8.2f}s{colds[count] / warm:11.0f}{edited:9.2f}s",
                flush=True,
            )
        print(f"1,000 statements take {colds[1000] / colds[100]:.1f} times as long as 100")
        print(f"--help takes {cold_and_warm(Path(scratch, 'cache'), '--help')[1]:.2f} s")


if __name__ == "__main__":
    main()
