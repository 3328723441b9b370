"""How much Coq must be told about each type that a definition or an axiom is taken at."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from symnfl.logic.terms import Definition, Term, domain_of, subterms
from symnfl.logic.types import Function, Product, Type, TypeVariable, type_variables


class Need(IntEnum):
    TYPE = 0
    DEFAULT = 1  # the type and its default value
    FINITE = 2


@lru_cache(maxsize=1 << 10)
def needs_of(definition: Definition) -> tuple[Need, ...]:
    """Only an abbreviation may be taken at an infinite type."""
    if definition.is_abbreviation:
        return least_needs(definition.body, definition.type_parameters)
    return (Need.FINITE,) * len(definition.type_parameters)


def least_needs(term: Term, parameters: Sequence[TypeVariable]) -> tuple[Need, ...]:
    uses = [use for t in subterms(term) for use in _uses(t)]
    return tuple(max((need for used, need in uses if used == it), default=Need.TYPE) for it in parameters)


def _uses(t: Term) -> Iterator[tuple[TypeVariable, Need]]:
    match t.op:
        case "card":
            yield from _within(t.data, Need.FINITE)
        case "index":
            yield from _within(t.args[0].type, Need.FINITE)
        case "sequences":
            yield from _within(domain_of(t), Need.FINITE)
        case "default" | "at" | "table" | "argmin" | "argmax":
            yield from _within(t.type, Need.DEFAULT)
        case "def":
            for type_, need in zip(t.data[1], needs_of(t.data[0]), strict=True):
                yield from _within(type_, need)
    if t.args and t.args[0].op == "universe" and t.op not in ("all", "any"):
        yield from _within(domain_of(t.args[0]), Need.FINITE)


def _within(type_: Type, need: Need) -> Iterator[tuple[TypeVariable, Need]]:
    return ((variable, need) for variable in type_variables(type_))


def parameter_types(definition: Definition) -> tuple[Type, ...]:
    """In Coq it takes its arguments one by one, not as a tuple."""
    if definition.body.op != "lambda":
        return ()
    assert isinstance(definition.body.type, Function)
    domain = definition.body.type.domain
    return domain.items if isinstance(domain, Product) else (domain,)
