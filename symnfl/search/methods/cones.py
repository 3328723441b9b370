"""The corners of a polyhedral cone, by the double description method."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from symnfl.budget import Budget

Vector = tuple[int, ...]


def dot(a: Vector, b: Vector) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _combined(s: int, a: Vector, t: int, b: Vector) -> Vector:
    vector = [s * x + t * y for x, y in zip(a, b, strict=True)]
    divisor = gcd(*vector) or 1
    return tuple([x // divisor for x in vector])


def generators(
    dimension: int, inequalities: Sequence[Vector], most: int, budget: Budget
) -> tuple[list[Vector], list[Vector]] | None:
    """Rays and lines that generate `{x: a . x >= 0 for each a}`, unless there are more than `most` rays."""
    lines = [tuple([int(i == j) for j in range(dimension)]) for i in range(dimension)]
    rays: list[tuple[Vector, int]] = []  # each with the set of inequalities that it meets exactly
    for position, a in enumerate(inequalities):
        bit = 1 << position
        budget.spend((len(rays) + len(lines)) * (2 + dimension // 2))
        pivot = next((line for line in lines if dot(a, line)), None)
        if pivot is not None:
            lines.remove(pivot)
            pivot = pivot if dot(a, pivot) > 0 else tuple([-x for x in pivot])
            height = dot(a, pivot)
            lines = [_combined(height, line, -dot(a, line), pivot) for line in lines]
            rays = [(_combined(height, ray, -dot(a, ray), pivot), tight | bit) for ray, tight in rays]
            rays.append((pivot, bit - 1))
            continue
        heights = [dot(a, ray) for ray, _ in rays]
        kept = [
            (ray, tight if h else tight | bit)
            for (ray, tight), h in zip(rays, heights, strict=True)
            if h >= 0
        ]
        for (above, first), up in zip(rays, heights, strict=True):
            for (under, second), down in zip(rays, heights, strict=True) if up > 0 else ():
                if down < 0:
                    budget.spend(2 + len(rays) // 8)
                    shared = first & second
                    if sum(tight & shared == shared for _, tight in rays) == 2:
                        kept.append((_combined(up, under, -down, above), shared | bit))
        rays = kept
        if len(rays) > most:
            return None
    return [ray for ray, _ in rays], lines
