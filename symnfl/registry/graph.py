"""The dependency graph. An edge runs from a statement or a definition to what it uses.

No edge is typed by hand: those to definitions come from the terms, and those to statements from the
lemmas that a proof really used. A node is a key, with a `Node` as its attribute `node`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass

import networkx as nx

from symnfl.logic.declarations import Citation, Statement
from symnfl.logic.terms import Definition, Term, definitions_in
from symnfl.registry.results import Result
from symnfl.registry.serialize import bottom_up


@dataclass(frozen=True)
class Node:
    name: str
    kind: str  # a statement's kind, or "def"
    file: str
    statement: Statement | None = None
    definition: Definition | None = None
    result: Result | None = None


@dataclass(frozen=True)
class Trust:
    """All that a result rests on, at any depth."""

    statements: tuple[Result, ...]
    axioms: tuple[str, ...]  # the kernel's
    by_kernel: bool
    by_search: tuple[str, ...]  # the statements whose verdict is the search's word


def definition_key(definition: Definition) -> str:
    return f"{definition.file}::{definition.name}"


def definitions_beneath(*terms: Term) -> list[Definition]:
    """The definitions that the terms use, at any depth, each after those that it uses."""
    seen: dict[Term, None] = {}
    for root in terms:
        for term in bottom_up(root, seen):
            seen[term] = None
    return list(dict.fromkeys(term.data[0] for term in seen if term.op == "def"))


def citations(statement: Statement) -> Iterator[Citation]:
    """Where its written proof names another statement."""
    waiting: list[object] = [statement.proof]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Citation):
            if isinstance(part.target, Statement):
                yield part
        elif isinstance(part, tuple):
            waiting.extend(reversed(part))
        elif is_dataclass(part):
            waiting.extend(getattr(part, field.name) for field in reversed(fields(part)))


def named_lemmas(statement: Statement) -> list[Statement]:
    return [c.target for c in citations(statement) if isinstance(c.target, Statement)]


def usable_lemmas(statement: Statement) -> dict[str, Statement]:
    """All that its proof could cite, by key."""
    return {lemma.key: lemma for lemma in (*statement.auto_lemmas, *named_lemmas(statement))}


def work_order(statements: Iterable[Statement]) -> list[Statement]:
    """The statements in the order given, each after the lemmas that its proof names."""
    graph: nx.DiGraph[Statement | str] = nx.DiGraph()
    waiting = list(statements)
    graph.add_node("all")
    graph.add_edges_from(("all", statement) for statement in waiting)
    while waiting:
        statement = waiting.pop()
        for lemma in named_lemmas(statement):
            if lemma not in graph:
                waiting.append(lemma)
            graph.add_edge(statement, lemma)
    return [node for node in nx.dfs_postorder_nodes(graph, "all") if isinstance(node, Statement)]


def dependency_graph(
    roots: Iterable[Statement | Definition], results: Mapping[str, Result]
) -> nx.DiGraph[str]:
    """The roots and all that they use. `results` is a `Verification.by_key`."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    waiting: list[Statement | Definition] = []

    def enter(item: Statement | Definition) -> str:
        if isinstance(item, Statement):
            key, node = (
                item.key,
                Node(item.name, item.kind, item.place.file, item, None, results.get(item.key)),
            )
        else:
            key, node = definition_key(item), Node(item.name, "def", item.file, definition=item)
        if key not in graph:
            graph.add_node(key, node=node)
            waiting.append(item)
        return key

    for root in roots:
        enter(root)
    for item in waiting:
        used: list[Statement | Definition]
        if isinstance(item, Statement):
            lemmas = usable_lemmas(item)
            used = [lemmas[key] for key in results[item.key].cites] if item.key in results else []
            used += definitions_in(*item.hypotheses, *item.claims)
        else:
            used = [*definitions_in(item.body)]
        graph.add_edges_from([(enter(item), enter(part)) for part in used])
    return graph


def beneath(graph: nx.DiGraph[str], key: str) -> list[Node]:
    """All that a node uses, at any depth, each after what it uses."""
    return [graph.nodes[other]["node"] for other in nx.dfs_postorder_nodes(graph, key) if other != key]


def trust(graph: nx.DiGraph[str], key: str) -> Trust:
    lemmas = [node.result for node in beneath(graph, key) if node.result]
    everything: list[Result] = [*lemmas, graph.nodes[key]["node"].result]
    return Trust(
        statements=tuple(lemmas),
        axioms=tuple(sorted({axiom for result in everything for axiom in result.axioms})),
        by_kernel=any(result.engine == "kernel" for result in everything),
        by_search=tuple(result.name for result in everything if result.engine == "search"),
    )
