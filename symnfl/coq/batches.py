"""Exported proofs as files. Coq takes longer to start than to check most, so it gets several at once."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from symnfl.coq.coqc import LIBRARY

_HEADER = f"From {LIBRARY} Require Axioms.\nFrom {LIBRARY} Require Import Certificates Laws.\n"
_MOST_PROOFS, _MOST_CHARACTERS = 16, 600_000
# Other commands could turn a check of Coq's off, in ways that `Print Assumptions` does not always show.
_SENTENCE = re.compile(
    r'(Module|Section|End) \w+|((#\[using="All"\] )?Definition|Variable|Strategy) [^"#]*', re.ASCII
)


@dataclass(frozen=True)
class ExportedProof:
    """It defines `proof`, which takes proofs of the cited lemmas, in order. It needs no other proof."""

    text: str
    steps: tuple[str, ...]  # for each line, the inference that it serves, if that is known

    @cached_property
    def name(self) -> str:
        return f"P{sha256(self.text.encode()).hexdigest()[:32]}"

    @property
    def alone(self) -> str:
        return _HEADER + self.text


def has_only_definitions(text: str) -> bool:
    """A comment or a string could hide where a sentence ends, so it may have none."""
    *sentences, rest = re.split(r"\.\s+", text)
    return "(*" not in text and not rest and all(map(_SENTENCE.fullmatch, sentences))


def batches(proofs: Iterable[ExportedProof]) -> Iterator[list[ExportedProof]]:
    batch: list[ExportedProof] = []
    for proof in proofs:
        if (
            len(batch) == _MOST_PROOFS
            or batch
            and sum(len(it.text) for it in (*batch, proof)) > _MOST_CHARACTERS
        ):
            yield batch
            batch = []
        batch.append(proof)
    yield from filter(None, [batch])


def together(batch: Sequence[ExportedProof]) -> str:
    """One file, in which each proof is a module of its name."""
    return _HEADER + "".join(f"Module {it.name}.\n{it.text}End {it.name}.\n" for it in batch)


def culprit(batch: Sequence[ExportedProof], line: int | None) -> tuple[ExportedProof, str] | None:
    """The proof and the step that stand at this line of their file."""
    position = (line or 0) - _HEADER.count("\n") - 1
    for proof in batch:
        steps = "", *proof.steps, ""
        if 0 <= position < len(steps):
            return proof, steps[position]
        position -= len(steps)
    return None
