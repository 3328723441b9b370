"""Makes a counterexample simple: smallest sizes, no fallback, smallest support, simplest fractions.

Simpler values are tried one part at a time. Where hypotheses tie the parts together, the solver is asked for
a simpler counterexample instead. A step is taken only if the exact evaluator confirms it, and work is
counted, so the result is the same on every machine.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from symnfl.budget import Undecided
from symnfl.counterexamples.side_conditions import (
    avoids_fallbacks,
    disjunction,
    has_reals,
    nonzero_count,
    part_term,
    vanishes_outside,
)
from symnfl.counterexamples.simpler_values import (
    Complexity,
    Path,
    Renaming,
    alternatives,
    complexity,
    height,
    literal_tables,
    nearby_fractions,
    only_read,
    part_at,
    places,
    replaced,
)
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.limits import DEFAULT_WORK
from symnfl.exact.values import MOST_LISTED, Table, Value, has_at_most, to_term
from symnfl.limits import deep_stack
from symnfl.logic.build import TRUE, conjunction, number
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL, Refined, Type
from symnfl.search.decide import decide_closed
from symnfl.search.one_size import Effort, Replan, check_size
from symnfl.search.outcome import SearchOptions
from symnfl.search.plan import Plan

_EVALUATOR_WORK = 1_500_000
_FEWEST_TRIALS = 6  # even of a counterexample that is slow to judge
_SOLVER_WORK = 3_000_000
_WORK_A_QUESTION = 300_000
_LEAST_WORK = 20_000  # charged for each question, besides its own
_MOST_PINNED = 40
_SIMPLE_HEIGHT = 24  # as of 5/8: no solver is asked to improve on it

Values = Mapping[str, Value]
Acceptable = Callable[[Instance], bool]


def shrink(statement: Statement, instance: Instance, *, acceptable: Acceptable | None = None) -> Instance:
    """A counterexample at least as simple as this one, among those that are `acceptable`."""
    try:
        shrinker = _Shrinker(statement, instance, acceptable)
    except Undecided:
        return instance
    if not shrinker.judgement.refutes:
        return instance
    while shrinker.drop_an_element():
        pass
    shrinker.simplify_parts()
    shrinker.avoid_fallbacks()
    shrinker.thin_support()
    shrinker.round_fractions()
    while shrinker.drop_an_element():
        shrinker.simplify_parts()
    return shrinker.sized.instance(shrinker.values)


class _Shrinker:
    def __init__(self, statement: Statement, instance: Instance, acceptable: Acceptable | None) -> None:
        self._statement, self._acceptable = statement, acceptable
        self._declared = {p.name: p.declared for p in statement.parameters}
        self.sized = Sized(statement, instance.sizes)
        self.values: Values = self.sized.tables(instance, decide_closed)
        self.judgement = self.sized.judge(self.sized.evaluator(self.values, decide_closed))
        self._rank = self._rank_of(self.sized, self.values, bool(self.judgement.fallbacks))
        self._work_a_trial = 4 * self.judgement.work + 50_000
        self._work = min(max(_EVALUATOR_WORK, _FEWEST_TRIALS * self.judgement.work), DEFAULT_WORK)
        self._solver_work = _SOLVER_WORK
        self._none_exists = False  # the solver's last answer
        self._guards: tuple[Term, ...] = ()  # against fallbacks: once they were needed, they are kept
        self._tried: set[tuple[object, ...]] = set()

    def _types(self, sized: Sized) -> dict[str, Type]:
        return {name: sized.type(declared) for name, declared in self._declared.items()}

    def _rank_of(self, sized: Sized, values: Values, falls_back: bool) -> tuple[int, bool, Complexity]:
        parts = (complexity(values[name], type_) for name, type_ in self._types(sized).items())
        return sum(sized.sizes.values()), falls_back, Complexity.total(parts)

    def _offer(self, values: Values, sized: Sized | None = None, *, always: bool = False) -> bool:
        """Moves there if it is a simpler counterexample. `always` judges it even if the work has run out."""
        sized = sized or self.sized
        key = (*sized.sizes.values(), *values.values())
        if self._work <= 0 and not always or key in self._tried:
            return False
        self._work -= 30 + sum(len(v.entries) for v in values.values() if isinstance(v, Table))
        rank = self._rank_of(sized, values, falls_back=False)
        if rank >= self._rank:
            return False
        self._tried.add(key)
        evaluator = sized.evaluator(values, decide_closed, self._work_a_trial)
        try:
            judgement = sized.judge(evaluator)
        except Undecided:
            return False
        finally:
            self._work -= self._work_a_trial - evaluator.meter.left
        rank = (rank[0], bool(judgement.fallbacks), rank[2])
        if not judgement.refutes or rank >= self._rank:
            return False
        if self._acceptable and not self._acceptable(sized.instance(values)):
            return False
        self.sized, self.values, self.judgement, self._rank = sized, values, judgement, rank
        return True

    def drop_an_element(self) -> bool:
        if any(next(places(self.values[n], t), None) is None for n, t in self._declared.items()):
            return False
        sizes = self.sized.sizes
        for var in self._statement.type_parameters:
            size = sizes[var.name]
            if not 1 < size <= 1000 or self._work <= 0:
                continue
            smaller = Sized(self._statement, sizes | {var.name: size - 1})
            for dropped in islice(reversed(range(size)), 8):
                positions = [None if i == dropped else i - (i > dropped) for i in range(size)]
                renaming = Renaming(self.sized.types, {var: positions})
                renamed = {n: renaming.value(self.values[n], t) for n, t in self._declared.items()}
                if self._offer(renamed, smaller):
                    return True
        return False

    def simplify_parts(self) -> None:
        """Until no single part can be made simpler."""
        before = None
        while before is not self.values:
            before = self.values
            self._forget_unread()
            for name, path, type_ in list(self._places()):
                if self._work <= 0:
                    return
                while (part := part_at(self.values[name], path)) is not None and any(
                    self._offer(self._with(name, path, other)) for other in alternatives(part, type_)
                ):
                    pass

    def _places(self) -> Iterator[tuple[str, Path, Type]]:
        for name, declared in self._types(self.sized).items():
            yield from ((name, path, type_) for path, _, type_ in places(self.values[name], declared))

    def _with(self, name: str, path: Path, part: Value) -> Values:
        return {**self.values, name: replaced(self.values[name], path, part)}

    def _forget_unread(self) -> None:
        tables = [n for n in literal_tables(self.values) if not isinstance(self._declared[n], Refined)]
        if not tables or self._work <= 0:
            return
        self._work -= self.judgement.work
        try:
            reads = self.sized.judge(self.sized.evaluator(self.values, decide_closed, watched=tables)).reads
        except Undecided:
            return
        kept = {name: only_read(self.values[name], reads.get(name, set())) for name in tables}
        self._offer({**self.values, **kept}, always=True)

    def _solve(self, conditions: list[Term], only: str | None = None) -> Values | None:
        """One that meets the conditions. Integers and large tables stay as they are."""
        self._none_exists = False
        if self._solver_work <= 0:
            return None
        fixed = {
            name: to_term(self.values[name], var.type)
            for name, var in self.sized.variables.items()
            if only not in (None, name) or not (has_reals(var.type) or has_at_most(var.type, MOST_LISTED))
        }
        plan = Plan(self.sized.restated(fixed, [*conditions, *self._guards]))
        self._solver_work -= _LEAST_WORK
        effort = Effort(min(_WORK_A_QUESTION, self._solver_work + _LEAST_WORK), guard=0, ask_if_met=False)
        try:
            with deep_stack():
                answer = check_size(
                    plan, dict.fromkeys(plan.sizes, 0), effort, SearchOptions(), decide_closed
                )
        except Replan:
            return None
        self._solver_work -= answer.work
        self._none_exists = answer.status == "holds"
        if answer.counterexample is None:
            return None
        whole = Instance(self.sized.sizes, fixed | answer.counterexample.values)
        return self.sized.tables(whole, decide_closed)

    def _solve_and_offer(self, conditions: list[Term], only: str | None = None) -> bool:
        found = self._solve(conditions, only)
        return found is not None and self._offer(found, always=True)

    def avoid_fallbacks(self) -> None:
        if self.judgement.fallbacks:
            guard = avoids_fallbacks(conjunction([self.sized.premises, self.sized.claim]))
            if guard is not TRUE and self._solve_and_offer([guard]):
                self._guards = (guard,)
                self.simplify_parts()

    def _reals(self) -> Iterator[tuple[str, Path, Term]]:
        """The real parts of the parameters that are not 0, each with a term for it."""
        for name, var in self.sized.variables.items():
            if has_reals(var.type):
                for path, part, type_ in places(self.values[name], var.type):
                    if type_ == REAL and part != 0:
                        yield name, path, part_term(var, path)

    def _support(self, name: str) -> int:
        type_ = self.sized.variables[name].type
        return complexity(self.values[name], type_).support if has_reals(type_) else 0

    def _within_support(self, name: str) -> Term:
        """That the parameter is 0 wherever it is now."""
        var = self.sized.variables[name]
        return vanishes_outside(var, [path for owner, path, _ in self._reals() if owner == name])

    def thin_support(self) -> None:
        """Of each table alone, which is often a linear question; then with the other parameters free."""
        tables = [name for name in self.values if self._support(name)]
        for alone in (True, False) if len(self.values) > 1 else (True,):
            for name in tables:
                if not self._thin_by_count(name, tables, alone):
                    self._thin_by_entries(name, tables, alone)

    def _thin_by_count(self, name: str, tables: list[str], alone: bool) -> bool:
        """Whether the support is now known to be the least."""
        count = nonzero_count(self.sized.variables[name])
        if self._support(name) <= isinstance(self._declared[name], Refined):
            return True
        while count is not None:
            others = [self._within_support(other) for other in tables if other != name and not alone]
            fewer = make("lt", count, number(self._support(name)))
            if not self._solve_and_offer([fewer, *others], name if alone else None):
                return self._none_exists
            self.simplify_parts()
        return False

    def _thin_by_entries(self, name: str, tables: list[str], alone: bool) -> None:
        for path, term in [(path, term) for owner, path, term in self._reals() if owner == name]:
            if (
                self._solver_work > 0
                and part_at(self.values[name], path) != 0
                and not self._is_alone(name, path)
            ):
                conditions = [make("eq", term, number(0, REAL)), *map(self._within_support, tables)]
                if self._solve_and_offer(conditions, name if alone else None):
                    self.simplify_parts()

    def _is_alone(self, name: str, path: Path) -> bool:
        """Whether it is all that is left of a distribution."""
        owners = {
            at: (part, t) for at, part, t in places(self.values[name], self.sized.type(self._declared[name]))
        }
        part, type_ = owners[path[:-1]]
        return isinstance(type_, Refined) and len(part.entries) == 1

    def round_fractions(self) -> None:
        """Asks for simple values of all the reals at once; failing that, of one after another."""
        reals, draft = list(self._reals()), self.values
        if all(height(part_at(draft[name], path)) <= _SIMPLE_HEIGHT for name, path, _ in reals):
            return
        self._solver_work = max(self._solver_work, _SOLVER_WORK // 3)
        pins = [self._within_support(name) for name in self.values if self._support(name)]
        together = [_among(term, _simple_fractions(part_at(draft[name], path))) for name, path, term in reals]
        if len(reals) > 6 or not self._solve_and_offer([*pins, *together]):
            for name, path, term in reals[:_MOST_PINNED]:
                present = part_at(draft[name], path)
                if height(present) > _SIMPLE_HEIGHT:
                    near = (x for x in nearby_fractions(present) if height(x) ** 2 < 16 * height(present))
                    for choices in (_simple_fractions(present), sorted(near, key=height)[:24]):
                        if choices and (found := self._solve([*pins, _among(term, choices)])):
                            draft = found
                            break
                pins.append(make("eq", term, to_term(part_at(draft[name], path), REAL)))
            self._offer(draft, always=True)
        self.simplify_parts()


def _simple_fractions(near: Value) -> list[Fraction]:
    shares = {Fraction(n, d) for d in range(1, 7) for n in range(d + 1)}
    return sorted(shares | {x for x in nearby_fractions(near) if height(x) <= _SIMPLE_HEIGHT}, key=height)


def _among(term: Term, choices: list[Fraction]) -> Term:
    return disjunction(make("eq", term, number(choice, REAL)) for choice in choices)
