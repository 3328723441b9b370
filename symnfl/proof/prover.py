"""Proves one statement: by its written proof, or by the automation alone."""

from __future__ import annotations

from collections.abc import Iterator

from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.build import big_operator, conjunction
from symnfl.logic.declarations import Block, Induct, Statement
from symnfl.logic.terms import Term, subterms
from symnfl.logic.types import INT, Seq
from symnfl.proof.failures import described
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.outcome import ProofOutcome, StepFailure
from symnfl.proof.state import State, StepFailed
from symnfl.proof.steps import Runner
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import discharged, generalise
from symnfl.proof.tactics.schemas import hint_schema

# In the automation's own units. Most statements without a proof are beyond it, and should learn so quickly.
WORK_FOR_A_STEP = 11_000
WORK_UNASKED = 4_500
WORK_FOR_A_GUESS = 800  # each case of an induction that nobody asked for


def prove(statement: Statement, *, seed: int = 0, excluding: frozenset[str] = frozenset()) -> ProofOutcome:
    """Statements that it cites are taken on trust; `excluding` has the keys of hints to leave alone."""
    make_room_for_deep_terms()
    try:
        theorem = _theorem(statement, seed, excluding)
    except StepFailed as failed:
        return ProofOutcome(described(failed, statement))
    except (TooBig, RecursionError):
        reason = "a formula is too large for the kernel once it is written out"
        return ProofOutcome(StepFailure(statement.place, reason, "", ()))
    cites = tuple(sorted({cited.key for cited in theorem.cites}))
    return ProofOutcome(None, cites, tuple(sorted(theorem.axioms)), tuple(sorted(theorem.queries)))


def _theorem(statement: Statement, seed: int, excluding: frozenset[str]) -> Theorem:
    # A copy of the library brings each hint twice.
    hints = {hint.formula: hint for hint in statement.auto_lemmas if hint.key not in excluding}
    context = Context(hints=tuple(map(hint_schema, hints.values())))
    premise, claim = conjunction(statement.premises), conjunction(statement.claims)
    state = State(context, lets={value: name for name, value in statement.lets}).assuming(premise)
    failures = []
    for proof, work in _plans(statement):
        try:
            theorem = discharged(premise, Runner(seed, work).block(proof, claim, state, statement.place))
        except StepFailed as failed:
            failures.append(failed)
            continue
        for x in reversed([parameter.variable for parameter in statement.parameters]):
            theorem = generalise(big_operator("all", x, theorem.conclusion), x, theorem)
        return rules.certify(statement, theorem)
    raise failures[0]


def _plans(statement: Statement) -> Iterator[tuple[Block, int]]:
    if statement.proof is not None:
        yield statement.proof, WORK_FOR_A_STEP
        return
    yield (), WORK_UNASKED
    for x in _counters(statement)[:2]:
        yield (Induct(statement.place, x, (), (), ()),), WORK_FOR_A_GUESS


def _counters(statement: Statement) -> list[Term]:
    """The parameters that the claim recurs on."""
    try:
        claim = normal(conjunction(statement.claims))
    except TooBig:
        return []
    recurring = [t.args[-1] for t in subterms(claim) if t.op in ("pow", "factorial", "range", "entries")]
    recurring += [t.args[0] for t in subterms(claim) if t.op == "binomial"]
    recurring += [t.args[1] for t in subterms(claim) if t.op == "apply" and t.args[0].op == "def"]
    candidates = (
        p.variable for p in statement.parameters if p.variable.type == INT or isinstance(p.declared, Seq)
    )
    return [x for x in candidates if any(x in term.free for term in recurring)]
