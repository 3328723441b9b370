"""What the page says about a run: its entries, in groups, and the priors that the search found."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import NamedTuple

import networkx as nx

from symnfl.frontend import syntax
from symnfl.frontend.loader import Module, with_imports
from symnfl.frontend.tokens import normalised
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.typeset.declarations import Formula, formulas
from symnfl.registry.graph import Node, Trust, dependency_graph, trust, unique_names
from symnfl.registry.results import Result, Verification

# With more entries than this, the graph starts without its proved lemmas.
_MOST_ENTRIES_UNFOLDED = 40
_PLAYABLE = (4, 8, 16)  # labellings: the page plays with priors on two to four cases
_GENERAL = "General lemmas and definitions"


class Preset(NamedTuple):
    anchor: str
    title: str
    weights: list[int]  # in the page's order: ++, +-, -+, --


@dataclass
class Entry:
    anchor: str
    name: str
    kind: str
    group: str
    file: str
    line: int
    doc: str
    lines: list[Formula]
    text: str
    proof: str
    result: Result | None  # a definition has none
    trust: Trust | None
    presets: list[Preset]
    is_asked_for: bool
    uses: list[Entry] = field(default_factory=list, repr=False)
    used_by: list[Entry] = field(default_factory=list, repr=False)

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
        self._definitions = {entry.definition: entry for module in loaded for entry in module.definitions}
        self._modules = {module.file: module for module in loaded}
        self._main_groups = {
            module.file: _main_group(module, self._file_names[module.file]) for module in loaded
        }
        self._results = verification.by_key
        graph = dependency_graph([*statements, *definitions], self._results)
        # A name is its own anchor. The page's other anchors all have a hyphen, which no name has.
        self._anchors = {node.declared: name for node, name in unique_names(graph, "-").items()}
        asked_for = set(statements)
        entries = {node: self._entry(node, node.declared in asked_for) for node in graph}
        for node in nx.topological_sort(graph):
            entry = entries[node]
            entry.uses = [entries[used] for used in graph.successors(node)]
            entry.used_by = [entries[user] for user in graph.predecessors(node)]
            users = {user.group for user in entry.used_by if user.group != _GENERAL}
            if entry.group == _GENERAL and not entry.result and len(users) == 1:
                (entry.group,) = users
        self.entries = list(entries.values())
        self._by_key = {entry.result.key: entry for entry in self.entries if entry.result}
        used_axioms = {axiom for result in verification.by_key.values() for axiom in result.axioms}
        self.axioms = [
            (s.name, formulas(implicit[0], s)) for s in implicit[0].statements if s.name in used_axioms
        ]

    @property
    def groups(self) -> dict[str, list[Entry]]:
        """Those with the most headline statements first."""
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault(entry.group, []).append(entry)

        def headlines(group: str) -> int:
            return sum(entry.is_asked_for and entry.kind != "lemma" for entry in groups[group])

        return {group: groups[group] for group in sorted(groups, key=headlines, reverse=True)}

    @property
    def is_crowded(self) -> bool:
        return len(self.entries) > _MOST_ENTRIES_UNFOLDED and any(
            e.result and not e.is_supporting for e in self.entries
        )

    def beneath(self, entry: Entry) -> list[Entry]:
        return [self._by_key[result.key] for result in entry.trust.statements] if entry.trust else []

    def _group(self, node: Node) -> str:
        """Its paper. A lemma or a definition that names none goes with the statements of its file."""
        if node.result and node.result.paper:
            return node.result.paper
        if node.kind not in ("lemma", "def"):
            return self._file_names[node.file]
        return self._main_groups[node.file]

    def _entry(self, node: Node, is_asked_for: bool) -> Entry:
        declared = node.declared if isinstance(node.declared, Statement) else self._definitions[node.declared]
        module, result = self._modules[node.file], node.result
        text, proof = _text_and_proof(module, declared)
        return Entry(
            anchor=self._anchors[node.declared],
            name=node.name,
            kind=node.kind if result else "definition",
            group=self._group(node),
            file=self._file_names[node.file],
            line=declared.place.line,
            doc=declared.doc,
            lines=formulas(module, declared, lambda definition: self._anchors.get(definition, "")),
            text=text,
            proof=proof,
            result=result,
            trust=trust(result, self._results) if result else None,
            presets=list(_presets(result, self._anchors[node.declared])) if result else [],
            is_asked_for=is_asked_for,
        )


def _text_and_proof(module: Module, declared: Statement | DefinitionEntry) -> tuple[str, str]:
    """Its text, cut where the line `proof:` starts."""
    tree, text = module.trees[declared.name], declared.text
    if isinstance(tree, syntax.Statement) and isinstance(proof := tree.lines[-1], syntax.Proof):
        cut = normalised(module.text[tree.start : proof.start]).rfind("\n")
        return text[:cut].rstrip(), textwrap.dedent(text[cut + 1 :].rstrip())
    return text.rstrip(), ""


def _presets(result: Result, anchor: str) -> Iterator[Preset]:
    """The priors in its counterexample that are small enough to play with."""
    parameters = result.counterexample.parameters if result.counterexample else ()
    priors = [shown for shown in parameters if len(shown.weights) in _PLAYABLE and shown.marginals]
    for prior in priors:
        common = lcm(*(weight.denominator for weight in prior.weights))
        title = f"{result.name}: {prior.name}" if priors[1:] else result.name
        yield Preset(f"preset-{anchor}-{prior.name}", title, [int(w * common) for w in prior.weights[::-1]])


def _main_group(module: Module, name: str) -> str:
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
