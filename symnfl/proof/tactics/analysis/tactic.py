"""Takes a goal and its context to a claim about real numbers, with the facts that bear on it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial

from symnfl.budget import Budget
from symnfl.logic.build import FALSE, TRUE, conjunction, conjuncts
from symnfl.logic.terms import Definition, Term, make
from symnfl.logic.types import BOOL
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, negation, normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import sums
from symnfl.proof.tactics.analysis.expressions import FUNCTIONS, as_comparison, atoms_of, unknowns
from symnfl.proof.tactics.analysis.inequalities import Search
from symnfl.proof.tactics.analysis.laws import Laws, MissingLemma, as_stated
from symnfl.proof.tactics.analysis.scope import Scope, Session
from symnfl.proof.tactics.arithmetic import LONG, Arithmetic, Effort
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import discharge_skolems, parts
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.schemas import Schema
from symnfl.proof.tactics.term_index import unfoldable_in

WORK_AT_FIRST = 900  # before the automation's other methods have had their turn
MOST_FACTS = 24
MOST_UNKNOWNS = 10
MOST_NESTED_SUMS = 2


class Analysis:
    def __init__(self, seed: int, budget: Budget) -> None:
        self.seed, self.budget = seed, budget
        self._arithmetic = Arithmetic(seed, budget)
        self._scope = cache(lambda search, facts, wanted: Scope(search.session, facts, wanted))
        self._search = cache(lambda lemmas: Search(Session(Laws(lemmas), seed, budget)))

    def prove(self, goal: Term, context: Context, effort: Effort) -> Theorem | None:
        """It opens the definitions that hold functions, and at the greatest effort then all the others."""
        formulas = [goal, *(fact.conclusion for fact in context.facts)]
        if not any(map(is_analytic, formulas)):
            return None
        named = frozenset().union(*map(_definitions_beneath, formulas))
        unfoldings = [frozenset(definition for definition in named if is_analytic(definition.body))]
        unfoldings += [named] if effort == Effort.DEEP and named not in unfoldings else []
        lemmas = tuple(schema for schema in context.auto_lemmas if not _is_about_functions(schema))
        context = replace(context, auto_lemmas=lemmas)
        work = self.budget.left if effort == Effort.DEEP else WORK_AT_FIRST
        with self.budget.attempt(work), suppress(TooBig, MissingLemma):
            return next(filter(None, (self._prove(goal, context, it, 0) for it in unfoldings)), None)
        return None

    def _prove(self, goal: Term, context: Context, unfolding: Unfolding, nested: int) -> Theorem | None:
        """`nested` counts the sums that the goal was taken out of."""
        if goal.op == "eq" and goal.args[0].type == BOOL:
            return self._both_ways(goal, context, unfolding)
        problem = self._problem(goal, context, unfolding)
        if FALSE in problem.facts:
            return rules.by_contradiction(problem.facts[FALSE], goal)
        termwise = partial(self._closed, unfolding=unfolding, nested=nested + 1)
        for denial in _denials(problem, of_facts=not nested):
            claim = as_comparison(negation(denial))
            assert claim is not None
            if found := self._refuted(denial, problem):
                return found
            if nested >= MOST_NESTED_SUMS or denial not in problem.denial:
                continue
            if facts := list(sums.inner_sums(claim, context, termwise)):
                context = context.knowing(*facts)
                if found := self._refuted(denial, self._problem(goal, context, unfolding)):
                    return found
            for facts, split in sums.jensen(claim, context, termwise) if claim.op != "eq" else ():
                bounded = self._problem(goal, context.knowing(*facts), unfolding)
                if found := self._refuted(denial, bounded, split):
                    return found
        return None

    def _both_ways(self, goal: Term, context: Context, unfolding: Unfolding) -> Theorem | None:
        ways = []
        for premise, claim in (goal.args, goal.args[::-1]):
            if not (found := self._closed(claim, context.knowing(rules.assume(premise)), unfolding, 0)):
                return None
            ways.append(rules.imp_intro(found, premise))
        return rules.solve(*ways, goal=goal, mode="linear", rlimit=LONG, seed=self.seed)

    def _closed(self, goal: Term, context: Context, unfolding: Unfolding, nested: int) -> Theorem | None:
        if normal(goal, CLOSED) is TRUE:
            return as_stated(rules.truth(), goal)
        found = self._prove(goal, context, unfolding, nested)
        return found and discharge_skolems(found)

    def _problem(self, goal: Term, context: Context, unfolding: Unfolding) -> Problem:
        problem = self._arithmetic.problem(goal, context, unfolding)
        problem.grow_to(2)
        return problem

    def _refuted(self, denial: Term, problem: Problem, split: Term = TRUE) -> Theorem | None:
        """The goal, if the other facts contradict this one."""
        claim = as_comparison(negation(denial))
        if not claim or denial not in problem.facts:
            return None
        search = self._search(problem.context.lemmas)
        others = {formula: fact for formula, fact in problem.facts.items() if formula is not denial}
        scope = self._scope(search, tuple(_near(claim, others)), unknowns(claim))
        prove = partial(search.prove, claim)
        if not (found := scope.by_cases(split, prove, prove)):
            return None
        contradiction = as_stated(rules.conj_intro(found, problem.facts[denial]), FALSE)
        return rules.by_contradiction(contradiction, problem.goal)


@lru_cache(maxsize=1 << 14)
def is_analytic(term: Term) -> bool:
    """Whether it holds, perhaps under a sum, a function that the solver knows only by instances of lemmas."""
    if term.op == "def":
        return is_analytic(term.data[0].body)
    if term.op == "pow" and term.args[1].op != "number":
        return True
    return term.op in ("exp", "log", "sqrt") or any(map(is_analytic, term.args))


@lru_cache(maxsize=1 << 12)
def _definitions_beneath(term: Term) -> frozenset[Definition]:
    return unfoldable_in(term).union(*(_definitions_beneath(it.body) for it in unfoldable_in(term)))


def _is_about_functions(schema: Schema) -> bool:
    """Their instances speak of terms as they stand before simplification."""
    return all(term.op in FUNCTIONS for trigger in schema.triggers(CLOSED) for term in trigger)


def _denials(problem: Problem, *, of_facts: bool) -> Iterator[Term]:
    """The comparisons to refute: the denied goal, or else a fact about functions of the goal's unknowns."""
    own = [formula for formula in problem.denial if as_comparison(negation(formula))]
    yield from sorted(own, key=lambda formula: not is_analytic(formula))[:2]
    if of_facts and not any(map(is_analytic, problem.denial)):
        shared = {x for formula in problem.denial for x in unknowns(formula)}
        others = (f for f in problem.given if atoms_of([f], "exp", "log") and as_comparison(negation(f)))
        yield from [f for f in others if not shared or not shared.isdisjoint(unknowns(f))][-2:]


def _near(claim: Term, given: dict[Term, Theorem]) -> list[Theorem]:
    """The facts without quantifiers that are linked to the claim, nearest first."""
    facts = {f: fact for f, fact in _propagated(given).items() if all(x.op != "all" for x in unknowns(f))}
    known: set[Term] = set(unknowns(claim))
    found: dict[Term, Theorem] = {}
    for _ in range(3):
        linked = [f for f in facts if f not in found and not (unknowns(f) and known.isdisjoint(unknowns(f)))]
        for formula in sorted(linked, key=lambda f: len(set(unknowns(f)) - known)):
            more = known.union(unknowns(formula))
            if len(found) < MOST_FACTS and (len(more) <= MOST_UNKNOWNS or more == known):
                known, found[formula] = more, facts[formula]
    return list(found.values())


def _propagated(facts: dict[Term, Theorem]) -> dict[Term, Theorem]:
    """With each implication rid of those of its conditions that are facts."""
    found: dict[Term, Theorem] = {}
    for formula, fact in facts.items():
        denied = list(conjuncts(formula.args[0])) if formula.op == "not" else []
        if len(denied) > 1 and (met := next((part for part in denied if part in facts), None)):
            rest = make("not", conjunction(part for part in denied if part is not met))
            fact = rules.modus_ponens(as_stated(fact, make("implies", met, rest)), facts[met])
            found |= {part.conclusion: part for part in parts(rules.normalise(fact, CLOSED))}
        else:
            found[formula] = fact
    return found if found.keys() == facts.keys() else _propagated(found)
