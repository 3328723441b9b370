"""Reading and writing users' files without losing anything."""

import codecs
import os
import secrets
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


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists; choose another name, or pass --force to replace it")


def write_atomically(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """Write the whole file or nothing."""
    if not overwrite:
        refuse_existing(path)
    draft = path.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
