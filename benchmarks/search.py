"""The largest size that the search settles in ten seconds, beside z3 by hand. Takes about five minutes.

z3 has the time for each size. `symnfl verify --no-proofs` has it once, for all the sizes up to the one shown.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

HERE = Path(__file__).resolve().parent
REWORDED = HERE / "search_reworded.nfl"
MOST_MEGABYTES = 2000


@dataclass(frozen=True)
class Claim:
    name: str
    size: str
    target: int
    scope: dict[str, int]  # further than ten seconds reach
    rewordings: tuple[str, ...]


CLAIMS = (
    Claim("aga_half", "Z", 14, {"Z": 400}, ("aga_half_by_counting", "aga_half_by_chance")),
    Claim("egp_zero_iff_symmetry", "Z", 7, {"Z": 14}, ("egp_by_pairs", "egp_by_the_best")),
    Claim("lemma1a", "X", 10, {"X": 400, "Y": 2}, ("lemma1a_by_sums", "lemma1a_by_inputs")),
    Claim("lemma2_monotone", "n", 40, {"n": 60, "r": 60}, ("lemma2_by_a_step", "lemma2_by_contraposition")),
)


def measured(command: list[str], seconds: float) -> tuple[str, int]:
    """Its output, and the peak memory of its largest process in megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        backstop = Timer(seconds, process.kill)
        backstop.start()
        output = process.stdout.read()
        backstop.cancel()
        usage = os.wait4(process.pid, 0)[2]
    return output, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def by_hand(claim: Claim, seconds: float) -> tuple[int, int]:
    command = [sys.executable, str(HERE / "search_by_hand.py"), claim.name, str(seconds)]
    output, megabytes = measured(command, 6 * seconds)
    return max(map(int, output.split()), default=0), megabytes


def by_search(claim: Claim, name: str, seconds: float) -> tuple[int, int]:
    """A wide scope is covered cheapest first, not as a growing square: so the target has its own run."""
    near = {size: min(limit, claim.target) for size, limit in claim.scope.items()}
    sizes, megabytes = zip(
        *(verified(claim, name, scope, seconds) for scope in (near, claim.scope)), strict=True
    )
    return max(sizes), max(megabytes)


def verified(claim: Claim, name: str, scope: dict[str, int], seconds: float) -> tuple[int, int]:
    reworded = name != claim.name
    command = [
        sys.executable,
        "-m",
        "symnfl",
        "verify",
        *([str(REWORDED)] if reworded else []),
        "--only",
        name,
    ]
    command += ["--no-proofs", "--no-cache", "--json", "--jobs=1", f"--timeout={seconds}"]
    command += [f"--scope={size}={limit}" for size, limit in scope.items() if size != "Y" or not reworded]
    output, megabytes = measured(command, 6 * seconds)
    (result,) = (result for result in json.loads(output)["results"] if result["name"] == name)
    if result["status"] not in ("checked", "unknown"):
        sys.exit(f"{name} is {result['status']}")
    box = result["scope"]
    # Every r below n, and both labels, must be covered.
    reached = min(box.get(claim.size, 0), box.get("r", sys.maxsize) + 1)
    return reached if box.get("Y", 2) == 2 else 0, megabytes


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--only", choices=[claim.name for claim in CLAIMS])
    options = parser.parse_args()
    print("| Claim | Size | z3 by hand | Target | Search | Reworded | Peak MB, z3 | Peak MB, search |")
    print("|---|---|---|---|---|---|---|---|")
    missed = False
    for claim in [claim for claim in CLAIMS if options.only in (None, claim.name)]:
        baseline, baseline_memory = by_hand(claim, options.seconds)
        runs = [by_search(claim, name, options.seconds) for name in (claim.name, *claim.rewordings)]
        sizes, memory = [size for size, _ in runs], max(megabytes for _, megabytes in runs)
        cells = (baseline, claim.target, sizes[0], ", ".join(map(str, sizes[1:])), baseline_memory, memory)
        print(f"| `{claim.name}` | {claim.size} | {' | '.join(map(str, cells))} |", flush=True)
        missed |= min(sizes) < claim.target or memory > MOST_MEGABYTES
    return missed


if __name__ == "__main__":
    sys.exit(main())
