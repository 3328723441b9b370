"""Shell completion of statements' names. It reads files by pattern, so that a key press loads no parser."""

import re
from contextlib import suppress
from pathlib import Path

import typer

from symnfl.errors import InputError

_DECLARATION = re.compile(r"^(?:theorem|lemma|conjecture|nontheorem|axiom)\s+(\w+)", re.MULTILINE)
_DEFINITION = re.compile(r"^def\s+(\w+)", re.MULTILINE)


def statement_names(context: typer.Context, incomplete: str) -> list[str]:
    """The names in the files on the command line, or else in the library."""
    return _names(context, incomplete, _DECLARATION)


def _names(context: typer.Context, incomplete: str, declaration: re.Pattern[str]) -> list[str]:
    from symnfl.registry.lookup import find_files

    typed = [*(context.params.get("paths") or ()), *(context.params.get("target") or ()), *context.args]
    names = []
    with suppress(OSError, InputError):
        for file in find_files([Path(word) for word in typed if Path(word).exists()])[0]:
            names += declaration.findall(file.read_text(encoding="utf-8-sig", errors="replace"))
    return sorted({name for name in names if name.startswith(incomplete)})


def files_and_names(context: typer.Context, incomplete: str) -> list[str]:
    return [*_files(context, incomplete), *statement_names(context, incomplete)]


def files_and_definitions(context: typer.Context, incomplete: str) -> list[str]:
    return [*_files(context, incomplete), *_names(context, incomplete, _DEFINITION)]


def _files(context: typer.Context, incomplete: str) -> list[str]:
    files = sorted(map(str, Path().glob("*.nfl"))) if not context.params.get("target") else []
    return [file for file in files if file.startswith(incomplete)]
