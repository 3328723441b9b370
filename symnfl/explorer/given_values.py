"""Python values as names in an expression. Like a literal, each takes its type from where it is used."""

from collections.abc import Mapping, Set
from contextlib import suppress
from functools import cache, partial
from numbers import Integral

from symnfl.arguments import plain
from symnfl.errors import InputError
from symnfl.explorer.python_values import Entries, to_text, untyped_key
from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN, merge_guesses
from symnfl.frontend.diagnostics import BadInput, NeedsContext, Source
from symnfl.frontend.loader import Module, parse_expression
from symnfl.frontend.names import Given
from symnfl.frontend.parser import parse_lone_expression
from symnfl.limits import FIN_SIZE
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type


def parse_with_values(text: str, module: Module | None, values: Mapping[str, object]) -> Term:
    with suppress(NeedsContext):
        return parse_expression(text, module, names=_names(values, module, UNKNOWN))
    # No use says what an empty list holds, as in `len(s)`; or the text is a bare table, as `verify` gives.
    return _typed(text, module, _names(values, module, INT), INT, UNKNOWN)


def _names(values: Mapping[str, object], module: Module | None, if_empty: Type) -> dict[str, Given]:
    names: dict[str, Given] = {}
    for name, value in values.items():
        names[name] = Given(cache(partial(_typed, value, module, dict(names), if_empty)))
        try:
            with suppress(NeedsContext):  # a use may give the type
                names[name].at(UNKNOWN)
        except InputError as error:
            raise InputError(f"In the value of {name}:\n{error}") from None
    return names


def _typed(
    value: object, module: Module | None, names: dict[str, Given], if_empty: Type, guess: Type
) -> Term:
    """At the guess if the value fits it, and else at a type that the value suggests."""

    def at(type_: Type) -> Term:
        return parse_expression(to_text(value, type_, exact_reals=True), module, names=names, guess=type_)

    if isinstance(value, Set) and not isinstance(guess, Function):
        guess = Function(guess, BOOL)  # in `D(S)`, the guess is for an element
    with suppress(BadInput):
        return at(guess)
    if guess != UNKNOWN:
        # A definition's type variables stand for finite types, where integer keys are elements.
        with suppress(BadInput):
            return at(merge_guesses(guess, _likely_type([value], if_empty, finite=True)))
    return at(_likely_type([value], if_empty, finite=False))


class _Pairs(list[tuple[object, object]]):
    """The entries of a table or a set."""


def _outline(value: object) -> object:
    """The outermost part of a value, alike whether it was given as Python's or as text."""
    match value := plain(value):
        case str():
            return _outline(parse_lone_expression(Source("<expression>", "<expression>", value)))
        case Entries() if value.type:
            return value
        case Mapping():
            return _Pairs((untyped_key(key), entry) for key, entry in value.items())
        case s.Table():
            return _Pairs(value.entries)
        case Set() | s.Set():
            return _Pairs((item, True) for item in (value.items if isinstance(value, s.Set) else value))
        case s.List():
            return list(value.items)
        case s.Tuple():
            return value.items
        case s.Truth():
            return value.value
        case s.Number():
            return int(value.value) if value.is_integer else value.value
    return value


def _likely_type(values: list[object], if_empty: Type, *, finite: bool, as_key: bool = False) -> Type:
    """One type for all these values, as far as they show it."""
    values = list(map(_outline, values))
    inside = partial(_likely_type, if_empty=if_empty, finite=finite, as_key=as_key)
    if known := [value.type for value in values if isinstance(value, Entries) and value.type]:
        return known[0]
    if tables := [value for value in values if isinstance(value, _Pairs)]:
        pairs = [pair for table in tables for pair in table]
        return Function(inside([key for key, _ in pairs], as_key=True), inside([entry for _, entry in pairs]))
    if rows := [value for value in values if isinstance(value, list | tuple)]:
        entries, (length, *others) = [entry for row in rows for entry in row], {len(row) for row in rows}
        if others or not length:
            return Seq(inside(entries))
        if isinstance(rows[0], tuple) and length > 1:
            return Product(tuple(inside(list(column)) for column in zip(*rows, strict=True)))
        return Function(Fin(length), inside(entries))
    if not values or any(isinstance(value, s.Expression) for value in values):
        return UNKNOWN if values else if_empty
    integers = [int(value) for value in values if isinstance(value, Integral)]
    if len(integers) < len(values):
        return REAL
    if all(isinstance(value, bool) for value in values):
        return BOOL
    are_elements = finite and as_key and 0 <= min(integers) <= max(integers) < FIN_SIZE
    return Fin(max(integers) + 1) if are_elements else INT
