"""Which work settles one statement, and in what order.

A job is a generator. It yields a `Task` and is sent its `TaskResult`; or it yields statements and is sent
their results. The scheduler does the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator
from copy import copy
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from symnfl.counterexamples.explanation import Explanation, Shown
from symnfl.logic.build import FALSE
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Definition, definitions_in, domain_of, subterms
from symnfl.logic.types import REAL
from symnfl.proof.outcome import Derivation, ProofOutcome, Stage, StepFailure
from symnfl.registry import tasks
from symnfl.registry.cache import digest
from symnfl.registry.citations import for_a_search, for_the_automation, usable_lemmas
from symnfl.registry.digests import Digests
from symnfl.registry.options import Options
from symnfl.registry.records import for_a_replay, record_of
from symnfl.registry.results import CrossCheck, Result
from symnfl.registry.serialize import claim_alone
from symnfl.registry.tasks import Task, TaskResult
from symnfl.registry.verdicts import ProofAttempt, verdict
from symnfl.search.outcome import Effort, SearchOptions, SearchOutcome
from symnfl.search.sizes import scope_names
from symnfl.solver.cvc5_backend import SECONDS_A_STRATEGY, STRATEGIES

if TYPE_CHECKING:
    from symnfl.exact.instances import Instance
    from symnfl.solver.sympy_backend import Identity

_T = TypeVar("_T")
Steps = Generator[Task | list[Statement], Any, _T]
Unwanted = Callable[[Statement, Result], bool]

_SECONDS_A_STRATEGY = SECONDS_A_STRATEGY + 1  # the second solver's own limit should come first
_SECONDS_FOR_IDENTITIES = 20  # for all those of one statement
_BY_KERNEL = ("kernel",)
_NOT_SEARCHED = SearchOutcome("unknown")


def _is_unproved(_lemma: Statement, result: Result) -> bool:
    return result.status != "proved"


def _is_unusable(lemma: Statement, result: Result) -> bool:
    """A trigger says that the author is willing to rest on it. Any other lemma must be proved."""
    return result.status == "refuted" or not lemma.triggers and _is_unproved(lemma, result)


def is_about_limits(statement: Statement) -> bool:
    """With a written proof. A search for an ε and a δ takes minutes, and finds nothing."""

    @cache
    def asks_for_a_real(definition: Definition) -> bool:
        ranges = (domain_of(t.args[0]) for t in subterms(definition.body) if t.op == "any")
        return REAL in ranges or any(map(asks_for_a_real, definitions_in(definition.body)))

    return statement.proof is not None and any(map(asks_for_a_real, definitions_in(statement.formula)))


class VerificationJob:
    def __init__(
        self, statement: Statement, options: Options, digests: Digests, *, asked: bool, bundled: bool
    ) -> None:
        self._statement, self._options, self._digests = statement, options, digests
        self._keep_queries = options.keep_queries or options.cross_check
        # The library's lemmas are settled the same way whoever cites them, so that the cache serves.
        overrides = options.scope if asked or not bundled else ()
        self._scope = tuple(sorted(pair for pair in overrides if pair[0] in scope_names(statement)))
        self._scope_is_asked = bool(self._scope or (statement.scope and not bundled))
        self._quick = options.quick and (asked or not bundled)
        self._bundled = bundled
        self._done: list[TaskResult] = []
        self._warnings: list[str] = []
        self.derivation: Derivation | None = None  # of the proof that the verdict rests on, if it was kept

    def steps(self) -> Steps[Result]:
        statement = self._statement
        proving = self._options.proofs and statement.kind != "axiom"
        attempt = ProofAttempt()
        if not proving or statement.kind == "nontheorem":
            effort: Effort = "light" if self._quick else "normal"
            search = yield from self._search(effort, share=3 / 4 if proving else 1)
            if proving and self._worth_proving(search):
                attempt = yield from self._best_proof(share=1)
        elif (attempt := (yield from self._replayed_proof())).complete and not self._scope_is_asked:
            search = _NOT_SEARCHED  # it was searched when its proof was recorded
        elif is_about_limits(statement) and (attempt := (yield from self._best_proof(share=3 / 4))).complete:
            search = SearchOutcome("unknown", reason="the search does not decide statements about limits")
        else:
            search = yield from self._search("light", share=1 / 4)
            if not attempt.complete and self._worth_proving(search):
                attempt = yield from self._best_proof(share=1 / 2 if statement.proof is None else 3 / 4)
                if not attempt.proof and not attempt.lost and self._worth_a_long_proof(search):
                    attempt = yield from self._searched_proof(share=1 / 2)
            if statement.proof is None and search.status == "unknown" and search.hypotheses_unmet:
                search = yield from self._contradiction(search)
            if not self._quick and self._worth_searching_on(search, attempt):
                search = yield from self._search("normal", share=1, earlier=search)
        searched = search is not _NOT_SEARCHED
        if self._quick:
            search = self._cut_short(search)
        counterexample = (yield from self._explain(search.counterexample)) if search.counterexample else None
        result = verdict(statement, search, counterexample, attempt)
        if attempt.proof and result.engine == "kernel":
            self.derivation = attempt.proof.derivation
        if search.status == "unknown" and result.status != "unknown" and self._scope_is_asked:
            self._warnings.append(f"the search did not cover its scope: {search.reason}")
        if searched and attempt.proof and statement.proof is None and self._may_be_vacuous(search):
            doubt = "the search could not tell whether any values meet the hypotheses"
            self._warnings.append(search.reason if search.hypotheses_unmet else doubt)
        for caution in statement.cautions:
            self._warn_at(caution.place, caution.message)
        if statement.annotations:
            yield from self._check_annotations()
        cross_check = identity_check = None
        if self._options.cross_check:
            cross_check = yield from self._cross_check(result.queries)
            identity_check = yield from self._recheck(search.identities if result.engine == "search" else ())
        return replace(
            result,
            warnings=tuple(dict.fromkeys([*result.warnings, *self._warnings])),
            cross_check=cross_check,
            identity_check=identity_check,
            queries=result.queries if self._options.keep_queries else (),
            seconds=sum(done.seconds for done in self._done),
            cached=all(done.cached for done in self._done),
        )

    def _cut_short(self, light: SearchOutcome) -> SearchOutcome:
        """A light search checks too little to be called `checked`, unless that is all that was asked."""
        if light.internal_error or light.status not in ("checked", "unknown"):
            return light
        if light.status == "checked" and self._scope_is_asked:
            return light
        skipped = "--quick skips the full search"
        reason = f"{light.reason}; {skipped}" if light.hypotheses_unmet else skipped
        met = light.hypotheses_met or light.status == "checked"
        return replace(light, status="unknown", reason=reason, advice="", hypotheses_met=met)

    def _contradiction(self, search: SearchOutcome) -> Steps[SearchOutcome]:
        """No size searched meets the hypotheses. The kernel may show that none does."""
        denial = copy(self)
        denial._statement = replace(self._statement, claims=(FALSE,), proof=None)
        attempt = yield from denial._best_proof(share=1 / 2)
        if attempt.proof is None or not attempt.complete:
            return search
        reason, advice = "no values meet the hypotheses", "look for hypotheses that contradict each other"
        return replace(
            search,
            status="vacuous",
            reason=reason,
            advice=advice,
            engines=_BY_KERNEL,
            queries=attempt.proof.queries,
        )

    def _worth_proving(self, search: SearchOutcome) -> bool:
        if self._statement.proof is not None:
            return True  # even when refuted: the failure shows the false step
        # Sizes beyond a light search may yet meet the hypotheses, and a proof need not trust the search.
        return search.status != "refuted"

    def _worth_a_long_proof(self, search: SearchOutcome) -> bool:
        """A settled statement has its answer. Only a lemma passes its trust in the search on to others."""
        statement = self._statement
        is_wanted = search.status != "settled" or statement.kind == "lemma"
        return self._options.long_proofs and statement.proof is None and is_wanted

    def _worth_searching_on(self, light: SearchOutcome, attempt: ProofAttempt) -> bool:
        if light.status in ("refuted", "settled") or light.internal_error or light.engines == _BY_KERNEL:
            return False
        if not attempt.complete or self._scope_is_asked:
            return True
        return light.status == "vacuous" or self._may_be_vacuous(light)

    def _may_be_vacuous(self, search: SearchOutcome) -> bool:
        """Anything can be proved from contradictory hypotheses, so they must be seen to be met."""
        undecided = search.status == "unknown" and not search.hypotheses_met
        return undecided and bool(self._statement.hypotheses)

    def _run(
        self,
        activity: str,
        content: str,
        timeout: float,
        function: Callable[..., Any],
        *arguments: object,
        is_long: bool = False,
    ) -> Steps[TaskResult]:
        settings = self._digests.of(arguments[1:])
        done: TaskResult = yield Task(
            activity, digest(activity, content, settings), timeout, function, arguments, is_long
        )
        self._done.append(done)
        return done

    def _time(self, share: float) -> float:
        """A share of the time that is left, so that an engine that runs on leaves some to the others."""
        timeout = self._options.timeout
        return share * max(timeout - sum(d.seconds for d in self._done if not d.cached), timeout / 10)

    def _search(
        self, effort: Effort, share: float, earlier: SearchOutcome | None = None
    ) -> Steps[SearchOutcome]:
        options = SearchOptions(scope=self._scope, effort=effort, keep_queries=self._keep_queries)
        claim = self._digests.claim(self._statement)
        done = yield from self._run(
            "searching",
            claim,
            self._time(share),
            tasks.run_search,
            claim_alone(self._statement),
            options,
            is_long=earlier is not None,
        )
        outcome: SearchOutcome | None = done.value
        if outcome and not done.lost:
            return outcome
        if effort == "light" and not done.timed_out:
            self._warnings.append(f"a first, light search was lost: {done.lost}")
        covered = [known for known in (outcome, earlier) if known] or [SearchOutcome("unknown")]
        return replace(
            max(covered, key=lambda known: sum(size for _, size in known.scope)),
            status="unknown",
            counterexample=None,
            reason=f"{done.lost} (--timeout {self._options.timeout:g})" if done.timed_out else done.lost,
            advice="try a longer --timeout, or a smaller --scope"
            if done.timed_out
            else "try a smaller --scope",
        )

    def _explain(self, instance: Instance) -> Steps[Explanation]:
        claim = self._digests.claim(self._statement)
        for shrunk in (True, False):
            arguments = (claim_alone(self._statement), instance, shrunk)
            done = yield from self._run(
                "explaining", claim, self._time(1 / 2), tasks.run_explanation, *arguments
            )
            if not done.lost:
                explanation: Explanation = done.value
                return explanation
            self._warnings.append(
                f"the counterexample was not {'shrunk' if shrunk else 'explained'}: {done.lost}"
            )
        return Explanation(
            instance.sizes, tuple(Shown(name, show(term)) for name, term in instance.values.items())
        )

    def _replayed_proof(self) -> Steps[ProofAttempt]:
        """A bundled statement's proof from its record, if that rests on proved lemmas alone."""
        record = record_of(self._statement) if self._bundled else None
        if not record or not (parts := for_a_replay(self._statement, record)):
            return ProofAttempt()
        arguments = (*parts, record.derivation, self._keep_queries)
        content = self._digests.proof(parts[0])
        done = yield from self._run("proving", content, self._time(1 / 2), tasks.run_replay, *arguments)
        if done.lost or not done.value.proved:
            return ProofAttempt()
        derivation = Derivation(record.derivation, parts[1], tuple(it.key for it in parts[0].background))
        attempt = yield from self._with_lemmas(replace(done.value, derivation=derivation))
        return replace(attempt, found_proof=record.found_proof) if attempt.complete else ProofAttempt()

    def _best_proof(self, share: float) -> Steps[ProofAttempt]:
        """The best proof: never from a refuted statement, and from proved ones alone if that can be had."""
        excluded: set[str] = set()
        attempt = yield from self._prove_avoiding(_is_unusable, excluded, share)
        if unproved := self._optional_lemmas(attempt, _is_unproved):
            excluded |= unproved
            better = yield from self._prove_avoiding(_is_unproved, excluded, share)
            if better.proof and len(better.assumptions) < len(attempt.assumptions):
                return better
        return attempt

    def _searched_proof(self, share: float) -> Steps[ProofAttempt]:
        return (yield from self._prove_avoiding(_is_unproved, set(), share, "search"))

    def _optional_lemmas(self, attempt: ProofAttempt, unwanted: Unwanted) -> set[str]:
        """The unwanted lemmas that the automation chose, and might do without."""
        usable = usable_lemmas(self._statement, attempt.lemmas)
        named = {lemma.key for lemma in self._statement.cited}
        return {key for key, result in attempt.lemmas.items() if unwanted(usable[key], result)} - named

    def _prove_avoiding(
        self, unwanted: Unwanted, excluded: set[str], share: float, stage: Stage = "direct"
    ) -> Steps[ProofAttempt]:
        while True:
            attempt = yield from self._prove(frozenset(excluded), share, stage)
            more = self._optional_lemmas(attempt, unwanted) - excluded
            if not more:
                break
            excluded |= more
        for key, lemma in attempt.lemmas.items():
            if lemma.status == "refuted":
                places = (place for cited, place in self._statement.cited.items() if cited.key == key)
                reason = f"it cites {lemma.name}, which is refuted"
                return ProofAttempt(failures=(StepFailure(next(places, self._statement.place), reason),))
        return attempt

    def _prove(self, excluding: frozenset[str], share: float, stage: Stage) -> Steps[ProofAttempt]:
        statement = (for_the_automation if stage == "direct" else for_a_search)(self._statement)
        arguments = (statement, excluding, self._keep_queries, (stage,), self._options.exports)
        content = self._digests.proof(statement)
        done = yield from self._run(
            "proving", content, self._time(share), tasks.run_proof, *arguments, is_long=stage == "search"
        )
        if done.lost and not (done.value and statement.proof):
            return ProofAttempt(lost=done.lost)
        proof: ProofOutcome = done.value
        if done.lost or not proof.proved:
            if done.lost:
                self._warnings.append(f"the rest of its proof was not checked: {done.lost}")
            if statement.proof is None:
                self._warnings += {failure.reason for failure in proof.failures if failure.internal}
            return ProofAttempt(failures=proof.moved(statement.place.line).failures)
        return (yield from self._with_lemmas(proof))

    def _with_lemmas(self, proof: ProofOutcome) -> Steps[ProofAttempt]:
        # These were all complete before this statement was, so no proof can go round in a circle.
        usable = usable_lemmas(self._statement, proof.cites)
        if strays := [key for key in proof.cites if key not in usable]:
            return ProofAttempt(lost=f"internal error: the proof cites {strays[0]}, which it may not use")
        results: list[Result] = yield [usable[key] for key in proof.cites]
        return ProofAttempt(proof, dict(zip(proof.cites, results, strict=True)))

    def _check_annotations(self) -> Steps[None]:
        statement = self._statement
        # Without their places, so that moving the statement leaves the cached answer good.
        constants = tuple((it.text, it.constant, it.declared) for it in statement.annotations)
        arguments = (tasks.run_annotation_check, constants, statement.hypotheses)
        done = yield from self._run(
            "checking constants of", self._digests.of(constants), self._time(1 / 4), *arguments
        )
        for position, fault in (done.value or {}).items():
            self._warn_at(statement.annotations[position].place, fault)

    def _warn_at(self, place: Location, message: str) -> None:
        where = f"line {place.line}" if place.file == self._statement.place.file else place
        self._warnings.append(f"{where}: {message}")

    def _cross_check(self, queries: tuple[str, ...]) -> Steps[CrossCheck]:
        opinions: Counter[str] = Counter()
        for query in queries:
            opinions[(yield from self._second_opinion(query))] += 1
        return CrossCheck(**opinions)

    def _recheck(self, identities: tuple[Identity, ...]) -> Steps[CrossCheck]:
        if not identities:
            return CrossCheck()
        timeout = min(self._options.timeout, _SECONDS_FOR_IDENTITIES)
        done = yield from self._run(
            "rechecking", repr(identities), timeout, tasks.run_identity_check, identities
        )
        opinions: Counter[str] = Counter(done.value or ())
        opinions["undecided"] += len(identities) - opinions.total()
        return CrossCheck(**opinions)

    def _second_opinion(self, query: str) -> Steps[str]:
        """Each strategy is a task, so that one which runs away is stopped, and the next gets its turn."""
        timeout = min(self._options.timeout, _SECONDS_A_STRATEGY)
        for strategy in range(len(STRATEGIES)):
            arguments = (tasks.run_cross_check, query, strategy)
            done = yield from self._run("cross-checking", f"{strategy} {query}", timeout, *arguments)
            if not done.lost and done.value != "undecided":
                return str(done.value)
        return "undecided"
