"""What came of an attempt to prove a statement. It holds no theorem, so that it can cross processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from symnfl.logic.declarations import Block, Location
from symnfl.logic.printer import show
from symnfl.logic.terms import Term


@dataclass(frozen=True)
class StepFailure:
    place: Location
    reason: str
    goal_term: Term | None = None
    fact_terms: tuple[Term, ...] = ()
    lets: Mapping[Term, str] = field(default_factory=dict, hash=False)  # the names to print for subterms
    # The sizes and values at which this step is false, each as `name = value`; empty if none was found.
    counterexample: tuple[str, ...] = ()
    internal: bool = False  # the fault is symnfl's, not the proof's

    @property
    def goal(self) -> str:
        return show(self.goal_term, self.lets) if self.goal_term else ""

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(show(fact, self.lets) for fact in self.fact_terms))


@dataclass(frozen=True, kw_only=True)
class ProofOutcome:
    proved: bool = False  # the kernel certified a theorem
    failures: tuple[StepFailure, ...] = ()  # in the order that the steps were tried
    cites: tuple[str, ...] = ()  # the keys of the statements that the proof rests on
    axioms: tuple[str, ...] = ()  # the names of the kernel's axioms that it uses
    queries: tuple[str, ...] = ()  # the SMT-LIB scripts, all `unsat`, that it rests on
    found: Block = ()  # the steps that the automation found, if no proof was written and it needed any

    def moved(self, lines: int) -> "ProofOutcome":
        """As it would be if the statement stood this many lines further down."""
        moved = (replace(it, place=replace(it.place, line=it.place.line + lines)) for it in self.failures)
        return replace(self, failures=tuple(moved))
