"""`symnfl bound`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.options import AsJson
from symnfl.errors import InputError
from symnfl.files import check_output, write_atomically

_STANDARD_INPUT = 0
_COLUMNS = "by name, number from 1, range (2-5) or comma list"


def bound(
    file: Annotated[
        str | None,
        typer.Argument(
            help="Delimited text, JSON, Parquet, a workbook, ARFF or libsvm; - for standard input."
        ),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="COLS", help=f"The label, {_COLUMNS}, or none. By default the last column."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLS", help="Other columns to leave out, such as ids.")
    ] = None,
    delta: Annotated[str, typer.Option(metavar="P", help="The chance that the guarantee may fail.")] = "0.05",
    n: Annotated[
        str | None, typer.Option("--n", metavar="N", help="The number of rows, with no file.")
    ] = None,
    r: Annotated[
        str | None, typer.Option("--r", metavar="R", help="N minus the number of distinct feature vectors.")
    ] = None,
    singletons: Annotated[
        str | None,
        typer.Option(
            metavar="K", help="With --n and --r: the rows seen only once, for the Good-Turing bound."
        ),
    ] = None,
    iid_error: Annotated[
        str | None,
        typer.Option(metavar="E", help="Turn this bound on the usual error into one on unseen cases."),
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="B", help="Say how many rows this bound takes, with no repeats.")
    ] = None,
    table1: Annotated[bool, typer.Option("--table1", help="Recompute the paper's Table 1.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw both bounds and your point (.png, .svg, .pdf).")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the plot's file if it exists.")] = False,
    as_json: AsJson = False,
    # The rest override the guesses about a file.
    file_format: Annotated[
        str | None, typer.Option("--format", help="csv, json, arff, libsvm, xlsx or parquet.")
    ] = None,
    separator: Annotated[
        str | None, typer.Option("--separator", "--sep", help="Its characters, or tab, whitespace or none.")
    ] = None,
    quote: Annotated[str | None, typer.Option(help="double, single or none.")] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the columns have names.")
    ] = None,
    skip: Annotated[int | None, typer.Option(help="The number of lines above the table.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark: . or ,")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1251 or shift_jis.")] = None,
    sheet: Annotated[str | None, typer.Option(help="A sheet's name, or number from 1.")] = None,
) -> None:
    """Bound the gap between the error on unseen cases and the usual error, for your data."""
    from symnfl.bounds.counting import Counts, count
    from symnfl.bounds.figure import figure1, require_plotting
    from symnfl.bounds.guarantee import bound_for, checked_error
    from symnfl.bounds.numbers import strictly_inside_unit, whole
    from symnfl.cli import guarantees
    from symnfl.tables.table import ReadOptions

    # Every argument is checked before a read that may take minutes.
    options = ReadOptions(file_format, separator, quote, header, skip, decimal, encoding, sheet)
    strictly_inside_unit(delta, "--delta")
    if target is not None:
        strictly_inside_unit(target, "--target")
    if iid_error is not None:
        checked_error(iid_error)
    if plot is not None:
        require_plotting(plot)
        check_output(plot, overwrite=force, inputs=[_STANDARD_INPUT, file or ""])
    if (n is None) != (r is None) or (n is not None and file is not None):
        raise InputError("give either a FILE, or both --n and --r")
    if singletons is not None and n is None:
        raise InputError("--singletons goes with --n and --r; in a FILE they are counted")
    about_a_file = bool(label or ignore) or options != ReadOptions()
    if file is None and n is None and (about_a_file or iid_error or not (table1 or plot or target)):
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("give a FILE, or --n and --r; see symnfl bound --help")
        file = "-"
    if file is None and about_a_file:
        raise InputError("--label, --ignore and the flags about reading need a FILE")

    result = None
    if file is not None:
        with guarantees.reading_progress() as progress:
            result = bound_for(count(file, label or None, ignore or None, options, progress), delta)
    elif n is not None and r is not None:
        once = None if singletons is None else whole(singletons, "--singletons")
        result = bound_for(Counts(whole(n, "--n"), whole(r, "--r"), once), delta)
    parts = [guarantees.guarantee(result)] if result else []
    if result and iid_error is not None:
        parts.append(guarantees.unseen_error(result, iid_error))
    if target is not None:
        parts.append(guarantees.rows_needed(target, delta))
    if table1:
        parts.append(guarantees.table1(delta))
    if plot is not None:
        picture = figure1(plot.suffix[1:].lower(), delta, (result.n, result.r) if result else None)
        write_atomically(plot, picture, overwrite=force)
        parts.append(guarantees.Part(f"Wrote {plot}.", {"plot": str(plot)}))

    if as_json:
        merged = {"schema": 1, "delta": float(strictly_inside_unit(delta, "--delta"))}
        typer.echo(json.dumps(merged | {k: v for part in parts for k, v in part.json.items()}, indent=2))
    else:
        typer.echo("\n\n".join(part.text for part in parts))
    for warning in result.warnings if result else ():
        typer.echo(f"warning: {warning}", err=True)
