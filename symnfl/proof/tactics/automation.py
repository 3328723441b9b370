"""Proves a goal from the facts in force, with no further guidance.

It takes the goal's logic apart, then tries each comparison by the cheapest method first: with definitions
folded before they are unfolded, and with sums compared term by term before their events are related.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from symnfl.budget import Budget, OutOfWork, Unsupported
from symnfl.logic.build import TRUE, conjunction
from symnfl.logic.terms import Term, domain_of, make
from symnfl.logic.types import BOOL, parts
from symnfl.logic.whnf import Unfolding, whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis.tactic import Analysis
from symnfl.proof.tactics.arithmetic import LONG, Arithmetic, Effort
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.conversions import backwards
from symnfl.proof.tactics.derived import forall_intro
from symnfl.proof.tactics.evaluation import Evaluation, is_concrete
from symnfl.proof.tactics.matching import matches
from symnfl.proof.tactics.pointwise import COMPARISONS, comparisons
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.term_index import unfoldable_in
from symnfl.proof.tactics.venn import orders_of_sums, signs_of_sums

MOST_NESTED_SUMS = 3
_LOGIC = ("and", "implies", "all")


class Automation:
    def __init__(self, seed: int, work: int) -> None:
        self.seed, self.budget = seed, Budget(work)
        self.arithmetic = Arithmetic(seed, self.budget)
        # It has a budget of its own, so that a search in vain takes nothing from the other methods.
        self._analysis = Analysis(seed, Budget(work))
        self._signs: dict[tuple[Problem, object], list[Theorem]] = {}

    @property
    def spent(self) -> int:
        return self.budget.spent + self._analysis.budget.spent

    def prove(self, goal: Term, context: Context, most: Effort = Effort.DEEP) -> Theorem | None:
        efforts = tuple(effort for effort in Effort if min(most, Effort.QUICK) <= effort <= most)
        if most < Effort.QUICK or not is_concrete(goal):
            return self._as_it_stands(goal, context, efforts)
        # A long evaluation comes last, since a general argument may be far shorter.
        work, evaluation = self.budget.left, Evaluation(self.budget)
        try:
            with self.budget.extended(work // 4):
                found = self._evaluated(evaluation, goal, context, efforts)
            return found or self._as_it_stands(goal, context, efforts)
        except OutOfWork:
            found = self._as_it_stands(goal, context, efforts)
        with suppress(OutOfWork), self.budget.extended(work):
            return found or self._evaluated(evaluation, goal, context, efforts)
        return None

    def _as_it_stands(self, goal: Term, context: Context, efforts: tuple[Effort, ...]) -> Theorem | None:
        try:
            return self._decompose(goal, context, efforts, 0)
        except (OutOfWork, TooBig):
            return None

    def _evaluated(
        self, evaluation: Evaluation, goal: Term, context: Context, efforts: tuple[Effort, ...]
    ) -> Theorem | None:
        with suppress(Unsupported, TooBig):
            if evaluated := evaluation.problem(goal, context):
                equation, context = evaluated
                found = self._decompose(equation.conclusion.args[1], context, efforts, 0)
                return found and backwards(equation, found)
        return None

    def _decompose(
        self, goal: Term, context: Context, efforts: tuple[Effort, ...], depth: int
    ) -> Theorem | None:
        """`depth` counts the sums that the goal was taken out of."""
        if known := _first(fact for fact in context.facts if fact.conclusion is goal):
            return known
        self.budget.spend(1)
        again = partial(self._decompose, efforts=efforts, depth=depth)
        top = whnf(goal, CLOSED)
        if top.op not in _LOGIC and whnf(top).op in _LOGIC:
            # A defined property may follow from the facts without being opened.
            if found := self.arithmetic.prove(top, context, CLOSED, Effort.LINEAR):
                return rules.convert(found, goal)
            top = whnf(top)
        result: Theorem | None = None
        if top.op == "and":
            if (left := again(top.args[0], context)) and (right := again(top.args[1], context.knowing(left))):
                result = rules.conj_intro(left, right)
        elif top.op == "implies":
            if result := again(top.args[1], context.knowing(rules.assume(top.args[0]))):
                result = rules.imp_intro(result, top.args[0])
        elif top.op == "all":
            x, inside = context.arbitrary(domain_of(top.args[0]))
            if result := again(instance(top, x), inside):
                result = forall_intro(top, x, result)
        elif halves := as_conjunction(top):
            if result := again(halves, context):
                result = rules.solve(result, goal=top, mode="linear", rlimit=LONG, seed=self.seed)
        else:
            context = context.knowing(*_matching_goal(top, context))
            result = _first(self._atomic(top, context, effort, depth) for effort in efforts)
        return result and rules.convert(result, goal)

    def _atomic(self, goal: Term, context: Context, effort: Effort, depth: int) -> Theorem | None:
        """For a goal with no connective or quantifier at its top."""
        self.budget.spend(5)
        if effort >= Effort.WIDE:
            context = context.with_reserve()
        if effort >= Effort.WIDE and (found := self._analysis.prove(goal, context, effort)):
            return found
        closed, opened = _levels(goal, context)
        for unfolding in (CLOSED, None) if effort == Effort.QUICK else (CLOSED,):
            if _is_trivial(goal, unfolding):
                return rules.convert(rules.truth(), goal, unfolding)
        arithmetic = partial(self.arithmetic.prove, goal, context, effort=effort)
        found = _first(map(arithmetic, closed))
        if effort == Effort.LINEAR:
            return found or self._pointwise(goal, context, effort, depth)
        if effort == Effort.QUICK:
            if not found and opened and not depth:
                found = self.arithmetic.without_instances(goal, context)
            found = found or self._pointwise(goal, context, effort, depth)
            return found or _first(map(arithmetic, opened if depth <= 1 else opened[:-1]))
        if not found and depth <= 1:
            found = self._by_signs_of_sums(goal, context, [*closed, *opened][-1], effort)
        return found or _first(map(arithmetic, opened)) or self._pointwise(goal, context, effort, depth)

    def _pointwise(self, goal: Term, context: Context, effort: Effort, depth: int) -> Theorem | None:
        if depth >= MOST_NESTED_SUMS:
            return None
        term_by_term = partial(self._decompose, efforts=(effort,), depth=depth + 1)
        wide = effort >= Effort.WIDE and depth == 0
        for fact, unfolding in comparisons(goal, context, term_by_term, wide=wide):
            if normal(fact.conclusion, unfolding) is normal(goal, unfolding):
                return rules.convert(fact, goal, unfolding)
            final = context.refocused().knowing(fact)
            if found := self.arithmetic.prove(goal, final, unfolding, max(effort, Effort.QUICK)):
                return found
        return None

    def _by_signs_of_sums(
        self, goal: Term, context: Context, unfolding: Unfolding, effort: Effort
    ) -> Theorem | None:
        problem = self.arithmetic.problem(goal, context, unfolding)
        for relate, prove in ((signs_of_sums, self._linearly), (orders_of_sums, self._quickly)):
            if (problem, relate) not in self._signs:
                self._signs[problem, relate] = list(relate(problem, prove))
            if signs := self._signs[problem, relate]:
                context = context.knowing(*signs)
                if found := self.arithmetic.prove(goal, context, unfolding, effort):
                    return found
        return None

    def _linearly(self, goal: Term, context: Context) -> Theorem | None:
        return self._decompose(goal, context, (Effort.LINEAR,), MOST_NESTED_SUMS)

    def _quickly(self, goal: Term, context: Context) -> Theorem | None:
        return self.arithmetic.prove(goal, context.refocused(), CLOSED, Effort.QUICK)


def _first(attempts: Iterable[Theorem | None]) -> Theorem | None:
    return next(filter(None, attempts), None)


def _is_trivial(goal: Term, unfolding: Unfolding) -> bool:
    try:
        return normal(goal, unfolding) is TRUE
    except TooBig:
        return False


def as_conjunction(goal: Term) -> Term | None:
    if goal.op in ("le", "lt") and (size := whnf(goal.args[0], CLOSED)).op == "abs":
        sides = (size.args[0], make("neg", size.args[0]))
        return conjunction(make(goal.op, side, goal.args[1]) for side in sides)
    if goal.op == "if":
        condition, a, b = goal.args
        return make("and", make("implies", condition, a), make("implies", make("not", condition), b))
    if goal.op == "eq" and goal.args[0].type == BOOL and any(whnf(side).op in _LOGIC for side in goal.args):
        return make("and", make("implies", *goal.args), make("implies", *goal.args[::-1]))
    return None


def _matching_goal(goal: Term, context: Context) -> Iterator[Theorem]:
    """The instances of cited lemmas that are the goal or, failing that, share a side with it."""
    for schema in context.cited:
        for claim in schema.conclusions:
            sides = [(a, b) for a in claim.args for b in goal.args] if claim.op in COMPARISONS else []
            for pairs in ([(claim, goal)], sides):
                found = (schema.instance(b) for p, t in pairs if p.args for b in matches(p, t, CLOSED))
                if theorems := list(filter(None, found)):
                    yield from theorems
                    break


def _levels(goal: Term, context: Context) -> tuple[list[Unfolding], list[Unfolding]]:
    """The sets of definitions to open, in turn: none, then the properties; those in the goal, then all."""
    in_goal = unfoldable_in(goal)
    everywhere = in_goal.union(*(unfoldable_in(fact.conclusion) for fact in context.facts))
    properties = frozenset(d for d in everywhere if BOOL in (d.body.type, *parts(d.body.type)[1:]))
    opened: list[Unfolding] = [properties | in_goal] if in_goal - properties else []
    if everywhere - properties - in_goal or any(unfoldable_in(d.body) for d in everywhere):
        opened.append(None)
    return list(dict.fromkeys([CLOSED, properties])), opened
