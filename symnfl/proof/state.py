"""What is in force at one point of a written proof."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.terms import Term, substitute
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import assumed_in_parts


@dataclass(frozen=True)
class State:
    context: Context
    assumptions: tuple[Term, ...] = ()
    named: dict[str, Theorem] = field(default_factory=dict)
    lets: dict[Term, str] = field(default_factory=dict)
    values: dict[Term, Term] = field(default_factory=dict)  # in a base case, the variable's value

    def knowing(self, theorem: Theorem, name: str | None = None) -> State:
        named = {**self.named, name: theorem} if name else self.named
        return replace(self, context=self.context.knowing(theorem), named=named)

    def assuming(self, formula: Term, name: str | None = None) -> State:
        """Each conjunct is a hypothesis of its own, so that `induct` can leave the steady ones in place."""
        named = {**self.named, name: assumed_in_parts(formula)} if name else self.named
        context = self.context.knowing(*map(rules.assume, conjuncts(formula)))
        return replace(
            self, context=context, assumptions=(*self.assumptions, *conjuncts(formula)), named=named
        )

    def without(self, changing: set[Term]) -> State:
        """What is still known when these variables take other values."""

        def steady(theorem: Theorem) -> bool:
            return all(changing.isdisjoint(t.free) for t in (theorem.conclusion, *theorem.hypotheses))

        facts = tuple(filter(steady, self.context.facts))
        reserve = tuple(filter(steady, self.context.reserve))
        cited = tuple(s for s in self.context.cited if isinstance(s.source, Statement) or steady(s.source))
        return replace(
            self,
            context=replace(self.context, facts=facts, cited=cited, reserve=reserve).refocused(),
            assumptions=tuple(formula for formula in self.assumptions if changing.isdisjoint(formula.free)),
            named={name: theorem for name, theorem in self.named.items() if steady(theorem)},
        )

    def read(self, term: Term) -> Term:
        return substitute(term, self.values) if self.values else term


@dataclass
class StepFailed(Exception):
    place: Location
    reason: str
    goal: Term
    state: State
    unproved: bool = False  # the goal did not follow, as opposed to the step not fitting it
