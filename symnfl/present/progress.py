"""A run in a terminal, while it goes on."""

from __future__ import annotations

import time
import traceback
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from threading import Event
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from symnfl.present.blocks import Block, Line, counted
from symnfl.present.terminal import can_draw, say
from symnfl.present.views.verdicts import (
    COLOURS,
    Requirement,
    confirmations,
    details,
    exit_status,
    grouped,
    headline,
)
from symnfl.registry.results import Entry, Result, Verification
from symnfl.registry.watchers import Watcher

if TYPE_CHECKING:
    from rich.status import Status

_WIDEST_NAME = 36
SECONDS_HELD_BACK = 2.0
_LEMMAS = "Supporting lemmas"


class Abandoned(Exception):
    """The run is out of date."""


def searching(*, quiet: bool = False) -> AbstractContextManager[object]:
    console = Console()
    return console.status("searching (Ctrl-C stops)") if can_draw(console) and not quiet else nullcontext()


class Progress(Watcher, AbstractContextManager["Progress"]):
    """A live line on a terminal, and the errors. Use it in a `with` block."""

    def __init__(self, console: Console | None = None) -> None:
        self._errors = Console(stderr=True)
        self._screen = console if console and console.is_terminal else self._errors
        self._status: Status | None = None
        self._open: set[str] = set()
        self._total = 0
        self._said: set[str] = set()
        self.abandon: Event | None = None

    def __exit__(self, *_: object) -> None:
        if self._status:
            self._status.stop()

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        self._open, self._total = {entry.key for entry in entries}, len(entries)
        self.complain(*errors)

    def complain(self, *errors: str) -> None:
        """Each is said once."""
        for error in errors:
            if error and error not in self._said:
                self._said.add(error)
                say(Line(error), console=self._errors)

    def working(self, activities: Sequence[str]) -> None:
        if not self._screen.is_terminal:
            return
        line = f"{self._total - len(self._open)}/{self._total}  {', '.join(activities)}"
        text = Text(line[: max(self._screen.width - 4, 10)], "dim")
        if self._status is None:
            self._status = self._screen.status(text, spinner="dots" if can_draw(self._screen) else "line")
            self._status.start()
        self._status.update(text)

    def waiting(self) -> None:
        if self.abandon and self.abandon.is_set():
            raise Abandoned

    def proved(self, key: str) -> None:
        self._open.discard(key)

    def confirming(self, keys: Sequence[str]) -> None:
        self._open, self._total = set(keys), len(keys)

    def finished(self, result: Result) -> None:
        self._open.discard(result.key)
        self.complain(result.internal_error)

    def crashed(self, name: str, error: BaseException) -> None:
        trace = "".join(traceback.format_exception(error))
        self.complain(f"internal error on {name}. Please report this, with the file.\n{trace}")


def _is_notable(lemma: Result) -> bool:
    return lemma.status != "proved" or any(details(lemma))


class Listing(Progress):
    """Prints each result as soon as those above it are in, or it has waited too long for them."""

    def __init__(self, *, fold: bool, require: Requirement, in_order: bool) -> None:
        self._console, self._fold, self._require = Console(), fold, require
        super().__init__(self._console)
        self._results: dict[str, Result] = {}
        self._rows: dict[str, str] = {}  # the heading of each result that is yet to be printed, in order
        self._lemmas: dict[str, None] = {}  # the same for those that are folded, unless there is more to say
        self._in_order = in_order
        self._held: dict[str, float] = {}  # since when
        self._heading, self._width = "", 0
        self._printed = self._gap_due = self._listed_a_lemma = False

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        super().planned(entries, errors)
        groups, lemmas = grouped(entries, fold=self._fold)
        self._rows = {entry.key: heading for heading, members in groups.items() for entry in members}
        self._lemmas = dict.fromkeys(entry.key for entry in lemmas)
        names = (entry.name for entry in entries if entry.key in self._rows)
        self._width = min(max(map(len, names), default=0), _WIDEST_NAME)

    def finished(self, result: Result) -> None:
        super().finished(result)
        self._results[result.key] = result
        if result.key in self._rows or (result.key in self._lemmas and _is_notable(result)):
            self._held[result.key] = time.monotonic()
        while (first := next(iter(self._rows), None)) in self._held:
            self._release(first)

    def waiting(self) -> None:
        super().waiting()
        now = time.monotonic()
        if not self._in_order and now - next(iter(self._held.values()), now) > SECONDS_HELD_BACK:
            for key in [key for key in (*self._rows, *self._lemmas) if key in self._held]:
                self._release(key)

    def _release(self, key: str) -> None:
        del self._held[key]
        if key in self._lemmas:
            del self._lemmas[key]
            self._listed_a_lemma = True
        self._show(self._rows.pop(key, _LEMMAS), self._results[key])

    def _show(self, heading: str, result: Result) -> None:
        marks = can_draw(self._console)
        line = headline(result, width=self._width, marks=marks, require=self._require)
        self._row(heading, line, *details(result))
        if result.found_proof:
            # Without the listing's margin, so that it fits under the statement.
            note = Line(("  # found by the automation; paste it under the statement to keep it", "dim"))
            say(note, *map(Line, result.found_proof.splitlines()), console=self._console)
            self._gap_due = True

    def _row(self, heading: str, line: Line, *below: Block) -> None:
        if self._printed and (self._gap_due or heading != self._heading):
            self._console.line()
        if heading != self._heading:
            say(Line((heading, "bold")), console=self._console)
        blocks: list[Block] = [line, [list(below)]]
        say(*([blocks] if heading else blocks), console=self._console)
        self._heading, self._printed, self._gap_due = heading, True, len(below) > 1

    def conclude(self, verification: Verification, seconds: float, *, coq: bool = False) -> None:
        for key in [key for key in self._lemmas if key in self._held]:
            self._release(key)
        if count := len(self._lemmas):
            status = ("✓ " * can_draw(self._console) + "proved      ", "bold green")
            name = counted(count, "more lemma" if self._listed_a_lemma else "lemma").ljust(self._width)
            self._row(_LEMMAS, Line(status, name, ("  --lemmas lists them", "dim")))
        for result in verification.supporting:
            if result.disputed or (result.coq == "not confirmed" and result.status == "proved"):
                self._show("Cited statements", result)
        if self._printed:
            say(Line())
        for tool, check in (("cvc5", verification.cross_check), ("sympy", verification.identity_check)):
            if check:
                counts = ", ".join(f"{count} {opinion}" for opinion, count in vars(check).items())
                say(Line((f"cross-check with {tool}: {counts}", "bold red" if check.contradicted else "")))
        if coq and verification.results:
            say(confirmations(verification))
        if verification.results or not verification.errors:
            say(self._tally(verification, seconds))

    def _tally(self, verification: Verification, seconds: float) -> Line:
        failed = sum(bool(result.proof_failure) for result in verification)
        cached = sum(result.cached for result in verification)
        faults = [f"{failed} written proof{' fails' if failed == 1 else 's fail'}"] * bool(failed)
        faults += ["bad input"] * bool(verification.errors)
        status = exit_status(verification, self._require)
        faults += [f"--require {self._require} is not met"] * (
            status == 1 and verification.exit_status() != 1
        )
        timing = f"{seconds:.1f} s" + (f", {cached} from the cache" if cached else "")
        return Line(
            ("; ".join([verification.tally, *faults]), f"bold {COLOURS[status]}"), (f"  ({timing})", "dim")
        )
