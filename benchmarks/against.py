"""A cold `symnfl verify` of the library, in turn with another build's.

    python benchmarks/against.py OTHER/bin/symnfl [--rounds 2]

It fails if this build takes over 10% more processor time, or gives any statement another status.
"""

import argparse
import json
import os
import subprocess
import sys
import time

MOST_SLOWDOWN = 1.1


def cold_run(command):
    """Its statuses, and its seconds of processor time and of the clock."""
    processor, clock = sum(os.times()[2:4]), time.perf_counter()
    run = subprocess.run([*command, "verify", "--no-cache", "--json"], capture_output=True, text=True)
    statuses = {result["name"]: result["status"] for result in json.loads(run.stdout)["results"]}
    return statuses, sum(os.times()[2:4]) - processor, time.perf_counter() - clock


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    builds = {"other": [options.other], "this": [sys.executable, "-m", "symnfl"]}
    statuses, totals = {}, dict.fromkeys(builds, 0.0)
    for _ in range(options.rounds):
        for name, command in builds.items():
            statuses[name], processor, clock = cold_run(command)
            totals[name] += processor
            print(f"{name:6}{processor:7.1f} s of CPU{clock:7.1f} s", flush=True)
    changed = [name for name, status in statuses["other"].items() if statuses["this"].get(name) != status]
    ratio = totals["this"] / totals["other"]
    print(
        f"This build takes {ratio:.2f} of the other's processor time. Changed: {', '.join(changed) or 'none'}"
    )
    return ratio > MOST_SLOWDOWN or bool(changed)


if __name__ == "__main__":
    sys.exit(main())
