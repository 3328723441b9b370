"""How a caller follows a run as it goes."""

from collections.abc import Sequence

from symnfl.registry.results import Entry, Result


class Watcher:
    """Does nothing. Override what you need."""

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        """The statements that will be reported, and the bad input found so far."""

    def working(self, activities: Sequence[str]) -> None:
        """What the workers are doing now."""

    def waiting(self) -> None:
        """Called at least five times a second while the workers are busy. Raise to abandon the run."""

    def proved(self, key: str) -> None:
        """The kernel has proved this statement, or Coq has seen its proof. Its result is yet to come."""

    def confirming(self, keys: Sequence[str]) -> None:
        """The statements whose proofs now go to Coq."""

    def finished(self, result: Result) -> None:
        """A result, in no set order. It may be of a statement that is only cited."""

    def crashed(self, name: str, error: BaseException) -> None:
        """An engine raised what it should not have. The run goes on."""


class HoldingBack(Watcher):
    """Passes on everything but the results of kernel proofs, which wait for Coq."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def working(self, activities: Sequence[str]) -> None:
        self._watcher.working(activities)

    def waiting(self) -> None:
        self._watcher.waiting()

    def finished(self, result: Result) -> None:
        if result.engine == "kernel":
            self._watcher.proved(result.key)
        else:
            self._watcher.finished(result)

    def crashed(self, name: str, error: BaseException) -> None:
        self._watcher.crashed(name, error)
