"""The options of `pytest --nfl`.

Every pytest, however old, imports this wherever symnfl is installed, so it loads nothing until it is asked.
"""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symnfl")
    group.addoption("--nfl", action="store_true", help="Collect the statements of .nfl files as tests.")
    group.addoption("--nfl-require", choices=["proved"], help="Fail a statement that is only checked.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("nfl") or config.getoption("nfl_require"):
        if not hasattr(pytest, "StashKey"):
            raise pytest.UsageError(f"--nfl needs pytest 7 or later, not {pytest.__version__}")
        config.pluginmanager.import_plugin("symnfl.cli.pytest_collector")
