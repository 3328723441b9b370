"""Hands a goal and its facts to the solver: first as linear arithmetic, then with products."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

from symnfl.budget import Budget
from symnfl.logic.build import FALSE, number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.encoding import Mode
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.polynomial import in_order
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics import instances
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import discharge_skolems
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.solving import solve
from symnfl.proof.tactics.term_index import is_nonlinear, quantities

# Values of the solver's `rlimit`.
SHORT, LONG = 60_000, 400_000


class Effort(IntEnum):
    LINEAR = 0  # for side conditions: linear arithmetic, with no definition unfolded
    QUICK = 1
    WIDE = 2  # also swaps sums, relates their events, and instantiates further
    DEEP = 3  # also gives the solver a longer limit


class Arithmetic:
    """Remembers what it has tried, so that a greater effort on one goal repeats nothing."""

    def __init__(self, seed: int, budget: Budget) -> None:
        self.seed, self.budget = seed, budget
        self._problems: dict[tuple[Term, tuple[Term, ...], Unfolding], Problem] = {}
        self._tried: set[tuple[frozenset[Term], Mode, int]] = set()
        self._totals: dict[Term, Theorem] = {}

    def prove(self, goal: Term, context: Context, unfolding: Unfolding, effort: Effort) -> Theorem | None:
        problem = self.problem(goal, context, unfolding)
        found = self._linear(problem, rounds=2)
        if not found and effort >= Effort.QUICK:
            found = self._with_products(problem, effort)
        if not found and effort >= Effort.WIDE and problem.rounds < 4:
            problem.add(*instances.congruences(problem.index))
            found = self._linear(problem, rounds=4)
        return found

    def without_instances(self, goal: Term, context: Context) -> Theorem | None:
        """With every definition unfolded, and no quantifier or lemma instantiated."""
        problem = self.problem(goal, context, None)
        found = self._refute(problem, list(problem.facts.values()), "linear", SHORT)
        return found or self._refute(problem, problem.about(problem.denial), "real", SHORT)

    def problem(self, goal: Term, context: Context, unfolding: Unfolding) -> Problem:
        key = (goal, tuple(fact.conclusion for fact in context.facts), unfolding)
        if key not in self._problems:
            problem = Problem(goal, context, unfolding)
            if equations := list(self._unit_totals(problem)):
                problem = Problem(goal, context, unfolding, equations)
            self._problems[key] = problem
            self.budget.spend(problem.size // 6)
        return self._problems[key]

    def _unit_totals(self, problem: Problem) -> Iterator[Theorem]:
        """`Pr` and `E` divide by a total weight, and other formulas multiply by one, that is usually 1."""
        factors = {q for formula in problem.facts if is_nonlinear(formula) for q in quantities(formula)}
        denominators = {reciprocal.args[1] for reciprocal in problem.index.get("div", ())}
        for total in problem.index.get("sum", ()):
            if total in factors or total in denominators:
                is_one = make("eq", total, number(1, total.type))
                known = problem.facts.get(normal(is_one, CLOSED))
                if not known and total in denominators and total.args[0].op == "sequences":
                    known = self._sample_total(is_one, problem)
                if known:
                    yield rules.convert(known, is_one, CLOSED)
        # Over Bool or a small Fin, a total is written out as several sums.
        for total in problem.index.get("add", ()):
            if total in denominators and total.type == REAL:
                is_one = make("eq", total, number(1, REAL))
                [(first, *others), coefficient], *_ = in_order(expand(total, CLOSED))
                known = problem.facts.get(normal(is_one, CLOSED))
                if known and not others and coefficient == 1 and first.type == REAL:
                    rest = make("add", first, make("sub", *is_one.args[::-1]))
                    yield rules.convert(known, make("eq", first, normal(rest, CLOSED)), CLOSED)

    def _sample_total(self, is_one: Term, problem: Problem) -> Theorem | None:
        known = self._totals.get(is_one)
        if known and known.hypotheses <= {h for fact in problem.context.facts for h in fact.hypotheses}:
            return known
        context = replace(problem.context, cited=()).refocused()
        if found := self._linear(Problem(is_one, context, problem.unfolding), rounds=1):
            self._totals[is_one] = found = discharge_skolems(found)
        return found

    def _linear(self, problem: Problem, rounds: int) -> Theorem | None:
        if problem.rounds < rounds and FALSE not in problem.facts:
            problem.grow_to(rounds)
            self.budget.spend(problem.size // 6)
        return self._refute(problem, list(problem.facts.values()), "linear", LONG)

    def _with_products(self, problem: Problem, effort: Effort) -> Theorem | None:
        """Every needless unknown slows nonlinear arithmetic, so the nearest facts go first."""
        everything = list(problem.facts.values())
        focused = problem.about([*problem.denial, *problem.focus])
        attempts: list[tuple[list[Theorem], Mode, int]]
        if effort < Effort.DEEP:
            mostly_linear = [
                fact for fact in everything if fact in focused or not is_nonlinear(fact.conclusion)
            ]
            nearest = problem.about(problem.denial)
            attempts = [(nearest, "real", SHORT), (focused, "real", SHORT), (mostly_linear, "mixed", SHORT)]
        else:
            attempts = [(everything, "mixed", LONG), (focused, "real", 2 * LONG)]
            attempts += [(focused, "mixed", LONG), (everything, "real", LONG)]
        for facts, mode, rlimit in attempts:
            has_products = any(is_nonlinear(fact.conclusion) for fact in facts)
            if has_products and (found := self._refute(problem, facts, mode, rlimit)):
                return found
        return None

    def _refute(self, problem: Problem, facts: list[Theorem], mode: Mode, rlimit: int) -> Theorem | None:
        if FALSE in problem.facts:
            return rules.by_contradiction(problem.facts[FALSE], problem.goal)
        key = (frozenset(fact.conclusion for fact in facts), mode, rlimit)
        if key in self._tried:
            return None
        found, work = solve(FALSE, facts, mode, rlimit, self.seed)
        if found:
            return rules.by_contradiction(found, problem.goal)
        self._tried.add(key)
        self.budget.spend(5 + work // 2000)
        return None
