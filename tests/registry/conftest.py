import sys
import textwrap
from contextlib import nullcontext

import pytest

from symnfl.cli.main import main
from symnfl.registry.options import Options
from symnfl.registry.pool import Pool
from symnfl.registry.tasks import ENGINE_MODULES
from symnfl.registry.verify import verify_paths


@pytest.fixture(scope="session")
def engines():
    """One worker for all the tests, since starting it costs more than most of them."""
    with Pool(1, preload=ENGINE_MODULES) as pool:
        yield pool


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(engines):
    return lambda *paths, **options: verify_paths(paths, Options(**options), workers=engines)


@pytest.fixture
def symnfl(monkeypatch, capsys, tmp_path, engines):
    """Runs the command in this process, on the shared worker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symnfl.registry.pool.Pool", lambda *_, **__: nullcontext(engines))

    def symnfl(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["symnfl", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed
        return printed

    return symnfl


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("own-cache")
    monkeypatch.setenv("SYMNFL_CACHE_DIR", str(folder))
    return folder
