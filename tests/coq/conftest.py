import shutil

import pytest

from symnfl.coq import coqc
from symnfl.coq.coqc import PROJECT, Refusal
from symnfl.registry.cache import Cache
from symnfl.registry.coq_work import CoqWork
from symnfl.registry.tasks import TaskResult
from tests.registry.conftest import engines, symnfl, write  # noqa: F401


def compile_theories(known):
    """As `--coq` does, so that the commands find them in the cache. `known` has the tasks that are done."""
    steps, cache = CoqWork(60, None, coqc.installation()).compile_theories(), Cache()
    libraries, answer = {}, None
    while True:
        try:
            task = steps.send(answer)
        except StopIteration as stop:
            assert stop.value is None, stop.value
            return libraries
        known[task.key] = known.get(task.key) or cache.get(task.key) or (task.function(*task.arguments), 0.0)
        cache.put(task.key, known[task.key])
        answer = TaskResult(*known[task.key])
        assert not isinstance(answer.value, Refusal), answer.value
        libraries[task.arguments[0]] = answer.value.library


@pytest.fixture(scope="session")
def done_tasks():
    return {}


@pytest.fixture(scope="session")
def theories(private_environment, done_tasks):
    if not shutil.which("coqc"):
        pytest.skip("Coq is not installed")
    return compile_theories(done_tasks)


@pytest.fixture
def fresh_cache(theories, done_tasks, tmp_path_factory, monkeypatch):
    """It holds only the compiled theories."""
    monkeypatch.setenv("SYMNFL_CACHE_DIR", str(tmp_path_factory.mktemp("coq-cache")))
    compile_theories(done_tasks)


@pytest.fixture
def refused(theories):
    """Compiles named parts after a header, and gives Coq's complaint with the name of the part, or None."""

    def refused(header, parts):
        names = [name for name, text in {"": header, **parts}.items() for _ in text.splitlines()]
        text = "\n".join(line for part in (header, *parts.values()) for line in part.splitlines())
        answer = coqc.compile_text(f"{PROJECT}/Test", text, theories)
        return (
            (answer.line and names[answer.line - 1], answer.reason) if isinstance(answer, Refusal) else None
        )

    return refused
