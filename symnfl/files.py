"""Reading and writing users' files without losing anything."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from symnfl.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark announces, if there is one."""
    return next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None)


def is_among(path: Path, files: Iterable[str | Path | int]) -> bool:
    """Whether it is one of these files or descriptors, under any name: links count."""
    for file in files:
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(path), os.stat(file)):
                return True
    return False


def present_content(path: Path) -> bytes:
    """What an output would replace: nothing, unless it is a regular file that can be read."""
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return b""


def check_output(path: Path, *, overwrite: bool, inputs: Iterable[str | Path | int] = ()) -> None:
    """Refuse, before the work, a file that may not be written. No input may, even with `overwrite`."""
    if is_among(path, inputs):
        raise InputError(f"{path}: this is one of the inputs, and is never replaced; choose another name")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path}: cannot write: this is not a regular file")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path}: already exists; choose another name, or pass --force to replace it")
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: cannot write: there is no folder {path.parent}")


def write_atomically(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """Write the whole file or nothing. A file that is replaced keeps its mode, and a symlink its target."""
    check_output(path, overwrite=overwrite)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        try:
            with draft.open("xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)  # first, so that a private file is never readable
                file.write(content.encode() if isinstance(content, str) else content)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make this folder: {error.strerror}") from None
