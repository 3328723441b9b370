"""The page's numbers for Figure 1 and Table 1 of Roos et al., with the sharp bound beside the paper's."""

from dataclasses import dataclass

from symnfl.bounds.figure import Curve, curve
from symnfl.bounds.good_turing import good_turing_bound
from symnfl.bounds.paper import closed_form_bound, paper_bound
from symnfl.bounds.sharp import sharp_bound
from symnfl.bounds.table1 import TABLE1
from symnfl.registry.cache import Cache, digest

_DELTA = 0.05
_DECADES = 5
_REPEATS = (0, 1, 3, 10)


@dataclass(frozen=True)
class Bounds:
    curves: list[Curve]
    closed_form: list[tuple[int, float]]  # Theorem 2's bound without repeats, where it is at most 1
    good_turing: list[tuple[int, float]]  # without repeats too
    table1: list[dict[str, object]]
    delta: float = _DELTA
    decades: int = _DECADES


def bounds(cache: Cache | None) -> Bounds:
    """They take seconds to certify, and are the same in every report."""
    key = digest("the report's bounds")
    if isinstance(found := cache and cache.get(key), Bounds):
        return found
    curves = [curve(r, _DELTA, largest=10**_DECADES) for r in _REPEATS]
    closed_form = [(n, bound) for n in curves[0].sizes if (bound := closed_form_bound(n, 0, _DELTA)) <= 1]
    good_turing = [(n, good_turing_bound(n, 0, n, _DELTA)) for n in curves[0].sizes]
    table1 = [
        row._asdict()
        | {"paper": paper_bound(row.n, row.r, _DELTA), "sharp": sharp_bound(row.n, row.r, _DELTA)}
        for row in TABLE1
    ]
    computed = Bounds(curves, closed_form, good_turing, table1)
    if cache:
        cache.put(key, computed)
    return computed
