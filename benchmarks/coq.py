"""Has Coq confirm sets of proofs from an empty cache, and measures the time and memory of all the processes.

    python benchmarks/coq.py released [--spike FOLDER PYTHON]   the library's entries that 60b747f has
    python benchmarks/coq.py library                            all of them
    python benchmarks/coq.py PATH ...                           the statements of these files and folders

The baseline is the first prototype of the export: FOLDER holds it, and PYTHON has 60b747f installed. Without
them its published 7.3 minutes stand in. All the library's proofs must be confirmed, and 95% of others.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

RELEASE = Path(__file__).parent.parent / "tests" / "promises" / "release.json"
PUBLISHED_SECONDS, MOST_GIGABYTES = 7.3 * 60, 2


def measured(command, **options):
    """Its output, its seconds of processor time, and the most gigabytes that its processes held at once."""
    before, peak = sum(os.times()[2:4]), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, **options)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(it.memory_info().rss for it in (process, *process.children(recursive=True)))
                )
            time.sleep(0.05)
        output.seek(0)
        return output.read().decode(), sum(os.times()[2:4]) - before, peak / 1e9


def released_entries():
    modules = json.loads(RELEASE.read_text())["library"]
    return [
        name
        for module, names in modules.items()
        if module
        for name, kind in names.items()
        if "citable" in kind
    ]


def prototype(folder, python):
    """As it was published, without the time that it takes to find the proofs."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "prototype", copy_function=shutil.copyfile)
        copy.chmod(0o700)
        options = {"cwd": copy, "env": {**os.environ, "PY": python, "PYTHONPATH": ""}}
        subprocess.run([python, "record.py"], check=True, stdout=subprocess.DEVNULL, **options)
        names = (copy / "reached.txt").read_text().split()
        output, seconds, gigabytes = measured(["bash", "check.sh", *names], **options)
    if "Axioms:" not in output:
        sys.exit("the prototype did not finish")
    print(f"the prototype: {len(names)} confirmed, {seconds:.0f} s of CPU, {gigabytes:.2f} GB")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--spike", nargs=2, metavar=("FOLDER", "PYTHON"))
    options = parser.parse_args()
    is_released, is_library = options.sets == ["released"], options.sets in (["released"], ["library"])
    chosen = (
        [f"--only={name}" for name in released_entries()]
        if is_released
        else []
        if is_library
        else options.sets
    )
    command = [sys.executable, "-m", "symnfl", "verify", "--coq", "--no-cache", "--json", *chosen]
    output, seconds, gigabytes = measured(command)
    results = [
        it for it in json.loads(output)["results"] if it["coq"] or (is_library and it["status"] == "proved")
    ]
    doubtful = [it for it in results if it["coq"] != "confirmed"]
    for result in doubtful:
        print(result["name"], *result["warnings"], sep="\n  ")
    count = len(results) - len(doubtful)
    print(f"{count} of {len(results)} confirmed, {seconds:.0f} s of CPU, {gigabytes:.2f} GB")
    if not is_released:
        return not results or len(doubtful) > (0 if is_library else 0.05 * len(results))
    ratio = seconds / (prototype(*options.spike) if options.spike else PUBLISHED_SECONDS)
    print(f"{ratio:.2f} of the prototype's processor time")
    return bool(doubtful) or ratio >= 0.5 or gigabytes >= MOST_GIGABYTES


if __name__ == "__main__":
    sys.exit(main())
