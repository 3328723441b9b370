"""Which sizes have been settled, which box they fill, and which size to try next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symnfl.search.one_size import Finding

Size = tuple[int, ...]


def is_within(size: Size, corner: Size) -> bool:
    return all(map(int.__le__, size, corner))


@dataclass
class Axis:
    name: str
    is_type: bool
    start: int
    required: int  # how far the box must reach for `checked`
    limit: int | None  # from a `scope` line
    met: set[int] = field(default_factory=set)  # the levels at which the hypotheses were seen to hold

    def allows(self, level: int) -> bool:
        """Without a limit, only levels that meet the hypotheses use up the scope."""
        if self.limit is not None:
            return level <= self.limit
        if level <= self.required:
            return True
        most, gap = (10, 4) if self.is_type else (32, 64)
        if level in self.met or not self.met:
            return level <= self.start + 8 * gap
        return len(self.met) < most and level <= max(self.met) + gap or level < max(self.met)


class Coverage:
    def __init__(self, axes: Sequence[Axis]) -> None:
        self.axes = axes
        self.findings: dict[Size, Finding] = {}
        self.origin = tuple([axis.start for axis in axes])
        # The corner of the box that must be covered.
        self.required = tuple([axis.required for axis in axes])
        self.best: Size | None = None
        # For the corner of each box that holds: how far its sizes reach that are not ruled out.
        self._reach: dict[Size, Size] = {}

    def is_required(self, size: Size) -> bool:
        return is_within(size, self.required)

    def before(self, size: Size) -> Iterator[Size]:
        return (
            (*size[:k], level - 1, *size[k + 1 :]) for k, level in enumerate(size) if level > self.origin[k]
        )

    def after(self, size: Size) -> Iterator[Size]:
        return (
            (*size[:k], level + 1, *size[k + 1 :])
            for k, level in enumerate(size)
            if self.axes[k].allows(level + 1)
        )

    def covers(self, corner: Size) -> bool:
        return corner in self._reach

    def record(self, size: Size, finding: Finding) -> None:
        self.findings[size] = finding
        for axis, level in zip(self.axes, size, strict=True) if finding.met else ():
            axis.met.add(level)
        waiting = [size]
        while waiting:
            corner = waiting.pop()
            found, earlier = self.findings.get(corner), list(self.before(corner))
            if (
                found is None
                or found.status != "holds"
                or self.covers(corner)
                or not all(map(self.covers, earlier))
            ):
                continue
            reaches = [self._reach[other] for other in earlier] if found.met is False else [corner]
            self._reach[corner] = tuple(map(max, zip(self.origin, *reaches, strict=True)))
            if self.best is None or self._merit(corner) > self._merit(self.best):
                self.best = corner
            waiting += ((*corner[:k], level + 1, *corner[k + 1 :]) for k, level in enumerate(corner))

    def _merit(self, corner: Size) -> tuple[bool, list[int], int]:
        """Grows with the box, and prefers one that is not thin."""
        extents = (level - start for level, start in zip(self._reach[corner], self.origin, strict=True))
        return is_within(self.required, corner), sorted(extents), sum(corner)

    def expected_work(self, size: Size) -> int:
        """From how the work grew along each axis."""
        guesses = [0]
        for k, level in enumerate(size):
            last, earlier = (
                self.findings.get((*size[:k], level - steps, *size[k + 1 :])) for steps in (1, 2)
            )
            if last is not None:
                growth = 3 if earlier is None else min(max(last.work / earlier.work, 1), 8)
                guesses.append(int(last.work * growth))
        return max(guesses)

    def described(self, size: Size, relation: str = "=") -> str:
        return ", ".join(
            f"{axis.name} {relation} {level}" for axis, level in zip(self.axes, size, strict=True)
        )
