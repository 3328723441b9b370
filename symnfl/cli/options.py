"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Files and folders. Without any, the bundled library.", readable=False),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Lemmas = Annotated[bool, typer.Option("--lemmas", help="Give each supporting lemma its line.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="A backstop for each statement.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Worker processes. By default, one a core.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Coq = Annotated[bool, typer.Option("--coq", help="Have Coq confirm the kernel's proofs.")]
