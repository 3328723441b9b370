"""Given one counterexample, searches the smaller sizes for another, and then for one without a fallback."""

from dataclasses import replace
from itertools import islice, product

from symnfl.counterexamples.sampling import is_covered
from symnfl.logic.declarations import Statement
from symnfl.search.coverage import Size, is_within
from symnfl.search.decide import decide_closed
from symnfl.search.one_size import Effort, Finding, Replan, check_size
from symnfl.search.outcome import SearchOptions, SearchOutcome
from symnfl.search.plan import Plan

_WORK_TO_GO_SMALLER = 4_000_000
_WORK_AT_FIRST = 125_000  # for one size
_WORK_TO_AVOID_FALLBACKS = 200_000
_MOST_SIZES = 5000
_MOST_STEPS = 6  # of an integer or a length that has no scope, where the types are smaller


def at_smallest_size(statement: Statement, options: SearchOptions, refuted: SearchOutcome) -> SearchOutcome:
    plan = Plan(statement)
    while True:
        try:
            return _Descent(plan, options, refuted).run()
        except Replan as needed:
            plan = needed.plan


class _Descent:
    def __init__(self, plan: Plan, options: SearchOptions, refuted: SearchOutcome) -> None:
        self._plan, self._options, self._outcome = plan, options, refuted
        self._types = len(plan.statement.type_parameters)
        self._limits = dict((*plan.statement.scope, *options.scope))
        self._starts = [plan.first_level(name, self._limits.get(name), options, []) for name in plan.sizes]
        found = dict(refuted.refuted_at)
        self._found = tuple(map(max, self._starts, (found.get(name, 0) for name in plan.sizes)))
        self._decided: set[Size] = set()
        self._work = 0

    def run(self) -> SearchOutcome:
        if self._plan.bounded != self._plan.with_integers:
            self._check(self._found, _WORK_AT_FIRST)  # raises `Replan` if an integer must be a size
        self._go_smaller()
        self._avoid_fallbacks()
        return replace(self._outcome, work=self._outcome.work + self._work)

    def _open_sizes(self) -> list[Size]:
        """Those with types no larger than the counterexample's that may hold another, smallest first."""
        names, types, covered = self._plan.sizes, self._types, dict(self._outcome.scope)
        stops = (
            level if k < types else self._limits.get(name, max(level, start + _MOST_STEPS))
            for k, (name, start, level) in enumerate(zip(names, self._starts, self._found, strict=True))
        )
        ranges = (range(a, min(b, a + _MOST_SIZES) + 1) for a, b in zip(self._starts, stops, strict=True))
        sizes = (size for size in islice(product(*ranges), _MOST_SIZES) if size not in self._decided)
        box = {name: level for name, level in covered.items() if name in names}
        outside = (size for size in sizes if not is_covered(dict(zip(names, size, strict=True)), box))
        return sorted(outside, key=lambda size: (sum(size[:types]), sum(size), size))

    def _check(self, size: Size, work: int) -> Finding:
        sizes = dict(zip(self._plan.sizes, size, strict=True))
        effort = Effort(work, guard=0, ask_if_met=False)
        finding = check_size(self._plan, sizes, effort, self._options, decide_closed)
        self._work += finding.work
        self._decided.update([size] if finding.status in ("holds", "too large", "unsupported") else [])
        return finding

    def _move_to(self, size: Size, finding: Finding) -> None:
        self._found = size
        self._outcome = replace(
            self._outcome,
            engines=finding.engines,
            counterexample=finding.counterexample,
            rests_on_fallback=finding.rests_on_fallback,
        )

    def _go_smaller(self) -> None:
        found, types = self._found, self._types
        for work in (_WORK_AT_FIRST, _WORK_TO_GO_SMALLER // 2):
            undecided: list[Size] = []
            for size in self._open_sizes():
                same_types = size[:types] == found[:types]
                smaller = not same_types or size != found and is_within(size, found)
                # Shrinking can still lower an integer or a length, and more cheaply.
                left = _WORK_TO_GO_SMALLER // (4 if same_types else 1) - self._work
                if smaller and left > 0 and not any(is_within(hard, size) for hard in undecided):
                    finding = self._check(size, min(work, left // 2))
                    if finding.status == "refuted":
                        self._move_to(size, finding)
                        return
                    undecided += [size] if finding.status != "holds" else []

    def _avoid_fallbacks(self) -> None:
        types, stop = self._types, self._work + _WORK_TO_AVOID_FALLBACKS
        for size in self._open_sizes() if self._outcome.rests_on_fallback else ():
            if self._work < stop and size[:types] == self._found[:types]:
                finding = self._check(size, stop - self._work)
                if finding.status == "refuted" and not finding.rests_on_fallback:
                    self._move_to(size, finding)
                    return
