"""`symnfl new`."""

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from symnfl.errors import InputError
from symnfl.files import write_atomically

_TEMPLATE = Path(__file__).with_name("new.nfl")


def _text_for(stem: str) -> str:
    """The template, with a name as near to the file's as the language allows."""
    from symnfl.frontend.loader import Loader

    name, template = re.sub(r"\W+", "_", stem).strip("_"), _TEMPLATE.read_text(encoding="utf-8")
    for candidate in (name, f"claim_{name}"):
        with suppress(InputError):
            return Loader().load_text(template.replace("NAME", candidate)).text
    return template.replace("NAME", "claim")


def new(
    name: Annotated[str, typer.Argument(help="The conjecture's name, or a path for its file.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Start NAME.nfl: a commented conjecture that runs."""
    from symnfl.frontend.loader import library_folder

    path = Path(name if name.lower().endswith(".nfl") else f"{name}.nfl")
    if path.name.startswith("."):
        raise InputError(f"{name!r}: expected a name, such as my_conjecture")
    write_atomically(path, _text_for(path.stem), overwrite=force)
    if (library_folder() / path.name).is_file():
        print(
            f"warning: `import {path.stem}` in this folder now means {path}, not the library's",
            file=sys.stderr,
        )
    print(f"Wrote {path}. Next: symnfl verify {shlex.quote(str(path))}")
