"""From a path or standard input to plain bytes on disk, and from those to lines."""

import bz2
import codecs
import gzip
import io
import lzma
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from symnfl.bounds.data.table import Progress
from symnfl.errors import InputError
from symnfl.files import marked_encoding

STANDARD_INPUT = "-"
_CHUNK = 1 << 20
_MOST_LAYERS = 3
_STRAY_BYTES = "symnfl-windows-1252"
_BZIP2 = tuple(b"BZh%d1AY&SY" % level for level in range(1, 10))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = bytes(error.object[error.start : error.start + 1])
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


# Byte by byte, so that a word is one value in a file that was joined from UTF-8 and Windows parts.
codecs.register_error(_STRAY_BYTES, _as_windows_1252)


class Source:
    """An unpacked regular file. `name` is what the user calls it."""

    def __init__(self, name: str, path: Path, packing: list[str], scratch: Path, stack: ExitStack) -> None:
        self.name, self.path, self.packing, self.scratch, self.stack = name, path, packing, scratch, stack
        self.size = path.stat().st_size
        self.head = _head(path)
        self.chosen_encoding: str | None = None
        self._reading: IO[bytes] | None = None

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def has_suffix(self, *suffixes: str) -> bool:
        return any(suffix.lower() in suffixes for suffix in Path(self.name).suffixes[-2:])

    @cached_property
    def encoding(self) -> str:
        if self.chosen_encoding is None:
            return marked_encoding(self.head) or _unmarked_wide_encoding(self.head) or "utf-8"
        try:
            io.TextIOWrapper(io.BytesIO(), self.chosen_encoding)
        except (LookupError, ValueError):
            raise InputError(f"--encoding: {self.chosen_encoding!r} is not a text encoding") from None
        return codecs.lookup(self.chosen_encoding).name

    @cached_property
    def is_utf8(self) -> bool:
        if self.encoding not in ("utf-8", "utf-8-sig"):
            return False
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            for chunk in self.chunks():
                if not chunk.isascii() or decoder.getstate()[0]:
                    decoder.decode(chunk)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return False
        return True

    def describe_encoding(self) -> str:
        if self.chosen_encoding or not self.encoding.startswith("utf-8"):
            return self.encoding.upper()
        return "UTF-8" if self.is_utf8 else "not UTF-8, so read as Windows-1252"

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as stream:
            yield from iter(lambda: stream.read(_CHUNK), b"")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines from the start, without their line ends, whichever kind those are."""
        guessed = self.chosen_encoding is None and self.encoding.startswith("utf-8")
        self._reading = raw = self.path.open("rb")
        text = io.TextIOWrapper(raw, self.encoding, _STRAY_BYTES if guessed else "strict")
        self.stack.enter_context(text)
        try:
            for number, line in enumerate(text, 1):
                yield number, line.rstrip("\n").lstrip("\ufeff")
        except UnicodeError:
            cause = f"is not valid {self.encoding.upper()}; name its encoding with --encoding"
            raise self.error(self._first_undecodable_line(), cause) from None

    def _first_undecodable_line(self) -> int | None:
        try:
            with self.path.open(encoding=self.encoding, errors="replace") as text:
                return next((number for number, line in enumerate(text, 1) if "\ufffd" in line), None)
        except UnicodeError:
            return None

    def share_read(self) -> float | None:
        return self._reading.tell() / self.size if self._reading and self.size else None

    def safe_path(self) -> Path:
        """The same file under a name that duckdb cannot take for a pattern or a URL."""
        alias = self.scratch / "input"
        if not alias.exists():
            try:
                alias.symlink_to(self.path.resolve())
            except OSError:
                shutil.copyfile(self.path, alias)
        return alias


@contextmanager
def open_source(path: str, scratch: Path, progress: Progress) -> Iterator[Source]:
    name = "standard input" if path == STANDARD_INPUT else path
    try:
        with ExitStack() as stack:
            file = Path(path)
            if path == STANDARD_INPUT:
                file = _spool(sys.stdin.buffer, scratch / "piped", progress)
            elif file.is_dir():
                raise InputError(f"{name}: is a folder; name the data file in it")
            elif not file.is_file():
                # A pipe can be read only once, and the readers look twice.
                file = _spool(stack.enter_context(file.open("rb")), scratch / "piped", progress)
            packing: list[str] = []
            while len(packing) < _MOST_LAYERS and (packed := _unpack(name, file, stack)):
                packing.append(packed[0])
                file = _spool(packed[1], scratch / f"unpacked{len(packing)}", progress)
            yield Source(name, file, packing, scratch, stack)
    except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{name}: is damaged or cut short: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror or error}") from None


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4096)


def _spool(stream: IO[bytes] | io.BufferedIOBase, target: Path, progress: Progress) -> Path:
    with target.open("wb") as copy:
        while chunk := stream.read(_CHUNK):
            copy.write(chunk)
            progress(None)
    return target


def _unpack(name: str, path: Path, stack: ExitStack) -> tuple[str, IO[bytes] | io.BufferedIOBase] | None:
    head = _head(path)
    if head.startswith(b"\x1f\x8b"):
        return "gzip", stack.enter_context(gzip.open(path))
    if head.startswith(_BZIP2):
        return "bzip2", stack.enter_context(bz2.open(path))
    if head.startswith(b"\xfd7zXZ\x00"):
        return "xz", stack.enter_context(lzma.open(path))
    if not head.startswith(b"PK\x03\x04"):
        return None
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [member for member in archive.namelist() if not member.endswith("/")]
    members = [member for member in members if not member.startswith("__MACOSX/")]
    if "[Content_Types].xml" in members:
        return None
    if "content.xml" in members:
        raise InputError(f"{name}: is an OpenDocument file; save it as xlsx or CSV")
    if len(members) != 1:
        raise InputError(f"{name}: is a zip archive of {len(members)} files; unpack it and name one")
    try:
        return "zip", stack.enter_context(archive.open(members[0]))
    except RuntimeError:
        raise InputError(f"{name}: is encrypted or packed in an unusual way; unpack it first") from None


def _unmarked_wide_encoding(head: bytes) -> str | None:
    """UTF-16 and UTF-32 without a mark show by where their zero bytes fall."""
    zeros = tuple(3 * head[offset::4].count(0) > len(head) / 4 for offset in range(4))
    return {
        (False, True, False, True): "utf-16-le",
        (True, False, True, False): "utf-16-be",
        (False, True, True, True): "utf-32-le",
        (True, True, True, False): "utf-32-be",
    }.get((zeros[0], zeros[1], zeros[2], zeros[3]))
