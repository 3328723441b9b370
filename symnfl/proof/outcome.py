"""What came of an attempt to prove a statement. It holds no theorem, so that it can cross processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from symnfl.logic.declarations import Block, Location
from symnfl.logic.printer import show
from symnfl.logic.terms import Definition, Term

# Of a statement with no written proof: the automation's own attempt, and the search for steps.
Stage = Literal["direct", "search"]
Stages = tuple[Stage, ...]
BOTH_STAGES: Stages = ("direct", "search")


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What is to be proved at one point of a proof, and from what."""

    goal_term: Term | None = None
    fact_terms: tuple[Term, ...] = ()
    lets: Mapping[Term, str] = field(default_factory=dict, hash=False)  # the names to print for subterms
    fact_names: Mapping[Term, str] = field(default_factory=dict, hash=False)  # its own, or its lemma's
    # The facts that a parameter's declaration stands for, such as `D: Dist[X]`.
    declared: Mapping[str, tuple[Term, ...]] = field(default_factory=dict, hash=False)
    unmatched: tuple[str, ...] = ()  # the citations whose arguments are left to matching

    @property
    def goal(self) -> str:
        return show(self.goal_term, self.lets) if self.goal_term else ""

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(show(fact, self.lets) for fact in self.fact_terms))

    @property
    def named_facts(self) -> tuple[str, ...]:
        """The declarations, the other facts after their names, and the citations."""
        declared = {fact for facts in self.declared.values() for fact in facts}
        facts = (
            (f"{self.fact_names[fact]}: " if fact in self.fact_names else "") + show(fact, self.lets)
            for fact in self.fact_terms
            if fact not in declared
        )
        cited = (f"{name}, wherever it matches" for name in self.unmatched)
        return tuple(dict.fromkeys(filter(None, [", ".join(self.declared), *facts, *cited])))


@dataclass(frozen=True)
class StepFailure(Goal):
    place: Location
    reason: str
    # The sizes and values at which this step is false, each as `name = value`; empty if none was found.
    counterexample: tuple[str, ...] = ()
    internal: bool = False  # the fault is symnfl's, not the proof's
    notes: tuple[str, ...] = ()  # what came of its citations, and which part of the goal is left
    text: str = ""  # its line of the file


@dataclass(frozen=True)
class Derivation:
    """A proof's inferences, as `record_format` writes them."""

    text: str
    definitions: tuple[Definition, ...]
    lemmas: tuple[str, ...]  # their keys


@dataclass(frozen=True, kw_only=True)
class ProofOutcome:
    proved: bool = False  # the kernel certified a theorem
    failures: tuple[StepFailure, ...] = ()  # in the order that the steps were tried
    cites: tuple[str, ...] = ()  # the keys of the statements that the proof rests on
    axioms: tuple[str, ...] = ()  # the names of the kernel's axioms that it uses
    queries: tuple[str, ...] = ()  # the SMT-LIB scripts, all `unsat`, that it rests on
    found: Block = ()  # the steps that the automation found, if no proof was written and it needed any
    derivation: Derivation | None = None  # if it was asked for

    def moved(self, lines: int) -> "ProofOutcome":
        """As it would be if the statement stood this many lines further down."""
        moved = (replace(it, place=replace(it.place, line=it.place.line + lines)) for it in self.failures)
        return replace(self, failures=tuple(moved))
