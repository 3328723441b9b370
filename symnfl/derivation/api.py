"""`symnfl.derive`."""

import os
from collections.abc import Iterable, Mapping

from symnfl import arguments
from symnfl.derivation.deriver import derived
from symnfl.derivation.question import Question
from symnfl.derivation.result import Derivation
from symnfl.errors import InputError
from symnfl.explorer.api import Source
from symnfl.explorer.calculator import scope_of
from symnfl.explorer.python_values import to_text
from symnfl.explorer.worker_session import DEFAULT_TIMEOUT, WorkerSession
from symnfl.registry.lookup import find_definition


def derive(
    source: Source,
    name: str | None = None,
    *,
    variables: Mapping[str, str] | None = None,
    types: str | Iterable[str] = (),
    imports: Source | Iterable[Source] = (),
    sizes: Mapping[str, int] | None = None,
    values: Mapping[str, object] | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    cache: bool = True,
) -> Derivation:
    """Find a formula and verify it. The options are those of `symnfl derive`; `values` is its `--with`.

    `source` is the name of a bundled definition; or a file or a string of definitions, and then a `name`;
    or an expression, which sees its `variables`, such as `{"n": "Nat"}`, the type variables `types`, and
    `imports`. Bad input raises `InputError`.
    """
    typed = {
        key: arguments.text(it, f"the type of {key}")
        for key, it in arguments.by_name(variables, "variables").items()
    }
    type_names, files = arguments.texts(types, "types"), arguments.several(imports)
    name = arguments.optional_text(name, "name")
    if variables is not None or type_names or files or name is None and _is_expression(source):
        if name is not None:
            raise InputError("variables, types and imports go with an expression, which takes no name")
        module = scope_of(arguments.path(file, "imports") for file in files)
        question = Question.of_expression(arguments.text(source, "source"), typed, type_names, module)
    elif isinstance(source, str) and source.isidentifier() and name is None:
        question = Question.of_definition(*find_definition(source))
    else:
        where = f"{source}\n" if _is_text(source) else arguments.path(source, "source")
        question = Question.of_definition(*find_definition(name, where))
    declared = {parameter.name: parameter.declared for parameter in question.frame.parameters}
    texts = {key: to_text(it, declared.get(key)) for key, it in arguments.by_name(values, "values").items()}
    question = question.narrowed(arguments.sizes(sizes, "sizes"), texts)
    with WorkerSession(arguments.seconds(timeout)) as session:
        return derived(question, session, cache=arguments.flag(cache, "cache"))


def _is_text(source: object) -> bool:
    """A definition, unlike a statement, may take one line."""
    return isinstance(source, str) and ("\n" in source or source.lstrip().startswith("def "))


def _is_expression(source: object) -> bool:
    if not isinstance(source, str) or _is_text(source) or source.isidentifier():
        return False
    return not source.lower().endswith(".nfl") and not os.path.lexists(source)
