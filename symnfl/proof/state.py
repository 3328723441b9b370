"""What is in force at one point of a written proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symnfl.logic.build import conjunction, conjuncts
from symnfl.logic.declarations import Block, Citation, Location, Statement
from symnfl.logic.terms import Term, substitute
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import assumed_in_parts
from symnfl.proof.tactics.matching import Binding
from symnfl.proof.tactics.schemas import Schema


class Cited(Schema):
    """A citation that remembers what came of it, so that a failure can be explained."""

    def __init__(self, citation: Citation, source: Statement | Theorem, given: Sequence[Term | None]) -> None:
        super().__init__(source, citation.types, given)
        self.place = citation.place
        self.name = citation.target if isinstance(citation.target, str) else citation.target.name
        self.matched: list[Theorem] = []  # its instances so far
        self.fact: Theorem | None = None  # if it had all its arguments: what it added to the facts

    def _instance(self, binding: Binding) -> Theorem | None:
        if theorem := super()._instance(binding):
            self.matched.append(theorem)
        return theorem


@dataclass(frozen=True)
class State:
    context: Context
    assumptions: tuple[Term, ...] = ()
    named: dict[str, Theorem] = field(default_factory=dict)
    lets: dict[Term, str] = field(default_factory=dict)
    values: dict[Term, Term] = field(default_factory=dict)  # in a base case, the variable's value
    citations: tuple[Cited, ...] = ()

    @staticmethod
    def of(
        statement: Statement, auto_lemmas: tuple[Schema, ...] = (), lemmas: tuple[Statement, ...] = ()
    ) -> State:
        """Where its proof starts."""
        state = State(
            Context(auto_lemmas=auto_lemmas, lemmas=lemmas),
            lets={value: name for name, value in statement.lets},
        )
        named = {name: assumed_in_parts(hypothesis) for name, hypothesis in statement.named_hypotheses}
        return replace(state, named=named).assuming(conjunction(statement.premises))

    @property
    def cited(self) -> list[Cited]:
        """Those of the citations that are still in force."""
        facts = {fact.conclusion for fact in self.context.facts}
        return [
            it
            for it in self.citations
            if it in self.context.cited or it.fact and facts.issuperset(conjuncts(it.fact.conclusion))
        ]

    def knowing(self, theorem: Theorem, name: str | None = None) -> State:
        named = {**self.named, name: theorem} if name else self.named
        return replace(self, context=self.context.knowing(theorem), named=named)

    def assuming(self, formula: Term, name: str | None = None, *, in_reserve: bool = False) -> State:
        """Each conjunct is a hypothesis of its own, so that `induct` can keep those that it leaves alone."""
        named = {**self.named, name: assumed_in_parts(formula)} if name else self.named
        parts = tuple(conjuncts(formula))
        add = self.context.reserving if in_reserve else self.context.knowing
        context = add(*map(rules.assume, parts))
        return replace(self, context=context, assumptions=(*self.assumptions, *parts), named=named)

    def without(self, changing: set[Term]) -> State:
        """What is still known when these variables take other values."""

        def unchanged(theorem: Theorem) -> bool:
            return all(changing.isdisjoint(t.free) for t in (theorem.conclusion, *theorem.hypotheses))

        facts = tuple(filter(unchanged, self.context.facts))
        reserve = tuple(filter(unchanged, self.context.reserve))
        cited = tuple(s for s in self.context.cited if isinstance(s.source, Statement) or unchanged(s.source))
        return replace(
            self,
            context=replace(self.context, facts=facts, cited=cited, reserve=reserve).refocused(),
            assumptions=tuple(formula for formula in self.assumptions if changing.isdisjoint(formula.free)),
            named={name: theorem for name, theorem in self.named.items() if unchanged(theorem)},
        )

    def named_assumptions(self, values: dict[Term, Term]) -> dict[str, Theorem]:
        """Those that have a name, as a case of an induction assumes them."""
        return {
            name: assumed_in_parts(substitute(theorem.conclusion, values))
            for name, theorem in self.named.items()
            if set(conjuncts(theorem.conclusion)) <= set(self.assumptions)
        }

    def read(self, term: Term) -> Term:
        """A term of the proof's text, as it is meant here."""
        return substitute(term, self.values) if self.values else term


@dataclass(frozen=True)
class Proof:
    theorem: Theorem
    steps: Block = ()  # what a user would write to get it


@dataclass
class StepFailed(Exception):
    place: Location
    reason: str  # empty if there is no more to say than that the goal did not follow
    goal: Term | None = None
    state: State = field(default_factory=lambda: State(Context()))
    unproved: bool = False  # the goal did not follow, as opposed to the step not fitting it
    internal: bool = False

    @staticmethod
    def of(error: Exception, place: Location) -> StepFailed:
        """Whatever a tactic raises loses only the proof. A lack of memory is for the worker to handle."""
        if isinstance(error, StepFailed):
            return error
        if isinstance(error, MemoryError) or "out of memory" in str(error):
            raise error
        if isinstance(error, TooBig | RecursionError):
            return StepFailed(place, "a formula is too large for the kernel once it is written out")
        reason = f"internal error: a tactic raised {error!r}. Please report this, with the file."
        return StepFailed(place, reason, internal=True)
