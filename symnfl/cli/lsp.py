"""`symnfl lsp`."""

import signal
from importlib.util import find_spec
from typing import Annotated

import typer

from symnfl.errors import MissingExtra


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors pass this.")] = True,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    if not find_spec("pygls"):
        raise MissingExtra("symnfl lsp", "lsp")
    from symnfl.editor.server import serve

    # A KeyboardInterrupt would wait for the thread that reads standard input. The workers die with us.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve()
