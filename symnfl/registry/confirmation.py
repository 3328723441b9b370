"""Which of a run's kernel proofs Coq confirms.

Each proof is exported and compiled as a function of the lemmas that it cites. One more file then states the
theorems, applies those functions, and asks Coq what the results assume. Only that file confirms anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from symnfl.coq.batches import ExportedProof, batches
from symnfl.coq.coqc import Refusal
from symnfl.coq.project import Link, project
from symnfl.registry.cache import digest
from symnfl.registry.citations import usable_lemmas

if TYPE_CHECKING:
    from symnfl.logic.declarations import Statement
    from symnfl.proof.outcome import Derivation
    from symnfl.registry.coq_work import CoqWork
    from symnfl.registry.digests import Digests
    from symnfl.registry.results import Result
    from symnfl.registry.verification_job import Steps

    # Runs a job for each statement, side by side.
    Runner = Callable[[Sequence[Statement], Callable[[Statement], Steps[None]]], None]


class Confirmation:
    """`derivations` has the statements whose verdicts rest on the kernel."""

    def __init__(
        self, derivations: Mapping[Statement, Derivation], digests: Digests, work: CoqWork, run: Runner
    ) -> None:
        self._derivations, self._digests, self._work, self._run = derivations, digests, work, run
        self._links = {
            statement: Link(statement, tuple(usable_lemmas(statement, derivation.lemmas).values()))
            for statement, derivation in derivations.items()
        }
        self._order = self._with_lemmas(derivations)
        self._proofs: dict[Statement, ExportedProof] = {}
        self._confirmed: set[Statement] = set()
        self._doubts: dict[Statement, str] = {}  # why each is not confirmed
        self._content = cache(self._content_of)

    def check(self) -> None:
        """A theorem is checked again only if it, or something beneath it, has changed."""
        keys: dict[Statement, str] = {}
        work, store = self._work, self._work.store
        for it in self._hopeful(self._order):
            beneath = map(keys.__getitem__, self._links[it].lemmas)
            keys[it] = digest("confirmed", work.installation, self._content(it), *beneath)
        self._confirmed = {it for it, key in keys.items() if store and store.get(key)}
        wanted = [it for it in keys if it not in self._confirmed]
        self._run(wanted[:1], lambda _: self._prepare(wanted))
        self._export(self._with_lemmas(self._hopeful(wanted)))
        self._compile(self._with_lemmas(self._hopeful(wanted)))
        self._run(self._hopeful(wanted)[:1], lambda _: self._link(wanted))
        for it in wanted:
            if store and it in self._confirmed:
                store.put(keys[it], True)

    def project(self) -> dict[str, str]:
        """The files of a Coq project. A proof that is in doubt is left out, so that it builds."""
        self._export(self._hopeful(self._order))
        included = self._hopeful(self._order)
        return project([self._links[it] for it in included], [self._proofs[it].alone for it in included])

    def added_to(self, result: Result, statement: Statement) -> Result:
        is_checked, is_confirmed = bool(self._work.installation), statement in self._confirmed
        doubts = [self._doubts[statement]] if statement in self._doubts and not is_confirmed else []
        lead = "not confirmed by Coq" if is_checked else "not exported to Coq"
        spent = self._work.spent[statement]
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
            lemmas = self._links[waiting[-1]].lemmas
            if missing := [it for it in lemmas if it in self._links and it not in order]:
                waiting += missing
            else:
                order[waiting.pop()] = None
        return list(order)

    def _hopeful(self, statements: Iterable[Statement]) -> list[Statement]:
        """Those that are in no doubt, and rest on none that is."""
        for statement in self._order:
            for lemma in self._links[statement].lemmas:
                if lemma not in self._links or lemma in self._doubts:
                    why = "is not confirmed" if lemma in self._links else "the kernel has not proved"
                    self._doubts.setdefault(statement, f"it cites {lemma.name}, which {why}")
        return [it for it in statements if it not in self._doubts]

    def _content_of(self, statement: Statement) -> str:
        derivation, lemmas = self._derivations[statement], self._links[statement].lemmas
        claims = map(self._digests.claim, (statement, *lemmas))
        return digest(derivation.text, self._digests.of(derivation.definitions), *claims)

    def _prepare(self, wanted: Sequence[Statement]) -> Steps[None]:
        if refusal := (yield from self._work.compile_theories()):
            self._doubts |= dict.fromkeys(wanted, refusal.reason)

    def _export(self, statements: Sequence[Statement]) -> None:
        def export(it: Statement) -> Steps[None]:
            answer = yield from self._work.export(self._links[it], self._derivations[it], self._content(it))
            if isinstance(answer, Refusal):
                self._doubts[it] = answer.reason
            else:
                self._proofs[it] = answer

        self._run([it for it in statements if it not in self._proofs], export)

    def _compile(self, statements: Sequence[Statement]) -> None:
        owners = {self._proofs[it]: it for it in statements if not self._work.is_compiled(self._proofs[it])}
        by_first = {owners[batch[0]]: batch for batch in batches(owners)}
        self._run(
            list(by_first), lambda it: self._work.compile(by_first[it], [owners[p] for p in by_first[it]])
        )
        for it in statements:
            if refusal := self._work.refusals.get(self._proofs[it].name):
                self._doubts[it] = refusal.reason

    def _link(self, wanted: Sequence[Statement]) -> Steps[None]:
        """All at once, since Coq is slow to list assumptions. If that fails, each half."""
        if not (wanted := self._hopeful(wanted)):
            return
        needed = self._with_lemmas(wanted)
        links, proofs = [self._links[it] for it in needed], [self._proofs[it] for it in needed]
        refusal = yield from self._work.link(links, proofs, digest(*map(self._content, needed)), wanted)
        if refusal is None:
            self._confirmed.update(needed)
        elif len(wanted) == 1:
            self._doubts[wanted[0]] = f"its statement: {refusal.reason}"
        else:
            yield from self._link(wanted[: len(wanted) // 2])
            yield from self._link(wanted[len(wanted) // 2 :])
