"""Writes out a Coq project."""

from collections.abc import Collection, Mapping
from pathlib import Path

from symnfl.files import check_output, make_folder, present_content, write_atomically


class CoqFolder:
    """It replaces its own files without `force`, and removes none: `_CoqProject` lists those that count."""

    def __init__(self, folder: Path, *, force: bool) -> None:
        make_folder(folder)
        self.folder, self._force = folder, force
        self._written: dict[Path, bytes] = {}

    def write(self, files: Mapping[str, str], inputs: Collection[str]) -> None:
        """All of them, or none if one is in the way."""
        changed = {self.folder / name: text.encode() for name, text in files.items()}
        changed = {path: content for path, content in changed.items() if present_content(path) != content}
        for path in filter(Path.exists, changed):
            is_own = path in self._written and present_content(path) == self._written[path]
            check_output(path, overwrite=self._force or is_own, inputs=inputs)
        for folder in sorted({path.parent for path in changed}):
            make_folder(folder)
        for path, content in changed.items():
            write_atomically(path, content, overwrite=self._force or path in self._written)
        self._written |= {self.folder / name: text.encode() for name, text in files.items()}
