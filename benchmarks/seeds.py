"""Proves the whole library under several solver seeds, with every core busy.

Usage: python benchmarks/seeds.py [SEED ...]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

from symnfl.frontend.loader import Loader, library_folder
from symnfl.proof.prover import prove


def attempt(seed: int) -> tuple[set[str], float]:
    loader, start = Loader(), time.process_time()
    modules = [loader.load(path) for path in sorted(library_folder().glob("*.nfl"))]
    statements = [s for module in modules for s in module.statements if s.kind != "nontheorem"]
    return {s.name for s in statements if prove(s, seed=seed).proved}, time.process_time() - start


def main() -> int:
    seeds = [0, *(map(int, sys.argv[1:]) if sys.argv[1:] else range(1, 6))]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(attempt, seeds))
    baseline = results[0][0]
    print("seed  proved  CPU seconds  lost against seed 0")
    for seed, (proved, seconds) in zip(seeds, results, strict=True):
        print(f"{seed:4}  {len(proved):6}  {seconds:11.1f}  {', '.join(sorted(baseline - proved)) or '-'}")
    return int(any(baseline - proved for proved, _ in results))


if __name__ == "__main__":
    sys.exit(main())
