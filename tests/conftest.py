"""What every test shares."""

import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Keep tests out of the user's cache, and let shells find this environment's `symnfl`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYMNFL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("SYMNFL_IN_ORDER", "1")  # so that no output depends on the clock
        for name in ("FORCE_COLOR", "NO_COLOR", "COLUMNS", "PYTEST_ADDOPTS"):
            patch.delenv(name, raising=False)
        yield
