"""Searches a statement's sizes, small and cheap ones first, under a fixed amount of work."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from heapq import heappop, heappush

from symnfl.budget import Budget, Undecided
from symnfl.limits import deep_stack
from symnfl.logic.declarations import Statement
from symnfl.search.coverage import Axis, Coverage, Size, is_within
from symnfl.search.decide import decide_closed
from symnfl.search.guard import Disagreement
from symnfl.search.one_size import Effort, Finding, Replan, check_size
from symnfl.search.outcome import SearchOptions, SearchOutcome, SearchStatus
from symnfl.search.plan import Plan
from symnfl.search.size_facts import SizeFacts
from symnfl.search.vacuity import weaker_hypotheses

Progress = Callable[[SearchOutcome], None]


@dataclass(frozen=True)
class Allowance:
    first_pass: int  # for one size
    retry: int  # for a required size that the first pass left undecided
    required: int  # for all the sizes that `checked` needs
    beyond: int  # for all the others


# By the effort, and by whether the user gave a scope.
_ALLOWANCES = {
    ("light", True): Allowance(first_pass=100_000, retry=0, required=200_000, beyond=120_000),
    ("light", False): Allowance(first_pass=100_000, retry=0, required=70_000, beyond=20_000),
    ("normal", True): Allowance(first_pass=500_000, retry=12_000_000, required=36_000_000, beyond=1_500_000),
    ("normal", False): Allowance(first_pass=500_000, retry=4_000_000, required=9_000_000, beyond=1_500_000),
}
# Once the hypotheses are met, a light search without a scope takes only this much of its `beyond`.
_WORK_BEYOND_IF_LIGHT = 4_000
_LEAST_CHECKED = 2  # without a scope, `checked` needs every size to reach this
_FURTHEST_CORNER = 64  # how much further the hypotheses may push that
_WORK_TO_GUARD_A_PROOF = 3_000_000  # for the evaluator, where no size is left open
_GUARD_SHARE = 8  # past one first pass's work, the guard takes at most one part in so many
_WORK_TO_FIND_A_CORNER = 150_000
_WORK_BEFORE_LOOKING_FAR = 40_000


class _Stage(IntEnum):
    REQUIRED = 0
    BEYOND = 1
    RETRY = 2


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
            except Disagreement as error:
                return error.outcome


class _Search:
    def __init__(self, plan: Plan, options: SearchOptions, progress: Progress | None, work: int) -> None:
        self.plan, self.options, self.progress, self.work = plan, options, progress, work
        statement = plan.statement
        types = [t.name for t in statement.type_parameters]
        names = {*types, *plan.sizes, *(sizes.magnitude for sizes in plan.of_parameters.values())}
        self.limits = {name: limit for name, limit in (*statement.scope, *options.scope) if name in names}
        self.limits |= {name: max(1, self.limits[name]) for name in types if name in self.limits}
        self.unlimited = set(plan.sizes) - set(self.limits) - set(plan.quantified)
        self.allowance = _ALLOWANCES[options.effort, bool(self.limits)]
        self.queries: list[str] = []
        starts = {n: plan.first_level(n, self.limits.get(n), options, self.queries) for n in plan.sizes}
        required = self._required(starts)
        self.coverage = Coverage(
            [Axis(n, n in types, starts[n], required[n], self.limits.get(n)) for n in plan.sizes]
        )
        self.engines: dict[str, None] = {}
        self.met, self.guard_work = False, 0
        self.unguarded: list[Size] = []

    def _required(self, starts: dict[str, int]) -> dict[str, int]:
        """The box that `checked` needs."""
        if self.limits:
            # What lies inside a sequence is searched at least as far as the scope takes its length.
            inner = {n: self.limits[p] for n in starts if (p := n.partition(".")[0]) in self.limits}
            return starts | {n: max(level, starts[n]) for n, level in inner.items()} | self.limits
        wanted = {name: max(start, _LEAST_CHECKED) for name, start in starts.items()}
        if self.options.effort == "normal" and self.plan.statement.hypotheses and len(wanted) > 1:
            with suppress(Undecided):
                facts = SizeFacts(self.plan.statement, self.options, Budget(_WORK_TO_FIND_A_CORNER))
                return facts.first_corner(wanted, _FURTHEST_CORNER)
        return wanted

    def _named(self, size: Size) -> dict[str, int]:
        return dict(zip(self.plan.sizes, size, strict=True))

    def run(self) -> SearchOutcome:
        if refuted := self._explore():
            return refuted
        outcome = self._so_far(*self._verdict())
        if outcome.status == "unknown":
            return outcome
        rested_on = [f for size, f in self.coverage.findings.items() if self.coverage.covers(size)]
        queries = dict.fromkeys([*self.queries, *(query for f in rested_on for query in f.queries)])
        identities = dict.fromkeys(identity for f in rested_on for identity in f.identities)
        return replace(outcome, queries=tuple(queries), identities=tuple(identities))

    def _look_far(self) -> None:
        if not self.plan.far and self.unlimited:
            raise Replan(replace(self.plan, far=True))

    def _check(self, size: Size, work: int) -> Finding:
        axes = self.coverage.axes
        ask = not self.met or any(
            axis.limit is None and level not in axis.met for axis, level in zip(axes, size, strict=True)
        )
        too_large = any(is_within(other, size) for other in self.unguarded)
        affordable = self.guard_work <= self.allowance.first_pass + self.work // _GUARD_SHARE
        guard = _WORK_TO_GUARD_A_PROOF if not size else None if affordable and not too_large else 0
        finding = check_size(
            self.plan, self._named(size), Effort(work, guard, ask), self.options, decide_closed
        )
        if finding.guard is not None:
            self.guard_work += finding.guard.work
            self.unguarded += [size] if finding.guard.exhausted else []
        if finding.status == "holds" and finding.met is None and not self.met:
            reason = "the claim holds, but it is not known whether any values meet the hypotheses"
            finding = replace(finding, status="undecided", reason=reason)
        self.work += finding.work
        self.met |= bool(finding.met)
        if finding.status == "holds":
            self.engines.update(dict.fromkeys(finding.engines))
        self.coverage.record(size, finding)
        if self.progress is not None and finding.status != "refuted":
            self.progress(self._so_far("unknown"))
        return finding

    def _explore(self) -> SearchOutcome | None:
        """A size is tried once all below it have been.

        Each size first gets a small budget. The undecided ones are then retried with a larger one.
        """
        coverage, allowance = self.coverage, self.allowance
        left = {"required": allowance.required, "beyond": allowance.beyond, "ruled out": allowance.beyond}
        queue: list[tuple[_Stage, int, Size]] = [(_Stage.REQUIRED, 0, coverage.origin)]
        is_light = self.options.effort == "light" and not self.limits
        spared = allowance.beyond - _WORK_BEYOND_IF_LIGHT if is_light else 0
        passed: set[Size] = set()
        queued = {coverage.origin}
        while queue:
            stage, _, size = heappop(queue)
            share = "beyond" if stage is _Stage.BEYOND else "required"
            if left[share] <= 0 or stage is _Stage.BEYOND and left["ruled out"] <= 0:
                continue
            if stage is _Stage.BEYOND and self.met and left[share] <= spared:
                continue
            extends_box = all(map(coverage.covers, coverage.before(size)))
            # Above an undecided size, only a counterexample can still come of a retry.
            work = (
                allowance.retry // (1 if extends_box else 8)
                if stage is _Stage.RETRY
                else allowance.first_pass
            )
            finding = self._check(size, min(work, max(left[share], allowance.first_pass // 4)))
            needed = coverage.is_required(size)
            left["ruled out" if finding.met is False and not needed else share] -= finding.work
            if finding.status == "refuted":
                return replace(
                    self._so_far("refuted"),
                    engines=finding.engines,
                    counterexample=finding.counterexample,
                    refuted_at=tuple(self._named(size).items()),
                    rests_on_fallback=finding.rests_on_fallback,
                )
            if allowance.beyond - left["ruled out"] >= _WORK_BEFORE_LOOKING_FAR and not self.met:
                self._look_far()
            worth_retrying = allowance.retry and (needed or not self.met and extends_box)
            if finding.status in ("undecided", "unground") and stage is not _Stage.RETRY and worth_retrying:
                heappush(queue, (_Stage.RETRY, sum(size), size))
            if finding.status in ("unground", "too large"):
                continue
            passed.add(size)
            for following in coverage.after(size):
                if following not in queued and passed.issuperset(coverage.before(following)):
                    queued.add(following)
                    heappush(queue, self._place(following))
        return None

    def _place(self, size: Size) -> tuple[_Stage, int, Size]:
        coverage = self.coverage
        steps = sum(
            (level - axis.start) * (2 if axis.is_type else 1)
            for axis, level in zip(coverage.axes, size, strict=True)
        )
        stage = _Stage.REQUIRED if coverage.is_required(size) else _Stage.BEYOND
        return stage, (coverage.expected_work(size) + 2000) * (2 + steps) ** 2, size

    def _so_far(self, status: SearchStatus, reason: str = "", advice: str = "") -> SearchOutcome:
        best = None if self.plan.assumed else self.coverage.best
        # An integer that the solver decided is covered at every magnitude, so at the one asked for.
        asked = {name: limit for name, limit in self.limits.items() if name in self.plan.of_parameters}
        box = {} if best is None or not self.plan.sizes else asked | self._named(best)
        scope = tuple((name, box[name]) for name in dict.fromkeys([*self.plan.names, *box]) if name in box)
        return SearchOutcome(
            status,
            scope,
            tuple(self.engines),
            reason,
            advice,
            work=self.work,
            hypotheses_met=self.met,
            hypotheses_unmet=best is not None and not self.met,
        )

    def _verdict(self) -> tuple[SearchStatus, str, str]:
        coverage, plan = self.coverage, self.plan
        best = coverage.best
        failures = [(size, f) for size, f in coverage.findings.items() if f.status != "holds"]
        met_in_box = best is not None and any(
            f.met is not False and is_within(size, best) for size, f in coverage.findings.items()
        )
        if failures and not (met_in_box and coverage.covers(coverage.required)):
            size, finding = min(failures, key=lambda pair: (not coverage.is_required(pair[0]), sum(pair[0])))
            where = f"at {coverage.described(size)}: " if size else ""
            return "unknown", where + finding.reason, self._advice(finding)
        if not coverage.covers(coverage.required):
            box = "the scope" if self.limits else coverage.described(coverage.required, "<=")
            return "unknown", f"the work allowed ran out before {box} was covered", self._advice(None)
        if plan.assumed:
            name = plan.assumed[0]
            reason = f"it depends on whether some {name} exists, and only small values of it were tried"
            return "unknown", reason, f"make {name} a parameter, or write a proof"
        if met_in_box or self.met:
            return "checked" if plan.sizes else "settled", "", ""
        return self._without_instances()

    def _without_instances(self) -> tuple[SearchStatus, str, str]:
        """The verdict where no size searched meets the hypotheses. That says nothing of the larger ones."""
        assert self.coverage.best is not None
        if self.unlimited and self.options.effort == "normal":
            self._look_far()
        if self.unlimited and (self.options.effort == "light" or not self._is_contradictory()):
            box = self.coverage.described(self.coverage.best, "<=")
            reason = f"no values with {box} meet the hypotheses, and larger ones may"
            return "unknown", reason, "add a `scope` line that reaches them, or write a proof"
        box = ", ".join(f"{name} <= {limit}" for name, limit in self.limits.items() if self.plan.sizes)
        advice = "look for hypotheses that contradict each other" + (box and ", or widen the scope")
        return "vacuous", f"no values{box and f' with {box}'} meet the hypotheses", advice

    def _is_contradictory(self) -> bool:
        """Whether the hypotheses are shown to fail at every size that the scope leaves open."""
        assert self.coverage.best is not None
        searched = {n: level for n, level in self._named(self.coverage.best).items() if n in self.unlimited}
        with suppress(Undecided):
            facts = SizeFacts(self.plan.statement, self.options, Budget(self.allowance.first_pass))
            if not facts.allow_beyond(searched, self.limits):
                self.queries += facts.portfolio.queries
                return True
        for denial in weaker_hypotheses(self.plan.statement, self.unlimited, self.plan.bounded):
            outcome = search(denial, self.options)
            self.work += outcome.work
            if outcome.internal_error:
                raise Disagreement(outcome.internal_error)
            if outcome.status == "vacuous":
                self.queries += outcome.queries
                return True
        return False

    def _advice(self, finding: Finding | None) -> str:
        if not self.plan.sizes or finding is not None and finding.status == "unsupported":
            return "state a special case, bound the variables, or write a proof"
        if self.coverage.best is None:
            return "use smaller types, fix some parameters, or write a proof"
        action = "lower the `scope` line to" if self.limits else "add a `scope` line to settle for"
        return f"{action} what was covered, or write a proof"
