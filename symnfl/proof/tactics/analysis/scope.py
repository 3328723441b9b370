"""The facts in force, and what the solver gets from them and from the laws of the functions in sight."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from symnfl.budget import Budget
from symnfl.logic.build import TRUE
from symnfl.logic.terms import Term, make
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.encoding import Mode
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import laws
from symnfl.proof.tactics.analysis.enclosures import enclosure
from symnfl.proof.tactics.analysis.expressions import (
    FUNCTIONS,
    argument,
    atoms,
    atoms_of,
    below,
    times,
    unknowns,
    value_of,
)
from symnfl.proof.tactics.analysis.laws import Law, Laws, as_stated, by_algebra, evident, given
from symnfl.proof.tactics.analysis.points import Point, sample
from symnfl.proof.tactics.arithmetic import SHORT
from symnfl.proof.tactics.derived import parts
from symnfl.proof.tactics.solving import solve
from symnfl.proof.tactics.sum_linearity import ZERO
from symnfl.proof.tactics.term_index import is_nonlinear

MOST_COMPARED = 6  # exponentials and logarithms, each with each


@dataclass
class Session:
    """What all the scopes of one goal share."""

    laws: Laws
    seed: int
    budget: Budget
    refused: set[tuple[Term, frozenset[Term], Mode]] = field(default_factory=set)
    enclosures: dict[Term, Theorem | None] = field(default_factory=dict)


class Scope:
    def __init__(
        self, session: Session, facts: Iterable[Theorem], wanted: Iterable[Term], starts: Sequence[Point] = ()
    ) -> None:
        """`wanted` are the unknowns that the points give values to, besides those of the facts."""
        self.session, self.laws, self.budget = session, session.laws, session.budget
        self.facts = {part.conclusion: part for f in facts for part in parts(rules.normalise(f, CLOSED))}
        self._wanted, self._starts = tuple(wanted), starts
        self._proved: dict[Term, Theorem] = {}
        self._inner: dict[tuple[Term, ...], Scope] = {}

    @cached_property
    def points(self) -> list[Point]:
        return sample(list(self.facts), self._wanted, self._starts, self.budget)

    def assuming(self, *formulas: Term, starts: Sequence[Point] | None = None) -> Scope:
        """`starts` are this scope's points, with values for any new unknown."""
        if formulas not in self._inner:
            facts = [*self.facts.values(), *map(rules.assume, formulas)]
            inner = Scope(self.session, facts, self._wanted, self.points if starts is None else starts)
            self._inner[formulas] = inner
        self._inner[formulas]._proved |= self._proved
        return self._inner[formulas]

    def is_plausible(self, formula: Term) -> bool:
        return not any(point.breaks(formula) for point in self.points)

    def holds(self, formula: Term) -> Theorem | None:
        """For side conditions: by the solver alone."""
        if formula.op == "and":
            left = self.holds(formula.args[0])
            right = left and self.holds(formula.args[1])
            return left and right and rules.conj_intro(left, right)
        key = normal(formula, CLOSED)
        if key is TRUE:
            return evident(formula)
        found = self.facts.get(key) or self._proved.get(key)
        if not found and self.is_plausible(formula):
            found = self.solved(key, self.facts.values())
            found = found or (None if unknowns(key) else self.thoroughly(key, (), ()))
        if found:
            self._proved[key] = found
        return found and as_stated(found, formula)

    def sign(self, term: Term) -> int:
        """1 or -1 if it is proved, else 0."""
        return next((sign for sign in (1, -1) if self.holds(below(0, times(sign, term)))), 0)

    def detached(self, rule: Theorem) -> Theorem | None:
        premise = self.holds(rule.conclusion.args[0])
        return premise and rules.modus_ponens(rule, premise)

    def by_law(self, law: Law, *values: Term) -> Theorem | None:
        return self.detached(self.laws.at(law, *values))

    def by_cases(
        self, condition: Term, yes: Callable[[Scope], Theorem | None], no: Callable[[Scope], Theorem | None]
    ) -> Theorem | None:
        """Both must prove the same formula."""
        denial = make("not", condition)
        for case, prove in ((condition, yes), (denial, no)):
            if all(point.meets(normal(case, CLOSED)) for point in self.points) and self.holds(case):
                return prove(self)
        first = yes(self.assuming(condition))
        second = first and no(self.assuming(denial))
        if not first or not second:
            return None
        both = rules.conj_intro(rules.imp_intro(first, condition), rules.imp_intro(second, denial))
        return rules.modus_ponens(by_algebra(_either_way, condition, first.conclusion), both)

    def solved(self, goal: Term, facts: Iterable[Theorem]) -> Theorem | None:
        """Every needless unknown slows nonlinear arithmetic, so the nearest facts go first."""
        key = normal(goal, CLOSED)
        related = _related(key, list(facts)) if self.points else list(facts)
        own = atoms_of([key], *FUNCTIONS)
        every = atoms_of([key, *(fact.conclusion for fact in related)], *FUNCTIONS)
        near = [fact for fact in related if set(atoms_of([fact.conclusion], *FUNCTIONS)) <= set(own)]
        everything = [*related, *self._meanings(every), *self._orders(every)]
        found = self.attempt(key, [*everything, *self.tangents(every, ZERO), *self._signs(every)], "linear")
        if not found and not any(
            is_nonlinear(normal(it.conclusion, CLOSED)) for it in (*everything, rules.assume(key))
        ):
            return None
        found = found or self.attempt(key, [*near, *self._meanings(own)], "real")
        found = found or self.attempt(key, everything, "real")
        return found and as_stated(found, goal)

    def thoroughly(self, goal: Term, facts: Iterable[Theorem], more: Sequence[Theorem]) -> Theorem | None:
        """With `more`, and the tangents of each exponential and logarithm at the others."""
        key = normal(goal, CLOSED)
        related = _related(key, list(facts))
        every = atoms_of([key, *(fact.conclusion for fact in (*related, *more))], *FUNCTIONS)
        more = [*more, *self._enclosures(every)]
        everything = [*related, *more, *self._meanings(every)]
        found = more and self.attempt(key, everything, "real")
        found = found or self.attempt(key, [*everything, *self._orders(every), *self.tangents(every)], "real")
        return as_stated(found, goal) if found else None

    def attempt(self, goal: Term, facts: Sequence[Theorem], mode: Mode) -> Theorem | None:
        formulas = frozenset(normal(fact.conclusion, CLOSED) for fact in facts)
        key = (goal, formulas, mode)
        if key in self.session.refused:
            return None
        found, work = solve(goal, facts, mode, SHORT // 3, self.session.seed)
        if not found:
            self.session.refused.add(key)
        self.budget.spend(10 + len(facts) // 3 + work // 2000)
        return found

    def _meanings(self, functions: Sequence[Term]) -> Iterator[Theorem]:
        for atom in functions:
            yield from (self.laws.at(law, argument(atom)) for law in _MEANINGS.get(atom.op, ()))

    def _enclosures(self, functions: Sequence[Term]) -> Iterator[Theorem]:
        for atom in functions:
            if atom.op in ("exp", "log") and value_of(argument(atom)) is not None:
                if atom not in self.session.enclosures:
                    self.session.enclosures[atom] = enclosure(atom, self.laws)
                    self.budget.spend(100)
                yield from filter(None, [self.session.enclosures[atom]])

    def _signs(self, functions: Sequence[Term]) -> Iterator[Theorem]:
        for atom in (atom for atom in functions if atom.op == "div"):
            yield self.laws.at(laws.reciprocal_positive, argument(atom))
            yield self.laws.at(laws.reciprocal_negative, argument(atom))

    def _orders(self, functions: Sequence[Term]) -> Iterator[Theorem]:
        for x, y in permutations(_exponents(functions), 2):
            yield self.laws.on_graph(laws.exp_order, x, y)

    def tangents(self, functions: Sequence[Term], at: Term | None = None) -> Iterator[Theorem]:
        for x, y in permutations(_exponents(functions), 2):
            if at in (None, x, y):
                yield self.laws.on_graph(laws.exp_tangent, x, y)


Prover = Callable[[Term, Scope], Theorem | None]
# One way to prove a claim, given a prover for the claims that it leads to.
Method = Callable[[Prover], Theorem | None]

_MEANINGS: dict[str, tuple[Law, ...]] = {
    "div": (laws.reciprocal,),
    "sqrt": (laws.sqrt_nonnegative, laws.sqrt_squared),
    "exp": (laws.exp_positive,),
}


def _either_way(condition: Term, claim: Term) -> Term:
    return given(given(condition, claim), given(make("not", condition), claim), claim)


def _exponents(functions: Sequence[Term]) -> list[Term]:
    """The x whose exp(x) is in sight. A logarithm is one, with its argument as that."""
    found = [argument(atom) if atom.op == "exp" else atom for atom in functions if atom.op in ("exp", "log")]
    return list(dict.fromkeys([ZERO, *found]))[: MOST_COMPARED + 1]


def _related(goal: Term, facts: list[Theorem]) -> list[Theorem]:
    """Those that a chain of shared unknowns links to the goal."""
    reached, size = set(atoms(goal)), -1
    while size < len(reached):
        size = len(reached)
        for found in (atoms(fact.conclusion) for fact in facts):
            reached.update(() if reached.isdisjoint(found) else found)
    return [fact for fact in facts if not reached.isdisjoint(atoms(fact.conclusion))]
