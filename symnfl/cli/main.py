"""The `symnfl` command. Each subcommand has a module here, and imports its engine only when it runs."""

import io
import sys
from typing import Annotated

import typer

from symnfl import __version__
from symnfl.cli.axioms import axioms
from symnfl.cli.bound import bound
from symnfl.cli.browse import graph, list_statements, show
from symnfl.cli.derive import derive
from symnfl.cli.explore import EVAL_SETTINGS, evaluate, explore
from symnfl.cli.find import find
from symnfl.cli.lsp import lsp
from symnfl.cli.new import new
from symnfl.cli.prior import prior
from symnfl.cli.report import report
from symnfl.cli.verify import verify
from symnfl.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # help is full of brackets, such as [FILE]
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"symnfl {__version__}")
        raise typer.Exit


@app.callback()
def symnfl(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A proof assistant for no-free-lunch and off-training-set learning theory."""


app.command()(verify)
app.command()(explore)
app.command()(derive)
app.command("eval", context_settings=EVAL_SETTINGS)(evaluate)
app.command()(new)
app.command("list")(list_statements)
app.command()(find)
app.command()(show)
app.command()(graph)
app.command()(axioms)
app.command()(prior)
app.command()(report)
app.command()(bound)
app.command()(lsp)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be Greek, and the terminal ASCII
    try:
        app(prog_name="symnfl")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
