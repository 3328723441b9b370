"""How many exercises are proved with no proof written, and how fast, beside another build.

    python benchmarks/unaided.py OTHER/bin/symnfl [--sets course practice held_out] [--topics risk]
    python benchmarks/unaided.py --no-baseline

The other build is meant to be the release, commit 60b747f. Each build in turn verifies each file of
`exercises/`, cold. The kernel has its own count, as the search may prove an exercise with no open size first.
It fails if this build refutes a true exercise, leaves a false one standing, or is slower at the median.
"""

import argparse
import shutil
import statistics
import sys
from pathlib import Path

from against import THIS_BUILD, cold_results

EXERCISES = Path(__file__).parent / "exercises"
SETS = ("course", "practice", "held_out")
TOPICS = sorted(path.stem for path in (EXERCISES / "practice").glob("*.nfl"))
FALSE = EXERCISES / "course" / "false.nfl"


def is_proved(result):
    return result["status"] == "proved"


def median_seconds(results):
    return statistics.median(result["seconds"] for result in results)


def print_row(label, cells):
    print(f"{label:14}" + "".join(f"{cell:>42}" for cell in cells), flush=True)


def figures(results):
    proved = f"{sum(map(is_proved, results))}/{len(results)}"
    by_kernel = sum(is_proved(result) and result["engine"] == "kernel" for result in results)
    total = sum(result["seconds"] for result in results)
    return f"{proved}{by_kernel:11}{median_seconds(results):10.2f}{total:10.1f}"


def run_file(path, builds, options):
    arguments = (path, "--jobs", options.jobs, "--timeout", options.timeout)
    return {build: cold_results(command, *arguments) for build, command in builds.items()}


def run_set(name, builds, options):
    """Prints a row for each topic, and gives each build's results."""
    print()
    print_row(name, builds)
    print_row("", [f"proved{'by kernel':>11}{'median s':>10}{'total s':>10}"] * len(builds))
    results = {build: [] for build in builds}
    for topic in options.topics:
        found = run_file(EXERCISES / name / f"{topic}.nfl", builds, options)
        print_row(topic, map(figures, found.values()))
        for build in builds:
            results[build] += found[build]
    print_row("all", map(figures, results.values()))
    return results


def print_unproved(results):
    proved_before = {result["name"] for result in results.get("other", ()) if is_proved(result)}
    for result in results["this"]:
        if not is_proved(result):
            lost = "; the other build proves it" if result["name"] in proved_before else ""
            print(f"  not proved: {Path(result['file']).stem}.{result['name']} ({result['status']}{lost})")


def refutes_the_false(builds, options):
    statuses = {
        build: [result["status"] for result in results]
        for build, results in run_file(FALSE, builds, options).items()
    }
    print_row("false", (f"{found.count('refuted')}/{len(found)} refuted" for found in statuses.values()))
    return set(statuses["this"]) == {"refuted"}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    baseline = parser.add_mutually_exclusive_group(required=True)
    baseline.add_argument("other", nargs="?", help="the other build's command")
    baseline.add_argument("--no-baseline", action="store_true", help="run this build alone")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--name-held-out", action="store_true", help="name the unproved ones of held_out too")
    parser.add_argument("--jobs", default="1", help="worker processes; 1 by default")
    parser.add_argument("--timeout", default="300", help="seconds for each statement; 300 by default")
    options = parser.parse_args()
    if options.other and not shutil.which(options.other):
        parser.error(f"{options.other} is not a command")
    return options


def main():
    options = parse_options()
    builds = {"this": THIS_BUILD} | ({"other": [options.other]} if options.other else {})
    everything, faults = {build: [] for build in builds}, []
    for name in options.sets:
        results = run_set(name, builds, options)
        if name == "course" and options.topics == TOPICS and not refutes_the_false(builds, options):
            faults.append("A false exercise is not refuted.")
        # Whoever tunes the automation should not learn which held-out exercises it misses.
        if name != "held_out" or options.name_held_out:
            print_unproved(results)
        for build in builds:
            everything[build] += results[build]
    faults += [
        f"{result['name']} is {result['status']}."
        for result in everything["this"]
        if result["status"] in ("refuted", "vacuous")
    ]
    if options.other:
        ratio = median_seconds(everything["this"]) / median_seconds(everything["other"])
        print(f"\nThe median exercise takes {ratio:.2f} of the other build's time.")
        if ratio > 1:
            faults.append("This build is slower.")
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
