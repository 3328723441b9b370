"""Work that is already done, in the user's cache folder. Whatever goes wrong here costs only time."""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from symnfl.errors import InputError
from symnfl.files import write_atomically

_ENGINES = ("z3-solver", "cvc5", "python-flint", "lark")
_DAY = 24 * 60 * 60
_KEPT_FOR = 30 * _DAY


def digest(*parts: str | bytes) -> str:
    summary = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        summary.update(len(data).to_bytes(8, "big") + data)
    return summary.hexdigest()


@cache
def code_digest() -> str:
    """symnfl's own code, since a version number does not change with every edit."""
    package = Path(__file__).parent.parent
    parts: list[str | bytes] = []
    for file in sorted(
        file for file in package.rglob("*") if file.suffix in (".py", ".lark", ".nfl", ".toml", ".v")
    ):
        with suppress(OSError):
            if (name := file.relative_to(package)).parts[0] != "theorems":
                parts += name.as_posix(), file.read_bytes().replace(b"\r\n", b"\n")
    return digest(*parts)


@cache
def tool_digest() -> str:
    versions = (f"{name} {found.version}" for name in _ENGINES for found in distributions(name=name))
    return digest(code_digest(), sys.version, *versions)


def cache_folder() -> Path:
    if chosen := os.environ.get("SYMNFL_CACHE_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("symnfl", appauthor=False)


class Cache:
    """One file a value, sealed with a checksum of its key and content."""

    def __init__(self) -> None:
        self._folder = cache_folder() / f"verdicts-{tool_digest()[:32]}"
        self._usable = False
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Entries are pickles, and verdicts: nobody else may have written them.
            self._usable = not hasattr(os, "getuid") or self._folder.stat().st_uid == os.getuid()
            if self._usable:
                self._sweep()

    def get(self, key: str) -> Any:
        """The value, or `None`."""
        # Unpickling can fail in any way.
        with suppress(Exception):
            sealed = (self._folder / key).read_bytes() if self._usable else b""
            if sealed[:64].decode() == digest(key, sealed[64:]):
                with suppress(OSError):
                    os.utime(self._folder / key)
                return pickle.loads(sealed[64:])
        return None

    def put(self, key: str, value: object, pack: Callable[[object], bytes] = pickle.dumps) -> None:
        if self._usable:
            content = pack(value)
            with suppress(InputError):
                write_atomically(self._folder / key, digest(key, content).encode() + content, overwrite=True)

    def _sweep(self) -> None:
        """Once a day, forget what a month of runs has not used."""
        marker, now = self._folder / "swept", time.time()
        if marker.exists() and now - marker.stat().st_mtime < _DAY:
            return
        marker.touch()
        for entry in self._folder.iterdir():
            if now - entry.stat().st_mtime > _KEPT_FOR:
                entry.unlink()
        for other in self._folder.parent.iterdir():
            swept = other / "swept"
            ours = re.fullmatch("verdicts-[0-9a-f]{32}", other.name) and swept.exists()
            if ours and now - swept.stat().st_mtime > _KEPT_FOR:
                shutil.rmtree(other, ignore_errors=True)
