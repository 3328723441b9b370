"""Has Coq confirm a run's kernel proofs.

Each proof is exported and compiled on its own, as a function of the lemmas that it cites. One more file then
states the theorems, applies those functions, and asks Coq what the results assume.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from symnfl.coq import coqc
from symnfl.coq.coqc import LIBRARY, THEORY_NAMES, Refusal
from symnfl.coq.project import Link, project, proof_path
from symnfl.registry import coq_tasks
from symnfl.registry.cache import Cache, digest
from symnfl.registry.citations import usable_lemmas
from symnfl.registry.serialize import claim_alone
from symnfl.registry.tasks import Task, TaskResult

if TYPE_CHECKING:
    from symnfl.coq.export.proof_file import ProofFile
    from symnfl.logic.declarations import Statement
    from symnfl.proof.outcome import Derivation
    from symnfl.registry.digests import Digests
    from symnfl.registry.results import Result
    from symnfl.registry.verification_job import Steps

    # Runs a job for each statement, side by side.
    Runner = Callable[[Sequence[Statement], Callable[[Statement], Steps[Result]]], None]


class Confirmation:
    """`derivations` has the statements whose verdicts rest on the kernel."""

    def __init__(
        self,
        results: Mapping[Statement, Result],
        derivations: Mapping[Statement, Derivation],
        digests: Digests,
        run: Runner,
        timeout: float,
    ) -> None:
        self._results, self._derivations, self._digests = results, derivations, digests
        self._run, self._timeout = run, timeout
        self._lemmas = {
            statement: tuple(usable_lemmas(statement, derivation.lemmas).values())
            for statement, derivation in derivations.items()
        }
        self._order = self._with_lemmas(derivations)
        self._installation = ""
        self._files: dict[Statement, ProofFile] = {}
        self._theories: dict[str, bytes] = {}
        self._compiled: dict[Statement, bytes] = {}
        self._confirmed: set[Statement] = set()
        self._doubts: dict[Statement, str] = {}  # why each is not confirmed
        self._spent: dict[Statement, list[TaskResult]] = {statement: [] for statement in derivations}
        self._content = cache(self._content_of)
        self._pass_doubts_on()

    def check(self, installation: str, store: Cache | None) -> None:
        """A theorem is checked again only if it, or something beneath it, has changed."""
        self._installation = installation
        keys: dict[Statement, str] = {}
        for it in self._hopeful(self._order):
            keys[it] = digest(
                "confirmed", installation, self._content(it), *map(keys.__getitem__, self._lemmas[it])
            )
        self._confirmed = {it for it, key in keys.items() if store and store.get(key)}
        if not (wanted := [it for it in keys if it not in self._confirmed]):
            return
        self._run(wanted[:1], self._compile_theories)
        if self._hopeful(wanted):
            self._run(self._with_lemmas(wanted), self._compile)
            self._pass_doubts_on()
            self._run(wanted[:1], lambda first: self._ending(first, self._link(wanted)))
        for it in wanted:
            if store and it in self._confirmed:
                store.put(keys[it], True)

    def project(self) -> dict[str, str]:
        """The files of a Coq project. A proof that is in doubt is left out, so that it builds."""
        waiting = [it for it in self._hopeful(self._order) if it not in self._files]
        self._run(waiting, lambda statement: self._ending(statement, self._export(statement)))
        self._pass_doubts_on()
        included = self._hopeful(self._order)
        links = [Link(it, self._lemmas[it]) for it in included]
        return project(links, {it: self._files[it].text for it in included})

    def result(self, statement: Statement, is_checked: bool) -> Result:
        result, spent = self._results[statement], self._spent[statement]
        is_confirmed = statement in self._confirmed
        doubts = [] if is_confirmed or statement not in self._doubts else [self._doubts[statement]]
        lead = "not confirmed by Coq" if is_checked else "not exported to Coq"
        return replace(
            result,
            coq=None if not is_checked else "confirmed" if is_confirmed else "not confirmed",
            warnings=(*result.warnings, *(f"{lead}: {doubt}" for doubt in doubts)),
            seconds=result.seconds + sum(done.seconds for done in spent),
            cached=result.cached and all(done.cached for done in spent),
        )

    def _with_lemmas(self, statements: Iterable[Statement]) -> list[Statement]:
        """Each after the lemmas beneath it, which come too if the kernel proved them."""
        order: dict[Statement, None] = {}
        waiting = list(statements)[::-1]
        while waiting:
            if missing := [it for it in self._lemmas[waiting[-1]] if it in self._lemmas and it not in order]:
                waiting += missing
            else:
                order[waiting.pop()] = None
        return list(order)

    def _hopeful(self, statements: Iterable[Statement]) -> list[Statement]:
        return [it for it in statements if it not in self._doubts]

    def _pass_doubts_on(self) -> None:
        for statement in self._order:
            for lemma in self._lemmas[statement]:
                if lemma not in self._lemmas:
                    self._doubts.setdefault(
                        statement, f"it cites {lemma.name}, which the kernel has not proved"
                    )
                elif lemma in self._doubts:
                    self._doubts.setdefault(statement, f"it cites {lemma.name}, which is not confirmed")

    def _content_of(self, statement: Statement) -> str:
        derivation, claims = (
            self._derivations[statement],
            map(self._digests.claim, (statement, *self._lemmas[statement])),
        )
        return digest(derivation.text, self._digests.of(derivation.definitions), *claims)

    def _ending(self, statement: Statement, steps: Steps[Any]) -> Steps[Result]:
        yield from steps
        return self._results[statement]

    def _task(
        self,
        activity: str,
        key: str,
        charged: Sequence[Statement],
        function: Callable[..., Any],
        *arguments: object,
    ) -> Steps[Any]:
        """Its value, or a `Refusal` if it was lost. The statements that are `charged` share its time."""
        done: TaskResult = yield Task(activity, digest("coq", key), self._timeout, function, arguments)
        for statement in charged:
            self._spent[statement].append(replace(done, value=None, seconds=done.seconds / len(charged)))
        limit = f" (--timeout {self._timeout:g})" if done.timed_out else ""
        return Refusal(done.lost + limit) if done.lost else done.value

    def _compile_theories(self, first: Statement) -> Steps[Result]:
        key = self._installation
        for name in THEORY_NAMES:
            path, text = f"{LIBRARY}/{name}", coqc.theory(name)
            key = digest(key, text)
            arguments = path, text, dict(self._theories)
            answer = yield from self._task("compiling Coq's laws for", key, (), coqc.compile_text, *arguments)
            if isinstance(answer, Refusal):
                doubt = f"Coq could not compile symnfl's {name}.v: {answer.reason}"
                self._doubts = dict.fromkeys(self._order, doubt) | self._doubts
                break
            self._theories[path] = answer.library
        return self._results[first]

    def _export(self, statement: Statement) -> Steps[None]:
        arguments = claim_alone(statement), self._lemmas[statement], self._derivations[statement]
        key = self._content(statement)
        answer = yield from self._task("exporting", key, [statement], coq_tasks.export, *arguments)
        if isinstance(answer, Refusal):
            self._doubts[statement] = answer.reason
        else:
            self._files[statement] = answer

    def _path(self, statement: Statement) -> str:
        return proof_path(f"P{digest(self._files[statement].text)[:32]}")

    def _compile(self, statement: Statement) -> Steps[Result]:
        yield from self._export(statement)
        if file := self._files.get(statement):
            path = self._path(statement)
            key, arguments = digest(self._installation, path), (path, file.text, self._theories)
            answer = yield from self._task("Coq is checking", key, [statement], coqc.compile_text, *arguments)
            if isinstance(answer, Refusal):
                self._doubts[statement] = ": ".join(filter(None, [file.step_at(answer.line), answer.reason]))
            else:
                self._compiled[statement] = answer.library
        return self._results[statement]

    def _link(self, wanted: Sequence[Statement]) -> Steps[None]:
        """All at once, since Coq is slow to list assumptions. If that fails, each half."""
        if not (wanted := self._hopeful(wanted)):
            return
        needed = self._with_lemmas(wanted)
        links = [Link(it, self._lemmas[it]) for it in needed]
        paths = [self._path(it) for it in needed]
        libraries = self._theories | {
            path: self._compiled[it] for path, it in zip(paths, needed, strict=True)
        }
        said = self._digests.of([(link.statement, link.lemmas) for link in links])
        key = digest(self._installation, said, *paths)
        answer = yield from self._task("Coq is linking", key, wanted, coq_tasks.link, links, paths, libraries)
        if not isinstance(answer, Refusal):
            self._confirmed.update(needed)
        elif len(wanted) == 1:
            self._doubts[wanted[0]] = f"its statement: {answer.reason}"
            self._pass_doubts_on()
        else:
            yield from self._link(wanted[: len(wanted) // 2])
            yield from self._link(wanted[len(wanted) // 2 :])
