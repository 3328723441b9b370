"""What came of an attempt to prove a statement. Plain data, so that it crosses processes."""

from dataclasses import dataclass

from symnfl.logic.declarations import Location


@dataclass(frozen=True)
class StepFailure:
    place: Location
    reason: str
    goal: str
    facts: tuple[str, ...]
    # The sizes and values at which this step is false, each as `name = value`; empty if none was found.
    counterexample: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProofOutcome:
    failure: StepFailure | None
    cites: tuple[str, ...] = ()  # the keys of the statements that the proof rests on
    axioms: tuple[str, ...] = ()  # the names of the kernel's axioms that it uses
    queries: tuple[str, ...] = ()  # the SMT-LIB scripts, all `unsat`, that it rests on

    @property
    def proved(self) -> bool:
        return self.failure is None
