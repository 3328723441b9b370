"""Proves one statement: by its written proof, by the automation alone, or from a record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.build import conjunction
from symnfl.logic.declarations import Block, Induct, Statement
from symnfl.logic.terms import Definition
from symnfl.proof import record_format
from symnfl.proof.failures import described
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.records import record, replay
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.outcome import BOTH_STAGES, Derivation, ProofOutcome, Stages, StepFailure
from symnfl.proof.planning.search import Search
from symnfl.proof.planning.splitting import counters
from symnfl.proof.planning.symbols import asks_for_a_closed_form
from symnfl.proof.state import State, StepFailed
from symnfl.proof.steps import Closer, Report, Runner
from symnfl.proof.tactics.derived import discharged, generalised
from symnfl.proof.tactics.schemas import auto_schema

# In the automation's own units. Most statements without a proof are beyond it, so it gives up on them sooner.
WORK_FOR_A_STEP = 11_000
WORK_WITHOUT_A_PROOF = 4_500
WORK_FOR_A_GUESS = 800  # each case of an induction that nobody asked for
WORK_FOR_A_SEARCH = 20_000


def prove(
    statement: Statement,
    *,
    seed: int = 0,
    excluding: frozenset[str] = frozenset(),
    stages: Stages = BOTH_STAGES,
    keep_derivation: bool = False,
    progress: Callable[[ProofOutcome], object] = lambda _: None,
) -> ProofOutcome:
    """Statements that it cites are taken on trust; `excluding` has the keys of automatic lemmas not to use.

    `progress` gets the failures so far after each one, so that a timeout does not lose them.
    """
    failures: list[StepFailure] = []

    def report(failed: StepFailed) -> None:
        failures.append(described(failed, statement))
        progress(ProofOutcome(failures=tuple(failures)))

    theorem, steps = derive_with_steps(statement, seed, excluding, report, stages)
    if theorem is None:
        return ProofOutcome(failures=tuple(failures))
    if not keep_derivation:
        return _proved(theorem, steps)
    written = record_format.Writer(record(theorem)[:-1])  # without `certify`, which names the statement
    lemmas = tuple(lemma.key for lemma in written.lemmas)
    return replace(
        _proved(theorem, steps), derivation=Derivation(written.text, tuple(written.definitions), lemmas)
    )


def prove_by_replay(statement: Statement, definitions: Sequence[Definition], derivation: str) -> ProofOutcome:
    """The derivation's lemmas are the statement's background, in order."""
    make_room_for_deep_terms()
    try:
        theorem = replay(record_format.read(derivation, definitions, statement.background))
        return _proved(rules.certify(theorem, statement))
    except Exception:  # a stale record can fail in any way
        return ProofOutcome()


def _proved(theorem: Theorem, steps: Block = ()) -> ProofOutcome:
    return ProofOutcome(
        proved=True,
        cites=tuple(sorted({cited.key for cited in theorem.cites})),
        axioms=tuple(sorted(theorem.axioms)),
        queries=tuple(sorted(theorem.queries)),
        found=steps,
    )


def derive(
    statement: Statement,
    seed: int = 0,
    excluding: frozenset[str] = frozenset(),
    report: Report = lambda _: None,
) -> Theorem | None:
    """The statement as a theorem that the kernel has certified, if a proof goes through."""
    return derive_with_steps(statement, seed, excluding, report, BOTH_STAGES)[0]


def derive_with_steps(
    statement: Statement,
    seed: int = 0,
    excluding: frozenset[str] = frozenset(),
    report: Report = lambda _: None,
    stages: Stages = BOTH_STAGES,
) -> tuple[Theorem | None, Block]:
    """With the steps that proved it."""
    make_room_for_deep_terms()
    try:
        # A copy of the library brings each lemma twice.
        lemmas = {lemma.formula: lemma for lemma in statement.auto_lemmas if lemma.key not in excluding}
        premise, claim = conjunction(statement.premises), conjunction(statement.claims)
        background = {lemma.formula: lemma for lemma in statement.background if lemma.key not in excluding}
        state = State.of(statement, tuple(map(auto_schema, lemmas.values())), tuple(background.values()))
        search = Search(statement, tuple(background.values()), seed)
        for steps, work, close in _plans(statement, search, stages):
            runner = Runner(seed, work, report, keep_going=statement.proof is not None, close=close)
            theorem = runner.block(steps, claim, state, statement.place)
            if not runner.has_failed:
                parameters = [parameter.variable for parameter in statement.parameters]
                whole = generalised(discharged(premise, theorem), parameters)
                return rules.certify(whole, statement), () if statement.proof else steps or runner.found
    except Exception as error:
        report(StepFailed.of(error, statement.place))
    return None, ()


def _plans(
    statement: Statement, search: Search, stages: Stages
) -> Iterator[tuple[Block, int, Closer | None]]:
    if statement.proof is not None:
        yield (
            statement.proof,
            WORK_FOR_A_STEP,
            partial(search.thoroughly, WORK_FOR_A_STEP, WORK_FOR_A_SEARCH // 2),
        )
        return
    if "direct" in stages:
        yield (), WORK_WITHOUT_A_PROOF, partial(search.directly, WORK_WITHOUT_A_PROOF)
        candidates = counters(conjunction(statement.claims))
        variables = [p.variable for p in statement.parameters if p.variable in candidates][:2]
        is_asked = any(map(asks_for_a_closed_form, statement.claims))
        for close in (None, partial(search.in_closed_form, WORK_WITHOUT_A_PROOF)) if is_asked else (None,):
            for x in variables:
                yield (Induct(statement.place, x, (), (), ()),), WORK_FOR_A_GUESS, close
    if "search" in stages:
        yield (), WORK_WITHOUT_A_PROOF, partial(search.deeply, WORK_FOR_A_SEARCH)
