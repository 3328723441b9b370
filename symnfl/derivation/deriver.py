"""Puts each guess to the registry, as a statement, until one stands."""

from contextlib import suppress

from symnfl.derivation.guess import Guess
from symnfl.derivation.jobs import run_export, run_guess
from symnfl.derivation.question import Question
from symnfl.derivation.result import Derivation, Formula
from symnfl.errors import InputError
from symnfl.explorer.worker_session import WorkerSession
from symnfl.registry.options import Options
from symnfl.registry.pool import WorkerLost
from symnfl.registry.results import Result
from symnfl.registry.verify import verify_statements

_MOST_GUESSES = 5
_LONGER_IF_PROVED = 3  # times the length of a formula that is only checked
_SECONDS_TO_EXPORT = 10.0  # even once the time is up, so that a formula that was found is given whole


def derived(question: Question, session: WorkerSession, *, cache: bool) -> Derivation:
    tried: list[str] = []
    best: tuple[str, Result] | None = None
    reason = "no closed form was found"
    try:
        while len(tried) < _MOST_GUESSES and not (best and best[1].status == "proved"):
            guess = session.run(run_guess, question.frame, question.term, tuple(tried), best is not None)
            if isinstance(guess, str):
                reason = guess or reason
                break
            if best and len(guess.formula) > _LONGER_IF_PROVED * len(best[0]):
                break
            tried.append(guess.formula)
            needs_proof = guess.needs_proof or best is not None
            result = _verdict(question, guess, session, needs_proof, cache)
            if result and (result.status == "proved" or result.status == "checked" and not needs_proof):
                best = guess.formula, result
            elif result and (result.status != "refuted" or result.internal_error):
                reason = _doubt(guess, result)
    except WorkerLost as lost:
        reason = f"{lost} (--timeout {session.timeout:g})" if lost.cause == "time" else str(lost)
    if not best:
        return Derivation(question, None, reason)
    exported = None
    with suppress(WorkerLost):
        arguments = question.frame, question.read(best[0])
        exported = session.pool.call(
            run_export, *arguments, timeout=max(session.seconds_left, _SECONDS_TO_EXPORT)
        )
    return Derivation(question, Formula(*best, exported))


def _verdict(
    question: Question, guess: Guess, session: WorkerSession, needs_proof: bool, cache: bool
) -> Result | None:
    """`None` if its text does not read back, as where the file hides a built-in that it uses."""
    try:
        statement = question.statement(guess.formula)
    except InputError:
        return None
    # A number with no parameter is settled by working it out, which the kernel may take long over.
    is_constant = not statement.parameters and not statement.type_parameters
    for proofs in (False, True) if is_constant else (True,):
        if (left := session.seconds_left) <= 0:
            raise WorkerLost("time", "the time ran out")
        options = Options(proofs=proofs, quick=needs_proof, long_proofs=False, timeout=left, cache=cache)
        [result] = verify_statements([statement], options, workers=session.pool)
        if result.status != "unknown":
            break
    return result


def _doubt(guess: Guess, result: Result) -> str:
    if result.internal_error:
        return result.internal_error
    if guess.needs_proof:
        return "a formula fits the small sizes, but it has no proof, and could not be tested far enough"
    return f"a formula was guessed, but not verified: {result.reason or result.status}"
