"""The state of every file that a run could read, taken without parsing any.

An import is looked for beside its importer and in the library. So the `.nfl` files of those folders decide
a run, including the files that are absent now and would hide a bundled one.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from symnfl.registry.cache import digest

_LARGEST_READ = 1 << 24


def _state(path: str) -> str:
    try:
        status = os.stat(path)
        if os.path.isfile(path) and status.st_size <= _LARGEST_READ:
            return digest(os.path.realpath(path), Path(path).read_bytes())
    except OSError as error:
        return f"error {error.errno}"
    return repr((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def snapshot(files: Iterable[Path]) -> dict[str, str]:
    """A digest of each of these files, of the library's, and of those beside any of them."""
    from symnfl.frontend.reading import library_folder

    # `abspath` would cancel a `..` that follows a link, and so name another file.
    waiting = [str(file.absolute()) for file in (*files, library_folder() / "prelude.nfl")]
    states: dict[str, str] = {}
    folders: set[str] = set()
    while waiting:
        path = waiting.pop()
        if path in states:
            continue
        states[path] = _state(path)
        for folder in {os.path.dirname(path), os.path.dirname(os.path.realpath(path))} - folders:
            folders.add(folder)
            try:
                waiting += (os.path.join(folder, n) for n in os.listdir(folder) if n.lower().endswith(".nfl"))
            except OSError:
                states[folder] = _state(folder)  # its times change when a file is added
    return states
