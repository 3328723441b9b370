"""Joins statements to their exported proofs: in one file for `--coq`, or as a project for people to build.

The proofs' files are required and never imported, so nothing in them can change how a statement is read.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import PurePath
from typing import NamedTuple

from symnfl.coq.coqc import LIBRARY, PROJECT, THEORY_NAMES, theory
from symnfl.coq.declarations import Declarations
from symnfl.coq.names import comment, identifier
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, subterms

_PRELUDE = f"From {LIBRARY} Require Import Builtins."


@dataclass(frozen=True)
class Link:
    """A statement, whose proof's file derives it from these lemmas."""

    statement: Statement
    lemmas: tuple[Statement, ...]


class Place(NamedTuple):
    """Where a proof stands."""

    path: str
    module: str = ""


def proof_path(name: str) -> str:
    return f"{PROJECT}/Proofs/{name}"


def _logical(path: str) -> str:
    return path.replace("/", ".")


class _Theorems:
    """The links come each after its lemmas'."""

    def __init__(self, links: Sequence[Link]) -> None:
        self._links, self.declarations = links, Declarations()
        self.names = {it.statement: self.declarations.new_name(it.statement.name) for it in links}
        self._claims = {
            it: self.declarations.new_name(f"{name}_statement") for it, name in self.names.items()
        }
        self.statements = {it: self._statement(it) for it in self.names}

    def _statement(self, statement: Statement) -> str:
        notes = [comment(text) for text in (statement.doc, statement.source) if text.strip()]
        head = f"Definition {self._claims[statement]} : Prop :="
        return "\n".join([*notes, head, f"{self.declarations.statement(statement)}."])

    def proved(self, places: Sequence[Place]) -> list[str]:
        """The theorems, and last the question of what they assume."""
        parts = ["\n".join(dict.fromkeys(f"Require {_logical(it.path)}." for it in places))]
        for link, place in zip(self._links, places, strict=True):
            function = ".".join(filter(None, [_logical(place.path), place.module, "proof"]))
            proof = " ".join([function, *map(self.names.__getitem__, link.lemmas)])
            name, claim = self.names[link.statement], self._claims[link.statement]
            parts.append(f"Theorem {name} : {claim}.\nProof. exact ({proof}). Qed.")
        everything = self.declarations.new_name("all_theorems")
        used = "".join(f"\n  let _ := {name} in" for name in self.names.values())
        return [*parts, f"Definition {everything} :={used}\n  Logic.I.", f"Print Assumptions {everything}."]


def _file(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def linked(links: Sequence[Link], places: Sequence[Place]) -> str:
    theorems = _Theorems(links)
    texts = *theorems.declarations.definitions.values(), *theorems.statements.values()
    return _file(_PRELUDE, *texts, *theorems.proved(places))


def project(links: Sequence[Link], proofs: Sequence[str]) -> dict[str, str]:
    """Each file's text by its path. Definitions and statements get one file for each module of the source."""
    theorems = _Theorems(links)
    definitions = theorems.declarations.definitions
    sources = dict.fromkeys([*(it.file for it in definitions), *(it.place.file for it in theorems.names)])
    modules = dict(zip(sources, _file_names([PurePath(it).stem for it in sources]), strict=True))

    def uses(*terms: Term) -> list[str]:
        return list(dict.fromkeys(t.data[0].file for t in subterms(*terms) if t.op == "def"))

    def imports(kind: str, files: Sequence[str]) -> str:
        return "\n".join([_PRELUDE, *(f"Require Import {PROJECT}.{kind}.{modules[it]}." for it in files)])

    files = {f"{LIBRARY}/{name}": theory(name) for name in THEORY_NAMES}
    own = {source: [it for it in definitions if it.file == source] for source in sources}
    needs = {
        source: [it for it in uses(*(d.body for d in own[source])) if it != source] for source in sources
    }
    for source in filter(own.__getitem__, TopologicalSorter(needs).static_order()):
        texts = map(definitions.__getitem__, own[source])
        files[f"{PROJECT}/Definitions/{modules[source]}"] = _file(
            imports("Definitions", needs[source]), *texts
        )
    stating = list(dict.fromkeys(it.place.file for it in theorems.names))
    for source in stating:
        stated = sorted(
            (it for it in theorems.names if it.place.file == source), key=lambda it: it.place.line
        )
        head = imports("Definitions", uses(*(it.formula for it in stated)))
        files[f"{PROJECT}/Statements/{modules[source]}"] = _file(
            head, *map(theorems.statements.__getitem__, stated)
        )
    paths = [*map(proof_path, _file_names([*theorems.names.values()]))]
    files |= zip(paths, proofs, strict=True)
    files[f"{PROJECT}/Theorems"] = _file(
        imports("Statements", stating), *theorems.proved([*map(Place, paths)])
    )
    listing = [f"-Q {LIBRARY} {LIBRARY}", f"-Q {PROJECT} {PROJECT}", *(f"{path}.v" for path in files)]
    return {**{f"{path}.v": text for path, text in files.items()}, "_CoqProject": _file("\n".join(listing))}


def _file_names(names: Sequence[str]) -> list[str]:
    """Short, and distinct even where file names ignore case."""
    taken: dict[str, None] = {}
    for name in names:
        taken[identifier(identifier(name)[:80].lower(), taken)] = None
    return list(taken)
