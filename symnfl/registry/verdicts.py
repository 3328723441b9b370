"""From the evidence about a statement to its status: the table of verdicts in docs/language.md."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from symnfl.proof.outcome import ProofOutcome, StepFailure
from symnfl.proof.printing import show_proof
from symnfl.registry.results import Entry, Result, Status
from symnfl.search.outcome import SearchOutcome

if TYPE_CHECKING:
    from symnfl.counterexamples.explanation import Explanation
    from symnfl.logic.declarations import Statement


@dataclass(frozen=True)
class ProofAttempt:
    """What came of proving: a proof that rests on nothing refuted, failures, or neither."""

    proof: ProofOutcome | None = None
    lemmas: Mapping[str, Result] = field(default_factory=dict)  # those that `proof` cites
    failures: tuple[StepFailure, ...] = ()
    lost: str = ""  # why the prover did not finish
    found_proof: str | None = None  # of a replayed record

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The unproved statements at the bottom of it."""
        names: list[str] = []
        for lemma in self.lemmas.values():
            if lemma.status != "proved":
                names += lemma.conditional_on if lemma.status == "conditional" else [lemma.name]
        return tuple(dict.fromkeys(names))

    @property
    def complete(self) -> bool:
        return self.proof is not None and not self.assumptions


def _status(statement: Statement, search: SearchOutcome, attempt: ProofAttempt) -> Status:
    written = statement.proof is not None
    if search.internal_error:
        return "unknown"
    if search.status == "refuted":
        return "refuted"
    if search.status == "vacuous" and not (written and attempt.proof):
        return "vacuous"
    if statement.kind == "axiom":
        return "assumed"
    if attempt.complete or search.status == "settled":
        return "proved"
    if attempt.proof:
        return "conditional"
    # A written proof that was cut short might have failed, and `checked` would hide that.
    return "checked" if search.status == "checked" and not (written and attempt.lost) else "unknown"


def _with_text(failure: StepFailure, statement: Statement) -> StepFailure:
    """The cache is blind to comments and spacing, so the line is read here."""
    lines = dict(enumerate(statement.lines, statement.place.line))
    return replace(failure, text=lines.get(failure.place.line, "").strip())


def verdict(
    statement: Statement, search: SearchOutcome, counterexample: Explanation | None, attempt: ProofAttempt
) -> Result:
    status, written = _status(statement, search, attempt), statement.proof is not None
    by_kernel = status == "conditional" or (status == "proved" and attempt.complete)
    proof = attempt.proof if by_kernel else None
    lemmas = attempt.lemmas if by_kernel else {}
    found_proof = show_proof(proof.found, statement) if proof and proof.found else attempt.found_proof
    reason, advice = (search.reason, search.advice) if status in ("unknown", "vacuous") else ("", "")
    warnings, internal_error = [], ""
    if search.internal_error:
        internal_error = f"internal error: {search.internal_error}. Please report this, with the file."
    elif status == "refuted" and attempt.complete:
        internal_error = (
            f"internal error: the kernel proved {statement.name}, and the search refuted it. "
            "One of them is wrong. Please report this, with the file."
        )
    elif status == "refuted" and attempt.proof:
        warnings.append(f"its proof is accepted, so the fault lies in {' or '.join(attempt.assumptions)}")
    if search.status == "vacuous" and status != "vacuous":
        warnings.append("no values in scope meet the hypotheses")
    if attempt.lost:
        unfinished = f"{'its proof was not checked' if written else 'the automation did not run'} to the end"
        if status == "unknown" and not reason:
            reason, advice = f"{unfinished}: {attempt.lost}", "run it again, perhaps with a longer --timeout"
        elif status != "unknown" or written:
            warnings.append(f"{unfinished}: {attempt.lost}")
    return Result(
        **vars(Entry.of(statement)),
        status=status,
        scope=dict(search.scope),
        depends_on=tuple(lemma.name for lemma in lemmas.values()),
        cites=tuple(lemmas),
        conditional_on=attempt.assumptions if status == "conditional" else (),
        engine="kernel" if by_kernel else None if status in ("unknown", "assumed") else "search",
        methods=() if by_kernel else search.engines,
        axioms=proof.axioms if proof else (),
        reason=reason,
        advice=advice,
        counterexample=counterexample,
        proof_failures=tuple(_with_text(it, statement) for it in attempt.failures) if written else (),
        found_proof=found_proof if by_kernel else None,
        warnings=tuple(warnings),
        internal_error=internal_error,
        queries=tuple(dict.fromkeys(proof.queries if proof else search.queries)),
    )
