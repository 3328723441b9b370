"""`pytest --nfl`: each statement of a `.nfl` file is a test."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from symnfl.errors import InputError
from symnfl.frontend.loader import Loader
from symnfl.logic.declarations import Statement
from symnfl.present.terminal import as_text
from symnfl.present.views.verdicts import verdict
from symnfl.registry.pool import Pool
from symnfl.registry.tasks import ENGINE_MODULES
from symnfl.registry.verify import verify_statements

_LOADER: pytest.StashKey[Loader] = pytest.StashKey()
_POOL: pytest.StashKey[Pool] = pytest.StashKey()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> StatementFile | None:
    if file_path.suffix.lower() == ".nfl" and not file_path.name.startswith("."):
        return StatementFile.from_parent(parent, path=file_path)
    return None


class StatementFile(pytest.File):
    def collect(self) -> Iterator[StatementTest]:
        if _LOADER not in self.config.stash:
            self.config.stash[_LOADER] = Loader()
        try:
            module = self.config.stash[_LOADER].load(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for statement in module.statements:
            yield StatementTest.from_parent(self, name=statement.name, statement=statement)


class StatementTest(pytest.Item):
    def __init__(self, *, statement: Statement, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._statement = statement

    def runtest(self) -> None:
        if _POOL not in self.config.stash:
            self.config.stash[_POOL] = Pool(preload=ENGINE_MODULES)
            self.config.add_cleanup(self.config.stash[_POOL].close)
        verification = verify_statements([self._statement], workers=self.config.stash[_POOL])
        self.user_properties.append(("status", verification[0].status))
        if verification.exit_status(require_proved=bool(self.config.getoption("nfl_require"))):
            shown = [verification[0], *(result for result in verification.supporting if result.disputed)]
            pytest.fail("\n".join([*verification.errors, *map(as_text, map(verdict, shown))]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._statement.place.line - 1, f"{self._statement.kind} {self.name}"
