"""The operators of the core language, and the one rule that types each."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, Protocol

from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type, erase, is_finite

# fmt: off
Op = Literal[
    "var", "bound", "def", "self", "bool", "number", "element", "default", "card", "index",
    "lambda", "apply", "tuple", "project", "table", "if", "list", "len", "at", "append",
    "not", "and", "or", "implies", "eq", "le", "lt", "ge", "gt", "indicator", "to_real",
    "add", "sub", "mul", "neg", "abs", "lesser", "greater", "div", "mean", "floordiv", "mod", "pow",
    "floor", "ceil", "sqrt", "exp", "log", "binomial", "factorial", "root", "integral",
    "sum", "prod", "min", "max", "argmin", "argmax", "all", "any", "concat",
    "universe", "range", "entries", "sequences",
]
# fmt: on


class Operand(Protocol):
    """As much of a term as its parent's type depends on."""

    op: Op
    data: Any
    type: Type


class IllTyped(Exception):
    """A term that does not type. The elaborator reports users' mistakes before it comes to this."""


# A big operator's arguments are a domain, a filter and a body; the last two are lambdas on its elements.
BIG_OPERATORS: frozenset[Op] = frozenset(
    {"sum", "prod", "min", "max", "argmin", "argmax", "all", "any", "concat"}
)
# A domain is typed as the set of its elements, and stands only as a big operator's first argument.
DOMAINS: frozenset[Op] = frozenset({"universe", "range", "entries", "sequences"})
_LEAVES = frozenset({"number", "element", "def", "var", "bound", "default", "self", "universe"})

_WITH_DATA = frozenset({"var", "bound", "def", "self", "bool", "number", "element", "card", "project"})

_FIXED: dict[Op, tuple[Type, ...]] = {
    "not": (BOOL, BOOL),
    **dict.fromkeys(("and", "or", "implies"), (BOOL, BOOL, BOOL)),
    "indicator": (BOOL, INT),
    "to_real": (INT, REAL),
    # `mean(total, weight)` is `div`, kept apart so that it is printed and explained as a mean.
    **dict.fromkeys(("div", "mean"), (REAL, REAL, REAL)),
    **dict.fromkeys(("floordiv", "mod", "binomial"), (INT, INT, INT)),
    **dict.fromkeys(("floor", "ceil"), (REAL, INT)),
    **dict.fromkeys(("sqrt", "exp", "log"), (REAL, REAL)),
    "factorial": (INT, INT),
    "root": (Seq(REAL), INT, REAL),
    "integral": (Function(REAL, REAL), REAL, REAL, REAL),
    "range": (INT, INT, Function(INT, BOOL)),
}


def result_type(op: Op, args: Sequence[Operand], data: Any, given: Type | None) -> Type:
    """The type of a term. `given` is needed only where the arguments do not determine it."""
    if any(arg.op in DOMAINS for arg in args[op in BIG_OPERATORS :]):
        raise IllTyped("a domain is not a value")
    if data is not None and op not in _WITH_DATA:
        raise IllTyped(f"{op} takes no data")
    if op in BIG_OPERATORS:
        found = _big_operator_type(op, args)
    else:
        found = _operation_type(op, args, data) or _given_type(op, args, data, given)
    if found is None or given not in (None, found):
        raise IllTyped(f"{op} cannot take ({', '.join(str(arg.type) for arg in args)})")
    return found


def _operation_type(op: Op, args: Sequence[Operand], data: Any) -> Type | None:
    types = tuple(arg.type for arg in args)
    if op in _FIXED:
        return _FIXED[op][-1] if types == _FIXED[op][:-1] else None
    match op, types:
        case "add" | "sub" | "mul" | "lesser" | "greater", (a, b) if a == b and a in (INT, REAL):
            return a
        case "neg" | "abs", (a,) if a in (INT, REAL):
            return a
        case "le" | "lt" | "ge" | "gt", (a, b) if a == b and a in (INT, REAL):
            return BOOL
        case "eq", (a, b) if a == b:
            return BOOL
        case "if", (c, a, b) if c == BOOL and a == b:
            return a
        case "pow", (a, b) if b == INT and (a == REAL or a == INT and is_evidently_natural(args[1])):
            return a
        case "apply", (Function(domain, result), a) if a == domain:
            return result
        case "tuple", (_, _, *_):
            return Product(types)
        case "project", (Product(items),) if data in range(len(items)):
            return items[int(data)]
        case "bool", () if isinstance(data, bool):
            return BOOL
        case "card", () if is_finite(data):
            return INT
        case "index", (a,) if is_finite(a):
            return INT
        case "len", (Seq(),):
            return INT
        case "at", (Seq(item), i) if i == INT:
            return item
        case "append", (Seq() as a, b) if a == b:
            return a
        case "entries", (Seq(item),):
            return Function(item, BOOL)
    return None


def _given_type(op: Op, args: Sequence[Operand], data: Any, given: Type | None) -> Type | None:
    types = tuple(arg.type for arg in args)
    match op, given:
        case "lambda", Function(_, result):
            fits = types == (result,)
        case "number", _:
            fits = isinstance(data, Fraction) and (given == REAL or given == INT and data.denominator == 1)
        case "element", Fin(size):
            fits = data in range(size)
        case "def", _:
            fits = given == data[0].type_at(data[1])
        case "var", _ if not isinstance(data[1], int):  # a fresh variable takes the next serial
            fits = False
        case "var" | "bound" | "default" | "self", _:
            fits = given is not None and given == erase(given)
        case "list", Seq(item):
            fits = all(t == item for t in types)
        case "table", Function(domain, result):
            fits = types == (domain, result) * (len(types) // 2)
        case "universe", Function(_, result):
            fits = result == BOOL
        case "sequences", Function(Seq(item), result):
            fits = types == (INT,) and result == BOOL and is_finite(item)
        case _:
            fits = False
    return given if fits and not (args and op in _LEAVES) else None


def _big_operator_type(op: Op, args: Sequence[Operand]) -> Type | None:
    domain, keep, body = args
    if domain.op not in DOMAINS or keep.op != "lambda" or body.op != "lambda" or keep.type != domain.type:
        return None
    assert isinstance(body.type, Function)
    element, value = body.type.domain, body.type.result
    if domain.type != Function(element, BOOL):
        return None
    if op in ("all", "any"):
        return BOOL if value == BOOL else None
    if domain.op == "universe" and not is_finite(element):
        raise IllTyped(f"{op} over the infinite type {element}")
    if op == "concat":
        return value if isinstance(value, Seq) else None
    if value not in (INT, REAL):
        return None
    return element if op in ("argmin", "argmax") else value


def is_evidently_natural(term: Operand) -> bool:
    """Whether its form shows that it is at least 0, so that an integer to this power is an integer."""
    return term.op in ("card", "index") or term.op == "number" and term.data >= 0
