"""Records the library's kernel proofs, and replays them in a process that imports only the kernel.

Usage: python benchmarks/replay.py [NAME ...]
"""

import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from symnfl.proof.kernel.records import record, replay
from symnfl.proof.kernel.rules import certify

ALLOWED = ("symnfl.proof.kernel", "symnfl.logic", "symnfl.solver")


def record_library(names):
    from symnfl.frontend.loader import Loader, library_folder
    from symnfl.proof.prover import derive

    loader = Loader()
    statements = [s for path in sorted(library_folder().glob("*.nfl")) for s in loader.load(path).statements]
    if unknown := set(names) - {s.name for s in statements}:
        sys.exit(f"not in the library: {', '.join(sorted(unknown))}")
    wanted = [s for s in statements if s.kind != "nontheorem" and (not names or s.name in names)]
    start = time.process_time()
    theorems = {statement: derive(statement) for statement in wanted}
    print(f"proving took {time.process_time() - start:.1f} CPU seconds")
    print("no kernel proof:", ", ".join(s.name for s in wanted if not theorems[s]) or "none")
    return {statement: record(theorem) for statement, theorem in theorems.items() if theorem}


def replay_file(path):
    start = time.process_time()
    records = pickle.loads(path.read_bytes())
    theorems = [certify(replay(inferences), statement) for statement, inferences in records.items()]
    loaded = {name for name in sys.modules if name.startswith("symnfl.") and name != "symnfl.proof"}
    if others := sorted(name for name in loaded if not name.startswith(ALLOWED)):
        sys.exit(f"the replay imported {', '.join(others)}")
    print(f"replayed {len(theorems)} proofs of {sum(map(len, records.values())):,} inferences", end=" ")
    print(f"({path.stat().st_size / 1e6:.1f} MB) in {time.process_time() - start:.1f} CPU seconds")
    cited = {statement.name for theorem in theorems for statement in theorem.cites - records.keys()}
    print("cited, and not replayed:", ", ".join(sorted(cited)) or "none")


def main(arguments):
    sys.setrecursionlimit(15_000)
    if arguments[:1] == ["--replay"]:
        return replay_file(Path(arguments[1]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "records.pickle"
        path.write_bytes(pickle.dumps(record_library(arguments)))
        sys.stdout.flush()
        return subprocess.run([sys.executable, __file__, "--replay", path]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
