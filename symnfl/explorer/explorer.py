"""Walks through a statement's sizes, for one counterexample after another or for an optimum."""

from collections.abc import Callable
from dataclasses import replace
from functools import cmp_to_key, partial
from itertools import islice
from math import prod
from typing import TypeVar

from symnfl.budget import Undecided
from symnfl.exact.scalars import compare
from symnfl.explorer.frames import Frame, Narrowing, frame_at, smallest_first, widest_frames
from symnfl.explorer.jobs import find_counterexample
from symnfl.explorer.optimum import optimise
from symnfl.explorer.results import Absence, Extreme, Found, Optimisation, described
from symnfl.explorer.worker_session import WorkerSession
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import Statement
from symnfl.registry.pool import WorkerLost

_MOST_UNKNOWN = 2  # sizes left unknown, before the larger ones are given up
_MOST_SIZES = 200
_GROWTH = 2  # how far past the first counterexample's sizes the later ones are looked for
_DEFAULT_LIMITS = (0, 4, 3, 2)  # for an optimum, by the number of type variables that have no scope

_T = TypeVar("_T")


class Explorer:
    def __init__(
        self, module: Module, statement: Statement, narrowing: Narrowing, session: WorkerSession
    ) -> None:
        self.module, self.statement, self.narrowing, self.session = module, statement, narrowing, session
        self.found: list[Found] = []
        self.widest = widest_frames(module, statement, narrowing)
        self._exhausted: dict[tuple[bool, tuple[int, ...]], Absence] = {}

    def next(self) -> Found | Absence:
        """A counterexample that is unlike all those in `found`, to which it is added."""
        result = self._another() if self.found else self._first()
        if isinstance(result, Found):
            self.found.append(result)
        return result

    def _run(self, job: Callable[..., _T | Absence], frame: Frame, *arguments: object) -> _T | Absence:
        """The job's answer; or, if the worker is lost, the best that the job had found."""
        try:
            return self.session.run(job, frame, *arguments)
        except WorkerLost as lost:
            at = f" at {described(frame.sizes)}" if frame.sizes else ""
            return lost.progress or Absence(False, f"{lost}{at}")

    def _find(self, frame: Frame, by_shape: bool = False) -> Found | Absence:
        sizes = frame.sized.sizes
        earlier = [found.instance for found in self.found if found.instance.sizes == sizes]
        return self._run(find_counterexample, frame, earlier, by_shape)

    def _first(self) -> Found | Absence:
        absences: list[Absence] = []
        for frame in self.widest[:_MOST_SIZES]:
            result = self._find(frame)
            if isinstance(result, Found):
                return result
            absences.append(result)
            if sum(not absence.certain for absence in absences) >= _MOST_UNKNOWN:
                break
        together = _together(absences, self.widest[: len(absences)])
        if together.certain and len({absence.reason for absence in absences}) == 1:
            return replace(absences[0], scope=together.scope, within=together.within)
        return replace(together, tried=absences[0].tried) if together.certain else together

    def _frames(self, limits: dict[str, int]) -> list[Frame]:
        """One for each choice of sizes up to the limits at which the user's expressions type."""
        if self.widest[0].is_complete:
            return self.widest
        choices = {name: range(1, min(limit, _MOST_SIZES) + 1) for name, limit in limits.items()}
        frames = (frame_at(self.module, self.statement, self.narrowing, s) for s in smallest_first(choices))
        return [frame for frame in islice(frames, _MOST_SIZES) if frame]

    def _open_types(self) -> list[str]:
        return [var.name for var in self.statement.type_parameters if var.name not in self.narrowing.sizes]

    def _another(self) -> Found | Absence:
        """First those that differ in a choice or a support, then those that differ only in their numbers."""
        least, scope = self.found[0].instance.sizes, dict(self.statement.scope)
        limits = {name: max(least[name] + _GROWTH, scope.get(name, 0)) for name in self._open_types()}
        frames = self._frames(limits)
        # The search had found nothing below the first counterexample.
        frames = [f for f in frames if f.sized.sizes == least or any(f.sizes[n] > least[n] for n in limits)]
        for by_shape in (True, False):
            absences: list[Absence] = []
            for frame in frames:
                key = (by_shape, tuple(frame.sized.sizes.values()))
                unvisited = not by_shape and all(f.instance.sizes != frame.sized.sizes for f in self.found)
                known = self._exhausted.get((True, key[1]) if unvisited else key)
                result = known or self._find(frame, by_shape)
                if isinstance(result, Found):
                    return result
                self._exhausted[key] = result
                absences.append(result)
                if sum(not absence.certain for absence in absences) >= _MOST_UNKNOWN:
                    break
        return absences[0] if len(frames) == 1 else _together(absences, frames)

    def optimum(self, maximize: bool) -> Optimisation | Absence:
        """Over the counterexamples; or, if there is none, over all that meets the hypotheses."""
        first = self._first()
        if isinstance(first, Absence) and not first.certain:
            return first
        least = first.instance.sizes if isinstance(first, Found) else {}
        names, scope = self._open_types(), dict(self.statement.scope)
        usual = _DEFAULT_LIMITS[min(len(names), 3)]
        limits = {name: max(scope.get(name, usual), least.get(name, 1)) for name in names}
        extremes: list[Extreme] = []
        settled: list[tuple[Frame, dict[str, int]]] = []
        unsettled: list[str] = []
        frames = self._frames(limits)
        for frame in frames:
            if any(_covers(frame, other) for other in frames if described(other.sizes) in unsettled):
                unsettled.append(described(frame.sizes))
                continue
            result = self._run(optimise, frame, maximize, isinstance(first, Absence))
            extremes += [result] if isinstance(result, Extreme) else []
            if result.certified if isinstance(result, Extreme) else result.certain:
                settled.append((frame, result.within))
            else:
                unsettled.append(described(frame.sizes))
        if not extremes:
            if isinstance(first, Absence) and not unsettled:
                return first
            return Absence(False, "no value of the objective was established")
        best = max(extremes, key=cmp_to_key(partial(_compare_extremes, maximize)))
        if isinstance(first, Found):
            self.found.append(best.found)
        return Optimisation(
            str(self.narrowing.objective),
            maximize,
            "counterexamples" if isinstance(first, Found) else "instances",
            best,
            tuple(extremes),
            best.certified and (not unsettled or best.bound is None),
            _settled_scope(settled),
            tuple(filter(None, unsettled)),
        )


def _compare_extremes(maximize: bool, a: Extreme, b: Extreme) -> int:
    """The better value above the worse; then certified above not, and attained above not."""
    x, y, side = a.exact_value, b.exact_value, 1 if maximize else -1
    try:
        order = (x is None) - (y is None) if x is None or y is None else side * compare(x, y)
    except Undecided:
        order = 0
    return order or (a.certified + bool(a.attained)) - (b.certified + bool(b.attained))


def _settled_scope(settled: list[tuple[Frame, dict[str, int]]]) -> str:
    """The best value may lie outside the limits of another size, so limits that differ are all named."""
    if settled and all(within == settled[0][1] for _, within in settled):
        return _span([frame for frame, _ in settled], settled[0][1])
    return "; ".join(_span([frame], within) for frame, within in settled)


def _covers(frame: Frame, other: Frame) -> bool:
    return all(frame.sizes[name] >= size for name, size in other.sizes.items())


def _span(frames: list[Frame], within: dict[str, int]) -> str:
    return ", ".join(filter(None, [_sizes_of(frames), described(within, "<=")]))


def _sizes_of(frames: list[Frame]) -> str:
    """As limits if they fill a box, and otherwise one by one."""
    if not frames:
        return ""
    sizes = {name: sorted({frame.sizes[name] for frame in frames}) for name in frames[0].sizes}
    if len(frames) != prod(map(len, sizes.values())):
        return "; ".join(described(frame.sizes) for frame in frames)
    return ", ".join(_range(name, values) for name, values in sizes.items())


def _range(name: str, values: list[int]) -> str:
    if len(values) == 1:
        return f"{name} = {values[0]}"
    if values != list(range(values[0], values[-1] + 1)):
        return f"{name} in {values}"
    return f"{name} <= {values[-1]}" if values[0] == 1 else f"{values[0]} <= {name} <= {values[-1]}"


def _together(absences: list[Absence], frames: list[Frame]) -> Absence:
    within: dict[str, int] = {}
    for absence in absences:
        if not absence.certain:
            return absence
        within |= {name: min(limit, within.get(name, limit)) for name, limit in absence.within.items()}
    return Absence(True, scope=_span(frames, within), within=within)
