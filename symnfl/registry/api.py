"""`symnfl.verify`."""

import os
from collections.abc import Iterable, Mapping, Sequence

from symnfl import arguments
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
    *sources: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    only: str | Iterable[str] = (),
    scope: Mapping[str, int] | None = None,
    proofs: bool = True,
    quick: bool = False,
    cross_check: bool = False,
    coq: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Verification:
    """Verify files and folders, or one string of statements, or with no source the bundled library.

    The options are those of `symnfl verify`. Bad input raises `InputError`.
    """
    options = Options(
        only=arguments.texts(only, "only"),
        scope=tuple(arguments.sizes(scope, "scope").items()),
        proofs=arguments.flag(proofs, "proofs"),
        quick=arguments.flag(quick, "quick"),
        cross_check=arguments.flag(cross_check, "cross_check"),
        coq=arguments.flag(coq, "coq"),
        timeout=arguments.seconds(timeout),
        jobs=None if jobs is None else arguments.integer(jobs, "jobs"),
        cache=arguments.flag(cache, "cache"),
        scheduler=arguments.optional_text(scheduler, "scheduler"),
    )
    given = [item for source in sources for item in arguments.several(source)]
    if sources and not given:
        # A pattern that matched no file must not pass on the library's merits.
        raise InputError("verify was given no files; with no argument at all, it verifies the library")
    if not any(map(is_text, given)):
        paths = [arguments.path(source, "a source") for source in given]
        verification = verify_paths(paths, options, _Refusing())
    elif len(given) > 1:
        raise InputError("verify takes one string of statements, or any number of paths")
    else:
        statements, errors = select([load_text(given[0])], options)
        refuse(errors)
        verification = verify_statements(statements, options)
    refuse(verification.errors)
    return verification
