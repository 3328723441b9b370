"""Python values as names in an expression. Like a literal, each takes its type from where it is used."""

from collections.abc import Mapping
from functools import cache, partial
from numbers import Integral

from symnfl.arguments import plain
from symnfl.errors import InputError
from symnfl.explorer.python_values import Entries, to_text, untyped_key
from symnfl.frontend.coercion import UNKNOWN, merge_guesses
from symnfl.frontend.diagnostics import BadInput, NeedsContext
from symnfl.frontend.loader import Module, parse_expression
from symnfl.frontend.names import Given
from symnfl.limits import FIN_SIZE
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type


def bound_names(values: Mapping[str, object], module: Module | None) -> dict[str, Given]:
    names: dict[str, Given] = {}
    for name, value in values.items():
        names[name] = Given(cache(partial(_typed, value, module, dict(names))))
        try:
            names[name].at(UNKNOWN)
        except NeedsContext:
            pass  # a use may give the type
        except InputError as error:
            raise InputError(f"In the value of {name}:\n{error}") from None
    return names


def _typed(value: object, module: Module | None, names: Mapping[str, Given], guess: Type) -> Term:
    """At the guess if the value fits it, and else at a type that the value suggests."""

    def at(type_: Type) -> Term:
        return parse_expression(to_text(value, type_, exact_reals=True), module, names=names, guess=type_)

    # A definition's type variables stand for finite types, where integer keys are elements.
    likely = _likely_type([value], elements=guess != UNKNOWN)
    for type_ in (guess, merge_guesses(guess, likely), likely):
        try:
            return at(type_)
        except BadInput:
            continue
    return at(_likely_type([value], elements=False))


def _likely_type(values: list[object], *, elements: bool, as_key: bool = False) -> Type:
    """One type for all these values, as far as they show it."""
    values = [plain(value) for value in values]
    inside = partial(_likely_type, elements=elements, as_key=as_key)
    if known := [value.type for value in values if isinstance(value, Entries) and value.type]:
        return known[0]
    tables = [value for value in values if isinstance(value, Mapping)]
    rows = [value for value in values if isinstance(value, list | tuple)]
    integers = [int(value) for value in values if isinstance(value, Integral)]
    if tables:
        keys = [untyped_key(key) for table in tables for key in table]
        return Function(inside(keys, as_key=True), inside([v for table in tables for v in table.values()]))
    if rows:
        entries, (length, *others) = [entry for row in rows for entry in row], {len(row) for row in rows}
        if others or not length:
            return Seq(inside(entries))
        if isinstance(rows[0], tuple) and length > 1:
            return Product(tuple(inside(list(column)) for column in zip(*rows, strict=True)))
        return Function(Fin(length), inside(entries))
    if not values or any(isinstance(value, str) for value in values):
        return UNKNOWN
    if len(integers) < len(values):
        return REAL
    if all(isinstance(value, bool) for value in values):
        return BOOL
    are_elements = elements and as_key and 0 <= min(integers) <= max(integers) < FIN_SIZE
    return Fin(max(integers) + 1) if are_elements else INT
