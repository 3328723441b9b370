"""`symnfl.explore` and `symnfl.evaluate`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from symnfl import arguments
from symnfl.explorer.calculator import scope_of, value_of
from symnfl.explorer.exploration import Exploration, Request, carry_out, objective_of
from symnfl.explorer.explorer import Explorer
from symnfl.explorer.frames import Narrowing
from symnfl.explorer.python_values import to_python, to_text
from symnfl.explorer.worker_session import DEFAULT_TIMEOUT, WorkerSession
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import Statement
from symnfl.registry.lookup import find_statement, is_text

Source = str | os.PathLike[str]


def explore(
    source: Source,
    name: str | None = None,
    *,
    count: int | None = None,
    sizes: Mapping[str, int] | None = None,
    where: str | Iterable[str] = (),
    values: Mapping[str, object] | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    map: bool = False,
    unused: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Exploration:
    """Find and explain counterexamples. The options are those of `symnfl explore`; `values` is its `--with`.

    `source` is the name of a bundled statement, or a file or a string of statements and then a `name`, which
    a source with only one statement does not need. Bad input raises `InputError`.
    """
    objective, direction = objective_of(
        arguments.optional_text(maximize, "maximize"), arguments.optional_text(minimize, "minimize")
    )
    count = None if count is None else arguments.integer(count, "count")
    request = Request(count, direction, arguments.flag(map, "map"), arguments.flag(unused, "unused"))
    module, statement = _statement(source, arguments.optional_text(name, "name"))
    declared = {parameter.name: parameter.declared for parameter in statement.parameters}
    given = arguments.by_name(values, "values")
    texts = {key: to_text(value, declared.get(key)) for key, value in given.items()}
    narrowing = Narrowing(arguments.sizes(sizes, "sizes"), texts, arguments.texts(where, "where"), objective)
    with WorkerSession(arguments.seconds(timeout)) as session:
        return Exploration(carry_out(request, Explorer(module, statement, narrowing, session)))


def _statement(source: Source, name: str | None) -> tuple[Module, Statement]:
    if is_text(source):
        return find_statement(name, str(source))
    if isinstance(source, str) and source.isidentifier() and name is None:
        return find_statement(source)
    return find_statement(name, arguments.path(source, "source"))


def evaluate(
    expression: str,
    values: Mapping[str, object] | None = None,
    *,
    imports: Source | Iterable[Source] = (),
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Any:
    """The exact value of an expression, which sees `values` and the definitions of `imports`.

    A `Real` comes as a `Fraction`, or as an `Expression` if it is irrational. A sequence or a function on
    `Fin` is a list, and another function a dict. Raises `InputError`, or `Undecided` rather than guess.
    """
    module = scope_of(arguments.path(file, "imports") for file in arguments.several(imports))
    given = arguments.by_name(values, "values")
    with WorkerSession(arguments.seconds(timeout)) as session:
        value, type_, _ = value_of(arguments.text(expression, "expression"), module, session, given)
    return to_python(value, type_)
