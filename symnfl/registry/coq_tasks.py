"""The pieces of a confirmation that run in a worker, beside `coqc.compile_text`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from symnfl.coq import coqc
from symnfl.coq.batches import ExportedProof, has_only_definitions
from symnfl.coq.coqc import PROJECT, Refusal
from symnfl.coq.printer import Unprintable
from symnfl.coq.project import Link, Place, linked

if TYPE_CHECKING:
    from symnfl.logic.declarations import Statement
    from symnfl.proof.outcome import Derivation


def export(
    statement: Statement, lemmas: Sequence[Statement], derivation: Derivation
) -> ExportedProof | Refusal:
    from symnfl.coq.export.derivation import exported
    from symnfl.coq.export.expressions import NotExported
    from symnfl.proof import record_format

    try:
        inferences = record_format.read(derivation.text, derivation.definitions, lemmas)
        proof = exported(statement, lemmas, inferences)
    except (NotExported, Unprintable) as error:
        return Refusal(str(error))
    return proof if has_only_definitions(proof.text) else Refusal("the export holds more than definitions")


def link(
    links: Sequence[Link], places: Sequence[Place], libraries: Mapping[str, bytes]
) -> Literal[True] | Refusal:
    """Whether Coq accepts the statements as theorems, from its standard axioms alone."""
    text = linked(links, places)
    answer = coqc.compile_text(f"{PROJECT}/Theorems", text, libraries)
    if isinstance(answer, Refusal):
        return answer
    others = coqc.other_assumptions(answer.output)
    return Refusal(f"it assumes {', '.join(others)}") if others else True
