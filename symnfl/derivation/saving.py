"""A formula as a `.nfl` file that needs only the bundled library."""

from pathlib import Path
from textwrap import fill

from symnfl.derivation.question import Question
from symnfl.explorer.copying import Copier, unused
from symnfl.frontend.loader import with_imports
from symnfl.logic.printer import show
from symnfl.registry.results import Result


def as_source(question: Question, formula: str, verdict: Result) -> str:
    """The user's own definitions are copied, so that the file can be moved."""
    statement = question.statement(formula)
    own = [it for it in with_imports(question.module) if not it.bundled]
    named = (it for module in (*own, question.module) for it in (*module.imports, module))
    imports = [it for it in dict.fromkeys(named) if it.bundled]
    copier = Copier([entry.definition for module in imports for entry in module.definitions])
    copier.taken |= {*(it.name for it in statement.parameters), *map(str, statement.type_parameters)}
    claim = show(copier.copied(statement.claims[0]))
    hypotheses = [f"    assume {show(copier.copied(it))}" for it in statement.hypotheses]
    types = ", ".join(it.name for it in statement.type_parameters)
    parameters = ", ".join(f"{it.name}: {it.declared}" for it in statement.parameters)
    kind = "theorem" if verdict.status == "proved" else "conjecture"
    head = f"{kind} {unused(statement.name, copier.taken)}"
    head += f"[{types}]" * bool(types) + f"({parameters})" * bool(parameters) + ":"
    lines = [head, *hypotheses, f"    show {claim}", _proof(verdict)]
    names = dict.fromkeys(Path(module.file).stem for module in imports)
    parts = [f'"""A formula for {question.name}."""', "\n".join(f"import {name}" for name in names)]
    return "\n\n".join(filter(None, [*parts, *copier.definitions, "\n".join(lines)])) + "\n"


def _proof(verdict: Result) -> str:
    if verdict.found_proof:
        return verdict.found_proof
    if verdict.status != "proved":
        note = f"No proof was found. It is checked {verdict.summary}."
    elif verdict.engine == "search":
        note = f"It has no open size, and is proved {verdict.summary}."
    else:
        note = "Its proof needs no written step: the automation finds it"
        note += f", from {', '.join(verdict.depends_on)}." if verdict.depends_on else "."
    return fill(note, 100, initial_indent="    # ", subsequent_indent="    # ")
