"""What every test shares."""

import os
import sys
from pathlib import Path

import pytest

from symnfl.limits import collect_garbage_less_often

collect_garbage_less_often()


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Keep tests out of the user's cache, and let shells find this environment's `symnfl`."""
    base = tmp_path_factory.getbasetemp()
    of_the_whole_run = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYMNFL_CACHE_DIR", str(of_the_whole_run / "cache"))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles symnfl again
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("SYMNFL_IN_ORDER", "1")  # so that no output depends on the clock
        for name in ("FORCE_COLOR", "NO_COLOR", "COLUMNS", "PYTEST_ADDOPTS"):
            patch.delenv(name, raising=False)
        yield
