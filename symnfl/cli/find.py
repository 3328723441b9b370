"""`symnfl find`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.options import AsJson


def find(
    query: Annotated[str, typer.Argument(help='A shape, "exp(_ + _)", or words, "average accuracy".')],
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders to search too.", readable=False)
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="Print the N best. 0 prints all.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Find lemmas and definitions, by shape or by words.

    Exits with 1 if nothing matches.
    """
    from symnfl.finder import search
    from symnfl.frontend.loader import Loader, with_imports
    from symnfl.present.progress import Progress
    from symnfl.present.terminal import say
    from symnfl.present.views.entries import search_results, without_proof
    from symnfl.registry.lookup import find_files, load_files, load_modules

    for path in paths or ():
        if str(path).isalnum() and not path.exists():
            raise typer.BadParameter(f'{path} is no file; put a query in quotes: "{query} {path}"')
    loader = Loader()
    files, path_errors = find_files(paths) if paths else ([], [])
    own, errors = load_files(files, loader)
    Progress().complain(*path_errors, *errors)
    implicit = with_imports(*loader.implicit_modules())
    found = search.find(query, with_imports(*own, *implicit, *load_modules(loader=loader)))
    best = found[: limit or None]
    if as_json:
        rows = [
            {"name": it.name, "kind": getattr(it, "kind", "def"), "module": Path(module.file).stem}
            | {"file": it.place.file, "line": it.place.line, "text": without_proof(module, it.name)}
            for module, it in best
        ]
        print(json.dumps({"schema": 1, "matches": rows, "total": len(found)}, indent=2))
    else:
        say(*search_results(best, len(found), implicit))
    raise typer.Exit(2 if path_errors or errors else 0 if found else 1)
