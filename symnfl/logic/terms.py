"""Immutable typed terms: what every engine reads.

Terms are well typed by construction and hash-consed, so `is` decides equality up to the names of bound
variables. Only `lambda` binds. A bound variable is a de Bruijn index and a free one has a name (the locally
nameless representation), so substitution cannot capture. Terms share subterms:
walk them with `subterms` or `transform`, never as trees.

    op                          args                data
    var                                             (name, serial); a parameter's serial is 0
    bound                                           de Bruijn index
    def                                             (Definition, type arguments): see `unfold`
    self                                            type arguments; a definition within its own body
    bool, number, element                           bool, Fraction, position in a `Fin`
    default                                         0, False, element 0, [], or these pointwise
    card                                            a finite type
    lambda                      body
    apply                       function, argument  several arguments are one tuple
    project                     tuple               position
    table                       key, value, ...     the first matching key counts; else `default`
    if                          condition, a, b
    sum, prod, min, max, all,   domain, filter,     `[e for ...]` is the `concat` of the lists `[e]`
    any, argmin, argmax, concat body
    universe, range, entries,   (), (a, b), (s,),   the domains: a type, range(a, b), a sequence's
    sequences                   (n,)                entries, all sequences of length n

`signatures` lists the rest. `iff` is `eq`, and `lesser` and `greater` are the two-argument min and max.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from symnfl.logic.signatures import IllTyped, Op, result_type
from symnfl.logic.types import INT, Function, Type, TypeVariable, is_finite, substitute_type, type_variables

# What to call a lambda's variable when printing: a name, or names for a tuple's components.
BinderName = str | tuple["BinderName", ...]


class Term:
    __slots__ = (
        "__weakref__",
        "args",
        "data",
        "depth",
        "fingerprint",
        "free",
        "binder_name",
        "loose",
        "op",
        "type",
    )
    op: Op
    args: tuple[Term, ...]
    data: Any
    type: Type
    binder_name: BinderName
    free: frozenset[Term]
    loose: int  # how many enclosing lambdas it needs; 0 for a term that stands alone
    depth: int
    fingerprint: int  # the same in every process, so that sorting by it is repeatable

    def __new__(cls) -> Term:
        raise TypeError("terms are built by make()")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.data, self.type, self.binder_name)

    def __repr__(self) -> str:
        data = "" if self.data is None else f" {self.data}"
        return f"<{self.op}{data}: {self.type}>"


_TERMS: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_NO_VARIABLES: frozenset[Term] = frozenset()
_TYPE_IS_GIVEN = frozenset(
    {"var", "bound", "def", "self", "number", "element", "default", "lambda", "list", "table"}
    | {"universe", "sequences"}
)


def _intern(
    op: Op, args: tuple[Term, ...], data: Any, given: Type | None, binder_name: BinderName = "x"
) -> Term:
    key = (op, args, data, given if op in _TYPE_IS_GIVEN else None)
    term = _TERMS.get(key)
    if term is None:
        free, loose, depth = _NO_VARIABLES, 0, 0
        for arg in args:
            free = free if arg.free <= free else free | arg.free
            loose = arg.loose if arg.loose > loose else loose
            depth = arg.depth if arg.depth > depth else depth
        label = f"{op} {key[3]}" if data is None else f"{op} {key[3]} {_label(op, data)}"
        term, set_field = object.__new__(Term), object.__setattr__
        set_field(term, "type", result_type(op, args, data, given))
        set_field(term, "op", op)
        set_field(term, "args", args)
        set_field(term, "data", data)
        set_field(term, "binder_name", binder_name)
        set_field(term, "free", frozenset([term]) if op == "var" else free)
        set_field(term, "loose", data + 1 if op == "bound" else loose - (op == "lambda" and loose > 0))
        set_field(term, "depth", depth + 1)
        set_field(term, "fingerprint", hash((zlib.crc32(label.encode()), *[it.fingerprint for it in args])))
        _TERMS[key] = term
    return term


def _label(op: Op, data: Any) -> str:
    # Python refuses to print very long integers in decimal.
    return f"{data.numerator:x}/{data.denominator:x}" if op == "number" else str(data)


def make(op: Op, *args: Term, data: Any = None, type: Type | None = None) -> Term:
    """A term, or `IllTyped`. Lambdas come from `lam`, and definitions' names from `reference`."""
    if op in ("lambda", "bound", "def"):
        raise IllTyped(f"a {op} term is not built directly")
    return _intern(op, args, data, type)


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """The term with other arguments of the same types."""

    def checked(t: Term, binders: int) -> Term | None:
        if t.op == "bound" and t.data == binders and t.type != domain_of(term):
            raise IllTyped(f"a lambda on {domain_of(term)} cannot bind a variable of type {t.type}")
        return t if t.loose <= binders else None

    if term.op == "lambda" and args != term.args:
        transform(args[0], checked, _rebuild)
    return _rebuild(term, args)


def _rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    return term if args == term.args else _intern(term.op, args, term.data, term.type, term.binder_name)


def variable(name: str, type: Type, serial: int = 0) -> Term:
    return _intern("var", (), (name, serial), type)


def fresh_variable(name: str, type: Type, *avoiding: Term) -> Term:
    taken = (free.data[1] for term in avoiding for free in term.free)
    return variable(name, type, max(taken, default=0) + 1)


def transform(
    term: Term,
    replace: Callable[[Term, int], Term | None],
    build: Callable[[Term, tuple[Term, ...]], Term] = rebuild,
) -> Term:
    """Map over a term, visiting a shared subterm once for each number of lambdas around it.

    From the top down, `replace(subterm, binders)` gives what takes a subterm's place, or `None` to go into
    it; `build(subterm, arguments)` then puts it together from its new arguments. `binders` counts the lambdas
    entered. A subterm that is `loose` holds their variables, and has no meaning outside them.
    """
    memo: dict[tuple[Term, int], Term] = {}

    def visit(t: Term, binders: int) -> Term:
        new = memo.get((t, binders))
        if new is None:
            inner = binders + (t.op == "lambda")
            new = memo[t, binders] = replace(t, binders) or build(t, tuple([visit(a, inner) for a in t.args]))
        return new

    result = visit(term, 0)
    memo.clear()  # `visit` refers to itself, so the memo would wait for the garbage collector
    return result


def lam(var: Term, body: Term, binder_name: BinderName | None = None) -> Term:
    """The function that takes `var` to `body`."""
    if var.op != "var" or body.loose:
        raise IllTyped("a lambda binds a variable in a term that stands alone")

    def bound(t: Term, binders: int) -> Term | None:
        return _intern("bound", (), binders, var.type) if t is var else None if var in t.free else t

    closed = transform(body, bound, _rebuild)
    return _intern("lambda", (closed,), None, Function(var.type, body.type), binder_name or var.data[0])


@lru_cache(maxsize=1 << 16)
def instantiate(function: Term, argument: Term) -> Term:
    """A lambda's body at an argument. Both must stand alone."""
    if function.op != "lambda" or function.loose or argument.loose or domain_of(function) != argument.type:
        raise IllTyped(f"{function.type} cannot take {argument.type}")
    body = function.args[0]
    return transform(body, lambda t, k: t if t.loose <= k else None if t.args else argument, _rebuild)


def open_lambda(function: Term, *avoiding: Term) -> tuple[Term, Term]:
    """A fresh variable, and the lambda's body at it."""
    name = function.binder_name if isinstance(function.binder_name, str) else "p"
    var = fresh_variable(name, domain_of(function), function, *avoiding)
    return var, instantiate(function, var)


def domain_of(function: Term) -> Type:
    if not isinstance(function.type, Function):
        raise IllTyped(f"{function.type} is not a function type")
    return function.type.domain


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once."""
    if any(var.op != "var" or value.loose or var.type != value.type for var, value in values.items()):
        raise IllTyped("a variable is replaced by a term of its type that stands alone")
    return transform(term, lambda t, _: t if t.free.isdisjoint(values) else values.get(t), _rebuild)


def substitute_types(
    term: Term, types: Mapping[TypeVariable, Type], within: Definition | None = None
) -> Term:
    """Replace type variables by types, and `self` by the definition `within`.

    An infinite type is refused only where an operator needs a finite one. A true statement may become false.
    """

    def retyped(t: Term, args: tuple[Term, ...]) -> Term:
        op, data = t.op, t.data
        if op == "card":
            data = substitute_type(data, types)
        elif op == "def":
            data = (data[0], tuple(substitute_type(a, types) for a in data[1]))
        elif op == "self":
            data = tuple(substitute_type(a, types) for a in data)
            op, data = ("def", (within, data)) if within else (op, data)
        return _intern(op, args, data, substitute_type(t.type, types), t.binder_name)

    return transform(term, lambda _t, _binders: None, retyped)


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, loose ones too. Definitions are not entered."""
    seen: set[Term] = set()
    waiting = list(reversed(roots))
    while waiting:
        term = waiting.pop()
        if term not in seen:
            seen.add(term)
            yield term
            waiting.extend(reversed(term.args))


def definitions_in(*roots: Term) -> list[Definition]:
    """The definitions that the terms name directly, in order of appearance, without the abbreviations."""
    named = dict.fromkeys(t.data[0] for t in subterms(*roots) if t.op == "def")
    return [definition for definition in named if not definition.is_abbreviation]


def type_variables_in(*roots: Term) -> set[TypeVariable]:
    types: set[Type] = set()
    for t in subterms(*roots):
        types.add(t.type)
        if t.op == "card":
            types.add(t.data)
        elif t.op in ("def", "self"):
            types.update(t.data[1] if t.op == "def" else t.data)
    return {var for type_ in types for var in type_variables(type_)}


@dataclass(frozen=True)
class Definition:
    """A name for a closed term. Building one checks that its recursion, if any, ends."""

    name: str
    type_parameters: tuple[TypeVariable, ...]
    body: Term
    file: str = ""
    # Part of the language's notation: always unfolded, and usable at any types at which it is well typed.
    is_abbreviation: bool = False
    recursive: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        if self.body.free or self.body.loose or type_variables_in(self.body) - set(self.type_parameters):
            raise IllTyped(f"the definition of {self.name} is not closed")
        calls = [t for t in subterms(self.body) if t.op == "self"]
        object.__setattr__(self, "recursive", bool(calls))
        if (
            any(call.type != self.type_at(call.data) for call in calls)
            or calls
            and not _counts_down(self.body)
        ):
            raise IllTyped(f"{self.name} must be `base if n <= 0 else step`, and call itself with n - 1")

    def __repr__(self) -> str:
        return self.name

    def type_at(self, type_arguments: tuple[Type, ...]) -> Type:
        allowed = self.is_abbreviation and not self.recursive or all(map(is_finite, type_arguments))
        if len(type_arguments) != len(self.type_parameters) or not allowed:
            raise IllTyped(f"{self.name} takes {len(self.type_parameters)} finite types")
        return substitute_type(self.body.type, dict(zip(self.type_parameters, type_arguments, strict=True)))


def _counts_down(function: Term) -> bool:
    if function.op != "lambda":
        return False
    parameters, body = open_lambda(function)
    if body.op != "if" or body.args[0].op != "le":
        return False
    (counter, zero), base, step = body.args[0].args, body.args[1], body.args[2]
    alone = counter is parameters
    if not (alone or counter.op == "project" and counter.args[0] is parameters) or counter.type != INT:
        return False

    def smaller(argument: Term) -> bool:
        if not alone and argument.op != "tuple":
            return False
        n = argument if alone else argument.args[counter.data]
        return n.op == "sub" and n.args[0] is counter and n.args[1].op == "number" and n.args[1].data == 1

    calls_in_step_only = all(t.op != "self" for t in (step, *subterms(base)))
    uses = [(t, i) for t in subterms(step) for i, arg in enumerate(t.args) if arg.op == "self"]
    calls_shrink = all(t.op == "apply" and i == 0 and smaller(t.args[1]) for t, i in uses)
    return zero.op == "number" and zero.data == 0 and calls_in_step_only and calls_shrink


def reference(definition: Definition, type_arguments: tuple[Type, ...] = ()) -> Term:
    return _intern("def", (), (definition, type_arguments), definition.type_at(type_arguments))


@lru_cache(maxsize=1 << 12)
def unfold(name: Term) -> Term:
    """What a `def` term stands for."""
    definition, type_arguments = name.data
    types = dict(zip(definition.type_parameters, type_arguments, strict=True))
    return substitute_types(definition.body, types, definition)
