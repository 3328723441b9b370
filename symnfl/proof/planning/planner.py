"""The search: iterative deepening over the tactics that branch, with the automation at its leaves."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from symnfl.budget import OutOfWork
from symnfl.logic.build import TRUE
from symnfl.logic.declarations import Block, Cases, Fix, Have, Induct, Location, Statement, Suppose, Witness
from symnfl.logic.terms import Term, domain_of, instantiate, make, subterms, variable
from symnfl.logic.types import BOOL, Function
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import guard
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.planning.checker import BY_DEPTH, LINEAR, Attempt, Checker, key_of
from symnfl.proof.planning.citing import by_lemmas
from symnfl.proof.planning.estimates import by_estimate
from symnfl.proof.planning.goals import Goal, Tactic
from symnfl.proof.planning.lemmas import EVALUATED, Lemmas, symbols
from symnfl.proof.planning.simplifier import Simplifier
from symnfl.proof.planning.splitting import by_cases, by_induction
from symnfl.proof.planning.summation import Summation
from symnfl.proof.planning.termwise import termwise
from symnfl.proof.planning.witnesses import by_witness
from symnfl.proof.planning.written_out import has_sum, written_out
from symnfl.proof.state import Proof, State
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.arithmetic import LONG, Effort
from symnfl.proof.tactics.automation import Automation, as_conjunction
from symnfl.proof.tactics.derived import discharge_skolems, discharged
from symnfl.proof.tactics.term_index import unfoldable_in

DEEPEST = 4  # tactics along one branch
TACTICS: tuple[Tactic, ...] = (by_witness, termwise, by_estimate, by_lemmas, by_cases, by_induction)


@dataclass(frozen=True)
class Search:
    """The ways to prove a goal of one statement's proof."""

    statement: Statement
    lemmas: tuple[Statement, ...]
    seed: int

    def directly(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        """By the automation: on the goal, or on what is left once its sums are evaluated."""
        automation = Automation(self.seed, work)
        if not symbols(goal).isdisjoint(EVALUATED[:2]):
            if found := automation.prove(goal, state.context, Effort.QUICK):
                return Proof(discharge_skolems(found))
            with suppress(OutOfWork, TooBig):
                if proof := self._planner(work, state, place).evaluating(goal, state):
                    return proof
            automation.budget.allow_only(work)
        found = automation.prove(goal, state.context)
        return found and Proof(discharge_skolems(found))

    def deeply(self, work: int, goal: Term, state: State, place: Location) -> Proof | None:
        planner = self._planner(work, state, place)
        planner.checker.gives_up_on(goal, state.context)
        state = replace(state, context=state.context.with_reserve())
        with suppress(OutOfWork):
            for depth in range(DEEPEST + 1):
                if proof := planner.solve(goal, state, depth):
                    return proof
        return None

    def thoroughly(self, work: int, more: int, goal: Term, state: State, place: Location) -> Proof | None:
        return self.directly(work, goal, state, place) or self.deeply(more, goal, state, place)

    def _planner(self, work: int, state: State, place: Location) -> "_Planner":
        return _Planner(
            Checker(self.statement, self.seed, work),
            Lemmas(state.context.cited, self.lemmas, place.file),
            place,
        )


class _Planner:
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
                return Proof(
                    discharged(top.args[0], inner.theorem), _after(Suppose(place, None, top.args[0]), inner)
                )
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
        condition = guard(top, x)
        if not (
            inner := self.solve(
                instantiate(top.args[2], x), replace(state, context=inside).assuming(condition), depth
            )
        ):
            return None
        each = (
            inner.theorem
            if condition is TRUE
            else rules.modus_ponens(discharged(condition, inner.theorem), rules.assume(condition))
        )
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
        plain = self._simplifier.formula(goal, simple.context)
        # Evaluating its sums, or opening its definitions, can take apart the terms that a lemma would match.
        views = [(simpler, TACTICS)]
        if simpler and (not plain or eq.new_side(plain) is not formula):
            views = [(plain, (by_estimate,)), *views, (plain, (by_lemmas,))]
        if (plain or simpler) and unfoldable_in(goal):
            views.append((None, (by_lemmas,)))
        solve = partial(self.solve, depth=depth - 1)
        self._branch.append(key)
        try:
            for equation, tactics in views:
                shown = eq.new_side(equation) if equation else goal
                task = Goal(
                    shown,
                    simple,
                    self._place,
                    self.checker,
                    self._lemmas,
                    self._summation,
                    self._memory,
                    _attempt(depth - 1),
                    solve,
                )
                for tactic in tactics:
                    with suppress(TooBig):
                        if proof := tactic(task):
                            return self._unsimplified(proof, equation) if equation else proof
        finally:
            self._branch.pop()
        return None

    def _having(self, *proofs: Proof) -> Block:
        return tuple(Have(self._place, None, it.theorem.conclusion, it.steps) for it in proofs if it.steps)

    def _unsimplified(self, proof: Proof, equation: rules.Theorem) -> Proof:
        steps = proof.steps
        if (
            steps
            and isinstance(steps[-1], Induct | Cases)
            or any(isinstance(step, Witness) for step in steps)
        ):
            steps = self._having(proof)
        return Proof(eq.backwards(equation, proof.theorem), steps)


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
