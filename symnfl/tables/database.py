"""duckdb, kept to a scratch folder and a memory limit, and off the network."""

import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_THREADS = 4  # each needs its own share of the memory


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """A name that duckdb cannot take for a pattern or a URL."""
    return literal(glob.escape(str(path.resolve())))


def connect(scratch: Path, memory_mb: int) -> "DuckDBPyConnection":
    import duckdb

    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "enable_external_file_cache": False,
            "memory_limit": f"{memory_mb}MB",
            "threads": min(os.cpu_count() or 1, _MOST_THREADS),
            "temp_directory": str(scratch / f"spill-{os.urandom(4).hex()}"),
        }
    ).execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
