"""The dependency graph as a tree, or as text for Graphviz, Mermaid or a program."""

from __future__ import annotations

import json
from collections.abc import Iterator

import networkx as nx
from rich.console import Console
from rich.tree import Tree

from symnfl.present.blocks import Line
from symnfl.present.terminal import drawn, rich_text
from symnfl.present.views.verdicts import colour
from symnfl.registry.graph import Node, unique_names

# Pale enough for black text.
_FILLS = {"green": "#c8e6c9", "cyan": "#cfe8f3", "yellow": "#ffe9a8", "red": "#f6c5c0", "dim": "#eeeeee"}


class _NarrowTree(Tree):
    ASCII_GUIDES = ("   ", "|  ", "|- ", "`- ")


def _style(node: Node) -> str:
    return colour(node.result) if node.result else "dim"


def _caption(node: Node) -> str:
    return f"{node.kind}, {node.result.status}" if node.result else node.kind


def _tree(graph: nx.DiGraph[Node]) -> Iterator[Line]:
    """A node that is met again is not opened again."""
    rooted: nx.DiGraph[Node | str] = nx.DiGraph(graph.edges)
    rooted.add_node("root")
    rooted.add_edges_from(("root", node) for node in graph if not graph.in_degree(node))
    branches: dict[Node | str, Tree] = {"root": _NarrowTree("", hide_root=True, guide_style="dim")}
    for user, node, step in nx.dfs_labeled_edges(rooted, "root"):
        if isinstance(node, Node) and step != "reverse":
            again = " (see above)" if node in branches and graph.out_degree(node) else ""
            label = Line(f"{node.name}  ", (_caption(node), _style(node)), (again, "dim"))
            branches.setdefault(node, branches[user].add(rich_text(label)))
    return drawn(branches["root"], Console())


def _dot(graph: nx.DiGraph[Node]) -> Iterator[Line]:
    names = unique_names(graph, "#")
    yield Line('digraph symnfl {\n  rankdir=LR;\n  node [style=filled, fontname="Helvetica"];')
    for node in graph:
        look = f'shape={"box" if node.result else "ellipse"}, fillcolor="{_FILLS[_style(node)]}"'
        yield Line(f'  "{names[node]}" [label="{node.name}\\n{_caption(node)}", {look}];')
    yield from (Line(f'  "{names[user]}" -> "{names[used]}";') for user, used in graph.edges)
    yield Line("}")


def _mermaid(graph: nx.DiGraph[Node]) -> Iterator[Line]:
    names = {node: f"n{k}" for k, node in enumerate(graph)}  # a name could be one of Mermaid's words
    yield Line("flowchart LR")
    for node in graph:
        label = f'["{node.name}<br>{_caption(node)}"]'
        yield Line(f"  {names[node]}{label if node.result else f'({label})'}:::{_style(node)}")
    yield from (Line(f"  {names[user]} --> {names[used]}") for user, used in graph.edges)
    yield from (Line(f"  classDef {style} fill:{fill},color:#000") for style, fill in _FILLS.items())


def _json(graph: nx.DiGraph[Node]) -> Iterator[Line]:
    names = unique_names(graph, "#")
    nodes = [
        {"id": names[node], "name": node.name, "kind": node.kind, "file": node.file}
        | {"status": node.result and node.result.status}
        for node in graph
    ]
    edges = [{"from": names[user], "to": names[used]} for user, used in graph.edges]
    yield Line(json.dumps({"schema": 1, "nodes": nodes, "edges": edges}, indent=2))


FORMATS = {"tree": _tree, "dot": _dot, "mermaid": _mermaid, "json": _json}
