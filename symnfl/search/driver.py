"""Searches a statement's sizes, small and cheap ones first, under a fixed amount of work."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import islice, product

from symnfl.budget import Budget, Undecided
from symnfl.limits import deep_stack
from symnfl.logic.build import FALSE
from symnfl.logic.declarations import Statement
from symnfl.search.coverage import Axis, Coverage, Size
from symnfl.search.one_size import Finding, Replan, check_size
from symnfl.search.outcome import SearchOptions, SearchOutcome, SearchStatus
from symnfl.search.plan import Plan
from symnfl.search.size_facts import SizeFacts

Progress = Callable[[SearchOutcome], None]


@dataclass(frozen=True)
class Allowance:
    glance: int  # for one size, the first time
    patience: int  # for a size of the scope line that a glance did not settle
    scope: int  # for all sizes of the scope line
    beyond: int  # for all sizes that no scope line asks for


_ALLOWANCES = {
    "light": Allowance(glance=100_000, patience=0, scope=200_000, beyond=120_000),
    "normal": Allowance(glance=500_000, patience=12_000_000, scope=36_000_000, beyond=1_500_000),
}
_UNASKED_PATIENCE = 4_000_000  # for the first size, where there is no scope line
_WORK_TO_GO_SMALLER = 4_000_000
_WORK_TO_AVOID_FALLBACKS = 200_000
_WORK_BEFORE_LOOKING_FAR = 40_000
_MOST_SMALLER_SIZES = 5000
_LEAPS = (32, 128, 1024)  # beyond the sizes that the hypotheses rule out


def search(
    statement: Statement, options: SearchOptions | None = None, progress: Progress | None = None
) -> SearchOutcome:
    """`progress` is told the outcome so far after each size."""
    plan, spent = Plan(statement), 0
    with deep_stack():
        while True:
            attempt = _Search(plan, options or SearchOptions(), progress, spent)
            try:
                return attempt.run()
            except Replan as needed:
                plan, spent = needed.plan, attempt.work


class _Search:
    def __init__(self, plan: Plan, options: SearchOptions, progress: Progress | None, work: int) -> None:
        self.plan, self.options, self.progress, self.work = plan, options, progress, work
        self.allowance = _ALLOWANCES[options.effort]
        statement = plan.statement
        types = [t.name for t in statement.type_parameters]
        names = {*types, *plan.sizes, *plan.with_integers}
        self.limits = {name: limit for name, limit in (*statement.scope, *options.scope) if name in names}
        self.limits |= {name: max(1, self.limits[name]) for name in types if name in self.limits}
        self.unlimited = set(plan.sizes) - set(self.limits) - set(plan.quantified)
        self.queries: list[str] = []
        self.coverage = Coverage([self._axis(name, name in types) for name in plan.sizes])
        self.engines: dict[str, None] = {}
        self.met = False
        self.refutation: tuple[Size, Finding] | None = None

    def _axis(self, name: str, is_type: bool) -> Axis:
        limit = self.limits.get(name)
        return Axis(name, is_type, self.plan.first_level(name, limit, self.options, self.queries), limit)

    def run(self) -> SearchOutcome:
        self._explore()
        if self.refutation is None and self._verdict()[0] == "vacuous" and self.unlimited:
            self._look_far()
            if self._may_be_met_further_on() and self.refutation is None:
                reason = "only sizes beyond those that were searched can meet the hypotheses"
                advice = "add a `scope` line that reaches them, or write a proof"
                return self._so_far("unknown", reason, advice)
        if self.refutation is not None:
            self._go_smaller()
            self._avoid_fallbacks()
        return self._outcome()

    def _look_far(self) -> None:
        if not self.plan.far and self.unlimited:
            raise Replan(replace(self.plan, far=True))

    def _may_be_met_further_on(self) -> bool:
        """Where no scope line ends the search, the place where it stopped must not make a claim vacuous."""
        plan, origin, best = self.plan, self.coverage.origin, self.coverage.best
        assert best is not None
        with suppress(Undecided):
            facts = SizeFacts(plan.statement, self.options, Budget(self.allowance.glance))
            if not facts.allow(self.limits):
                return False
            if not facts.allow(self.limits | dict(zip(plan.sizes, best, strict=True))):
                return True
        for k in [k for k, name in enumerate(plan.sizes) if name in self.unlimited]:
            for leap in _LEAPS:
                size = (*origin[:k], best[k] + leap, *origin[k + 1 :])
                sizes = dict(zip(plan.sizes, size, strict=True))
                finding = check_size(plan, sizes, self.allowance.glance, self.options)
                self.work += finding.work
                self.refutation = (size, finding) if finding.status == "refuted" else None
                if finding.met:
                    return True
                if finding.status != "holds":
                    break
        if not plan.bounded or not plan.bounded <= self.unlimited or plan.statement.claims == (FALSE,):
            return False
        # Any values that meet the hypotheses refute `False`.
        anywhere = search(replace(plan.statement, claims=(FALSE,)), replace(self.options, effort="light"))
        return anywhere.status == "refuted"

    def _check(self, size: Size, work: int) -> Finding:
        axes = self.coverage.axes
        ask = not self.met or any(
            axis.limit is None and level not in axis.met for axis, level in zip(axes, size, strict=True)
        )
        finding = check_size(
            self.plan, dict(zip(self.plan.sizes, size, strict=True)), work, self.options, ask_if_met=ask
        )
        if finding.status == "holds" and finding.met is None and not self.met:
            finding = replace(
                finding,
                status="stuck",
                reason="the claim holds, but it is not known whether any values meet the hypotheses",
            )
        self.work += finding.work
        self.met |= bool(finding.met)
        if finding.status == "holds":
            self.engines.update(dict.fromkeys(finding.engines))
        self.coverage.record(size, finding)
        if self.progress is not None and finding.status != "refuted":
            self.progress(self._so_far("unknown"))
        return finding

    def _explore(self) -> None:
        """A size is tried once all below it have been, so the first counterexample is a smallest one."""
        coverage, allowance = self.coverage, self.allowance
        left = {"scope": allowance.scope, "beyond": allowance.beyond, "ruled out": allowance.beyond}
        patience = allowance.patience if self.limits else min(allowance.patience, _UNASKED_PATIENCE)
        # Glances at the scope's sizes, then glances beyond it, then patience with what stuck.
        queue: list[tuple[int, int, Size]] = [(0, 0, coverage.origin)]
        passed: set[Size] = set()
        queued = {coverage.origin}
        while queue:
            stage, _, size = heappop(queue)
            needed = coverage.is_required(size)
            purse = "scope" if needed or stage == 2 else "beyond"
            if left[purse] <= 0 or stage == 1 and left["ruled out"] <= 0:
                continue
            if stage == 2 and not all(map(coverage.covers, coverage.before(size))):
                work = patience // 8  # only a counterexample can still come of it
            else:
                work = patience if stage == 2 else allowance.glance
            finding = self._check(size, min(work, max(left[purse], allowance.glance // 4)))
            left["ruled out" if finding.met is False and not needed else purse] -= finding.work
            if finding.status == "refuted":
                self.refutation = size, finding
                return
            if allowance.beyond - left["ruled out"] > _WORK_BEFORE_LOOKING_FAR and not self.met:
                self._look_far()
            first_met = not self.met and all(map(coverage.covers, coverage.before(size)))
            if finding.status in ("stuck", "unground") and stage < 2 and patience and (needed or first_met):
                heappush(queue, (2, sum(size), size))
            if finding.status in ("unground", "too large"):
                continue
            passed.add(size)
            for following in coverage.after(size):
                if following not in queued and passed.issuperset(coverage.before(following)):
                    queued.add(following)
                    heappush(queue, self._place(following))

    def _place(self, size: Size) -> tuple[int, int, Size]:
        coverage = self.coverage
        steps = sum(
            (level - axis.start) * (2 if axis.is_type else 1)
            for axis, level in zip(coverage.axes, size, strict=True)
        )
        return (
            int(not coverage.is_required(size)),
            (coverage.expected_work(size) + 2000) * (2 + steps) ** 2,
            size,
        )

    def _unsettled(self, corner: Size) -> list[Size]:
        """The sizes up to a corner that may still hold a counterexample, smallest types first."""
        coverage, types = self.coverage, len(self.plan.statement.type_parameters)
        ranges = (
            range(start, min(stop, start + _MOST_SMALLER_SIZES) + 1)
            for start, stop in zip(coverage.origin, corner, strict=True)
        )
        sizes = [
            size
            for size in islice(product(*ranges), _MOST_SMALLER_SIZES)
            if size not in coverage.findings or coverage.findings[size].status in ("stuck", "unground")
        ]
        return sorted(sizes, key=lambda size: (sum(size[:types]), sum(size), size))

    def _widened(self, size: Size) -> Size:
        """The same types, with the integers and lengths as far as they would have been searched."""
        pairs = zip(self.coverage.axes, size, strict=True)
        return tuple(
            [
                level if a.is_type else max(level, a.start + 6) if a.limit is None else a.limit
                for a, level in pairs
            ]
        )

    def _go_smaller(self) -> None:
        assert self.refutation is not None
        found, types = self.refutation[0], len(self.plan.statement.type_parameters)
        stop = self.work + _WORK_TO_GO_SMALLER
        for size in self._unsettled(self._widened(found)):
            if self.work >= stop:
                return
            if size[:types] != found[:types] or all(map(int.__le__, size, found)):
                finding = self._check(size, (stop - self.work) // 2)
                if finding.status == "refuted":
                    self.refutation = size, finding
                    return

    def _avoid_fallbacks(self) -> None:
        assert self.refutation is not None
        (found, first), types = self.refutation, len(self.plan.statement.type_parameters)
        stop = self.work + _WORK_TO_AVOID_FALLBACKS
        for size in self._unsettled(self._widened(found)) if first.rests_on_fallback else ():
            if self.work < stop and size[:types] == found[:types]:
                finding = self._check(size, stop - self.work)
                if finding.status == "refuted" and not finding.rests_on_fallback:
                    self.refutation = size, finding
                    return

    def _so_far(self, status: SearchStatus, reason: str = "", advice: str = "") -> SearchOutcome:
        best = None if self.plan.assumed else self.coverage.best
        # An integer that the solver decided is covered at every magnitude, so at the one asked for.
        box = (
            {}
            if best is None or not self.plan.sizes
            else self.limits | dict(zip(self.plan.sizes, best, strict=True))
        )
        order = dict.fromkeys([*self.plan.names, *box])
        scope = tuple((name, box[name]) for name in order if name in box)
        return SearchOutcome(
            status, scope, tuple(self.engines), reason, advice, work=self.work, hypotheses_met=self.met
        )

    def _outcome(self) -> SearchOutcome:
        if self.refutation is not None:
            finding = self.refutation[1]
            return replace(
                self._so_far("refuted"), engines=finding.engines, counterexample=finding.counterexample
            )
        outcome = self._so_far(*self._verdict())
        if outcome.status == "unknown":
            return outcome
        rested_on = (
            q for size, f in self.coverage.findings.items() if self.coverage.covers(size) for q in f.queries
        )
        return replace(outcome, queries=tuple(dict.fromkeys([*self.queries, *rested_on])))

    def _verdict(self) -> tuple[SearchStatus, str, str]:
        coverage, plan = self.coverage, self.plan
        best = coverage.best
        failures = [(size, f) for size, f in coverage.findings.items() if f.status != "holds"]
        met_in_box = best is not None and any(
            f.met is not False and all(map(int.__le__, size, best)) for size, f in coverage.findings.items()
        )
        if not coverage.covers(coverage.required) or not met_in_box and failures:
            size, finding = min(
                failures,
                key=lambda pair: (not coverage.is_required(pair[0]), sum(pair[0])),
                default=(None, None),
            )
            if size is None or finding is None:
                return (
                    "unknown",
                    "the work allowed ran out before the scope was covered",
                    "lower the `scope` line",
                )
            where = f"at {coverage.described(size)}: " if size else ""
            return "unknown", where + finding.reason, self._advice(finding)
        if plan.assumed:
            name = plan.assumed[0]
            reason = f"it depends on whether some {name} exists, and only small values of it were tried"
            return "unknown", reason, f"make {name} a parameter, or write a proof"
        if met_in_box or self.met:
            return "checked" if plan.sizes else "settled", "", ""
        if self.options.effort == "light" and any(axis.limit is None for axis in coverage.axes):
            return "unknown", "no small size meets the hypotheses", "add a `scope` line"
        where = f" with {coverage.described(best, '<=')}" if best else ""
        return (
            "vacuous",
            f"no values{where} meet the hypotheses",
            "look for hypotheses that contradict each other" + (", or widen the scope" if best else ""),
        )

    def _advice(self, finding: Finding) -> str:
        if finding.status == "beyond" or not self.plan.sizes:
            return "state a special case, bound the variables, or write a proof"
        if self.coverage.best is not None and self.limits:
            return "lower the `scope` line to what was covered, or write a proof"
        return "use smaller types, fix some parameters, or write a proof"
