"""The search benchmark's four claims, as one would write them for z3 by hand.

Usage: search_by_hand.py CLAIM SECONDS. Prints each size that z3 settles in that time, until one is not.
"""

import sys
import time
from fractions import Fraction
from itertools import count, product
from math import comb, perm

import z3


def distribution(name, size):
    weights = [z3.Real(f"{name}{k}") for k in range(size)]
    return weights, [z3.Sum(weights) == 1, *(w >= 0 for w in weights)]


def aga_half(size):
    D, facts = distribution("D", size)
    labels = [z3.Bool(f"l{e}") for e in range(size)]
    right = [
        {True: z3.If(label, w, 0), False: z3.If(label, 0, w)} for w, label in zip(D, labels, strict=True)
    ]
    scores = [z3.Sum([right[e][f[e]] for e in range(size)]) for f in product((False, True), repeat=size)]
    yield [*facts, z3.Sum(scores) / 2**size != z3.Q(1, 2)]


def egp_zero_iff_symmetry(size):
    targets = list(product((False, True), repeat=size))
    (D, on_cases), (P, on_targets) = distribution("D", size), distribution("P", len(targets))
    prior = list(zip(P, targets, strict=True))

    def ega(labels):
        return z3.Sum([p * z3.Sum([D[e] for e in range(size) if labels[e] == f[e]]) for p, f in prior])

    nobody_learns = z3.And([ega(labels) == z3.Q(1, 2) for labels in targets])
    fair = [z3.Implies(D[e] > 0, z3.Sum([p for p, f in prior if f[e]]) == z3.Q(1, 2)) for e in range(size)]
    yield [*on_cases, *on_targets, nobody_learns != z3.And(fair)]


def lemma1a(size):
    P, facts = distribution("P", 2 * size)
    wrong = [z3.If(z3.Bool(f"h{x}"), P[2 * x], P[2 * x + 1]) for x in range(size)]
    seen = [z3.Bool(f"seen{x}") for x in range(size)]
    p = z3.Sum([z3.If(seen[x], P[2 * x] + P[2 * x + 1], 0) for x in range(size)])
    gap = z3.Sum([z3.If(seen[x], 0, wrong[x]) for x in range(size)]) / (1 - p) - z3.Sum(wrong)
    yield [*facts, p < 1, z3.Or(gap > p, -gap > p)]


def lemma2_monotone(n):
    p, q = z3.Reals("p q")

    def delta(r, x):
        f = [
            1 if k < r else min(1, Fraction(comb(k, r) * perm(n, k - r), n ** (k - r))) for k in range(n + 1)
        ]
        return z3.Sum(
            [z3.Product([z3.RealVal(comb(n, k) * f[k]), *[x] * k, *[1 - x] * (n - k)]) for k in range(n + 1)]
        )

    for r in range(n):
        yield [p >= 0, p <= q, q <= 1, delta(r, q) > delta(r, p)]


def settles(queries, seconds):
    deadline = time.monotonic() + seconds
    for assertions in queries:
        solver = z3.Solver()
        solver.add(assertions)
        solver.set("timeout", max(1, int(1000 * (deadline - time.monotonic()))))
        if solver.check() != z3.unsat or time.monotonic() > deadline:
            return False
    return True


if __name__ == "__main__":
    claims = {claim.__name__: claim for claim in (aga_half, egp_zero_iff_symmetry, lemma1a, lemma2_monotone)}
    for size in count(1):
        if not settles(claims[sys.argv[1]](size), float(sys.argv[2])):
            break
        print(size, flush=True)
