"""The `symnfl` command. Each subcommand has a module here, and imports its engine only when it runs."""

import sys

import typer

from symnfl.cli.prior import prior
from symnfl.errors import InputError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def symnfl() -> None:
    """A proof assistant for no-free-lunch and off-training-set learning theory."""


app.command()(prior)


def main() -> None:
    try:
        app(prog_name="symnfl")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
