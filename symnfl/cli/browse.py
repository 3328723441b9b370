"""`symnfl list`, `symnfl show` and `symnfl graph`."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from symnfl.cli.completion import files_and_names
from symnfl.cli.options import AsJson, Paths
from symnfl.errors import InputError, refuse


def list_statements(
    paths: Paths = None,
    lemmas: Annotated[
        bool, typer.Option("--lemmas", help="Print every statement in full, lemmas too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List statements, without verifying them."""
    from symnfl.present.progress import Progress
    from symnfl.present.terminal import say
    from symnfl.present.views.entries import listing, statements_in_full
    from symnfl.registry.lookup import find_files, load_files

    files, path_errors = find_files(paths or [])
    modules, errors = load_files(files)
    Progress().complain(*path_errors, *errors)
    statements = [statement for module in modules for statement in module.statements]
    if as_json:
        rows = [
            {"name": s.name, "kind": s.kind, "file": s.place.file, "line": s.place.line}
            | {"source": s.source, "doc": s.doc}
            for s in statements
        ]
        print(json.dumps({"schema": 1, "statements": rows}, indent=2))
    elif lemmas:
        say(*statements_in_full(modules))
    else:
        say(*listing(statements), crop=True)
    raise typer.Exit(2 if path_errors or errors else 0)


def show(
    target: Annotated[
        list[str],
        typer.Argument(
            metavar="[FILE] NAME | FILE:LINE",
            help="A statement or a definition; or a line of a proof.",
            autocompletion=files_and_names,
        ),
    ],
    form: Annotated[Literal["text", "latex"], typer.Option("--format")] = "text",
) -> None:
    """Show a statement, its verdict and all that it trusts; or the goal and the facts at a line."""
    if len(target) == 1 and (place := re.fullmatch(r"(.+?):([0-9]{1,9})(?::[0-9]+)?:?", target[0])):
        if form != "text":
            raise InputError("--format latex shows a declaration: give FILE NAME, not a line")
        _show_line(Path(place[1]), int(place[2]))
        return
    from symnfl.cli.runs import verified
    from symnfl.logic.declarations import Statement
    from symnfl.present.terminal import harmless, say
    from symnfl.present.typeset.latex import as_latex
    from symnfl.present.views.entries import declaration, verdict_and_trust
    from symnfl.registry.lookup import find_declaration, split_target

    file, name = split_target(target)
    module, entry = find_declaration(name, file)
    if form == "latex":
        # With its verdict: a false `theorem` must not reach a paper unmarked.
        result = verified([entry])[0] if isinstance(entry, Statement) else None
        print(harmless(as_latex(module, entry, result)))
        return
    say(*declaration(module, entry))
    if isinstance(entry, Statement):
        say(*verdict_and_trust(verified([entry])))


def _show_line(file: Path, line: int) -> None:
    from symnfl.present.terminal import say
    from symnfl.present.views.goals import proof_point
    from symnfl.proof.inspection import goals_at
    from symnfl.registry.lookup import load_files

    modules, errors = load_files([file])
    point = goals_at(modules[0], line) if modules else None
    if point is None:
        refuse(errors)
        raise InputError(f"{file}:{line}: this line is not in a statement")
    say(*proof_point(point, str(file)))


def graph(
    target: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH] [NAME]",
            help="One statement, or all in a file or folder. Without any, the bundled library.",
            autocompletion=files_and_names,
        ),
    ] = None,
    form: Annotated[Literal["tree", "dot", "mermaid", "json"], typer.Option("--format")] = "tree",
) -> None:
    """Print the definitions and lemmas beneath statements."""
    from symnfl.cli.runs import verified
    from symnfl.logic.declarations import Statement
    from symnfl.present import graphs
    from symnfl.present.terminal import say
    from symnfl.registry.graph import dependency_graph
    from symnfl.registry.lookup import find_declaration, load_modules, split_target

    file, name = split_target(target) if target else (None, None)
    if name:
        roots = [find_declaration(name, file)[1]]
    else:
        roots = [s for module in load_modules([file] if file else []) for s in module.statements]
    results = verified([root for root in roots if isinstance(root, Statement)]).by_key
    declared = [root if isinstance(root, Statement) else root.definition for root in roots]
    say(*graphs.FORMATS[form](dependency_graph(declared, results)))
