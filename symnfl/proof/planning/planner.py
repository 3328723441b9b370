"""Tries the tactics that branch, to a given depth, with the automation at the leaves."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symnfl.logic.build import TRUE
from symnfl.logic.declarations import Block, Cases, Fix, Have, Induct, Location, Suppose, Witness
from symnfl.logic.terms import Term, domain_of, instantiate, make, subterms, variable
from symnfl.logic.types import BOOL, Function
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import guard
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import BY_DEPTH, LINEAR, Attempt, Checker, key_of
from symnfl.proof.planning.citing import by_lemmas
from symnfl.proof.planning.estimates import by_estimate
from symnfl.proof.planning.goals import Goal, Tactic
from symnfl.proof.planning.lemmas import Lemmas
from symnfl.proof.planning.simplifier import Simplifier
from symnfl.proof.planning.splitting import by_cases, by_induction
from symnfl.proof.planning.summation import Summation
from symnfl.proof.planning.termwise import termwise
from symnfl.proof.planning.witnesses import by_witness
from symnfl.proof.planning.written_out import has_sum, written_out
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.arithmetic import LONG
from symnfl.proof.tactics.automation import as_conjunction
from symnfl.proof.tactics.derived import discharged
from symnfl.proof.tactics.term_index import unfoldable_in

TACTICS: tuple[Tactic, ...] = (by_witness, termwise, by_estimate, by_lemmas, by_cases, by_induction)


class Planner:
    def __init__(self, checker: Checker, lemmas: Lemmas, place: Location) -> None:
        self.checker, self._lemmas, self._place = checker, lemmas, place
        self._simplifier, self._summation = Simplifier(checker), Summation(checker, lemmas)
        self._proved: dict[tuple[Term, object], Proof] = {}
        self._failed_at: dict[tuple[Term, object], int] = {}
        self._memory: dict[object, list[Any]] = {}
        self._branch: list[tuple[Term, object]] = []

    def evaluating(self, goal: Term, state: State) -> Proof | None:
        """If a lemma evaluates a sum in the goal, and the automation then proves it."""
        context = self._summation.facts(state.context)
        simpler = self._summation.formula(goal, context)
        if not simpler or not self._summation.has_evaluated:
            return None
        found = self.checker.prove(eq.new_side(simpler), context, BY_DEPTH[-1])
        return found and Proof(eq.backwards(simpler, found))

    def solve(self, goal: Term, state: State, depth: int) -> Proof | None:
        key = goal, key_of(state.context)
        if key in self._proved or self._failed_at.get(key, -1) >= depth:
            return self._proved.get(key)
        self.checker.budget.spend(1)
        self._failed_at[key] = depth
        with suppress(TooBig):
            plausible = not self.checker.refutes(goal, state.context)
            if plausible and (proof := self._by_logic(goal, state, depth)):
                self._proved[key] = replace(proof, theorem=rules.convert(proof.theorem, goal))
        return self._proved.get(key)

    def _by_logic(self, goal: Term, state: State, depth: int) -> Proof | None:
        top, place, again = whnf(goal), self._place, partial(self.solve, depth=depth)
        if top.op == "and":
            if (a := again(top.args[0], state)) and (b := again(top.args[1], state.knowing(a.theorem))):
                return Proof(rules.conj_intro(a.theorem, b.theorem), self._having(a, b))
        elif top.op == "implies":
            if inner := again(top.args[1], state.assuming(top.args[0])):
                steps = _after(Suppose(place, None, top.args[0]), inner)
                return Proof(discharged(top.args[0], inner.theorem), steps)
        elif top.op == "all":
            return self._for_all(top, state, depth)
        elif top.op == "eq" and isinstance(top.args[0].type, Function):
            pointwise = rules.extensionality(*top.args)
            if each := again(eq.new_side(pointwise), state):
                return Proof(eq.backwards(pointwise, each.theorem), self._having(each))
        elif halves := as_conjunction(top) or _both_ways(top):
            if both := again(halves, state):
                whole = rules.solve(both.theorem, goal=top, mode="linear", rlimit=LONG)
                return whole and Proof(whole, both.steps)
        else:
            return self._atomic(goal, state, depth)
        return None

    def _for_all(self, top: Term, state: State, depth: int) -> Proof | None:
        x, inside = state.context.arbitrary(domain_of(top.args[0]))
        name = top.args[2].binder_name
        x = variable(name if isinstance(name, str) else "p", x.type, x.data[1])
        condition, body = guard(top, x), instantiate(top.args[2], x)
        if not (inner := self.solve(body, replace(state, context=inside).assuming(condition), depth)):
            return None
        each = rules.modus_ponens(discharged(condition, inner.theorem), _assumed(condition))
        return Proof(eq.everywhere(top, x, each), _after(Fix(self._place, (x,)), inner))

    def _atomic(self, goal: Term, state: State, depth: int) -> Proof | None:
        if found := self.checker.prove(goal, state.context, LINEAR):
            return Proof(found)
        simple = replace(state, context=self._summation.facts(state.context))
        simpler = self._summation.formula(goal, simple.context)
        formula = eq.new_side(simpler) if simpler else goal
        # Once its sums are evaluated, the automation is nearly a goal's only hope, and so gets more work.
        attempt = BY_DEPTH[-1] if simpler and _has_no_sum(formula) else _attempt(depth)
        if found := self.checker.prove(formula, simple.context, attempt):
            return Proof(eq.backwards(simpler, found) if simpler else found)
        key = normal(formula), key_of(simple.context)
        if not depth or key in self._branch:
            return None
        self._branch.append(key)
        try:
            return self._by_tactics(goal, simpler, simple, depth)
        finally:
            self._branch.pop()

    def _by_tactics(self, goal: Term, simpler: Theorem | None, state: State, depth: int) -> Proof | None:
        plain = self._simplifier.formula(goal, state.context)
        # Evaluating its sums, or opening its definitions, can take apart the terms that a lemma would match.
        views = [(simpler, TACTICS)]
        if simpler and (not plain or eq.new_side(plain) is not eq.new_side(simpler)):
            views = [(plain, (by_estimate,)), *views, (plain, (by_lemmas,))]
        if (plain or simpler) and unfoldable_in(goal):
            views.append((None, (by_lemmas,)))
        tools = self._place, self.checker, self._lemmas, self._summation, self._memory
        below = _attempt(depth - 1), partial(self.solve, depth=depth - 1)
        for equation, tactics in views:
            task = Goal(eq.new_side(equation) if equation else goal, state, *tools, *below)
            for tactic in tactics:
                with suppress(TooBig):
                    if proof := tactic(task):
                        return self._unsimplified(proof, equation) if equation else proof
        return None

    def _having(self, *proofs: Proof) -> Block:
        return tuple(Have(self._place, None, it.theorem.conclusion, it.steps) for it in proofs if it.steps)

    def _unsimplified(self, proof: Proof, equation: Theorem) -> Proof:
        """A step that changes the goal needs the goal in the form that it was found for."""
        changes_goal = any(isinstance(step, Induct | Cases | Witness) for step in proof.steps)
        return Proof(
            eq.backwards(equation, proof.theorem), self._having(proof) if changes_goal else proof.steps
        )


def _assumed(condition: Term) -> Theorem:
    return rules.truth() if condition is TRUE else rules.assume(condition)


def _attempt(depth: int) -> Attempt:
    return BY_DEPTH[min(depth, len(BY_DEPTH) - 1)]


def _has_no_sum(formula: Term) -> bool:
    sums = (part for part in subterms(normal(formula)) if part.op == "sum")
    return all(total.args[2].args[0].op == "number" for total in sums)


def _both_ways(goal: Term) -> Term | None:
    if goal.op != "eq" or goal.args[0].type != BOOL or not has_sum(written_out(goal)):
        return None
    return make("and", make("implies", *goal.args), make("implies", *goal.args[::-1]))


def _after(step: Fix | Suppose, inner: Proof) -> Block:
    return (step, *inner.steps) if inner.steps else ()
