"""What a run is asked to do."""

from dataclasses import dataclass

from symnfl.errors import InputError

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True, kw_only=True)
class Options:
    only: tuple[str, ...] = ()
    scope: tuple[tuple[str, int], ...] = ()
    proofs: bool = True
    quick: bool = False  # the light search alone
    long_proofs: bool = True  # search for the steps of a proof, where the automation finds none
    cross_check: bool = False
    keep_queries: bool = False
    coq: bool = False  # have Coq confirm the kernel's proofs
    coq_project: bool = False  # export them as a project
    # No finished piece of work depends on the rest.
    timeout: float = DEFAULT_TIMEOUT
    jobs: int | None = None
    cache: bool = True
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {self.timeout}")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"the number of jobs must be at least 1, not {self.jobs}")
        if self.exports and not self.proofs:
            raise InputError("--no-proofs leaves Coq nothing to check")
        for name, size in self.scope:
            if not isinstance(size, int) or size < 0:
                raise InputError(f"the scope of {name} must be a whole number, not {size!r}")

    @property
    def exports(self) -> bool:
        return self.coq or self.coq_project

    @property
    def question(self) -> str:
        """The options that a verdict can depend on."""
        effort = self.proofs, self.quick, self.long_proofs
        checks = self.cross_check, self.keep_queries, self.coq, self.coq_project
        return repr((self.only, self.scope, *effort, *checks))
