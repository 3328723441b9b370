"""The exact evaluator's CPU time beside hand-written Python, and how soon it refuses what is too large.

python benchmarks/evaluator.py
"""

import time
from fractions import Fraction
from itertools import product

from symnfl.budget import TooLarge
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader, parse_expression

MODULE = Loader().load_text("""
def GA[Z](l: Z -> Bool, f: Z -> Bool): Real = sum(1 / card(Z) for e in Z if l(e) == f(e))
def AGA[Z](l: Z -> Bool): Real = mean(GA(l, f) for f in Z -> Bool)
def count(n: Nat): Int = 0 if n <= 0 else 1 + count(n - 1)
def branch(k: Int, n: Nat): Int = k if n <= 0 else branch(2 * k, n - 1) + branch(2 * k + 1, n - 1)
""")
TOO_LARGE = (
    "10 ** 10 ** 10",
    "factorial(10 ** 9)",
    "all(f(0) for f in Fin[1000000000] -> Bool)",
    "count(10 ** 9)",
    "branch(1, 100)",
    "all(i >= 0 for i in range(10 ** 30))",
)


def by_hand(cases):
    share = Fraction(1, cases)
    targets = product((False, True), repeat=cases)
    return sum(sum((share for e in range(cases) if f[e]), Fraction(0)) for f in targets) / 2**cases


def timed(function, *arguments):
    started = time.process_time()
    try:
        result = function(*arguments)
    except TooLarge as error:
        result = error
    return result, time.process_time() - started


def main():
    print(f"{'AGA, targets':>14}  {'evaluator':>10}  {'by hand':>10}")
    for cases in (8, 12, 14):
        ours, seconds = timed(evaluate, parse_expression(f"AGA(lambda (e: Fin[{cases}]): True)", MODULE))
        theirs, baseline = timed(by_hand, cases)
        assert ours == theirs
        print(f"{2**cases:>14,}  {seconds:>8.2f} s  {baseline:>8.2f} s")
    print()
    for text in TOO_LARGE:
        error, seconds = timed(evaluate, parse_expression(text, MODULE))
        assert isinstance(error, TooLarge)
        print(f"{text:<44}{seconds:>6.2f} s  {error}")


if __name__ == "__main__":
    main()
