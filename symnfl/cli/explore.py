"""`symnfl explore` and `symnfl eval`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.completion import files_and_names
from symnfl.cli.options import AsJson
from symnfl.errors import InputError

_TIMEOUT = 120.0

Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="When to give up on the solver.")]


def explore(
    target: Annotated[
        list[str],
        typer.Argument(
            metavar="[FILE] NAME", help="A statement, yours or the library's.", autocompletion=files_and_names
        ),
    ],
    count: Annotated[
        int | None, typer.Option(metavar="N", help="So many counterexamples, none a relabelling of another.")
    ] = None,
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="Z=4", help="Only at this size; with --map, up to it. Repeatable."),
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="Only those that satisfy this too. Repeatable.")
    ] = None,
    values: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME=EXPR", help="Your own value for a parameter. Repeatable."),
    ] = None,
    maximize: Annotated[
        str | None, typer.Option("--maximize", "--maximise", metavar="EXPR", help="Where this is largest.")
    ] = None,
    minimize: Annotated[
        str | None, typer.Option("--minimize", "--minimise", metavar="EXPR", help="Where this is least.")
    ] = None,
    as_map: Annotated[
        bool, typer.Option("--map", help="The sizes at which the claim holds and fails.")
    ] = False,
    unused: Annotated[
        bool, typer.Option("--unused", help="The hypotheses that the claim does not need.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .nfl file that verify confirms.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a .png or .svg picture.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --save and --plot replace a file.")] = False,
    as_json: AsJson = False,
    no_prompt: Annotated[
        bool, typer.Option("--no-prompt", help="On a terminal, just print and leave.")
    ] = False,
    timeout: Timeout = _TIMEOUT,
) -> None:
    """Find counterexamples, and see why they are.

    Exits with 0 for an answer, 1 if there is no counterexample, 2 for bad input, and 3 if that is unknown.
    """
    from symnfl.explorer.worker_session import WorkerSession

    with WorkerSession(timeout) as session:
        session.pool.warm_up()
        from symnfl.explorer.exploration import Request, carry_out, objective_of
        from symnfl.explorer.explorer import Explorer
        from symnfl.explorer.frames import Narrowing, parse_assignments
        from symnfl.explorer.plots import check_plot_file
        from symnfl.explorer.saving import check_destination
        from symnfl.present.progress import searching
        from symnfl.present.terminal import say
        from symnfl.present.views import explorations
        from symnfl.registry.lookup import find_statement, parse_sizes, split_target

        objective, direction = objective_of(maximize, minimize)
        request = Request(count, direction, as_map, unused)
        sizes = parse_sizes(size or (), "--size")
        narrowing = Narrowing(sizes, parse_assignments(values or ()), tuple(where or ()), objective)
        if plot:
            check_plot_file(plot)
        if save and plot and os.path.realpath(save) == os.path.realpath(plot):
            raise InputError(f"{save}: --save and --plot need a file each")
        if save and not request.wanted and direction is None:
            raise InputError("--save needs a counterexample: add --count 1")
        file, name = split_target(target)
        explorer = Explorer(*find_statement(name, file), narrowing, session)
        for output in filter(None, (save, plot)):
            check_destination(output, explorer.module, overwrite=force)
        session.restart_clock()
        with searching(quiet=as_json):
            findings = carry_out(request, explorer)
        if as_json:
            print(json.dumps(findings.as_json(), indent=2))
        else:
            say(*explorations.findings(findings))
        for path, write, possible in (
            (save, findings.save, findings.found),
            (plot, findings.plot, findings.pictured or findings.cells),
        ):
            if path and possible:
                write(path, force)
                print(f"Wrote {path}", file=sys.stderr)
            elif path:
                print(f"{path} was not written: nothing was found", file=sys.stderr)
        only_looking = not (as_json or no_prompt or save or plot or as_map or unused)
        if only_looking and findings.found and sys.stdin.isatty() and sys.stdout.isatty():
            from symnfl.cli.prompt import run_prompt

            run_prompt(explorer)
    raise typer.Exit(findings.exit_status)


# An expression may start with a minus sign.
EVAL_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def evaluate(
    context: typer.Context,
    expression: Annotated[str, typer.Argument(metavar="EXPR", help="An expression of the language.")],
    imports: Annotated[
        list[str] | None,
        typer.Option(
            "--import", metavar="FILE", help="A file, or a bundled module, to take names from. Repeatable."
        ),
    ] = None,
    as_json: AsJson = False,
    timeout: Timeout = _TIMEOUT,
) -> None:
    """Print the exact value of an expression.

    Exits with 2 for bad input, and 3 if the value is too large or cannot be decided.
    """
    if expression == "-h":
        print(context.get_help())
        return
    from symnfl.budget import Undecided
    from symnfl.counterexamples.explanation import fallback_note
    from symnfl.counterexamples.shown_values import approximation, written
    from symnfl.explorer.calculator import scope_of, value_of
    from symnfl.explorer.worker_session import WorkerSession

    try:
        with WorkerSession(timeout) as session:
            value, type_, fallbacks = value_of(expression, scope_of(imports or ()), session)
        text, decimal = written(value, type_), approximation(value)
    except Undecided as error:
        print(f"unknown: {error}", file=sys.stderr)
        raise typer.Exit(3) from None
    if as_json:
        print(json.dumps({"schema": 1, "value": text, "type": str(type_), "fallbacks": fallbacks}, indent=2))
        return
    print(text)
    # Remarks go to standard error, so that the output is the value and nothing else.
    for remark in filter(None, [decimal and f"about {decimal}", *map(fallback_note, fallbacks)]):
        print(remark, file=sys.stderr)
