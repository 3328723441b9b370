"""Statements in a terminal: a list of many, or all about one."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.terminal.counterexamples import can_draw
from symnfl.present.terminal.verdicts import details, grouped, harmless, headline, say, short_path
from symnfl.registry.lookup import with_imports
from symnfl.registry.results import Entry, Result

if TYPE_CHECKING:
    from symnfl.frontend.loader import Module
    from symnfl.registry.graph import Trust


def print_list(statements: Sequence[Statement], *, fold: bool) -> None:
    console = Console()
    docs = {statement.key: " ".join(statement.doc.split("\n\n")[0].split()) for statement in statements}
    groups, lemmas = grouped([Entry.of(statement) for statement in statements], fold=fold)
    width = max((len(entry.name) for members in groups.values() for entry in members), default=0)
    for number, (heading, members) in enumerate(groups.items()):
        if heading:
            say(console, "\n" * bool(number), (heading, "bold"))
        for entry in members:
            line = Text.assemble(
                "  " * bool(heading),
                (f"{entry.kind:<11}", "cyan"),
                f"{entry.name:<{width}}  ",
                (docs[entry.key], "dim"),
            )
            if console.is_terminal:
                line.truncate(
                    max(console.width, width + 30), overflow="ellipsis" if can_draw(console) else "crop"
                )
            say(console, line)
    if lemmas:
        say(
            console,
            f"\n{len(lemmas)} supporting lemma{'s' * (len(lemmas) > 1)}",
            ("; --lemmas lists them", "dim"),
        )


def _code(text: str) -> list[Text]:
    return [Text(line) for line in harmless(text).rstrip().split("\n")]


def _names(label: str, names: Iterable[str], width: int) -> Iterator[Text]:
    return map(Text, textwrap.wrap(f"{label}: {', '.join(names)}", width, subsequent_indent="  "))


def _trust_lines(result: Result, trust: Trust, width: int) -> Iterator[Text]:
    if result.status == "refuted":
        solver = result.counterexample and result.counterexample.used_oracle
        yield Text(
            "the exact evaluator" + (", and the search for a quantifier that it left" if solver else "")
        )
        return
    if trust.by_kernel:
        yield Text("the kernel, and z3 for its solver steps")
    if trust.axioms:
        yield from _names("the kernel's axioms", trust.axioms, width)
    if trust.by_search:
        yield from _names("the search, for", trust.by_search, width)
    for status in ("assumed", "unknown", "vacuous", "checked", "conditional", "proved"):
        if names := [lemma.name for lemma in trust.statements if lemma.status == status]:
            yield from _names(f"{status} statements", names, width)


def print_entry(module: Module, entry: Statement | DefinitionEntry) -> None:
    from symnfl.present.terminal.graphs import verified_graph
    from symnfl.registry.graph import definition_key, definitions_beneath, trust

    console = Console()

    def section(title: str, lines: Iterable[Text]) -> None:
        for number, line in enumerate(lines):
            if number == 0:
                say(console, "\n", (title, "bold"))
            say(console, "  ", line)

    say(console, (f"{short_path(entry.place.file)}:{entry.place.line}", "dim"))
    for line in _code(entry.text):
        say(console, line)
    texts = {definition_key(d.definition): d.text for m in with_imports([module]) for d in m.definitions}
    terms = (*entry.hypotheses, *entry.claims) if isinstance(entry, Statement) else (entry.definition.body,)
    used = [texts[key] for d in definitions_beneath(*terms) if (key := definition_key(d)) in texts]
    section("Definitions", _code("\n\n".join(text.rstrip() for text in used)) if used else ())
    if not isinstance(entry, Statement):
        return
    graph = verified_graph([entry])
    result, drawn = graph.nodes[entry.key]["node"].result, can_draw(console)
    section("Verdict", [headline(result), *(Text("    ") + line for line in details(result, bars=drawn))])
    lemmas = [graph.nodes[key]["node"].result for key in result.cites]
    width = max((len(lemma.name) for lemma in lemmas), default=0)
    section("Depends on", (headline(lemma, width=width) for lemma in lemmas))
    section("Trusts", _trust_lines(result, trust(graph, entry.key), max(console.width - 2, 40)))


def as_latex(entry: Statement | DefinitionEntry) -> str:
    """With its counterexample, if it has one: a false `theorem` must not reach a paper unmarked."""
    from symnfl.present.terminal.graphs import verified_graph
    from symnfl.present.typeset.latex import definition_latex, statement_latex

    if not isinstance(entry, Statement):
        return harmless(definition_latex(entry))
    counterexample = verified_graph([entry]).nodes[entry.key]["node"].result.counterexample
    return harmless(statement_latex(entry, counterexample))
