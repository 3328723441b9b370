"""How many definitions `derive` finds a formula for, how many of those it proves, and how long it takes.

Each formula is also compared with its definition at fresh random values. With `--saved`, the file that
`--save` writes must get the same verdict from `verify`.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import symnfl
from symnfl.counterexamples.sampling import Sampler
from symnfl.derivation.question import Question
from symnfl.frontend.loader import Loader
from symnfl.limits import deep_stack
from symnfl.search.outcome import SearchOptions

FOLDER = Path(__file__).parent / "derive"


def is_refuted(module, entry, formula):
    statement = Question.of_definition(module, entry).statement(formula)
    with deep_stack():
        return Sampler(statement, SearchOptions(seed=1)).run(1_000_000) is not None


def saved_status(result):
    with tempfile.TemporaryDirectory() as folder:
        result.save(path := Path(folder, "saved.nfl"))
        return symnfl.verify(path, jobs=1)[0].status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(FOLDER.glob("*.nfl")))
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--saved", action="store_true")
    options, faults = parser.parse_args(), 0
    for file in options.files:
        module, statuses, times = Loader().load(file), Counter(), [0.0]
        for entry in (it for it in module.definitions if it.name in (options.only or [it.name])):
            start = time.perf_counter()
            result = symnfl.derive(file, entry.name, cache=False)
            times.append(time.perf_counter() - start)
            statuses[result.status] += 1
            fault = "WRONG " * bool(result and is_refuted(module, entry, result.formula))
            if options.saved and result.status == "proved" and saved_status(result) != "proved":
                fault += "NOT PROVED ONCE SAVED "
            faults += bool(fault)
            answer = result.formula or result.reason
            print(f"{fault}{entry.name:22} {result.status:8}{times[-1]:5.1f} s  {answer}", flush=True)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        print(f"{file.name}: {counts}; the slowest took {max(times):.1f} s\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
