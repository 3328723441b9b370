"""duckdb, kept to a scratch folder and a memory limit, and off the network."""

import glob
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from symnfl.bounds.data.table import Progress
from symnfl.errors import MissingExtra

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MEMORY_LIMIT_MB = 320
_MOST_THREADS = 4  # each needs its own share of the memory


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    return literal(glob.escape(str(path)))


@contextmanager
def connect(scratch: Path, purpose: str, memory_mb: int | None = None) -> Iterator["DuckDBPyConnection"]:
    try:
        import duckdb
    except ImportError:
        raise MissingExtra(purpose, "data") from None
    settings: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "enable_external_file_cache": False,
        "memory_limit": f"{memory_mb or MEMORY_LIMIT_MB}MB",
        "threads": min(os.cpu_count() or 1, _MOST_THREADS),
        "temp_directory": str(scratch / f"spill-{os.urandom(4).hex()}"),
    }
    with duckdb.connect(config=settings) as connection:
        connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        yield connection


def run(connection: "DuckDBPyConnection", query: str, progress: Progress) -> int:
    """The one number that a query gives. It runs aside, so that progress shows and Ctrl-C works."""
    ask: Callable[[], int] = lambda: int(connection.execute(query).fetchall()[0][0])  # noqa: E731
    with ThreadPoolExecutor(1) as worker:
        answer = worker.submit(ask)
        try:
            while wait([answer], timeout=0.2).not_done:
                percent = connection.query_progress()
                progress(percent / 100 if percent >= 0 else None)
        except BaseException:
            connection.interrupt()
            raise
        return answer.result()
