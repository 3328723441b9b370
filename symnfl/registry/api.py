"""`symnfl.verify`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from symnfl.errors import InputError, refuse
from symnfl.registry.lookup import is_text, load_text
from symnfl.registry.options import DEFAULT_TIMEOUT, Options
from symnfl.registry.results import Entry, Verification
from symnfl.registry.verify import select, verify_paths, verify_statements
from symnfl.registry.watchers import Watcher


class _Refusing(Watcher):
    """Bad input is raised before any work, since the results would be lost with it."""

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        refuse(errors)


def verify(
    *sources: str | os.PathLike[str],
    only: str | Iterable[str] = (),
    scope: Mapping[str, int] | None = None,
    proofs: bool = True,
    cross_check: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Verification:
    """Verify files and folders, or one string of statements, or with no source the bundled library.

    The options are those of `symnfl verify`. Bad input raises `InputError`.
    """
    options = Options(
        only=(only,) if isinstance(only, str) else tuple(only),
        scope=tuple((scope or {}).items()),
        proofs=proofs,
        cross_check=cross_check,
        timeout=timeout,
        jobs=jobs,
        cache=cache,
        scheduler=scheduler,
    )
    if not any(map(is_text, sources)):
        verification = verify_paths([Path(source).expanduser() for source in sources], options, _Refusing())
    elif len(sources) > 1:
        raise InputError("verify takes one string of statements, or any number of paths")
    else:
        statements, errors = select([load_text(sources[0])], options)
        refuse(errors)
        verification = verify_statements(statements, options)
    refuse(verification.errors)
    return verification
