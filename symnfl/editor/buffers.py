"""A loader that reads the editor's buffers in place of their files, and keeps what an edit leaves alone."""

import os
from collections.abc import Mapping
from pathlib import Path

from symnfl.errors import InputError
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.loader import Loader, Module
from symnfl.frontend.reading import check_length


class BufferLoader(Loader):
    def __init__(self) -> None:
        super().__init__()
        self._buffers: Mapping[Path, str] = {}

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

    def _is_current(self, path: Path, module: Module) -> bool:
        from_library = [Path(it.file).name for it in module.imports if it.bundled and not module.bundled]
        # Another file may mend a mistake, or come to hide one of the library's.
        if module.errors or any(self._exists(path.parent / name) for name in from_library):
            return False
        try:
            return self._read(path, "").text == module.text
        except InputError:
            return False

    def _read(self, path: Path, shown: str) -> Source:
        if path not in self._buffers:
            return super()._read(path, shown)
        check_length(shown, len(self._buffers[path]))
        return Source(str(path), shown, self._buffers[path])

    def _exists(self, path: Path) -> bool:
        return super()._exists(path) or Path(os.path.realpath(path)) in self._buffers
