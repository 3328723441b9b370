"""`symnfl derive`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.completion import files_and_definitions
from symnfl.cli.options import AsJson, NoCache
from symnfl.errors import InputError


def derive(
    target: Annotated[
        list[str],
        typer.Argument(
            metavar="[FILE] NAME",
            help="A definition, yours or the library's.",
            autocompletion=files_and_definitions,
        ),
    ],
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="Z=4", help="Fix a type's size, an integer or a length. Repeatable."),
    ] = None,
    values: Annotated[
        list[str] | None, typer.Option("--with", metavar="NAME=EXPR", help="Fix a parameter. Repeatable.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the theorem, with its proof.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the curve or the region, as .png or .svg.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --save and --plot replace a file.")] = False,
    as_json: AsJson = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="When to give up.")] = 120.0,
    no_cache: NoCache = False,
) -> None:
    """Find a closed form for a definition, or the condition under which it holds, and verify it.

    Exits with 0 for a formula, 2 for bad input, and 3 if none was found.
    """
    from symnfl.explorer.worker_session import WorkerSession

    with WorkerSession(timeout) as session:
        session.pool.warm_up()
        from symnfl.derivation.deriver import derived
        from symnfl.derivation.question import Question
        from symnfl.explorer.frames import parse_assignments
        from symnfl.explorer.plots import check_plot_file
        from symnfl.explorer.saving import check_destination
        from symnfl.present.progress import searching
        from symnfl.present.terminal import say
        from symnfl.present.views.derivations import derivation
        from symnfl.registry.lookup import find_definition, parse_sizes, split_target

        sizes, assignments = parse_sizes(size or (), "--size"), parse_assignments(values or ())
        if plot:
            check_plot_file(plot)
        if save and plot and os.path.realpath(save) == os.path.realpath(plot):
            raise InputError(f"{save}: --save and --plot need a file each")
        file, name = split_target(target, "definition")
        question = Question.of_definition(*find_definition(name, file)).narrowed(sizes, assignments)
        for output in filter(None, (save, plot)):
            check_destination(output, question.module, overwrite=force)
        session.restart_clock()
        with searching(quiet=as_json):
            result = derived(question, session, cache=not no_cache)
    if as_json:
        print(json.dumps(result.as_json(), indent=2))
    else:
        say(*derivation(result))
    for path, write, possible in ((save, result.save, bool(result)), (plot, result.plot, True)):
        if path and possible:
            write(path, overwrite=force)
            print(f"Wrote {path}", file=sys.stderr)
        elif path:
            print(f"{path} was not written: no formula was found", file=sys.stderr)
    raise typer.Exit(0 if result else 3)
