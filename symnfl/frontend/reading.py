"""Where the bundled files are, and from a path to text."""

import stat
from pathlib import Path

from symnfl import limits
from symnfl.errors import InputError, did_you_mean
from symnfl.files import marked_encoding
from symnfl.frontend.diagnostics import Source, Span

_PACKAGE = Path(__file__).resolve().parent.parent
AXIOMS_FILE = _PACKAGE / "proof" / "axioms.nfl"
ABBREVIATIONS_FILE = _PACKAGE / "frontend" / "abbreviations.nfl"


def library_folder() -> Path:
    """Inside the package when it was installed from a wheel; beside it in a checkout."""
    packaged = _PACKAGE / "theorems"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "theorems"


def read_source(path: Path, shown: str) -> Source:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{shown}: not a regular file")
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        hint = did_you_mean(path.name, (sibling.name for sibling in path.parent.glob("*.nfl")), as_hint=True)
        raise InputError(f"{shown}: no such file{'; ' if hint else ''}{hint}") from None
    except OSError as error:
        raise InputError(f"{shown}: cannot read: {error.strerror}") from None
    check_length(shown, len(content))
    encoding = marked_encoding(content) or "utf-8"
    if b"\0" in content and encoding.startswith("utf-8"):
        hint = "if it is UTF-16 text without a byte-order mark, save it as UTF-8"
        raise Source(str(path), shown, "").error(Span(0, 0), "this is a binary file, not text", hint)
    try:
        return Source(str(path), shown, content.decode(encoding))
    except UnicodeDecodeError as error:
        # The error's own bytes and encoding are those after any mark.
        offset = len(error.object[: error.start].decode(error.encoding).lstrip("\ufeff"))
        source = Source(str(path), shown, content.decode(encoding, "replace"))
        message = f"this is not {encoding.upper().removesuffix('-SIG')} text"
        raise source.error(Span(offset, offset + 1), message, "save the file as UTF-8") from None


def check_length(shown: str, length: int) -> None:
    if length > limits.FILE_BYTES:
        message = f"a file has at most {limits.FILE_BYTES:,} bytes"
        raise Source(shown, shown, "").error(Span(0, 0), message, "split it, and use `import`")
