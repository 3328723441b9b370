"""Proves the whole library by the tactics under several solver seeds, with every core busy.

Usage: python benchmarks/seeds.py [SEED ...]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

from symnfl.frontend.loader import Loader, library_folder
from symnfl.proof.prover import prove
from symnfl.registry.citations import for_a_search, for_the_automation, work_order
from symnfl.registry.records import record_of


def attempt(seed: int) -> tuple[int, list[str], float]:
    loader, start = Loader(), time.process_time()
    modules = [loader.load(path) for path in sorted(library_folder().glob("*.nfl"))]
    statements = [s for module in modules for s in module.statements if s.kind != "nontheorem"]
    statements += [s for s in work_order(statements) if "[" in s.name and record_of(s)]  # the relativised
    given = (for_the_automation(s) if s.proof else for_a_search(s) for s in statements)
    lost = [s.name for s in given if not prove(s, seed=seed).proved]
    return len(statements) - len(lost), lost, time.process_time() - start


def main() -> int:
    seeds = [0, *(map(int, sys.argv[1:]) if sys.argv[1:] else range(1, 6))]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(attempt, seeds))
    print("seed  proved  CPU seconds  lost")
    for seed, (proved, lost, seconds) in zip(seeds, results, strict=True):
        print(f"{seed:4}  {proved:6}  {seconds:11.1f}  {', '.join(lost) or '-'}")
    return int(any(lost for _, lost, _ in results))


if __name__ == "__main__":
    sys.exit(main())
