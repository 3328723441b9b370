"""A cold `symnfl verify` of the library, in turn with another build's.

    python benchmarks/against.py OTHER/bin/symnfl [--rounds 2]

It fails if this build takes more processor time, or gives any statement another status.
"""

import argparse
import json
import os
import subprocess
import sys
import time

THIS_BUILD = [sys.executable, "-m", "symnfl"]


def cold_results(command, *arguments):
    """The results of a build's `verify`, as JSON. Bad input ends the run."""
    # PYTHONPATH would make the other build import this one's code.
    environment = os.environ if command == THIS_BUILD else {**os.environ, "PYTHONPATH": ""}
    verify = [*command, "verify", "--no-cache", "--json", *arguments]
    run = subprocess.run(verify, capture_output=True, text=True, env=environment)
    if run.returncode == 2 or not run.stdout:
        sys.exit(run.stderr or run.stdout)
    return json.loads(run.stdout)["results"]


def cold_run(command):
    """Its statuses, and its seconds of processor time and of the clock."""
    processor, clock = sum(os.times()[2:4]), time.perf_counter()
    statuses = {result["name"]: result["status"] for result in cold_results(command)}
    return statuses, sum(os.times()[2:4]) - processor, time.perf_counter() - clock


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    builds = {"other": [options.other], "this": THIS_BUILD}
    statuses, totals = {}, dict.fromkeys(builds, 0.0)
    for _ in range(options.rounds):
        for name, command in builds.items():
            statuses[name], processor, clock = cold_run(command)
            totals[name] += processor
            print(
                f"{name:6}{len(statuses[name]):5} entries{processor:7.1f} s of CPU{clock:7.1f} s", flush=True
            )
    changed = [name for name, status in statuses["other"].items() if statuses["this"].get(name) != status]
    ratio = totals["this"] / totals["other"]
    print(
        f"This build takes {ratio:.2f} of the other's processor time. Changed: {', '.join(changed) or 'none'}"
    )
    return ratio > 1 or bool(changed)


if __name__ == "__main__":
    sys.exit(main())
