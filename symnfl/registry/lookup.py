"""From what a user typed to statements: paths, names and sizes."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, Literal

from symnfl.errors import InputError, did_you_mean, refuse

if TYPE_CHECKING:
    from symnfl.frontend.loader import Loader, Module
    from symnfl.logic.declarations import DefinitionEntry, Statement

Sought = Literal["statement", "definition"]


def _files_under(folder: Path, visited: set[Path], errors: list[str]) -> Iterator[Path]:
    """Its `.nfl` files at any depth and through links, but for hidden ones and virtual environments."""
    real = Path(os.path.realpath(folder))
    if real in visited:
        return
    visited.add(real)
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError as error:
        errors.append(f"{folder}: cannot read: {error.strerror}")
        return
    folders = []
    for path in (folder / name for name in names):
        try:
            if path.is_dir():
                folders.append(path)
            elif path.suffix.lower() == ".nfl":
                yield path
        except OSError as error:
            errors.append(f"{path}: cannot read: {error.strerror}")
    for path in folders:
        is_loop = real.is_relative_to(os.path.realpath(path))
        if not is_loop and not os.path.exists(path / "pyvenv.cfg"):
            yield from _files_under(path, visited, errors)


def find_files(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Each file that the paths name, once, or else the library's; and what was wrong with the paths."""
    from symnfl.frontend.reading import library_folder

    files: dict[str, Path] = {}
    errors: list[str] = []
    for path in paths or [library_folder()]:
        earlier = len(errors)
        found = list(_files_under(path, set(), errors)) if os.path.isdir(path) else [path]
        if not found and len(errors) == earlier:
            errors.append(f"{path}: this folder has no .nfl files; `symnfl new NAME` starts one")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values()), errors


def load_files(files: Iterable[Path], loader: Loader | None = None) -> tuple[list[Module], list[str]]:
    """The files that can be read, each without its bad declarations; and all that is wrong."""
    from symnfl.frontend.loader import Loader
    from symnfl.frontend.names import error_messages

    loader = loader or Loader()
    modules, errors = [], []
    for file in files:
        try:
            modules.append(loader.check(file))
            errors += error_messages(modules[-1])
        except InputError as error:
            looks_like_a_name = str(file).isidentifier() and not os.path.lexists(file)
            errors.append(
                f"{error}" + f"\nFor a statement, write `symnfl verify --only {file}`" * looks_like_a_name
            )
    return modules, list(dict.fromkeys(errors))  # a bad import is every importer's error


def load_modules(paths: Sequence[Path] = (), loader: Loader | None = None) -> list[Module]:
    """The modules of these files and folders, or else of the library. Any bad one is an `InputError`."""
    files, path_errors = find_files(paths)
    modules, errors = load_files(files, loader)
    refuse(path_errors + errors)
    return modules


def is_text(source: object) -> bool:
    """Whether a string is the text of a file, rather than a path. Any statement takes two lines."""
    return isinstance(source, str) and "\n" in source


def load_text(text: object) -> Module:
    from symnfl.frontend.loader import Loader

    return Loader().load_text(dedent(str(text)))


def split_target(words: Sequence[str], kind: Sought = "statement") -> tuple[Path | None, str | None]:
    """Read `[FILE] NAME`. A file alone stands for its only declaration of this kind."""
    match words:
        case [word] if word.isidentifier():
            return None, word
        case [file]:
            return Path(file), None
        case [file, name]:
            return Path(file), name
    raise InputError(f"expected a {kind}'s NAME, or a FILE and then a NAME")


def find_declaration(
    name: str | None, source: Path | str | None = None, kind: Sought = "statement"
) -> tuple[Module, Statement | DefinitionEntry]:
    """What a name means in a file, a text or their imports, or else in the library; with its module."""
    from symnfl.frontend.names import with_imports

    modules = [load_text(source)] if isinstance(source, str) else load_modules([source] if source else [])
    where = "the text" if isinstance(source, str) else source or "the library"
    if name is None:
        own = [(m, it) for m in modules for it in (m.statements if kind == "statement" else m.definitions)]
        if len(own) == 1:
            return own[0]
        names = ", ".join(it.name for _, it in own)
        raise InputError(f"{where}: name one of its {kind}s: {names}" if names else f"{where} has no {kind}s")
    direct = [imported for module in modules for imported in module.imports]
    nearest_first = dict.fromkeys([*modules, *direct, *with_imports(*modules)])
    declared = [(module, it) for module in nearest_first for it in module.statements + module.definitions]
    found = [(module, it) for module, it in declared if it.name == normal_name(name)]
    if len(files := [module.file for module, _ in found if module in modules]) > 1:
        raise InputError(f"{name} is in several files; name one: {', '.join(files)}")
    if found:
        return found[0]
    advice = f"; `symnfl list` shows its names, and a {kind} of your own is given as FILE NAME"
    hint = did_you_mean(name, (it.name for _, it in declared)) or advice * (not source)
    raise InputError(f"{where} has no {kind} named {name}{hint}")


def find_statement(name: str | None, source: Path | str | None = None) -> tuple[Module, Statement]:
    from symnfl.logic.declarations import Statement

    module, found = find_declaration(name, source)
    if not isinstance(found, Statement):
        raise InputError(f"{found.place}: {name} is a definition, not a statement")
    return module, found


def find_definition(name: str | None, source: Path | str | None = None) -> tuple[Module, DefinitionEntry]:
    from symnfl.logic.declarations import Statement

    module, found = find_declaration(name, source, "definition")
    if isinstance(found, Statement):
        raise InputError(f"{found.place}: {name} is a statement, not a definition")
    return module, found


def normal_name(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def parse_sizes(texts: Iterable[str], option: str = "--scope") -> dict[str, int]:
    """Read `Z=4`, `Z<=4` or `Z=4,n=30`."""
    sizes = {}
    for text in texts:
        for part in text.split(","):
            match = re.fullmatch(r"\s*([\w.]+)\s*(?:<=|≤|=)\s*([0-9]{1,18})\s*", normal_name(part))
            if not match:
                raise InputError(f"{option} {text!r}: expected a name and a whole number, such as Z=4")
            sizes[match[1]] = int(match[2])
    return sizes
