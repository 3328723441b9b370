"""`symnfl new`."""

import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from symnfl.errors import InputError
from symnfl.files import write_atomically

_TEMPLATE = '''\
"""A first conjecture, to edit. `symnfl verify FILE --watch` checks it again at every save."""

# Z is any finite set of unseen cases. A target f and a learner's labelling l are functions Z -> Bool.
# Expressions are Python's, and numbers are exact.
def accuracy[Z](D: Dist[Z], l: Z -> Bool, f: Z -> Bool): Real =
    sum(D(e) for e in Z if l(e) == f(e))

# It claims: for every Z and all values of the parameters, each `assume` together implies the `show`.
conjecture NAME[Z](P: Dist[Z -> Bool], D: Dist[Z], l: Z -> Bool):
    """Under a prior that favours no target, every learner is right half of the time."""
    let expected = sum(P(f) * accuracy(D, l, f) for f in Z -> Bool)
    # Delete the next line, and `verify` finds a prior under which the claim fails.
    assume all(P(f) == 1 / card(Z -> Bool) for f in Z -> Bool)
    show expected == 1/2
    # How far to search for a counterexample. It does not limit the claim.
    scope Z <= 3
'''


def _text_for(stem: str) -> str:
    """The template, with a name as near to the file's as the language allows."""
    from symnfl.frontend.loader import Loader

    name = re.sub(r"\W+", "_", stem).strip("_")
    for candidate in (name, f"claim_{name}"):
        text = _TEMPLATE.replace("NAME", candidate)
        try:
            Loader().load_text(text)
        except InputError:
            continue
        return text
    return _TEMPLATE.replace("NAME", "claim")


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
