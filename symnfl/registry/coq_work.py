"""The tasks of a confirmation: compiling the theories, exporting and compiling proofs, and linking them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symnfl.coq import batches, coqc
from symnfl.coq.batches import ExportedProof
from symnfl.coq.coqc import LIBRARY, THEORY_NAMES, Refusal
from symnfl.coq.project import Link, Place, proof_path
from symnfl.registry import coq_tasks
from symnfl.registry.cache import Cache, digest
from symnfl.registry.serialize import claim_alone
from symnfl.registry.tasks import Task, TaskResult

if TYPE_CHECKING:
    from symnfl.logic.declarations import Statement
    from symnfl.proof.outcome import Derivation
    from symnfl.registry.verification_job import Steps

SECONDS_FOR_A_THEORY = 120  # they are compiled once, and `--timeout` is meant for a statement


@dataclass
class CoqWork:
    """Each method that does work is a job's steps, and returns a `Refusal` if it fails."""

    timeout: float
    store: Cache | None
    installation: str = ""
    spent: Mapping[Statement, list[TaskResult]] = field(default_factory=lambda: defaultdict(list))
    refusals: dict[str, Refusal] = field(default_factory=dict)  # by the proof's name
    _paths: dict[str, str] = field(default_factory=dict)  # likewise, of the file that holds it
    _libraries: dict[str, bytes] = field(default_factory=dict)  # by path
    _theories: dict[str, bytes] = field(default_factory=dict)

    def _task(
        self,
        activity: str,
        key: str,
        charged: Sequence[Statement],
        function: Callable[..., Any],
        *arguments: object,
    ) -> Steps[Any]:
        """The statements that are `charged` share its time."""
        timeout = self.timeout if charged else max(self.timeout, SECONDS_FOR_A_THEORY)
        done: TaskResult = yield Task(activity, self._key(key), timeout, function, arguments)
        for statement in charged:
            self.spent[statement].append(replace(done, value=None, seconds=done.seconds / len(charged)))
        limit = f" (--timeout {timeout:g})" if done.timed_out and timeout == self.timeout else ""
        return Refusal(done.lost + limit) if done.lost else done.value

    def _key(self, content: str) -> str:
        return digest("coq", self.installation, content)

    def compile_theories(self) -> Steps[Refusal | None]:
        for name in THEORY_NAMES:
            path = f"{LIBRARY}/{name}"
            arguments = path, coqc.theory(name), dict(self._theories)
            answer = yield from self._task("Coq is preparing for", path, (), coqc.compile_text, *arguments)
            if isinstance(answer, Refusal):
                return Refusal(f"Coq could not compile symnfl's {name}.v: {answer.reason}")
            self._theories[path] = answer.library
        return None

    def export(self, link: Link, derivation: Derivation, content: str) -> Steps[ExportedProof | Refusal]:
        arguments = claim_alone(link.statement), link.lemmas, derivation
        task = self._task("exporting", content, [link.statement], coq_tasks.export, *arguments)
        answer: ExportedProof | Refusal = yield from task
        return answer

    def is_compiled(self, proof: ExportedProof) -> bool:
        """Perhaps by an earlier run, in a batch with others."""
        path = self.store and self.store.get(self._key(proof.name))
        if (
            self.store
            and path
            and path not in self._libraries
            and (stored := self.store.get(self._key(path)))
        ):
            self._libraries[path] = stored[0].library
        if path in self._libraries:
            self._paths[proof.name] = path
        return proof.name in self._paths

    def compile(self, batch: Sequence[ExportedProof], charged: Sequence[Statement]) -> Steps[None]:
        """Coq stops at the first proof that it refuses, so the others go again."""
        path = proof_path(f"B{digest(*(it.name for it in batch))[:32]}")
        arguments = path, batches.together(batch), self._theories
        answer = yield from self._task("Coq is checking", path, charged, coqc.compile_text, *arguments)
        if not isinstance(answer, Refusal):
            self._libraries[path] = answer.library
            for proof in batch:
                self._paths[proof.name] = path
                if self.store:
                    self.store.put(self._key(proof.name), path)
            return
        culprit, step = batches.culprit(batch, answer.line) or (batch[0] if len(batch) == 1 else None, "")
        if culprit:
            self.refusals[culprit.name] = Refusal(": ".join(filter(None, [step, answer.reason])))
        others = [it for it in batch if it is not culprit]
        # With no culprit, the time or the memory ran out. Then each goes alone.
        for part in filter(None, [others] if culprit else [[it] for it in others]):
            yield from self.compile(part, charged)

    def link(
        self,
        links: Sequence[Link],
        proofs: Sequence[ExportedProof],
        content: str,
        charged: Sequence[Statement],
    ) -> Steps[Refusal | None]:
        places = [Place(self._paths[it.name], it.name) for it in proofs]
        libraries = self._theories | {it.path: self._libraries[it.path] for it in places}
        key = digest(content, *(part for place in places for part in place))
        answer = yield from self._task(
            "Coq is linking", key, charged, coq_tasks.link, links, places, libraries
        )
        return None if answer is True else answer
