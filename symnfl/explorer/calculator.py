"""The exact value of an expression: alone, or within a counterexample."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from symnfl.errors import InputError
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.values import Value
from symnfl.explorer.frames import parse_within
from symnfl.explorer.python_values import to_text, untyped_key
from symnfl.explorer.worker_session import WorkerSession
from symnfl.frontend.diagnostics import NeedsContext, Source
from symnfl.frontend.loader import Loader, Module, library_folder, parse_expression
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Type


def scope_of(imports: Iterable[str | os.PathLike[str]]) -> Module | None:
    """A module that imports these files, or bundled modules given by name."""
    loader, modules = Loader(), []
    for given in imports:
        path = Path(given).expanduser()
        named = path.suffix == "" and not path.is_file()
        choices = [path.with_suffix(".nfl"), library_folder() / f"{path}.nfl"] if named and path.name else []
        modules.append(loader.load(next((c for c in choices if c.is_file()), path)))
    if len(modules) <= 1:
        return modules[0] if modules else None
    return Module(Source("<imports>", "<imports>", ""), list(dict.fromkeys(modules)))


def bound_names(values: Mapping[str, object], module: Module | None) -> dict[str, Term]:
    names: dict[str, Term] = {}
    for name, value in values.items():
        try:
            try:
                names[name] = parse_expression(to_text(value), module, names=names)
            except NeedsContext:
                type_ = _likely_type(value)
                names[name] = parse_expression(to_text(value, type_), module, names=names, expected=type_)
        except InputError as error:
            raise InputError(f"In the value of {name}:\n{error}") from None
    return names


def _likely_type(value: object) -> Type | None:
    """A table needs its type from somewhere."""
    if isinstance(value, Mapping) and value:
        key = next(iter(value))
        domain, result = _likely_type(untyped_key(key)), _likely_type(list(value.values()))
        return Function(domain, result.result) if domain and isinstance(result, Function) else None
    if isinstance(value, list | tuple) and value:
        items = [type_ for item in value if (type_ := _likely_type(item))]
        if len(items) < len(value):
            return None
        if isinstance(value, tuple) and len(items) > 1:
            return Product(tuple(items))
        return Function(Fin(len(items)), REAL if REAL in items else items[0])
    if isinstance(value, str | Mapping | list | tuple):
        return None
    return BOOL if isinstance(value, bool) else INT if isinstance(value, int) else REAL


def value_of(
    text: str, module: Module | None, session: WorkerSession, names: Mapping[str, Term] = {}
) -> tuple[Value, Type, tuple[str, ...]]:
    """The value, its type, and the fallbacks that it rests on; or `Undecided`."""
    return _traced(parse_expression(text, module, names=names), Evaluator(oracle=session.oracle))


def value_within(
    text: str, module: Module, statement: Statement, instance: Instance, session: WorkerSession
) -> tuple[Value, Type, tuple[str, ...]]:
    sized = Sized(statement, instance.sizes)
    term = parse_within(text, module, sized)
    return _traced(term, sized.evaluator(sized.values(instance, session.oracle), session.oracle))


def _traced(term: Term, evaluator: Evaluator) -> tuple[Value, Type, tuple[str, ...]]:
    value, grounds = evaluator.traced(term)
    return value, term.type, grounds.fallbacks
