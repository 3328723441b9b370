"""A statement at one size: its cases up to symmetry, each ground and decided; what is found is judged."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Literal

from symnfl.budget import Budget, OutOfWork, TooLarge, Undecided, Unsupported
from symnfl.exact.evaluator import Oracle
from symnfl.exact.instances import Instance, judge
from symnfl.exact.limits import DEFAULT_WORK
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Term, subterms
from symnfl.logic.types import INT, Fin, Seq, TypeVariable
from symnfl.search.formulas.identities import identity
from symnfl.search.formulas.models import Model
from symnfl.search.formulas.nodes import Formula, Poly
from symnfl.search.formulas.traits import INTEGERS, NONLINEAR
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.shapes import Element
from symnfl.search.ground.unknowns import NeedsCases, SymbolicVariable
from symnfl.search.ground.values import NeedsBound, Value
from symnfl.search.guard import Disagreement, Guard, ground_observables
from symnfl.search.methods.points import point
from symnfl.search.methods.portfolio import ALGEBRA, LEVELS, Portfolio
from symnfl.search.outcome import SearchOptions
from symnfl.search.plan import Plan
from symnfl.search.symmetry import Symmetry
from symnfl.search.witness import Witness
from symnfl.solver.sympy_backend import Identity

_MOST_VALUES = 8192  # of a parameter that is split into cases
_MOST_ORBITS = 300
_MOST_CASES = 5000
_WORK_TO_AVOID_FALLBACKS = 250_000
_GUARD_POINTS = 2
_LEAST_GUARD_WORK = 3000
_WORK_TO_CONFIRM = 20_000_000
_COST_OF_A_SIZE = 300

EVALUATION = "exact evaluation"

Fixed = dict[Term, Element]


@dataclass(frozen=True)
class Finding:
    # `undecided` and `unground`: the work ran out, with and without a formula. No work helps the last two.
    status: Literal["holds", "refuted", "undecided", "unground", "unsupported", "too large"]
    met: bool | None = None  # whether some values meet the hypotheses, where that is known
    reason: str = ""
    counterexample: Instance | None = None
    rests_on_fallback: bool = False
    engines: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    identities: tuple[Identity, ...] = ()
    work: int = 0
    guard: Guard | None = None  # what the evaluator did to check the grounder


@dataclass(frozen=True)
class Effort:
    work: int
    # For the evaluator at one point. `None`: in proportion to the work of grounding.
    guard: int | None = None
    ask_if_met: bool = True


@dataclass
class Replan(Exception):
    """Something that the plan leaves symbolic must be a size."""

    plan: Plan


@dataclass
class _Case:
    fixed: Fixed
    hypotheses: Formula
    violation: Formula
    weakened: bool
    side_conditions: dict[Poly, int]
    level: int = 0


def check_size(
    plan: Plan, sizes: Mapping[str, int], effort: Effort, options: SearchOptions, oracle: Oracle
) -> Finding:
    """May raise `Replan`, or `Disagreement`."""
    size = _Size(plan, sizes, effort, options, oracle)
    try:
        finding = size.decide()
    except OutOfWork as error:
        finding = Finding("undecided" if size.ground else "unground", reason=size.doubt or str(error))
    except RecursionError:
        finding = Finding("too large", reason="the recursion is too deep to unfold")
    except TooLarge as error:
        finding = Finding("unsupported" if size.ground else "too large", reason=str(error))
    except Unsupported as error:
        finding = Finding("unsupported", reason=str(error))
    if (
        size.found is None
        and finding.status in ("undecided", "unsupported")
        and size.g.quantifiers.integers_open
    ):
        raise Replan(replace(plan, bounded=plan.with_integers))
    to_evaluate = DEFAULT_WORK if options.effort == "normal" else effort.work
    if finding.status in ("unground", "too large") and _holds_by_evaluation(plan.statement, to_evaluate):
        return Finding("holds", met=True, engines=(EVALUATION,), work=size.budget.spent, guard=size.guard)
    finding = size.found or finding
    if finding.status == "holds" and (size.guard.refuted or size.guard.met and finding.met is False):
        raise Disagreement("the search rules out values that the evaluator finds")
    engines = tuple(size.portfolio.engines) or (ALGEBRA,)
    return replace(
        finding,
        engines=engines,
        queries=tuple(size.portfolio.queries),
        identities=tuple(identity(size.g.algebra.nodes, *it) for it in size.g.algebra.identities or ()),
        work=size.budget.spent + size.guard.work + _COST_OF_A_SIZE,
        guard=size.guard,
    )


@lru_cache(maxsize=16)
def _holds_by_evaluation(statement: Statement, work: int) -> bool:
    """The evaluator sums over counts, and so reaches longer samples than the grounder does."""
    if statement.parameters or statement.type_parameters or not _has_samples(statement.formula):
        return False
    with suppress(Undecided):
        judgement = judge(statement, Instance({}, {}), work=work)
        return judgement.meets_hypotheses and judgement.claim_holds
    return False


@lru_cache(maxsize=1 << 10)
def _has_samples(term: Term) -> bool:
    return any(t.op == "sequences" or t.op == "def" and _has_samples(t.data[0].body) for t in subterms(term))


class _Size:
    def __init__(
        self, plan: Plan, sizes: Mapping[str, int], effort: Effort, options: SearchOptions, oracle: Oracle
    ) -> None:
        self.plan, self.statement, self.sizes = plan, plan.statement, sizes
        self.effort, self.oracle = effort, oracle
        self.budget = budget = Budget(effort.work, "the work allowed for one size ran out")
        self.guard = Guard(plan.statement)
        self.g = g = Grounder(sizes, budget, simplify="equations" not in options.without)
        g.open_value = self._open_value
        g.algebra.identities = [] if options.keep_queries else None
        g.quantifiers.levels = {name: sizes[name] for name in plan.quantified}
        g.quantifiers.reserved = options.reserved.union(plan.names)
        g.quantifiers.integers_open = plan.bounded != plan.with_integers
        self.portfolio = Portfolio(g.normaliser, options)
        self.symmetry = Symmetry(g.shapes, plan.unordered if self.portfolio.uses("symmetry") else ())
        self.parameters = {p.variable: p for p in self.statement.parameters}
        self.open: dict[Term, tuple[SymbolicVariable, Value]] = {}
        self.cases = 0
        self.ground = False
        self.found: Finding | None = None
        self.doubt = ""

    def _length(self, p: Parameter) -> int | None:
        """Shorter sequences belong to smaller sizes."""
        return self.sizes.get(p.name) if isinstance(p.variable.type, Seq) else None

    def _open_value(self, variable: Term) -> Value:
        if variable not in self.open:
            p = self.parameters[variable]
            symbolic = SymbolicVariable(p.name, self.sizes, splittable=self._has_few_values(p))
            self.open[variable] = symbolic, self.g.unknowns.make(p.declared, symbolic, self._length(p))
        return self.open[variable][1]

    def _has_few_values(self, p: Parameter) -> bool:
        type_, shapes = p.variable.type, self.g.shapes
        if not self.portfolio.uses("cases"):
            return False
        if isinstance(type_, Seq) and (length := self._length(p)) is not None:
            return (
                shapes.has_at_most(type_.item, _MOST_VALUES)
                and shapes.count(type_.item) ** min(length, 64) <= _MOST_VALUES
            )
        return shapes.has_at_most(type_, _MOST_VALUES)

    def _first_cases(self) -> list[Fixed]:
        cases: list[Fixed] = [{}]
        for p in self.statement.parameters:
            if p.variable.type == INT and p.name in self.plan.bounded:
                magnitude = self.sizes[p.name]
                values = (magnitude, -magnitude) if magnitude and p.declared == INT else (magnitude,)
                self.budget.spend(len(cases))
                cases = [fixed | {p.variable: value} for fixed in cases for value in values]
        return cases

    def _split(self, fixed: Fixed, variable: Term) -> list[Fixed] | None:
        known = [(value, other.type) for other, value in fixed.items()]
        values = self.symmetry.representatives(variable.type, self._length(self.parameters[variable]), known)
        self.cases += len(values)
        if len(values) > _MOST_ORBITS or self.cases > _MOST_CASES:
            self.open[variable][0].splittable = False
            return None
        return [fixed | {variable: value} for value in values]

    def _ground(self, fixed: Fixed) -> _Case | list[Fixed]:
        g, statement = self.g, self.statement
        g.fix(fixed)
        assertions = [*((h, True) for h in statement.hypotheses), *((c, False) for c in statement.claims)]
        try:
            formulas = g.quantifiers.all_asserted(assertions)
        except NeedsCases as needed:
            variable = next(v for v, (symbolic, _) in self.open.items() if symbolic is needed.symbolic)
            return self._split(fixed, variable) or [fixed]
        except NeedsBound as needed:
            raise Replan(self._bounding(needed.support)) from None
        count = len(statement.hypotheses)
        hypotheses = g.algebra.all(formulas[:count])
        violation = g.algebra.all((hypotheses, g.algebra.any(formulas[count:])))
        return _Case(fixed, hypotheses, violation, g.quantifiers.weakened, dict(g.side_conditions))

    def _bounding(self, support: int) -> Plan:
        plan, g = self.plan, self.g
        integers = sum(v.support for v in g.algebra.variables_in(support) if v.op == "int")
        involved = [symbolic for symbolic in g.unknowns.symbolic_variables if symbolic.support & integers]
        if plan.any_length:
            return replace(plan, any_length=False)
        if own := plan.with_integers.intersection(symbolic.name for symbolic in involved) - plan.bounded:
            # It cannot now be settled, so little is gained by keeping a scope's other integers open.
            scope = dict((*self.statement.scope, *self.portfolio.options.scope))
            scoped = {name for name, sizes in plan.of_parameters.items() if sizes.magnitude in scope}
            return replace(plan, bounded=plan.bounded | own | scoped)
        if self.g.quantifiers.integers_open:
            return replace(plan, bounded=plan.with_integers)
        names = (size for symbolic in involved if not symbolic.depth for size in symbolic.sizes)
        if new := tuple(dict.fromkeys(name for name in names if name and name not in plan.sizes)):
            return replace(plan, quantified=plan.quantified + new)
        raise Unsupported(
            "an integer with too many possible values is used as a size, an exponent or a range"
        )

    def decide(self) -> Finding:
        """Every case gets a little effort before any gets more, so a hard one hides no counterexample."""
        fresh, hard = deque(self._first_cases()), deque[_Case]()
        hypotheses: dict[Formula, bool] = {}
        while fresh or hard:
            is_new, before = bool(fresh), self.budget.spent
            case = self._ground(fresh.popleft()) if fresh else hard.popleft()
            if isinstance(case, list):
                fresh.extendleft(reversed(case))
                continue
            if is_new and (not self.ground or not fresh):
                self._guard(case, 1 if self.ground or fresh else _GUARD_POINTS, self.budget.spent - before)
            self.ground = True
            hypotheses[case.hypotheses] = case.weakened
            result = self.portfolio.attempt(case.violation, case.level)
            if isinstance(result, dict):
                self._confirm(case, result)
                if self.found and not self.found.rests_on_fallback:
                    return self.found
            elif result is None and (smaller := self._instead_of(case)) is not None:
                fresh.extend(smaller)
            elif result is None:
                case.level += 1
                if case.level == self._levels_for(case):
                    raise self.budget.exhausted()
                hard.append(case)
        if self.doubt:
            return Finding("unsupported", reason=self.doubt)
        return Finding("holds", met=self._met(hypotheses))

    def _guard(self, case: _Case, points: int, grounding_work: int) -> None:
        """Compares the case that was just ground with the evaluator. The size's own work is not drawn on."""
        work = _LEAST_GUARD_WORK + 2 * grounding_work if self.effort.guard is None else self.effort.guard
        g, statement, left = self.g, self.statement, self.budget.left
        random = Random(repr((self.portfolio.options.seed, *self.sizes.values(), self.cases)))
        roots = statement.hypotheses + (() if case.hypotheses is False else statement.claims)
        self.budget.allow_only(work)
        with suppress(Undecided):
            observables = ground_observables(g, roots if work else ())
            for _ in range(points if g.algebra.variables else 1):
                if work and not self.guard.exhausted:
                    model = point(
                        g.algebra, (1 << len(g.algebra.variables)) - 1, random.randrange(4, 18), random
                    )
                    self.guard.compare(g, observables, model, self._instance(case.fixed, dict(model)), work)
        self.budget.allow_only(left)

    def _levels_for(self, case: _Case) -> int:
        """Integers that the solver cannot decide are better tried one by one."""
        if isinstance(case.violation, bool) or not (
            self.g.quantifiers.integers_open and case.violation.traits & INTEGERS
        ):
            return LEVELS
        return 1 if case.violation.traits & NONLINEAR and self.plan.sizes else 2

    def _instead_of(self, case: _Case) -> list[Fixed] | None:
        """An undecided case is split on a finite parameter, where symmetry is then of use."""
        if isinstance(case.violation, bool) or not case.level and not case.violation.traits & NONLINEAR:
            return None
        for variable, (symbolic, _) in self.open.items():
            if (
                symbolic.splittable
                and symbolic.support & case.violation.support
                and variable not in case.fixed
            ):
                return self._split(case.fixed, variable)
        return None

    def _met(self, hypotheses: Mapping[Formula, bool]) -> bool | None:
        waiting = [formula for formula in hypotheses if formula is not False]
        if True in waiting or not waiting:
            return bool(waiting)
        if self.guard.met:
            return True
        with suppress(Undecided):
            for level in range(LEVELS if self.effort.ask_if_met else 0):
                for formula in list(waiting):
                    result = self.portfolio.attempt(formula, level, expecting_model=True)
                    if isinstance(result, dict):
                        return True
                    if result is False:
                        waiting.remove(formula)
                if not waiting:
                    return False
        return None

    def _confirm(self, case: _Case, model: Model) -> None:
        if not self._refutes(self._instance(case.fixed, model)):
            weak = "a hypothesis about all values of an infinite type was used only at some of them"
            self.doubt = (
                weak if case.weakened else self.doubt or "the evaluator did not confirm a counterexample"
            )
        elif self.found and self.found.rests_on_fallback:
            algebra = self.g.algebra
            self.budget.allow_only(min(self.budget.left, _WORK_TO_AVOID_FALLBACKS))
            safe = algebra.all(algebra.compare(value, signs) for value, signs in case.side_conditions.items())
            better = safe is not True and self.portfolio.attempt(
                algebra.all((case.violation, safe)), 0, expecting_model=True
            )
            if isinstance(better, dict):
                self._refutes(self._instance(case.fixed, better))

    def _instance(self, fixed: Fixed, model: Model) -> Instance:
        sizes = {t.name: self.sizes[t.name] for t in self.statement.type_parameters}
        # Writing down what has been found is always worth its cost.
        with self.budget.extended(2_000_000):
            witness = Witness(self.g, model, {TypeVariable(name): Fin(n) for name, n in sizes.items()})
            known = {variable: value for variable, (_, value) in self.open.items()} | fixed
            values = {p.name: witness.term(known.get(v), p.declared) for v, p in self.parameters.items()}
        return Instance(sizes, values)

    def _refutes(self, instance: Instance) -> bool:
        try:
            judgement = judge(self.statement, instance, self.oracle, work=_WORK_TO_CONFIRM)
        except Undecided as error:
            self.doubt = f"the evaluator could not judge a possible counterexample: {error}"
            return False
        self.budget.left -= min(judgement.work, 3000) if judgement.used_oracle else judgement.work
        if judgement.refutes and (self.found is None or not judgement.fallbacks):
            self.found = Finding(
                "refuted", True, counterexample=instance, rests_on_fallback=bool(judgement.fallbacks)
            )
        return judgement.refutes
