"""From a path or standard input to unpacked bytes on disk, and from those to lines."""

import codecs
import errno
import os
import signal
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import current_thread, main_thread
from typing import IO, TextIO

from symnfl.errors import InputError, MissingExtra
from symnfl.tables.table import Line, Progress, excerpt

_BLOCK = 1 << 16
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Left to choose among all encodings, a detector takes a short Western file for Thai or Cyrillic.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is removed even if the process is told to stop."""
    with ExitStack() as stack:
        for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if current_thread() is main_thread() and signal.getsignal(stop) is signal.SIG_DFL:
                signal.signal(stop, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, stop, signal.SIG_DFL)
        try:
            yield Path(stack.enter_context(TemporaryDirectory(prefix="symnfl-")))
        except OSError as error:
            if error.errno not in _DISK_FULL:
                raise InputError(f"{error.filename or 'cannot read'}: {error.strerror}") from None
            cause = f"cannot write in the temporary folder: {error.strerror}"
            raise InputError(f"{gettempdir()}: {cause}; make room there, or set TMPDIR") from None


@dataclass
class Source:
    name: str  # what the user calls it
    path: Path  # a regular file, unpacked
    stack: ExitStack  # closes what a reader has opened
    packing: list[str] = field(default_factory=list)
    chosen_encoding: str | None = None
    share_read: float | None = None

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    @contextmanager
    def reading(self, what: str, panic: type[BaseException] = Exception) -> Iterator[None]:
        """Libraries let through whatever their decompressors and parsers raise."""
        try:
            yield
        except ImportError:
            raise MissingExtra(f"Reading {what}", "data") from None
        except (Exception, panic) as error:
            code = getattr(error, "errno", None)
            if isinstance(error, InputError) or code in _DISK_FULL:
                raise
            damaged = f"cannot be read as {what}; it may be damaged or cut short: {excerpt(str(error))}"
            raise self.error(None, f"cannot read: {os.strerror(code)}" if code else damaged) from None

    def blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as stream:
            yield from iter(lambda: stream.read(_BLOCK), b"")

    @property
    def head(self) -> bytes:
        return next(self.blocks(), b"")

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def encoding(self) -> str:
        import chardet

        if self.chosen_encoding is not None:
            try:
                "a".encode(self.chosen_encoding)
            except (LookupError, ValueError):
                raise InputError(f"--encoding: {self.chosen_encoding!r} is not a text encoding") from None
            return codecs.lookup(self.chosen_encoding).name
        # The first accent of a long file may come late.
        sample = next((block for block in self.blocks() if not block.isascii()), self.head)
        found = chardet.detect(sample, include_encodings=_ENCODINGS.split())["encoding"]
        return codecs.lookup(found or "utf-8").name

    def text(self) -> TextIO:
        # Windows-1252 leaves five bytes undefined, which other code pages use for letters.
        errors = "backslashreplace" if self.encoding == "cp1252" else "strict"
        return self.path.open(encoding=self.encoding, errors=errors)

    def lines(self, skip: int | None = None) -> Iterator[Line]:
        """Numbered lines, without their line ends, whichever kind those are."""
        try:
            with self.text() as text:
                for number, line in enumerate(text, 1):
                    if number % 1000 == 1:
                        self.share_read = text.buffer.tell() / self.size
                    if number > (skip or 0):
                        yield number, line.rstrip("\n\x1a").lstrip("\ufeff")
        except UnicodeError:
            with self.path.open(encoding=self.encoding, errors="replace") as text:
                place = next((number for number, line in enumerate(text, 1) if "\ufffd" in line), None)
            cause = f"is not valid {self.encoding.upper()}, so it is not a text file, or has another encoding"
            raise self.error(place, f"{cause} (see --encoding)") from None


@contextmanager
def open_source(
    path: str | os.PathLike[str], scratch: Path, progress: Progress, most_bytes: int | None = None
) -> Iterator[Source]:
    """`-` is standard input."""
    from xopen import xopen

    name = os.fsdecode(path)

    def copy(stream: IO[bytes], step: str) -> None:
        source.path = scratch / step
        with source.path.open("wb") as target:
            while (most_bytes is None or target.tell() <= most_bytes) and (block := stream.read(_BLOCK)):
                target.write(block)
                progress(None)

    with ExitStack() as stack:
        source = Source("standard input" if name == "-" else name, Path(name), stack)
        with source.reading("an archive or workbook"):
            if source.path.is_dir() and name != "-":
                raise InputError(f"{name}: cannot read: it is a folder; name the data file in it")
            if name == "-" or not source.path.is_file():
                # A pipe can be read only once, and the readers look twice.
                copy(sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb")), "piped")
            if member := _only_member(source):
                copy(member, "unzipped")
                source.packing.append("zip")
            # Opened without its name, so that xopen goes by the content.
            raw = stack.enter_context(open(os.open(source.path, os.O_RDONLY), "rb"))
            if (unpacked := xopen(raw, "rb", threads=0)) is not raw:
                copy(stack.enter_context(unpacked), "unpacked")
                source.packing.append("compressed")
        if most_bytes is not None and source.size > most_bytes:
            raise source.error(None, f"may have at most {most_bytes >> 20} MB")
        yield source


def _only_member(source: Source) -> IO[bytes] | None:
    """The one file in a zip archive that is no workbook."""
    if not source.head.startswith(b"PK\x03\x04"):
        return None
    archive = source.stack.enter_context(zipfile.ZipFile(source.path))
    members = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX/" not in name]
    if "[Content_Types].xml" in members or "content.xml" in members:
        return None
    if len(members) != 1:
        raise source.error(None, f"is a zip archive of {len(members)} files; unpack it and name one")
    return source.stack.enter_context(archive.open(members[0]))
