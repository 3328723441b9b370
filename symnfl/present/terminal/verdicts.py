"""Results in a terminal: live and in colour on a screen, plain lines in a pipe."""

from __future__ import annotations

import os
import re
import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from threading import Event
from typing import TYPE_CHECKING, Self, TypeVar

from rich.console import Console
from rich.text import Text

from symnfl.present.terminal.counterexamples import can_draw, lines
from symnfl.registry.results import Entry, Result, Verification
from symnfl.registry.watchers import Watcher

if TYPE_CHECKING:
    from rich.status import Status

_E = TypeVar("_E", bound=Entry)
_CONTROLS = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKS = {0: ("✓", "green"), 1: ("✗", "red"), 3: ("?", "yellow")}
_WIDEST_NAME = 36


def harmless(text: str) -> str:
    """Text from a file, with whatever could steer a terminal spelt out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def say(console: Console, *parts: str | Text | tuple[str, str]) -> None:
    line = Text.assemble(*parts)
    line.rstrip()
    if _CONTROLS.search(line.plain):
        line = Text(harmless(line.plain))
    console.print(line, soft_wrap=True)


def short_path(file: str) -> str:
    here = os.getcwd() + os.sep
    return file.removeprefix(here) if here != os.sep * 2 else file


def status_style(result: Result) -> str:
    """Green is kept for what is settled: `checked` is not a proof."""
    style = _MARKS[result.exit_status()][1]
    return "cyan" if style == "green" and result.status not in ("proved", "refuted") else style


def grouped(entries: Sequence[_E], *, fold: bool) -> tuple[dict[str, list[_E]], list[_E]]:
    """Entries under their papers or files, and the lemmas that are set aside. One file keeps its order."""
    if len({entry.file for entry in entries}) < 2:
        return {"": list(entries)}, []
    papers: dict[str, list[_E]] = {}
    files: dict[str, list[_E]] = {}
    lemmas = []
    for entry in entries:
        if fold and entry.kind == "lemma":
            lemmas.append(entry)
        elif entry.source:
            papers.setdefault(entry.paper, []).append(entry)
        else:
            files.setdefault(short_path(entry.file), []).append(entry)
    for members in papers.values():
        members.sort(key=lambda entry: entry.height)  # what is built on comes first, as in the paper
    for file, members in files.items():
        papers.setdefault(file, []).extend(members)
    return papers, lemmas


def headline(result: Result, *, width: int = 0, marks: bool = False, require_proved: bool = False) -> Text:
    mark, style = _MARKS[result.exit_status(require_proved)]
    style = status_style(result) if style == "green" else style
    notes = [result.summary, "its written proof fails" * bool(result.proof_failure)]
    return Text.assemble(
        (f"{mark} " if marks else "", style),
        (f"{result.status:<11}", f"bold {style}"),
        f" {result.name:<{width}}  ",
        ("; ".join(filter(None, notes)), "dim" if result.exit_status() == 0 else ""),
    )


def details(result: Result, *, bars: bool = False) -> Iterator[Text]:
    if result.exit_status() and not result.proof_failure:
        yield Text(f"{short_path(result.file)}:{result.line}", "dim")
    for remark in result.remarks:
        style = "bold red" if remark == result.internal_error else ""
        yield Text(remark, "yellow" if remark.startswith("warning: ") else style)
    if result.counterexample:
        yield from lines(result.counterexample, bars=bars)
    for number, line in enumerate(result.failure_lines):
        yield Text(line) if number else Text(short_path(line), "red")


def plain(result: Result) -> str:
    return harmless("\n    ".join(line.plain.rstrip() for line in (headline(result), *details(result))))


class Abandoned(Exception):
    """The run is out of date."""


class Progress(Watcher):
    """A live line on a terminal, and the errors. Use it in a `with` block."""

    def __init__(self, console: Console | None = None) -> None:
        self._errors = Console(stderr=True)
        self._screen = console if console and console.is_terminal else self._errors
        self._status: Status | None = None
        self._open: set[str] = set()
        self._total = 0
        self._said: set[str] = set()
        self.abandon: Event | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._status:
            self._status.stop()
            self._status = None

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        self._open, self._total = {entry.key for entry in entries}, len(entries)
        self.complain(errors)

    def complain(self, errors: Sequence[str]) -> None:
        for error in errors:
            if error not in self._said:
                self._said.add(error)
                say(self._errors, error)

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

    def finished(self, result: Result) -> None:
        self._open.discard(result.key)
        self.complain([result.internal_error] if result.internal_error else [])

    def crashed(self, name: str, error: BaseException) -> None:
        trace = "".join(traceback.format_exception(error))
        self.complain([f"internal error on {name}. Please report this, with the file.\n{trace}"])


class Listing(Progress):
    """Prints each result as soon as those above it are in."""

    def __init__(self, console: Console, *, fold: bool, require_proved: bool) -> None:
        super().__init__(console)
        self._console, self._fold, self._require_proved = console, fold, require_proved
        self._results: dict[str, Result] = {}
        self._rows: deque[tuple[str, Entry]] = deque()
        self._lemmas: list[Entry] = []
        self._heading, self._width = "", 0
        self._printed = self._gap_due = False

    def planned(self, entries: Sequence[Entry], errors: Sequence[str]) -> None:
        super().planned(entries, errors)
        groups, self._lemmas = grouped(entries, fold=self._fold)
        self._rows.extend((heading, entry) for heading, members in groups.items() for entry in members)
        self._width = min(max((len(entry.name) for _, entry in self._rows), default=0), _WIDEST_NAME)

    def finished(self, result: Result) -> None:
        super().finished(result)
        self._results[result.key] = result
        while self._rows and self._rows[0][1].key in self._results:
            heading, entry = self._rows.popleft()
            self._show(heading, self._results[entry.key])

    def _row(self, heading: str, line: Text, below: Sequence[Text] = ()) -> None:
        if self._printed and (self._gap_due or heading != self._heading):
            say(self._console)
        if heading != self._heading:
            say(self._console, (heading, "bold"))
        margin = "  " if heading else ""
        say(self._console, margin, line)
        for detail in below:
            say(self._console, margin, "    ", detail)
        self._heading, self._printed, self._gap_due = heading, True, len(below) > 1

    def _show(self, heading: str, result: Result) -> None:
        drawn = can_draw(self._console)
        line = headline(result, width=self._width, marks=drawn, require_proved=self._require_proved)
        self._row(heading, line, list(details(result, bars=drawn)))

    def conclude(self, verification: Verification, seconds: float) -> None:
        lemmas = [self._results[entry.key] for entry in self._lemmas]
        notable = [r for r in lemmas if r.status != "proved" or r.exit_status() or r.remarks]
        for lemma in notable:
            self._show("Supporting lemmas", lemma)
        if count := len(lemmas) - len(notable):
            label = f"{count} {'more ' * bool(notable)}lemma{'s' * (count > 1)}"
            mark = ("✓ " * can_draw(self._console), "green")
            name = f" {label:<{self._width}}  "
            line = Text.assemble(
                mark, (f"{'proved':<11}", "bold green"), name, ("--lemmas lists them", "dim")
            )
            self._row("Supporting lemmas", line)
        for result in verification.supporting:
            if result.disputed:
                self._show("Cited statements", result)
        if self._printed:
            say(self._console)
        if check := verification.cross_check:
            counts = ", ".join(f"{count} {opinion}" for opinion, count in vars(check).items())
            say(self._console, (f"cross-check with cvc5: {counts}", "bold red" if check.contradicted else ""))
        if verification.results or not verification.errors:
            self._tally(verification, seconds)

    def _tally(self, verification: Verification, seconds: float) -> None:
        failed = sum(bool(result.proof_failure) for result in verification)
        cached = sum(result.cached for result in verification)
        faults = [f"{failed} written proof{' fails' if failed == 1 else 's fail'}"] * bool(failed)
        faults += ["bad input"] * bool(verification.errors)
        status = verification.exit_status(self._require_proved)
        faults += ["--require proved is not met"] * (status == 1 and verification.exit_status() != 1)
        style = f"bold {_MARKS.get(status, _MARKS[1])[1]}"
        timing = f"{seconds:.1f} s" + (f", {cached} from the cache" if cached else "")
        say(self._console, ("; ".join([verification.tally, *faults]), style), (f"  ({timing})", "dim"))
