"""Writes out the solver queries that verdicts rest on, for any solver to check."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from symnfl.errors import InputError
from symnfl.files import check_output, is_among, make_folder, present_content, write_atomically
from symnfl.registry.results import Verification
from symnfl.solver.cvc5_backend import standard_script

_HEADER = "; {} is {}, and rests on this being unsat.\n"
_LONGEST_NAME = 40


class QueryFolder:
    """Holds `MODULE.NAME.N.smt2` for each query. What it wrote itself, it replaces without `force`."""

    def __init__(self, folder: Path, *, force: bool) -> None:
        make_folder(folder)
        self.folder, self._force = folder, force
        self._written: dict[Path, bytes] = {}

    def write(
        self, verification: Verification, whole: Collection[Path], inputs: Collection[str]
    ) -> list[Path]:
        """Return the outdated files that it may not remove. `whole` names the files verified in full."""
        scripts = dict(self._scripts(verification))
        for path, script in scripts.items():
            check_output(path, overwrite=self._may_replace(path, script), inputs=inputs)
        outdated = [
            p for p in self._about(verification, whole) if p not in scripts and not is_among(p, inputs)
        ]
        kept = [path for path in outdated if not self._may_replace(path)]
        for path in set(outdated) - set(kept):
            try:
                path.unlink()
            except OSError as error:
                raise InputError(f"{path}: outdated, and cannot be removed: {error.strerror}") from None
        for path, script in scripts.items():
            write_atomically(path, script, overwrite=True)
        self._written |= scripts
        return kept

    def _scripts(self, verification: Verification) -> Iterator[tuple[Path, bytes]]:
        counts: Counter[str] = Counter()  # names that differ only in case or folder share one numbering
        for result in verification.by_key.values():
            stem = f"{_module(result.file)}.{result.name[:_LONGEST_NAME]}"
            for query in result.queries:
                counts[stem.casefold()] += 1
                script = _HEADER.format(result.name, result.status) + standard_script(query)
                yield self.folder / f"{stem}.{counts[stem.casefold()]:03}.smt2", script.encode()

    def _about(self, verification: Verification, whole: Collection[Path]) -> Iterator[Path]:
        """The files that an earlier run wrote about these statements, known by name and first line."""
        statements = {(_module(result.file), result.name) for result in verification.by_key.values()}
        modules = {_module(file.resolve()) for file in whole}
        for path in sorted(path for path in self.folder.glob("*.smt2") if not path.is_symlink()):
            header = re.match(
                _HEADER.format(r"(\S+)", r"\w+"), present_content(path).decode(errors="replace")
            )
            named = header and re.fullmatch(
                rf"(.+)\.{re.escape(header[1][:_LONGEST_NAME])}\.\d{{3,}}", path.stem
            )
            if header and named and (named[1] in modules or (named[1], header[1]) in statements):
                yield path

    def _may_replace(self, path: Path, script: bytes | None = None) -> bool:
        return self._force or present_content(path) in (script, self._written.get(path))


def _module(file: str | Path) -> str:
    return Path(file).stem[:_LONGEST_NAME]
