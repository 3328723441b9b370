"""Verdicts: a line for each statement, with the details beneath it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

from symnfl.present.blocks import Block, Line, Table
from symnfl.present.views.counterexamples import counterexample
from symnfl.present.views.goals import goal_and_facts, listed
from symnfl.registry.results import Entry, Result, Verification

_E = TypeVar("_E", bound=Entry)
COLOURS = {0: "green", 1: "red", 2: "red", 3: "yellow"}  # by exit status
_MARKS = {0: "✓ ", 1: "✗ ", 3: "? "}
Requirement = Literal["proved", "coq"] | None


def exit_status(outcome: Result | Verification, require: Requirement) -> int:
    return outcome.exit_status(require_proved=require is not None, require_coq=require == "coq")


def short_path(file: str) -> str:
    here = os.getcwd() + os.sep
    return file.removeprefix(here) if here != os.sep * 2 else file


def colour(result: Result, require: Requirement = None) -> str:
    """Green is kept for what is settled: `checked` is not a proof."""
    status = exit_status(result, require)
    return "cyan" if status == 0 and result.status not in ("proved", "refuted") else COLOURS[status]


def grouped(entries: Sequence[_E], *, fold: bool) -> tuple[dict[str, list[_E]], list[_E]]:
    """Entries under their papers or files, and the lemmas that are set aside. One file keeps its order."""
    if len({entry.file for entry in entries}) < 2:
        return {"": list(entries)}, []
    listed = [entry for entry in entries if not (fold and entry.kind == "lemma")]
    # The paper with the most results comes first, as in the report; within it, what is built on.
    papers = Counter(entry.paper for entry in listed if entry.source)
    groups: dict[str, list[_E]] = {paper: [] for paper, _ in papers.most_common()}
    for entry in sorted(listed, key=lambda entry: entry.height if entry.source else 0):
        groups.setdefault(entry.paper if entry.source else short_path(entry.file), []).append(entry)
    return groups, [entry for entry in entries if fold and entry.kind == "lemma"]


def headline(result: Result, *, width: int = 0, marks: bool = False, require: Requirement = None) -> Line:
    style = colour(result, require)
    notes = [result.summary, "its written proof fails" * bool(result.proof_failure)]
    return Line(
        (_MARKS[exit_status(result, require)] * marks, style),
        (f"{result.status:<11}", f"bold {style}"),
        f" {result.name:<{width}}  ",
        ("; ".join(filter(None, notes)), "dim" if result.exit_status() == 0 else ""),
    )


def details(result: Result) -> Iterator[Block]:
    if result.exit_status() and not result.proof_failure:
        yield Line((f"{short_path(result.file)}:{result.line}", "dim"))
    yield from remarks(result)
    if result.counterexample:
        yield from counterexample(result.counterexample)
    yield from failures(result, short_path(result.file))


def remarks(result: Result) -> Iterator[Line]:
    """What a reader must know beside the summary."""
    if result.internal_error:
        yield Line((result.internal_error, "bold red"))
    yield from map(Line, filter(None, [result.reason * (result.status != "vacuous"), result.advice]))
    if result.kind == "nontheorem" and result.status in ("proved", "conditional", "checked"):
        yield Line("a nontheorem is expected to be refuted")
    if result.cross_check and (count := result.cross_check.contradicted):
        yield Line(f"cvc5 contradicts {count} of the solver's answers; --emit-smt DIR writes the queries")
    if result.identity_check and (count := result.identity_check.contradicted):
        yield Line(
            f"sympy contradicts {count} of the search's identities. Please report this, with the file."
        )
    yield from (Line((f"warning: {warning}", "yellow")) for warning in result.warnings)


def failures(result: Result, file: str) -> Iterator[Block]:
    """Where and why its written proof fails. `file` is what to call its file."""
    for step in result.proof_failures:
        yield Line((f"{replace(step.place, file=file)}: the proof fails: {step.reason}", "red"))
        yield [[Line((step.text, "bold"))]] if step.text else []
        yield goal_and_facts(step)
        yield [Line(("note: ", "yellow"), note) for note in step.notes]
        yield listed("this step is false when:", step.counterexample)


def confirmations(run: Verification) -> Line:
    """What Coq made of the proofs."""
    counts = Counter(it.coq or "proved by the search alone" for it in run if it.coq or it.status == "proved")
    said = ", ".join(f"{count} {answer}" for answer, count in sorted(counts.items())) or "nothing to check"
    return Line((f"Coq: {said}", "bold yellow" if "not confirmed" in counts else ""))


def verdict(result: Result) -> list[Block]:
    return [headline(result), [list(details(result))]]


def verification(run: Verification) -> Iterator[Block]:
    """A whole run, once it has ended."""
    yield from map(Line, run.errors)
    yield Table(
        [(Line((it.status, f"bold {colour(it)}")), it.name, [Line(it.summary), *details(it)]) for it in run]
    )
    if len(run) != 1:
        yield Line((run.tally, f"bold {COLOURS[run.exit_status()]}"))
