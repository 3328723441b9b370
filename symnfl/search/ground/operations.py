"""The code for each operator that binds nothing, given the code for its arguments."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import cast

from flint import fmpq

from symnfl.exact.scalars import OPERATIONS
from symnfl.logic.terms import Term
from symnfl.logic.types import Function, Product
from symnfl.search.formulas.nodes import Connective, Formula, Node, Number, Poly
from symnfl.search.formulas.rationals import Rational, int_if_whole
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from symnfl.search.ground.context import Context
from symnfl.search.ground.integrals import integral
from symnfl.search.ground.values import Code, FunctionValue, Items, Scope, Value

_RELATIONS: dict[str, tuple[Callable[[Rational, Rational], bool], int]] = {
    "le": (operator.le, NONPOSITIVE),
    "lt": (operator.lt, NEGATIVE),
    "ge": (operator.ge, NONNEGATIVE),
    "gt": (operator.gt, POSITIVE),
}


def operation(g: Context, term: Term, args: Sequence[Code[Value]]) -> Code[Value]:
    op = term.op
    if op in _SPECIAL:
        return _SPECIAL[op](g, term, *args)
    if not args:
        return _constant(g, term)
    function, first = _strict(g, term), args[0]
    if len(args) == 1:
        return lambda scope: function(first(scope))
    if len(args) == 2:
        second = args[1]
        return lambda scope: function(first(scope), second(scope))
    return lambda scope: function(*[arg(scope) for arg in args])


def _constant(g: Context, term: Term) -> Code[Value]:
    if term.op == "card":
        count = cache(lambda: g.shapes.count(term.data))
        return lambda _: count()
    value: Value = g.values.default(term.type) if term.op == "default" else term.data
    if term.op == "number":
        value = int_if_whole(fmpq(term.data.numerator, term.data.denominator))
    return lambda _: value


def _strict(g: Context, term: Term) -> Callable[..., Value]:
    """An operator that needs the values of all its arguments."""
    algebra, values, first = g.algebra, g.values, term.args[0].type
    match term.op:
        case "not":
            return algebra.negate
        case "indicator":
            return algebra.indicator
        case "add":
            return algebra.add
        case "sub":
            return algebra.subtract
        case "neg":
            return lambda x: algebra.scale(x, -1)
        case "abs":
            return algebra.absolute
        case "lesser":
            return lambda x, y: algebra.minimum((x, y)) if Poly in (type(x), type(y)) else min(x, y)
        case "greater":
            return lambda x, y: algebra.maximum((x, y)) if Poly in (type(x), type(y)) else max(x, y)
        case "div" | "mean":
            return lambda x, y: algebra.divide(x, g.guarded(y, NONZERO))
        case "floor":
            return algebra.floor
        case "ceil":
            return lambda x: algebra.scale(algebra.floor(algebra.scale(x, -1)), -1)
        case "floordiv" | "mod":
            return lambda n, d: _divided(g, n, d)[term.op == "mod"]
        case "sqrt":
            return lambda x: algebra.sqrt(g.guarded(x, NONNEGATIVE))
        case "log":
            return lambda x: algebra.log(g.guarded(x, POSITIVE))
        case "exp":
            return algebra.exp
        case "pow":
            return lambda x, n: _power(g, x, n)
        case "binomial" | "factorial":
            return lambda *ns: _by_cases(g, ns, lambda *ks: _count(g, term.op, ks))
        case "root":
            return lambda s, k: algebra.total(
                (guard, algebra.root(cast("tuple[Number, ...]", c), cast(int, i)))
                for guard, (c, i) in values.combinations((values.lengths(s), values.integers(k)))
            )
        case "integral":
            return lambda f, a, b: integral(g, f, a, b)
        case "index":
            return lambda x: x if type(x) is int else values.index(x, first)
        case "len":
            return lambda s: len(s) if type(s) is tuple else values.length(s)
        case "at":
            return lambda s, i: values.at(s, i, term.type)
    assert term.op == "append", term.op
    return lambda a, b: values.append(a, b, first)


def _by_cases(g: Context, integers: Sequence[Number], function: Callable[..., Number]) -> Number:
    if all(type(n) is int for n in integers):
        return function(*integers)
    cases = g.values.combinations(map(g.values.integers, integers))
    return g.algebra.total((guard, function(*ns)) for guard, ns in cases)


def _count(g: Context, op: str, arguments: Sequence[int]) -> Number:
    result: int = OPERATIONS[op](*arguments)
    g.budget.spend(3 + (result.bit_length() >> 5))
    return result


def _power(g: Context, base: Number, exponent: Number) -> Number:
    if type(exponent) is int:
        return g.algebra.power(base if exponent >= 0 else g.guarded(base, NONZERO), exponent)
    return _by_cases(g, (exponent,), lambda n: g.algebra.power(base, n))


def _divided(g: Context, n: Number, d: Number) -> tuple[Number, Number]:
    algebra = g.algebra
    if type(n) is int and type(d) is int:
        return divmod(n, d) if d else (0, n)
    divisors: Sequence[tuple[Formula, Number]] = algebra.cases(d, 64) or [(True, g.guarded(d, NONZERO))]
    quotient = algebra.total((guard, algebra.floor(algebra.divide(n, k))) for guard, k in divisors)
    return quotient, algebra.subtract(n, algebra.multiply(quotient, d))


def _items(g: Context, term: Term, *args: Code[Value]) -> Code[Value]:
    if len(args) == 2:
        first, second = args
        return lambda scope: (first(scope), second(scope))
    return lambda scope: tuple([arg(scope) for arg in args])


def _project(g: Context, term: Term, whole: Code[Items]) -> Code[Value]:
    position = term.data
    return lambda scope: whole(scope)[position]


def _apply(g: Context, term: Term, function: Code[FunctionValue], argument: Code[Value]) -> Code[Value]:
    type_, apply = term.args[0].type, g.values.apply
    assert isinstance(type_, Function)
    if not isinstance(type_.domain, Product | Function):

        def at_element(scope: Scope) -> Value:
            f, x = function(scope), argument(scope)
            return f[x] if type(f) is tuple and isinstance(x, int) else apply(f, x, type_)

        return at_element
    positions: dict[object, int] = {}

    def at_tuple(scope: Scope) -> Value:
        nonlocal positions
        f, x = function(scope), argument(scope)
        if not isinstance(f, tuple):
            return f(x)
        positions = positions or g.shapes.positions(type_.domain)
        position = positions.get(x)
        return apply(f, x, type_) if position is None else f[position]

    return at_tuple


def _multiply(g: Context, term: Term, left: Code[Number], right: Code[Number]) -> Code[Value]:
    multiply, allow_bits = g.algebra.multiply, g.algebra.allow_bits

    def run(scope: Scope) -> Value:
        x = left(scope)
        if not x:
            return 0
        y = right(scope)
        if type(x) is Poly or type(y) is Poly:
            return multiply(x, y)
        product = x * y
        length = product.bit_length() if isinstance(product, int) else product.height_bits()
        if length > 256:
            allow_bits(length)
        return product

    return run


def _relation(g: Context, term: Term, left: Code[Number], right: Code[Number]) -> Code[Value]:
    (holds, signs), relate = _RELATIONS[term.op], g.algebra.relate

    def run(scope: Scope) -> Value:
        x, y = left(scope), right(scope)
        return relate(x, y, signs) if type(x) is Poly or type(y) is Poly else holds(x, y)

    return run


def _equality(g: Context, term: Term, left: Code[Value], right: Code[Value]) -> Code[Value]:
    type_, equal, iff = term.args[0].type, g.values.equal, g.algebra.iff

    def run(scope: Scope) -> Value:
        x, y = left(scope), right(scope)
        if isinstance(y, int):
            if isinstance(x, int):
                return x == y
            if type(y) is bool and type(x) is Node:
                return iff(x, y)
        return equal(x, y, type_)

    return run


def _connective(g: Context, term: Term, left: Code[Formula], right: Code[Formula]) -> Code[Value]:
    op: Connective = "and" if term.op == "and" else "or"
    algebra, decisive, negated = g.algebra, op == "or", term.op == "implies"

    def run(scope: Scope) -> Value:
        x = algebra.negate(left(scope)) if negated else left(scope)
        if type(x) is bool:
            return x if x is decisive else right(scope)
        return algebra.join(op, (x, right(scope)))

    return run


def _conditional(
    g: Context, term: Term, condition: Code[Formula], then: Code[Value], otherwise: Code[Value]
) -> Code[Value]:
    def run(scope: Scope) -> Value:
        c = condition(scope)
        if type(c) is bool:
            return then(scope) if c else otherwise(scope)
        return g.values.merge([(c, then(scope)), (g.algebra.negate(c), otherwise(scope))], term.type)

    return run


def _table(g: Context, term: Term, *args: Code[Value]) -> Code[Value]:
    type_ = term.type
    assert isinstance(type_, Function)

    def run(scope: Scope) -> Value:
        parts = [arg(scope) for arg in args]
        return cache(lambda x: _first_match(g, x, parts, type_))

    return run


def _first_match(g: Context, argument: Value, parts: Sequence[Value], type_: Function) -> Value:
    entries = zip(parts[::2], parts[1::2], strict=True)
    cases, no_match = g.values.prioritised((g.values.equal(argument, k, type_.domain), v) for k, v in entries)
    return g.values.merge([*cases, (no_match, g.values.default(type_.result))], type_.result)


# Each entry says what its arguments' code gives. That is not checked here: the term's type ensures it.
_SPECIAL: dict[str, Callable[..., Code[Value]]] = {
    "to_real": lambda g, term, inner: inner,
    "tuple": _items,
    "list": _items,
    "project": _project,
    "apply": _apply,
    "mul": _multiply,
    "eq": _equality,
    "if": _conditional,
    "table": _table,
    **dict.fromkeys(_RELATIONS, _relation),
    **dict.fromkeys(("and", "or", "implies"), _connective),
}
