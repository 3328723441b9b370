"""Proves a goal from the facts in force, with no further guidance.

It takes the goal's logic apart, then tries each comparison by cheap means before dear ones: definitions
closed before open, linear arithmetic before products. Work is counted, never timed, so results repeat.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import partial

from symnfl.language.build import FALSE, TRUE, conjunction, number
from symnfl.language.terms import Term, domain_of, make
from symnfl.language.types import BOOL, REAL, parts
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.encoding import Mode
from symnfl.proof.kernel.normal import CLOSED, Unfolding, head, normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics import instances
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import forget_witnesses, generalise
from symnfl.proof.tactics.matching import matches
from symnfl.proof.tactics.pointwise import comparisons
from symnfl.proof.tactics.venn import signs_of_sums
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.sight import definitions_in, is_nonlinear, quantifiers, quantities, visible

MOST_NESTED_SUMS = 3
TRACE = os.environ.get("TRACE")


class Effort(IntEnum):
    GLANCE = 0  # for side conditions
    QUICK = 1
    WIDE = 2  # also swaps sums, relates their events, and instantiates further
    DEEP = 3  # also gives the solver time


class OutOfWork(Exception):
    pass


class Automation:
    def __init__(self, seed: int, work: int) -> None:
        self.seed, self.work = seed, work
        self._totals: dict[Term, Theorem] = {}
        self._problems: dict[tuple[Term, tuple[Term, ...], Unfolding], Problem] = {}

    def prove(self, goal: Term, context: Context, most: Effort = Effort.DEEP) -> Theorem | None:
        try:
            return self._decompose(
                goal, context, tuple(e for e in Effort if min(most, Effort.QUICK) <= e <= most), 0
            )
        except (OutOfWork, TooBig):
            return None

    def _decompose(
        self, goal: Term, context: Context, efforts: tuple[Effort, ...], depth: int
    ) -> Theorem | None:
        for fact in context.facts:
            if fact.conclusion is goal:
                return fact
        again = partial(self._decompose, efforts=efforts, depth=depth)
        top = head(goal, CLOSED)
        if top.op not in _LOGIC and head(top).op in _LOGIC:
            # A defined property may be a fact, or follow from one, without being opened.
            if found := self._settle(top, context, Effort.GLANCE, MOST_NESTED_SUMS):
                return rules.convert(found, goal)
            top = head(top)
        result: Theorem | None = None
        if top.op == "and":
            if (left := again(top.args[0], context)) and (right := again(top.args[1], context.knowing(left))):
                result = rules.both(left, right)
        elif top.op == "implies":
            if result := again(top.args[1], context.knowing(rules.assume(top.args[0]))):
                result = rules.discharge(top.args[0], result)
        elif top.op == "all":
            x, inside = context.arbitrary(domain_of(top.args[0]))
            if result := again(instance(top, x), inside):
                result = generalise(top, x, result)
        elif cases := _as_conjunction(top):
            if result := again(cases, context):
                result = self._solve(top, [result], CLOSED, "linear", 400_000)
        else:
            context = context.knowing(*self._matching_goal(top, context))
            result = next(
                filter(None, (self._settle(top, context, effort, depth) for effort in efforts)), None
            )
        return result and rules.convert(result, goal)

    def _matching_goal(self, goal: Term, context: Context) -> Iterator[Theorem]:
        """The instances of cited lemmas that are the goal, or share a side with it."""
        for schema in context.cited:
            for claim in schema.conclusions:
                sides = [(a, b) for a in claim.args for b in goal.args] if claim.op in _COMPARISONS else []
                for pairs in ([(claim, goal)], sides):
                    found = (schema.instance(b) for p, t in pairs if p.args for b in matches(p, t, CLOSED))
                    if theorems := list(filter(None, found)):
                        yield from theorems
                        break

    def _settle(self, goal: Term, context: Context, effort: Effort, depth: int) -> Theorem | None:
        self._spend(5)
        if normal(goal, CLOSED) is TRUE:
            return rules.convert(None, goal, CLOSED)
        closed, opened = _levels(goal, context)
        if effort > Effort.GLANCE and opened and _is_trivial(goal):
            return rules.convert(None, goal)
        arithmetic = partial(self._arithmetic, goal, context, effort=effort)
        if found := _first(map(arithmetic, closed)):
            return found
        if effort == Effort.GLANCE:
            return self._pointwise(goal, context, effort, depth)
        if effort == Effort.QUICK:
            found = self._pointwise(goal, context, effort, depth)
            return found or _first(map(arithmetic, opened if depth <= 1 else opened[:-1]))
        found = _first(map(arithmetic, opened))
        if not found and depth <= 1:
            found = self._by_signs_of_sums(goal, context, [*closed, *opened][-1], effort)
        return found or self._pointwise(goal, context, effort, depth)

    def _pointwise(self, goal: Term, context: Context, effort: Effort, depth: int) -> Theorem | None:
        if depth >= MOST_NESTED_SUMS:
            return None
        term_by_term = partial(self._decompose, efforts=(effort,), depth=depth + 1)
        swapping = effort >= Effort.WIDE and depth == 0
        for fact, unfolding in comparisons(goal, context, term_by_term, swapping=swapping):
            if normal(fact.conclusion, unfolding) is normal(goal, unfolding):
                return rules.convert(fact, goal, unfolding)
            final = context.refocused().knowing(fact)
            if found := self._arithmetic(goal, final, unfolding, max(effort, Effort.QUICK)):
                return found
        return None

    def _by_signs_of_sums(
        self, goal: Term, context: Context, unfolding: Unfolding, effort: Effort
    ) -> Theorem | None:
        problem = self._problem(goal, context, unfolding)
        if problem.signs is None:
            glance = partial(self._decompose, efforts=(Effort.GLANCE,), depth=MOST_NESTED_SUMS)
            problem.signs = list(signs_of_sums(problem, glance))
        return (
            self._arithmetic(goal, context.knowing(*problem.signs), unfolding, effort)
            if problem.signs
            else None
        )

    def _problem(self, goal: Term, context: Context, unfolding: Unfolding) -> Problem:
        key = (goal, tuple(fact.conclusion for fact in context.facts), unfolding)
        if key not in self._problems:
            problem = Problem(goal, context, unfolding)
            if equations := list(self._unit_totals(problem)):
                problem = Problem(goal, context, unfolding, equations)
            self._problems[key] = problem
            self._spend(problem.size // 6)
        return self._problems[key]

    def _unit_totals(self, problem: Problem) -> Iterator[Theorem]:
        """`Pr` and `E` divide by a total weight, and other formulas multiply by one, that is usually 1."""
        nonlinear = {q for formula in problem.facts if is_nonlinear(formula) for q in quantities(formula)}
        denominators = {reciprocal.args[1] for reciprocal in problem.sight.get("div", ())}
        for total in problem.sight.get("sum", ()):
            if total in nonlinear or total in denominators:
                is_one = make("eq", total, number(1, total.type))
                known = problem.facts.get(normal(is_one, CLOSED))
                if not known and total in denominators and total.args[0].op == "sequences":
                    known = self._sample_total(is_one, problem)
                if known:
                    yield rules.convert(known, is_one, CLOSED)

    def _sample_total(self, is_one: Term, problem: Problem) -> Theorem | None:
        known = self._totals.get(is_one)
        if known and known.hypotheses <= {h for fact in problem.context.facts for h in fact.hypotheses}:
            return known
        calm = replace(problem.context, cited=()).refocused()
        if found := self._linear(Problem(is_one, calm, problem.unfolding), 1):
            self._totals[is_one] = found = forget_witnesses(found)
        return found

    def _arithmetic(
        self, goal: Term, context: Context, unfolding: Unfolding, effort: Effort
    ) -> Theorem | None:
        problem = self._problem(goal, context, unfolding)
        if FALSE in problem.facts:
            return problem.concluded(problem.facts[FALSE])
        if found := self._linear(problem, 2):
            return found
        if effort >= Effort.QUICK and (found := self._with_products(problem, effort)):
            return found
        if effort >= Effort.WIDE and problem.rounds < 4:
            problem.add(*instances.congruences(problem.sight))
            return self._linear(problem, 4)
        return None

    def _linear(self, problem: Problem, rounds: int) -> Theorem | None:
        if problem.rounds >= rounds:
            return None
        while problem.rounds < rounds:
            if not problem.grow():
                problem.rounds = max(problem.rounds, rounds)
        self._spend(problem.size // 6)
        found = self._solve(FALSE, list(problem.facts.values()), CLOSED, "linear", 400_000)
        return found and problem.concluded(found)

    def _with_products(self, problem: Problem, effort: Effort) -> Theorem | None:
        narrow = problem.about(problem.denial)
        focused = problem.about([*problem.denial, *problem.focus])
        linear = [fact for formula, fact in problem.facts.items() if not is_nonlinear(formula)]
        everything = list(problem.facts.values())
        attempts: list[tuple[list[Theorem], Mode, int]]
        if effort < Effort.DEEP:
            attempts = [
                (narrow, "real", 30_000),
                (focused, "real", 60_000),
                (list(dict.fromkeys(focused + linear)), "mixed", 60_000),
            ]
        else:
            attempts = [
                (everything, "mixed", 400_000),
                (focused, "real", 1_000_000),
                (focused, "mixed", 400_000),
                (everything, "real", 400_000),
            ]
        for facts, mode, rlimit in attempts:
            key = (frozenset(facts), mode, rlimit)
            if key not in problem.tried and any(is_nonlinear(fact.conclusion) for fact in facts):
                problem.tried.add(key)
                if found := self._solve(FALSE, facts, CLOSED, mode, rlimit):
                    return problem.concluded(found)
        return None

    def _solve(
        self, goal: Term, facts: list[Theorem], unfolding: Unfolding, mode: Mode, rlimit: int
    ) -> Theorem | None:
        import time

        t = time.process_time()
        found, work = rules.solve(goal, facts, unfolding, mode, rlimit=rlimit, seed=self.seed)
        if not found:
            self._spend(5 + work // 2000)
        if TRACE == "2":
            from symnfl.language.printer import show
            for f in facts: print("          ", show(f.conclusion)[:600])
        if TRACE:
            print(f"      {mode} {rlimit} facts={len(facts)} {bool(found)} work={work} {time.process_time() - t:.3f}")
        return found

    def _spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise OutOfWork


_LOGIC = ("and", "implies", "all")
_COMPARISONS = ("eq", "le", "lt", "ge", "gt")


def _is_trivial(goal: Term) -> bool:
    try:
        return normal(goal) is TRUE
    except TooBig:
        return False


def _as_conjunction(goal: Term) -> Term | None:
    if goal.op in ("le", "lt") and (size := head(goal.args[0], CLOSED)).op == "abs":
        return conjunction(make(goal.op, side, goal.args[1]) for side in (size.args[0], make("neg", size.args[0])))
    if goal.op == "if":
        condition, a, b = goal.args
        return make("and", make("implies", condition, a), make("implies", make("not", condition), b))
    if goal.op == "eq" and goal.args[0].type == BOOL and any(head(side).op in _LOGIC for side in goal.args):
        return make("and", make("implies", *goal.args), make("implies", *goal.args[::-1]))
    return None


def _first(attempts: Iterable[Theorem | None]) -> Theorem | None:
    return next(filter(None, attempts), None)


def _levels(goal: Term, context: Context) -> tuple[list[Unfolding], list[Unfolding]]:
    """The sets of definitions to open, in turn: none, then the properties; those in the goal, then all."""
    in_goal = definitions_in(goal)
    everywhere = in_goal.union(*(definitions_in(fact.conclusion) for fact in context.facts))
    properties = frozenset(d for d in everywhere if d.body.type == BOOL or parts(d.body.type)[1:] == (BOOL,))
    opened: list[Unfolding] = [properties | in_goal] if in_goal - properties else []
    if everywhere - properties - in_goal or any(definitions_in(d.body) for d in everywhere):
        opened.append(None)
    return list(dict.fromkeys([CLOSED, properties])), opened
