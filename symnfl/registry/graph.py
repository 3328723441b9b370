"""The dependency graph. An edge runs from a statement or a definition to what it uses.

No edge is typed by hand: those to definitions come from the terms, and those to statements from the
lemmas that a proof really used.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import networkx as nx

from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Definition, Term, definitions_in
from symnfl.registry.citations import usable_lemmas
from symnfl.registry.results import Result

_N = TypeVar("_N", bound=Hashable)


@dataclass(frozen=True)
class Node:
    declared: Statement | Definition
    name: str
    kind: str  # a statement's kind, or "def"
    file: str
    result: Result | None = field(default=None, compare=False)  # a definition has none


@dataclass(frozen=True)
class Trust:
    """All that a result rests on, at any depth."""

    statements: tuple[Result, ...]
    axioms: tuple[str, ...]  # the kernel's
    by_kernel: bool
    by_search: tuple[str, ...]  # the statements whose verdict is the search's word


def _reachable(roots: Iterable[_N], successors: Callable[[_N], Iterable[_N]]) -> nx.DiGraph[_N]:
    graph: nx.DiGraph[_N] = nx.DiGraph()
    graph.add_nodes_from(roots)
    for node in (waiting := list(graph)):
        for used in successors(node):
            if used not in graph:
                waiting.append(used)
            graph.add_edge(node, used)
    return graph


def _postorder(roots: Iterable[_N], successors: Callable[[_N], Iterable[_N]]) -> list[_N]:
    """The roots in the order given, each after all that it leads to."""
    return list(nx.dfs_postorder_nodes(_reachable(roots, successors)))


def definitions_beneath(*terms: Term) -> list[Definition]:
    return _postorder(definitions_in(*terms), lambda definition: definitions_in(definition.body))


def trust(result: Result, results: Mapping[str, Result]) -> Trust:
    """`results` is a `Verification.by_key`."""
    everything = [results[key] for key in _postorder([result.key], lambda key: results[key].cites)]
    return Trust(
        statements=tuple(everything[:-1]),
        axioms=tuple(sorted({axiom for it in everything for axiom in it.axioms})),
        by_kernel=any(it.engine == "kernel" for it in everything),
        by_search=tuple(it.name for it in everything if it.engine == "search"),
    )


def dependency_graph(
    roots: Iterable[Statement | Definition], results: Mapping[str, Result]
) -> nx.DiGraph[Node]:
    """The roots and all that they use."""

    def node(it: Statement | Definition) -> Node:
        if isinstance(it, Definition):
            return Node(it, it.name, "def", it.file)
        return Node(it, it.name, it.kind, it.place.file, results[it.key])

    def uses(user: Node) -> Iterable[Node]:
        if isinstance(it := user.declared, Definition):
            return map(node, definitions_in(it.body))
        lemmas = usable_lemmas(it, results[it.key].cites).values()
        return [*map(node, lemmas), *map(node, definitions_in(*it.hypotheses, *it.claims))]

    return _reachable(map(node, roots), uses)


def unique_names(nodes: Iterable[Node], separator: str) -> dict[Node, str]:
    """Each node's name, numbered where files share one."""
    seen: Counter[str] = Counter()
    names = {}
    for node in nodes:
        seen[node.name] += 1
        names[node] = node.name if seen[node.name] == 1 else f"{node.name}{separator}{seen[node.name]}"
    return names
