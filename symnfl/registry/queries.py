"""Writes out the solver queries that verdicts rest on, for any solver to check."""

from pathlib import Path

from symnfl.errors import InputError
from symnfl.files import refuse_existing, write_atomically
from symnfl.registry.results import Verification
from symnfl.solver.cvc5_backend import standard_script


def emit_queries(verification: Verification, folder: Path, *, overwrite: bool) -> int:
    """Write `MODULE.NAME.N.smt2` for each query, and say how many there are."""
    scripts: dict[Path, str] = {}
    counts: dict[str, int] = {}  # names that differ only in case or folder share one numbering
    for result in verification.by_key.values():
        stem = f"{Path(result.file).stem[:40]}.{result.name[:40]}"
        for query in result.queries:
            number = counts[stem.casefold()] = counts.get(stem.casefold(), 0) + 1
            header = f"; {result.name} is {result.status}, and rests on this being unsat.\n"
            scripts[folder / f"{stem}.{number:03}.smt2"] = header + standard_script(query)
    for path, script in scripts.items():
        if not overwrite and not (path.is_file() and path.read_bytes() == script.encode()):
            refuse_existing(path)
    for path, script in scripts.items():
        write_atomically(path, script, overwrite=True)
    return len(scripts)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make this folder: {error.strerror}") from None
