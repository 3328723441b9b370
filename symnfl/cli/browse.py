"""`symnfl list`, `symnfl show` and `symnfl graph`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.completion import files_and_names


class ShowFormat(StrEnum):
    TEXT = "text"
    LATEX = "latex"


class GraphFormat(StrEnum):
    TREE = "tree"
    DOT = "dot"
    MERMAID = "mermaid"
    JSON = "json"


def list_statements(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files and folders. Without any, the bundled library.", readable=False),
    ] = None,
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Give each supporting lemma its line.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List statements, without verifying them."""
    from symnfl.present.terminal.entries import print_list
    from symnfl.present.terminal.verdicts import Progress
    from symnfl.registry.lookup import find_files, load_files

    files, path_errors = find_files(paths or [])
    modules, errors = load_files(files)
    Progress().complain(path_errors + errors)
    statements = [statement for module in modules for statement in module.statements]
    if as_json:
        rows = [
            {"name": s.name, "kind": s.kind, "file": s.place.file, "line": s.place.line}
            | {"source": s.source, "doc": s.doc}
            for s in statements
        ]
        print(json.dumps({"schema": 1, "statements": rows}, indent=2))
    else:
        print_list(statements, fold=not lemmas)
    raise typer.Exit(2 if path_errors or errors else 0)


def show(
    target: Annotated[
        list[str],
        typer.Argument(
            metavar="[FILE] NAME", help="A statement or a definition.", autocompletion=files_and_names
        ),
    ],
    form: Annotated[ShowFormat, typer.Option("--format")] = ShowFormat.TEXT,
) -> None:
    """Show a statement, its verdict and all that it trusts."""
    from symnfl.present.terminal.entries import as_latex, print_entry
    from symnfl.registry.lookup import find_declaration, split_target

    file, name = split_target(target)
    module, entry = find_declaration(name, file)
    if form == ShowFormat.LATEX:
        print(as_latex(entry))
    else:
        print_entry(module, entry)


def graph(
    target: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH] [NAME]",
            help="One statement, or all in a file or folder. Without any, the bundled library.",
            autocompletion=files_and_names,
        ),
    ] = None,
    form: Annotated[GraphFormat, typer.Option("--format")] = GraphFormat.TREE,
) -> None:
    """Print the definitions and lemmas beneath statements."""
    from symnfl.present.terminal.graphs import print_graph, verified_graph
    from symnfl.registry.lookup import find_declaration, load_modules, split_target

    file, name = split_target(target) if target else (None, None)
    if name:
        roots = [find_declaration(name, file)[1]]
    else:
        roots = [s for module in load_modules([file] if file else []) for s in module.statements]
    print_graph(verified_graph(roots), form)
