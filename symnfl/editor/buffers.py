"""A loader that reads the editor's buffers in place of their files, and keeps what an edit leaves alone."""

import os
from collections.abc import Mapping
from pathlib import Path

from symnfl.errors import InputError
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.loader import Loader, Module
from symnfl.frontend.reading import check_length


class BufferLoader(Loader):
    def __init__(self) -> None:
        super().__init__()
        self._buffers: Mapping[Path, str] = {}
        self._located: dict[str, dict[str, Path | None]] = {}  # for each file, where its imports were found

    def update(self, buffers: Mapping[Path, str]) -> None:
        """Take these texts, by real path, and forget each module that would now be read differently."""
        self._buffers = buffers
        kept: set[Module] = set()
        for path, module in self._modules.items():  # each stands after its imports
            if kept.issuperset(module.imports) and self._is_current(path, module):
                kept.add(module)
        if not kept.issuperset(self._implicit or ()):
            self._implicit, kept = None, set()
        self._modules = {path: module for path, module in self._modules.items() if module in kept}
        self._located = {it.file: self._located[it.file] for it in kept if it.file in self._located}

    def _is_current(self, path: Path, module: Module) -> bool:
        located = self._located.get(module.file, {})
        # Another file may mend a mistake or come to hide one of the library's, and a link may be moved.
        if module.errors or any(self._locate(file, path.parent) != it for file, it in located.items()):
            return False
        try:
            return self._read(path, "").text == module.text
        except InputError:
            return False

    def _import(self, name: s.Name, source: Source, folder: Path) -> Module:
        file = f"{name.text}.nfl"
        self._located.setdefault(source.file, {})[file] = self._locate(file, folder)
        return super()._import(name, source, folder)

    def _read(self, path: Path, shown: str) -> Source:
        if path not in self._buffers:
            return super()._read(path, shown)
        check_length(shown, len(self._buffers[path]))
        return Source(str(path), shown, self._buffers[path])

    def _exists(self, path: Path) -> bool:
        return super()._exists(path) or Path(os.path.realpath(path)) in self._buffers
