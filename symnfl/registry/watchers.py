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

    def finished(self, result: Result) -> None:
        """A result, in no set order. It may be of a statement that is only cited."""

    def crashed(self, name: str, error: BaseException) -> None:
        """An engine raised what it should not have. The run goes on."""
