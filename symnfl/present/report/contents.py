"""What the page says about a run: its entries, in groups."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import networkx as nx

from symnfl.frontend import syntax
from symnfl.frontend.loader import Module, with_imports
from symnfl.frontend.tokens import normalised
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import Definition
from symnfl.present.ranking import declaration_weights
from symnfl.present.report.presets import Preset, presets
from symnfl.present.typeset.declarations import Formula, formulas
from symnfl.present.typeset.proofs import Step, proof_steps
from symnfl.registry.citations import work_order
from symnfl.registry.graph import Node, Trust, dependency_graph, trust, unique_names
from symnfl.registry.results import Result, Verification

# With more entries than this, the graph starts without its proved lemmas.
_MOST_ENTRIES_UNFOLDED = 40


@dataclass(eq=False)
class Entry:
    anchor: str
    name: str
    kind: str
    group: str  # a paper, or else a file
    file: str
    line: int
    doc: str
    lines: list[Formula]
    text: str
    proof: str
    steps: list[Step]
    result: Result | None  # a definition has none
    trust: Trust | None
    presets: list[Preset]
    search_weights: dict[str, float]
    is_asked_for: bool
    cited: list[Entry] = field(default_factory=list, repr=False)
    uses: list[Entry] = field(default_factory=list, repr=False)
    used_by: list[Entry] = field(default_factory=list, repr=False)

    @property
    def status(self) -> str:
        return self.result.status if self.result else "definition"

    @property
    def links(self) -> dict[str, str]:
        return {other.name: other.anchor for other in (*self.uses, *self.cited)}

    @property
    def not_needed(self) -> list[Entry]:
        """What its proof cites, and the kernel's proof did without."""
        is_accepted = self.result and self.result.engine == "kernel"
        return [other for other in self.cited if is_accepted and other not in self.uses]

    @property
    def is_confirmed(self) -> bool:
        return bool(self.result and self.result.coq == "confirmed")

    @property
    def proof_fails(self) -> bool:
        return bool(self.result and self.result.proof_failures)

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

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
        # What each file of the library is about. Those that head a group follow no paper.
        self.general = {
            self._file_names[module.file]: module.doc.partition("\n\n")[0]
            for module in loaded
            if module.bundled or module in implicit
        }
        # A lemma that is cited has an entry, even if no proof needed it.
        cited = [it for it in work_order(statements) if it.key in self._results]
        graph = dependency_graph([*statements, *definitions, *cited], self._results)
        # A name is its own anchor. The page's other anchors all have a hyphen, which no name has.
        self._anchors = {node.declared: name for node, name in unique_names(graph, "-").items()}
        used_axioms = {name for result in self._results.values() for name in result.axioms}
        axioms = [axiom for axiom in implicit[0].statements if axiom.name in used_axioms]
        self._anchors |= {axiom: f"kernel-axiom-{axiom.name}" for axiom in axioms}
        asked_for = set(statements)
        entries = {node: self._entry(node, node.declared in asked_for) for node in graph}
        for node in nx.topological_sort(graph):
            entry = entries[node]
            entry.uses = [entries[used] for used in graph.successors(node)]
            entry.used_by = [entries[user] for user in graph.predecessors(node)]
            users = {user.group for user in entry.used_by if user.group not in self.general}
            if entry.group in self.general and not entry.result and len(users) == 1:
                (entry.group,) = users
        self.entries = list(entries.values())
        self._by_key = {entry.result.key: entry for entry in self.entries if entry.result}
        for node, entry in entries.items():
            lemmas = node.declared.cited if isinstance(node.declared, Statement) else ()
            entry.cited = [self._by_key[it.key] for it in lemmas if it.key in self._by_key]
        self.axioms = [(axiom.name, formulas(implicit[0], axiom)) for axiom in axioms]

    @property
    def groups(self) -> dict[str, list[Entry]]:
        """Those with the most headline statements first, and the general lemmas last."""
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault(entry.group, []).append(entry)

        def place(group: str) -> tuple[bool, int]:
            return group in self.general, -sum(it.is_asked_for and it.kind != "lemma" for it in groups[group])

        return {group: groups[group] for group in sorted(groups, key=place)}

    @property
    def papers(self) -> list[str]:
        return [group for group in self.groups if group not in self._file_names.values()]

    @property
    def files(self) -> list[str]:
        return sorted({entry.file for entry in self.entries}, key=lambda file: (file in self.general, file))

    @property
    def is_crowded(self) -> bool:
        return len(self.entries) > _MOST_ENTRIES_UNFOLDED and any(
            e.result and not e.is_supporting for e in self.entries
        )

    def unproved_beneath(self, entry: Entry) -> list[Entry]:
        beneath = entry.trust.statements if entry.trust else ()
        return [self._by_key[it.key] for it in beneath if it.status not in ("proved", "conditional")]

    def _group(self, node: Node) -> str:
        """Its paper. A lemma or a definition that names none goes with the statements of its file."""
        if node.result and node.result.paper:
            return node.result.paper
        if node.kind not in ("lemma", "def"):
            return self._file_names[node.file]
        return self._main_groups[node.file]

    def _link(self, declared: Statement | Definition) -> str:
        return self._anchors.get(declared, "")

    def _entry(self, node: Node, is_asked_for: bool) -> Entry:
        declared = node.declared if isinstance(node.declared, Statement) else self._definitions[node.declared]
        module, result, doc = self._modules[node.file], node.result, declared.doc
        declared = module.as_written(declared) if isinstance(declared, Statement) else declared
        text, proof = _text_and_proof(module, declared)
        steps, priors = [], []
        if result and isinstance(declared, Statement):
            steps = proof_steps(module, declared, result.proof_failures, self._link)
            priors = list(presets(declared, result.counterexample)) if result.counterexample else []
        return Entry(
            anchor=self._anchors[node.declared],
            name=node.name,
            kind=node.kind if result else "definition",
            group=self._group(node),
            file=self._file_names[node.file],
            line=declared.place.line,
            doc=doc,
            lines=formulas(module, declared, self._link),
            text=text,
            proof=proof,
            steps=steps,
            result=result,
            trust=trust(result, self._results) if result else None,
            presets=priors,
            search_weights=declaration_weights(module, declared),
            is_asked_for=is_asked_for,
        )


def _text_and_proof(module: Module, declared: Statement | DefinitionEntry) -> tuple[str, str]:
    """Its text, cut where the line `proof:` starts."""
    tree, text = module.trees[declared.name], declared.text
    if isinstance(tree, syntax.Statement) and isinstance(proof := tree.lines[-1], syntax.Proof):
        cut = normalised(module.text[tree.start : proof.start]).rfind("\n")
        return text[:cut].rstrip(), textwrap.dedent(text[cut + 1 :].rstrip())
    return text.rstrip(), ""


def _main_group(module: Module, name: str) -> str:
    """The group that has most of a file's headline statements."""
    headlines = [s for s in module.statements if s.kind != "lemma" or s.source]
    groups = Counter(s.source.partition(": ")[0] or name for s in headlines)
    return groups.most_common(1)[0][0] if groups else name


def _short_names(modules: Sequence[Module], implicit: Sequence[Module]) -> dict[str, str]:
    """A report is passed around, so it tells no more of a path than is needed to tell the files apart."""
    own = [module.file for module in modules if not module.bundled and module not in implicit]
    top = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in own]) if own else ""
    names = {module.file: "library/" * bool(own) + os.path.basename(module.file) for module in modules}
    return names | {file: os.path.relpath(file, top) for file in own}
