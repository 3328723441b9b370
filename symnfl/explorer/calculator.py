"""The exact value of an expression: alone, or within a counterexample."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.values import Value
from symnfl.explorer.frames import parse_within
from symnfl.explorer.given_values import parse_with_values
from symnfl.explorer.worker_session import WorkerSession
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.loader import Loader, Module, library_folder
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import Type


def scope_of(imports: Iterable[str | os.PathLike[str]]) -> Module | None:
    """A module that imports these files, or bundled modules given by name."""
    loader, modules = Loader(), []
    for given in imports:
        path = Path(os.path.expanduser(given))
        named = path.suffix == "" and not path.is_file()
        choices = [path.with_suffix(".nfl"), library_folder() / f"{path}.nfl"] if named and path.name else []
        modules.append(loader.load(next((c for c in choices if c.is_file()), path)))
    if len(modules) <= 1:
        return modules[0] if modules else None
    return Module(Source("<imports>", "<imports>", ""), list(dict.fromkeys(modules)))


def value_of(
    text: str, module: Module | None, session: WorkerSession, values: Mapping[str, object] = {}
) -> tuple[Value, Type, tuple[str, ...]]:
    """The value, its type, and the fallbacks that it rests on; or `Undecided`."""
    return _traced(parse_with_values(text, module, values), Evaluator(oracle=session.oracle))


def value_within(
    text: str, module: Module, statement: Statement, instance: Instance, session: WorkerSession
) -> tuple[Value, Type, tuple[str, ...]]:
    sized = Sized(statement, instance.sizes)
    term = parse_within(text, module, sized)
    return _traced(term, sized.evaluator(sized.values(instance, session.oracle), session.oracle))


def _traced(term: Term, evaluator: Evaluator) -> tuple[Value, Type, tuple[str, ...]]:
    value, grounds = evaluator.traced(term)
    return value, term.type, grounds.fallbacks
