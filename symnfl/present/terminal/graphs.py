"""The dependency graph as a tree, or as text for Graphviz, Mermaid or a program."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import networkx as nx
from rich.console import Console
from rich.text import Text

from symnfl.errors import InputError
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.terminal.counterexamples import can_draw
from symnfl.present.terminal.verdicts import Progress, say, status_style
from symnfl.registry.graph import Node, dependency_graph
from symnfl.registry.verify import verify_statements

# Pale enough for black text.
_FILLS = {"green": "#c8e6c9", "cyan": "#cfe8f3", "yellow": "#ffe9a8", "red": "#f6c5c0", "": "#eeeeee"}


def verified_graph(roots: Sequence[Statement | DefinitionEntry]) -> nx.DiGraph[str]:
    with Progress() as progress:
        verification = verify_statements([r for r in roots if isinstance(r, Statement)], watcher=progress)
    if verification.errors:
        raise InputError("\n\n".join(verification.errors))
    return dependency_graph(
        [r if isinstance(r, Statement) else r.definition for r in roots], verification.by_key
    )


def _style(node: Node) -> str:
    return status_style(node.result) if node.result else ""


def _caption(node: Node) -> str:
    return f"{node.kind}, {node.result.status}" if node.result else node.kind


def _nodes(graph: nx.DiGraph[str]) -> dict[str, Node]:
    return {key: graph.nodes[key]["node"] for key in graph}


def _identifiers(graph: nx.DiGraph[str]) -> dict[str, str]:
    """Each node's name, numbered where files share one."""
    seen: Counter[str] = Counter()
    names = {}
    for key, node in _nodes(graph).items():
        seen[node.name] += 1
        names[key] = node.name if seen[node.name] == 1 else f"{node.name}#{seen[node.name]}"
    return names


def _tree(graph: nx.DiGraph[str], *, drawn: bool) -> Iterator[Text]:
    fork, corner, bar = ("├─ ", "└─ ", "│  ") if drawn else ("|- ", "`- ", "|  ")
    nodes, opened = _nodes(graph), set()
    waiting = [(key, "", "") for key in reversed(nodes) if not graph.in_degree(key)]
    while waiting:
        key, lead, margin = waiting.pop()
        node, parts = nodes[key], list(graph.successors(key))
        again = " (see above)" if parts and key in opened else ""
        yield Text.assemble(
            (lead, "dim"), f"{node.name}  ", (_caption(node), _style(node) or "dim"), (again, "dim")
        )
        if key not in opened:
            opened.add(key)
            for position, part in enumerate(reversed(parts)):
                waiting.append(
                    (part, margin + (fork if position else corner), margin + (bar if position else "   "))
                )


def _dot(graph: nx.DiGraph[str]) -> Iterator[str]:
    names = _identifiers(graph)
    yield 'digraph symnfl {\n  rankdir=LR;\n  node [style=filled, fontname="Helvetica"];'
    for key, node in _nodes(graph).items():
        look = f'shape={"box" if node.statement else "ellipse"}, fillcolor="{_FILLS[_style(node)]}"'
        yield f'  "{names[key]}" [label="{node.name}\\n{_caption(node)}", {look}];'
    yield from (f'  "{names[user]}" -> "{names[used]}";' for user, used in graph.edges)
    yield "}"


def _mermaid(graph: nx.DiGraph[str]) -> Iterator[str]:
    names = {key: f"n{number}" for number, key in enumerate(graph)}  # a name could be one of Mermaid's words
    yield "flowchart LR"
    for key, node in _nodes(graph).items():
        label = f'["{node.name}<br>{_caption(node)}"]'
        yield f"  {names[key]}{label if node.statement else f'({label})'}:::{_style(node) or 'plain'}"
    yield from (f"  {names[user]} --> {names[used]}" for user, used in graph.edges)
    yield from (f"  classDef {style or 'plain'} fill:{fill},color:#000" for style, fill in _FILLS.items())


def _json(graph: nx.DiGraph[str]) -> Iterator[str]:
    names = _identifiers(graph)
    nodes = [
        {"id": names[key], "name": node.name, "kind": node.kind, "file": node.file}
        | {"status": node.result.status if node.result else None}
        for key, node in _nodes(graph).items()
    ]
    edges = [{"from": names[user], "to": names[used]} for user, used in graph.edges]
    yield json.dumps({"schema": 1, "nodes": nodes, "edges": edges}, indent=2)


def print_graph(graph: nx.DiGraph[str], form: str) -> None:
    if form == "tree":
        console = Console()
        for line in _tree(graph, drawn=can_draw(console)):
            say(console, line)
    else:
        print("\n".join({"dot": _dot, "mermaid": _mermaid, "json": _json}[form](graph)))
