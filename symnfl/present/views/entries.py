"""Statements: a list of many, or all about one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from textwrap import wrap

from symnfl.frontend import syntax
from symnfl.frontend.loader import AXIOMS_FILE, Module, with_imports
from symnfl.frontend.tokens import normalised
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.blocks import Block, Line, Table, counted
from symnfl.present.views.verdicts import grouped, headline, short_path, verdict
from symnfl.registry.graph import definitions_beneath, trust
from symnfl.registry.results import Entry, Result, Verification

_WIDTH = 100


def listing(statements: Sequence[Statement]) -> Iterator[Block]:
    docs = {statement.key: " ".join(statement.doc.split("\n\n")[0].split()) for statement in statements}
    groups, lemmas = grouped([Entry.of(statement) for statement in statements], fold=True)
    for number, (heading, members) in enumerate(groups.items()):
        table = Table([[Line((it.kind, "cyan")), it.name, Line((docs[it.key], "dim"))] for it in members])
        if heading:
            yield Line("\n" * bool(number), (heading, "bold"))
        yield [table] if heading else table
    if lemmas:
        yield Line("\n", counted(len(lemmas), "supporting lemma"), ("; --lemmas lists them", "dim"))


def without_proof(module: Module, name: str) -> str:
    """A declaration as written, up to the line `proof:`."""
    tree = module.trees[name]
    proof = tree.lines[-1] if isinstance(tree, syntax.Statement) else None
    return normalised(
        module.text[tree.start : proof.start if isinstance(proof, syntax.Proof) else tree.end]
    ).rstrip()


def statements_in_full(modules: Iterable[Module]) -> Iterator[Block]:
    for module in (module for module in modules if module.statements):
        yield Line((f"# {_module_name(module)}", "bold"))
        yield from _code(*(without_proof(module, statement.name) for statement in module.statements))
        yield Line()


def search_results(
    best: Sequence[tuple[Module, Statement | DefinitionEntry]], total: int, implicit: Collection[Module]
) -> Iterator[Block]:
    """A proof may cite the statements of the `implicit` modules without an import."""
    for number, (module, entry) in enumerate(best):
        is_at_hand = not module.bundled or (module in implicit and isinstance(entry, Statement))
        advice = "" if is_at_hand else f" (needs `import {Path(module.file).stem}`)"
        yield from [Line()] * bool(number)
        yield Line((f"# {_module_name(module)}:{entry.place.line}{advice}", "dim"))
        heading, *rest = without_proof(module, entry.name).split("\n")
        yield from (Line((heading, "bold")), *map(Line, rest))
    if total > len(best):
        yield Line((f"\nThe best {len(best)} of {total} matches; --limit 0 prints all.", "dim"))
    if not total:
        yield Line("Nothing matches.")


def _module_name(module: Module) -> str:
    is_ours = module.bundled or module.file == str(AXIOMS_FILE)
    return Path(module.file).name if is_ours else module.source.shown


def _section(title: str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Line(), Line((title, "bold")), body] if body else []


def _code(*texts: str) -> Iterator[Line]:
    return map(Line, "\n\n".join(text.rstrip() for text in texts).split("\n") if texts else ())


def declaration(module: Module, entry: Statement | DefinitionEntry) -> Iterator[Block]:
    """Its text, and that of the definitions beneath it."""
    yield Line((f"{short_path(entry.place.file)}:{entry.place.line}", "dim"))
    yield from _code(entry.text)
    texts = {it.definition: it.text for imported in with_imports(module) for it in imported.definitions}
    terms = (*entry.hypotheses, *entry.claims) if isinstance(entry, Statement) else (entry.definition.body,)
    yield from _section(
        "Definitions", _code(*(texts[it] for it in definitions_beneath(*terms) if it in texts))
    )


def verdict_and_trust(run: Verification) -> Iterator[Block]:
    """The verdict on a run's one statement, and all that it trusts."""
    (result,), results = run, run.by_key
    yield from _section("Verdict", verdict(result))
    width = max(map(len, result.depends_on), default=0)
    yield from _section("Depends on", (headline(results[key], width=width) for key in result.cites))
    yield from _section("Trusts", map(Line, _trusted(result, results)))


def _trusted(result: Result, results: dict[str, Result]) -> Iterator[str]:
    if result.status == "refuted":
        solver = result.counterexample and result.counterexample.used_oracle
        yield "the exact evaluator" + (", and the search for a quantifier that it left" if solver else "")
        return
    trusted = trust(result, results)
    if trusted.by_kernel:
        yield "the kernel, and z3 for its solver steps"
    lists = {"the kernel's axioms": trusted.axioms, "the search, for": trusted.by_search}
    for status in ("assumed", "unknown", "vacuous", "checked", "conditional", "proved"):
        lists[f"{status} statements"] = tuple(it.name for it in trusted.statements if it.status == status)
    for label, names in lists.items():
        yield from wrap(f"{label}: {', '.join(names)}", _WIDTH, subsequent_indent="  ") if names else ()
