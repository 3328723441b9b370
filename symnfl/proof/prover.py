"""Proves one statement: by its written proof, or by the automation alone."""

from collections.abc import Callable, Iterator

from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.build import conjunction
from symnfl.logic.declarations import Block, Induct, Statement
from symnfl.logic.terms import Term, subterms
from symnfl.logic.types import INT, Seq
from symnfl.proof.failures import described
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.outcome import ProofOutcome, StepFailure
from symnfl.proof.state import State, StepFailed
from symnfl.proof.steps import Report, Runner
from symnfl.proof.tactics.derived import discharged, generalised
from symnfl.proof.tactics.schemas import auto_schema

# In the automation's own units. Most statements without a proof are beyond it, so it gives up on them sooner.
WORK_FOR_A_STEP = 11_000
WORK_WITHOUT_A_PROOF = 4_500
WORK_FOR_A_GUESS = 800  # each case of an induction that nobody asked for


def prove(
    statement: Statement,
    *,
    seed: int = 0,
    excluding: frozenset[str] = frozenset(),
    progress: Callable[[ProofOutcome], object] = lambda _: None,
) -> ProofOutcome:
    """Statements that it cites are taken on trust; `excluding` has the keys of automatic lemmas not to use.

    `progress` gets the failures so far after each one, so that a timeout does not lose them.
    """
    failures: list[StepFailure] = []

    def report(failed: StepFailed) -> None:
        failures.append(described(failed, statement))
        progress(ProofOutcome(failures=tuple(failures)))

    theorem, steps = _derived(statement, seed, excluding, report)
    if theorem is None:
        return ProofOutcome(failures=tuple(failures))
    return ProofOutcome(
        proved=True,
        cites=tuple(sorted({cited.key for cited in theorem.cites})),
        axioms=tuple(sorted(theorem.axioms)),
        queries=tuple(sorted(theorem.queries)),
        found=steps if statement.proof is None else (),
    )


def derive(
    statement: Statement,
    seed: int = 0,
    excluding: frozenset[str] = frozenset(),
    report: Report = lambda _: None,
) -> Theorem | None:
    """The statement as a theorem that the kernel has certified, if a proof goes through."""
    return _derived(statement, seed, excluding, report)[0]


def _derived(
    statement: Statement, seed: int, excluding: frozenset[str], report: Report
) -> tuple[Theorem | None, Block]:
    """With the steps that proved it."""
    make_room_for_deep_terms()
    try:
        # A copy of the library brings each lemma twice.
        lemmas = {lemma.formula: lemma for lemma in statement.auto_lemmas if lemma.key not in excluding}
        premise, claim = conjunction(statement.premises), conjunction(statement.claims)
        state = State.of(statement, tuple(map(auto_schema, lemmas.values())))
        for proof, work in _plans(statement):
            runner = Runner(seed, work, report, keep_going=statement.proof is not None)
            theorem = runner.block(proof, claim, state, statement.place)
            if not runner.has_failed:
                parameters = [parameter.variable for parameter in statement.parameters]
                return rules.certify(generalised(discharged(premise, theorem), parameters), statement), proof
    except Exception as error:
        report(StepFailed.of(error, statement.place))
    return None, ()


def _plans(statement: Statement) -> Iterator[tuple[Block, int]]:
    if statement.proof is not None:
        yield statement.proof, WORK_FOR_A_STEP
        return
    yield (), WORK_WITHOUT_A_PROOF
    for x in _counters(statement)[:2]:
        yield (Induct(statement.place, x, (), (), ()),), WORK_FOR_A_GUESS


def _counters(statement: Statement) -> list[Term]:
    """The parameters that induction might help with: those in exponents, ranges and the like."""
    claim = normal(conjunction(statement.claims))
    recurring = [t.args[-1] for t in subterms(claim) if t.op in ("pow", "factorial", "range", "entries")]
    recurring += [t.args[0] for t in subterms(claim) if t.op == "binomial"]
    recurring += [t.args[1] for t in subterms(claim) if t.op == "apply" and t.args[0].op == "def"]
    candidates = (
        p.variable for p in statement.parameters if p.variable.type == INT or isinstance(p.declared, Seq)
    )
    return [x for x in candidates if any(x in term.free for term in recurring)]
