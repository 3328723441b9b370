from itertools import product
from random import Random

import pytest

from symnfl.budget import Budget
from symnfl.search.methods.cones import dot, generators
from symnfl.solver.z3_backend import solve


def test_a_triangle_has_three_corners():
    ordered = [(0, 1, 0), (0, -1, 1), (1, 0, -1)]  # 0 <= p <= q <= 1
    rays, lines = generators(3, ordered, 10, Budget(10**6))
    assert (sorted(rays), lines) == ([(1, 0, 0), (1, 0, 1), (1, 1, 1)], [])


@pytest.mark.parametrize("seed", range(40))
def test_the_generators_lie_in_the_cone_and_reach_all_of_it(seed):
    random = Random(seed)
    rows = [tuple(random.randint(-1, 2) for _ in range(4)) for _ in range(random.randint(1, 7))]
    rows += [tuple(-x for x in rows[0])] * (seed % 2)
    rays, lines = generators(4, rows, 100, Budget(10**7))
    spanning = [*rays, *lines, *(tuple(-x for x in line) for line in lines)]
    assert all(dot(row, vector) >= 0 for row in rows for vector in spanning)
    inside = [x for x in product(range(-2, 3), repeat=4) if all(dot(row, x) >= 0 for row in rows)]

    def height(vector):
        return "(+ " + " ".join(f"(* (- {max(c, 0)} {max(-c, 0)}) y{i})" for i, c in enumerate(vector)) + ")"

    # By Farkas's lemma, a point that they miss is cut off from them by a plane.
    script = "".join(f"(declare-const y{i} Real)" for i in range(4))
    script += "".join(f"(assert (>= {height(v)} 0))" for v in spanning)
    script += "(assert (or " + " ".join(f"(< {height(x)} 0)" for x in inside) + "))"
    assert solve(script, rlimit=10**7, tactic="smt").status == "unsat"
