"""What the page says about a run: its entries, in groups, and the priors that the search found."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import networkx as nx

from symnfl.frontend.loader import Module, with_imports
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import Definition
from symnfl.present.report.presets import found_priors
from symnfl.present.typeset.declarations import Line, definition_lines, statement_and_proof, statement_lines
from symnfl.registry.graph import Node, Trust, definition_key, dependency_graph, trust
from symnfl.registry.results import STATUSES, Result, Verification

# With more entries than this, the graph starts without its proved lemmas.
_CROWD = 40
_GENERAL = "General lemmas and definitions"


@dataclass
class Preset:
    anchor: str
    title: str
    weights: list[int]


@dataclass
class Entry:
    anchor: str
    name: str
    kind: str
    group: str
    place: str
    doc: str
    lines: list[Line]
    text: str
    proof: str = ""
    result: Result | None = None  # a definition has none
    trust: Trust | None = None
    failure: str = ""
    uses: list[Entry] = field(default_factory=list, repr=False)
    used_by: list[Entry] = field(default_factory=list, repr=False)
    presets: list[Preset] = field(default_factory=list)
    is_asked_for: bool = False

    @property
    def status(self) -> str:
        return self.result.status if self.result else "definition"

    @property
    def links(self) -> dict[str, str]:
        return {used.name: used.anchor for used in self.uses}

    @property
    def is_amiss(self) -> bool:
        """A refuted conjecture is an answer, not a fault."""
        if not (result := self.result):
            return False
        is_answer = (self.kind, self.status) == ("conjecture", "refuted") and not result.disputed
        return result.exit_status() == 1 and not is_answer

    @property
    def is_supporting(self) -> bool:
        """Only what is proved and in order may be folded away."""
        return (
            (self.kind == "lemma" or not self.is_asked_for) and self.status == "proved" and not self.is_amiss
        )


class Contents:
    def __init__(
        self, modules: Sequence[Module], implicit: Sequence[Module], verification: Verification
    ) -> None:
        self.modules, self.verification = modules, verification
        statements = [statement for module in modules for statement in module.statements]
        definitions = [entry.definition for module in modules for entry in module.definitions]
        loaded = with_imports(*modules, *implicit)
        self._file_names = _short_names(loaded, implicit)
        self._definitions = {definition_key(d.definition): d for module in loaded for d in module.definitions}
        self._homes = {module.file: _home(module, self._file_names[module.file]) for module in loaded}
        self._graph = dependency_graph([*statements, *definitions], verification.by_key)
        nodes: dict[str, Node] = {key: self._graph.nodes[key]["node"] for key in self._graph}
        self._anchors = _anchors((key, node.name) for key, node in nodes.items())
        self.by_key = {key: self._entry(key, node) for key, node in nodes.items()}
        for statement in statements:
            self.by_key[statement.key].is_asked_for = True
        for user, used in self._graph.edges:
            self.by_key[user].uses.append(self.by_key[used])
            self.by_key[used].used_by.append(self.by_key[user])
        for key in nx.topological_sort(self._graph):
            entry = self.by_key[key]
            users = {user.group for user in entry.used_by if user.group != _GENERAL}
            if entry.group == _GENERAL and not entry.result and len(users) == 1:
                (entry.group,) = users
        used_axioms = {axiom for result in verification.by_key.values() for axiom in result.axioms}
        self.axioms = [(s.name, statement_lines(s)) for s in implicit[0].statements if s.name in used_axioms]

    @property
    def groups(self) -> dict[str, list[Entry]]:
        """Those with the most headline statements first."""
        groups: dict[str, list[Entry]] = {}
        for entry in self.by_key.values():
            groups.setdefault(entry.group, []).append(entry)

        def headlines(group: str) -> int:
            return sum(entry.is_asked_for and entry.kind != "lemma" for entry in groups[group])

        return {group: groups[group] for group in sorted(groups, key=headlines, reverse=True)}

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter(result.status for result in self.verification.results)
        return {status: counts[status] for status in STATUSES if counts[status]}

    @property
    def is_crowded(self) -> bool:
        return len(self.by_key) > _CROWD and any(
            e.result and not e.is_supporting for e in self.by_key.values()
        )

    def beneath(self, entry: Entry) -> list[Entry]:
        return [self.by_key[result.key] for result in entry.trust.statements] if entry.trust else []

    def _link(self, definition: Definition) -> str:
        return self._anchors.get(definition_key(definition), "")

    def _group(self, node: Node) -> str:
        """Its paper. A lemma or a definition that names none goes with the statements of its file."""
        if node.result and node.result.paper:
            return node.result.paper
        if node.kind not in ("lemma", "def"):
            return self._file_names[node.file]
        return self._homes[node.file]

    def _entry(self, key: str, node: Node) -> Entry:
        declared: Statement | DefinitionEntry = node.statement or self._definitions[key]
        file = self._file_names[node.file]
        is_statement = isinstance(declared, Statement)
        entry = Entry(
            anchor=self._anchors[key],
            name=node.name,
            kind=node.kind if is_statement else "definition",
            group=self._group(node),
            place=f"{file}:{declared.place.line}",
            doc=declared.doc,
            lines=(
                statement_lines(declared, self._link)
                if isinstance(declared, Statement)
                else definition_lines(declared, self._link)
            ),
            text=declared.text.rstrip(),
        )
        if node.statement and (result := node.result):
            entry.text, proof = statement_and_proof(node.statement)
            entry.proof, entry.result, entry.trust = textwrap.dedent(proof), result, trust(self._graph, key)
            entry.failure = "\n".join(result.failure_lines).replace(node.file, file)
            priors = (
                list(found_priors(node.statement, result.counterexample)) if result.counterexample else []
            )
            entry.presets = [
                Preset(
                    f"preset-{entry.anchor}-{name}",
                    f"{node.name}: {name}" if priors[1:] else node.name,
                    weights,
                )
                for name, weights in priors
            ]
        return entry


def _home(module: Module, name: str) -> str:
    """The group that has most of a file's headline statements."""
    headlines = [s for s in module.statements if s.kind != "lemma" or s.source]
    groups = Counter(s.source.partition(": ")[0] or name for s in headlines)
    return groups.most_common(1)[0][0] if groups else _GENERAL if module.bundled else name


def _short_names(modules: Sequence[Module], implicit: Sequence[Module]) -> dict[str, str]:
    """A report is passed around, so it tells no more of a path than is needed to tell the files apart."""
    own = [module.file for module in modules if not module.bundled and module not in implicit]
    top = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in own]) if own else ""
    names = {module.file: "library/" * bool(own) + os.path.basename(module.file) for module in modules}
    return names | {file: os.path.relpath(file, top) for file in own}


def _anchors(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A name is its own anchor. The page's other anchors all have a hyphen, which no name has."""
    seen: Counter[str] = Counter()
    anchors = {}
    for key, name in names:
        seen[name] += 1
        anchors[key] = name if seen[name] == 1 else f"{name}-{seen[name]}"
    return anchors
