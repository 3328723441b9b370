"""Bound variables' values, the functions that hold them, and the way back from both to closed terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symnfl.exact.limits import spend
from symnfl.exact.provenance import WHOLE, Read
from symnfl.exact.values import Rule, Table, Value, to_term
from symnfl.logic.terms import Term, transform
from symnfl.logic.types import Function


class Scope:
    """The innermost bound variable's value, and the terms already evaluated that need none further in."""

    __slots__ = ("known", "outer", "value")

    def __init__(self, value: Value, outer: Scope | None) -> None:
        self.value = value
        self.outer: Scope = outer or self
        self.known: dict[Term, tuple[Value, list[Any]]] = {}


class Closure(Rule):
    __slots__ = ("function", "known", "scope", "table", "variables")

    def __init__(self, function: Term, scope: Scope, variables: Mapping[Term, Value]) -> None:
        self.function, self.scope, self.variables = function, scope, variables
        self.known: dict[Value, tuple[Value, list[Any]]] = {}
        self.table: tuple[Table, list[Any]] | None = None

    def term(self) -> Term:
        return close(self.function, self.scope, self.variables)


class Watched(Rule):
    """A function whose applications are noted."""

    __slots__ = ("function", "name", "notes", "path", "type")

    def __init__(self, function: Value, type_: Function, read: Read, notes: list[Any]) -> None:
        self.function, self.type, self.notes = function, type_, notes
        self.name, self.path = read

    def whole(self) -> Value:
        self.notes.append(Read(self.name, (*self.path, WHOLE)))
        return self.function

    def term(self) -> Term:
        return to_term(self.whole(), self.type)


def close(term: Term, scope: Scope, variables: Mapping[Term, Value]) -> Term:
    """The term with the values of its variables, bound and free, written in."""

    def value(t: Term, binders: int) -> Term | None:
        if t.loose <= binders and not t.free:
            return t
        spend(20)
        if t.op != "bound":
            return to_term(variables[t], t.type) if t.op == "var" else None
        holder = scope
        for _ in range(t.data - binders):
            holder = holder.outer
        return to_term(holder.value, t.type)

    return transform(term, value)
