"""Patterns, which name a value or its components in a `lambda`, a `for` or a `let`."""

from collections.abc import Iterator

from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN, is_known
from symnfl.frontend.context import Context
from symnfl.frontend.type_expressions import read_type
from symnfl.logic.build import component
from symnfl.logic.terms import BinderName, Term
from symnfl.logic.types import Product, Type, erase


def pattern_names(pattern: s.Pattern) -> BinderName:
    return pattern.target if isinstance(pattern.target, str) else tuple(map(pattern_names, pattern.target))


def pattern_type(context: Context, pattern: s.Pattern, guess: Type) -> Type:
    if pattern.annotation:
        return read_type(context, pattern.annotation)
    if isinstance(pattern.target, str):
        return guess
    guesses = component_types(guess, len(pattern.target))
    found = Product(tuple([pattern_type(context, p, guesses[i]) for i, p in enumerate(pattern.target)]))
    return found if is_known(found) or not is_known(guess) else guess


def bind(context: Context, pattern: s.Pattern, value: Term) -> dict[str, Term]:
    """What each name of a pattern stands for."""
    names: dict[str, Term] = {}
    for leaf, name, part in _leaves(context, pattern, value):
        if name in names:
            raise context.error(leaf, f"`{name}` is declared twice", "rename one of them")
        if name != "_":
            names[name] = part
            context.note_binder(leaf, name, part)
    return names


def _leaves(context: Context, pattern: s.Pattern, value: Term) -> Iterator[tuple[s.Pattern, str, Term]]:
    if pattern.annotation:
        declared = read_type(context, pattern.annotation)
        if erase(declared) != value.type:
            raise context.error(pattern, f"this has type {value.type}, not the one written")
        context.annotations.declare(pattern, value, declared)
    if isinstance(pattern.target, str):
        yield pattern, pattern.target, value
        return
    if not isinstance(value.type, Product) or len(value.type.items) != len(pattern.target):
        hint = "write `lambda x: lambda y: ...` for `A -> B -> C`, and `for x in A for y in B` for two types"
        message = f"a value of type {value.type} cannot be split into {len(pattern.target)} parts"
        raise context.error(pattern, message, "" if isinstance(value.type, Product) else hint)
    for i, part in enumerate(pattern.target):
        yield from _leaves(context, part, component(value, i))


def let(context: Context, node: s.Let) -> dict[str, Term]:
    written = node.annotation and read_type(context, node.annotation)
    declared = written or pattern_type(context, node.pattern, UNKNOWN)
    value = context.line(node.value, erase(declared) if is_known(declared) else None)
    names = bind(context, node.pattern, value)
    if written:
        context.annotations.declare(node.pattern if len(names) == 1 else node.value, value, declared)
    return names


def component_types(guess: Type, length: int) -> tuple[Type, ...]:
    return guess.items if isinstance(guess, Product) and len(guess.items) == length else (UNKNOWN,) * length
