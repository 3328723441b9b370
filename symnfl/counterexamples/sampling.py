"""Looks for a counterexample at concrete points, across many sizes: random restarts, then hill climbing.

It can only refute. Whatever it finds is judged by the exact evaluator, on the statement as it was written.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, cycle, islice, product
from random import Random

from symnfl.budget import TooLarge, Undecided
from symnfl.counterexamples.margins import Goal, goals, on_trial_values, relative_margin
from symnfl.counterexamples.random_values import LENGTH, Point, Source
from symnfl.counterexamples.simpler_values import Path
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Instance, Sized, judge, sized_at
from symnfl.exact.numerals import numerals, thresholds
from symnfl.exact.values import Value
from symnfl.logic.build import TRUE, conjunction, conjuncts
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import INT, Seq
from symnfl.search.decide import decide_closed
from symnfl.search.outcome import SearchOptions, SearchOutcome
from symnfl.search.sizes import size_names

SAMPLING = "sampling"

_MOST_GOALS = 16
_LEFT_TO_THE_SEARCH = 3  # below so few elements, the symbolic search looks for a smaller counterexample
_SMALL_TYPES, _SMALL_COUNTS = (1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5), (0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5)
_RESTARTS = 6  # random points at one size, before the best is climbed from
_LONGEST_CLIMB = 60
_COST_OF_A_POINT, _COST_OF_A_CHOICE, _COST_OF_NEW_TYPES = 100, 25, 3000
_COST_OF_JUDGING = 40_000  # where the solver may be asked
_MOST_REPEATS = 300  # points in a row that were seen before, after which there are taken to be no others

Sizes = dict[str, int]
# Less is nearer to a counterexample: how far the conditions are from holding, then the claim from failing.
Distance = tuple[float, float]
# How many steps to climb, towards which goal, from which sizes.
Visit = tuple[int, Goal, Sizes]


@dataclass
class _Schedule:
    """Small and large sizes get equal shares of the work, since one large point costs many small ones."""

    visits: Iterator[Visit]
    work_a_point: int
    too_large: list[Sizes]  # no size beyond one of these is tried again
    spent: int = 0


class _Found(Exception):
    def __init__(self, refutation: SearchOutcome) -> None:
        self.refutation = refutation


@dataclass(frozen=True)
class _Problem:
    """A goal at given sizes of the types."""

    sized: Sized
    parameters: tuple[Parameter, ...]
    conditions: tuple[Term, ...]
    # These quantify over an infinite type, so they are tried last, and only at some values.
    costly: Term
    claim: Term


class Sampler:
    def __init__(self, statement: Statement, options: SearchOptions) -> None:
        self._statement, self._random = statement, Random(options.seed)
        self._limits = dict((*statement.scope, *options.scope))
        self._types = [t.name for t in statement.type_parameters]
        whole = Goal(conjunction(statement.claims), (), tuple(conjuncts(conjunction(statement.hypotheses))))
        self._goals = list(islice(goals(whole), _MOST_GOALS))
        self._numerals = numerals(statement)
        self._thresholds = thresholds(self._numerals)
        self._problems: dict[tuple[Goal, tuple[int, ...]], _Problem] = {}
        self._seen: set[int] = set()
        self._repeats = 0
        self.points = self.work = 0
        self.met = False  # whether some point met the hypotheses

    def run(
        self, work: int, covered: Mapping[str, int] = {}, until_met: bool = False
    ) -> SearchOutcome | None:
        """Leaves out the sizes within a box that is `covered`. After a find, it tries smaller types."""
        found, limits = self._sample(work, covered, until_met), self._limits
        for name in self._types:
            while found and dict(found.refuted_at)[name] > _LEFT_TO_THE_SEARCH:
                self._limits = limits | {
                    n: size - (n == name) for n, size in found.refuted_at if n in self._types
                }
                if (smaller := self._sample(work // 4, covered)) is None:
                    break
                found = smaller
        self._limits = limits
        return found

    def _sample(self, work: int, covered: Mapping[str, int], until_met: bool = False) -> SearchOutcome | None:
        # With nothing to vary, the one point may have all the work.
        share = 25 if self._statement.parameters or self._types else 1
        schedules = [_Schedule(self._small_sizes(), max(work // share // 5, 4_000), [])]
        schedules.append(_Schedule(self._large_sizes(), max(work // share, 8_000), []))
        self._repeats, stop = 0, self.work + work
        try:
            while self.work < stop and self._repeats < _MOST_REPEATS and not (until_met and self.met):
                self._schedule = schedule = min(schedules, key=lambda schedule: schedule.spent)
                (steps, goal, sizes), before = next(schedule.visits), self.work
                self.work += _COST_OF_A_POINT
                if not is_covered(sizes, covered):
                    self._climb(goal, sizes, steps, min(stop, self.work + 10 * schedule.work_a_point))
                schedule.spent += self.work - before
        except _Found as found:
            return found.refutation
        return None

    def _small_sizes(self) -> Iterator[Visit]:
        """All sizes at 1, 2 and 3; then at random, with ever longer climbs."""
        for level, goal in product((1, 2, 3), self._goals):
            yield 0, goal, self._limited(dict.fromkeys(self._size_names(goal), level))
        for goal in cycle(self._goals):
            yield min(_LONGEST_CLIMB, self.points // 8), goal, self._small(self._size_names(goal))

    def _large_sizes(self) -> Iterator[Visit]:
        """One size at each threshold in turn. In later laps, some of the others are large too."""
        random = self._random
        for lap in count():
            for level, goal in product(self._thresholds, self._goals):
                names = self._size_names(goal)
                for name in [name for name in names if level <= self._limits.get(name, level)]:
                    others = {
                        n: random.choice(self._thresholds) for n in names if lap and random.random() < 0.2
                    }
                    yield min(lap, 4), goal, self._small(names) | self._limited(others) | {name: level}
            goal = random.choice(self._goals)
            yield 0, goal, self._small(self._size_names(goal))

    def _size_names(self, goal: Goal) -> list[str]:
        return [*self._types, *(p.name for p in self._parameters(goal) if _size_path(p))]

    def _small(self, names: list[str]) -> Sizes:
        choice = self._random.choice
        return self._limited({n: choice(_SMALL_TYPES if n in self._types else _SMALL_COUNTS) for n in names})

    def _limited(self, sizes: Mapping[str, int]) -> Sizes:
        return {
            n: max(min(size, self._limits.get(n, size)), int(n in self._types)) for n, size in sizes.items()
        }

    def _parameters(self, goal: Goal) -> tuple[Parameter, ...]:
        return (*self._statement.parameters, *goal.variables)

    def _problem(self, goal: Goal, sizes: Sizes) -> _Problem:
        key = goal, tuple([sizes[name] for name in self._types])
        if key not in self._problems:
            self.work += _COST_OF_NEW_TYPES
            sized = sized_at(self._statement, sizes)
            parameters = (
                replace(p, variable=sized.term(p.variable), declared=sized.type(p.declared))
                for p in self._parameters(goal)
            )
            conditions = {c: on_trial_values(c) for c in map(sized.term, goal.conditions)}
            self._problems[key] = _Problem(
                sized,
                tuple(parameters),
                tuple(c for c, tried in conditions.items() if tried is c),
                conjunction(tried for c, tried in conditions.items() if tried is not c),
                on_trial_values(sized.term(goal.claim)),
            )
        return self._problems[key]

    def _climb(self, goal: Goal, sizes: Sizes, steps: int, stop: int) -> None:
        if self._is_too_large(sizes):
            return
        problem, random = self._problem(goal, sizes), self._random
        names = {p.name: size_names(p.name, p.variable.type) for p in problem.parameters}
        best: tuple[Distance, Point] | None = None
        restarts = 1 if max(sizes.values(), default=0) > _SMALL_TYPES[-1] else _RESTARTS
        for step in range(restarts + steps):
            if step < restarts:
                fixed: dict[Path, Value] = {
                    path: -sizes[p.name] if p.declared == INT and random.random() < 0.3 else sizes[p.name]
                    for p in problem.parameters
                    if (path := _size_path(p))
                }
                point = Point(Source(random, self._numerals, self._thresholds), fixed, names, self._limits)
            elif best is not None and best[1].read:
                point = best[1].neighbour()
            else:
                return
            distance = self._try(problem, point)
            if distance is not None and (best is None or distance <= best[0]):
                best = distance, point
            if self.work >= stop:
                return

    def _is_too_large(self, sizes: Sizes) -> bool:
        return any(
            all(sizes.get(n, 0) >= size for n, size in other.items()) for other in self._schedule.too_large
        )

    def _try(self, problem: _Problem, point: Point) -> Distance | None:
        """Raises `_Found` at a counterexample."""
        paths = {p.name: path for p in problem.parameters if (path := _size_path(p))}
        sizes = problem.sized.sizes | {name: abs(point.choices[path]) for name, path in paths.items()}
        self.work += _COST_OF_A_POINT
        if self._is_too_large(sizes):
            return None
        evaluator = None
        try:
            values = {p.variable: point.value(p.declared, (p.name,)) for p in problem.parameters}
            sizes |= {name: abs(point.choices[path]) for name, path in paths.items()}
            key = hash((id(problem), *point.choices.items()))
            self._repeats = self._repeats + 1 if key in self._seen else 0
            self._seen.add(key)
            evaluator = Evaluator(values, work=self._schedule.work_a_point)
            distance = _distance(problem, evaluator)
            self.points += not self._repeats
            if not self.met and problem.costly is TRUE:
                self.met = all(_truth(condition, evaluator) for condition in problem.conditions)
            if distance is not None:
                return distance
            self._judge(problem, point, values, sizes)
        except TooLarge:
            self._schedule.too_large.append(sizes)
        except Undecided:
            pass
        finally:
            self.work += _COST_OF_A_CHOICE * point.size + (evaluator.meter.spent if evaluator else 0)
        return None

    def _judge(self, problem: _Problem, point: Point, values: Mapping[Term, Value], sizes: Sizes) -> None:
        self.work += _COST_OF_JUDGING
        own = problem.parameters[: len(self._statement.parameters)]
        terms = {p.name: point.term(values[p.variable], p.declared, (p.name,)) for p in own}
        instance = Instance(problem.sized.sizes, terms)
        with suppress(Undecided):
            judgement = judge(
                self._statement, instance, decide_closed, work=10 * self._schedule.work_a_point + 200_000
            )
            if judgement.refutes:
                found = SearchOutcome(
                    "refuted", engines=(SAMPLING,), counterexample=instance, hypotheses_met=True
                )
                falls_back = bool(judgement.fallbacks)
                raise _Found(replace(found, refuted_at=tuple(sizes.items()), rests_on_fallback=falls_back))


def is_covered(sizes: Mapping[str, int], box: Mapping[str, int]) -> bool:
    return bool(box) and all(sizes.get(name, limit + 1) <= limit for name, limit in box.items())


def _size_path(parameter: Parameter) -> Path | None:
    """The path of the choice that is its size, if it is an integer or a sequence."""
    if isinstance(parameter.variable.type, Seq):
        return parameter.name, LENGTH
    return (parameter.name,) if parameter.variable.type == INT else None


def _distance(problem: _Problem, evaluator: Evaluator) -> Distance | None:
    """`None` if the point may be a counterexample."""
    unmet = [condition for condition in problem.conditions if _truth(condition, evaluator) is False]
    if unmet:
        return sum(1 + relative_margin(condition, evaluator) for condition in unmet), 0
    if _truth(problem.claim, evaluator):
        # An exact tie is nearly always a degenerate point, from which nothing can be climbed.
        return 0, relative_margin(problem.claim, evaluator) or 1
    return (0.5, 0) if _truth(problem.costly, evaluator) is False else None


def _truth(formula: Term, evaluator: Evaluator) -> bool | None:
    try:
        return bool(evaluator.value(formula))
    except TooLarge:
        raise
    except Undecided:
        return None
