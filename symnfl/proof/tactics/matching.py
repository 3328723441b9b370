"""Finds values for a pattern's unknowns that make it a given term.

It knows that `+`, `*`, `and` and `==` commute, solves `n + 1` against any integer, and reads `f(x)` under
a binder of x as any expression in x. An unknown, of a term or of a type, has a name that starts with "?".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from symnfl.logic.build import universe
from symnfl.logic.signatures import DOMAINS
from symnfl.logic.terms import (
    Term,
    domain_of,
    fresh_variable,
    instantiate,
    lam,
    make,
    substitute,
    substitute_types,
    type_variables_in,
)
from symnfl.logic.types import INT, REAL, Function, Type, TypeVariable, is_finite, parts, substitute_type
from symnfl.logic.whnf import Unfolding, whnf
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import CLOSED, expand, normal

ANY_TYPE = "??"  # starts the name of an unknown type that may be infinite
_NUMBERS = (INT, REAL)
_COMMUTATIVE = ("add", "mul", "and", "or", "eq")
_FLIPPED = {"ge": "le", "gt": "lt"}


@dataclass(frozen=True)
class Binding:
    types: frozenset[tuple[TypeVariable, Type]] = frozenset()
    values: frozenset[tuple[str, Term]] = frozenset()


def is_unknown(term: Term) -> bool:
    return term.op == "var" and term.data[0].startswith("?")


def unknowns(term: Term) -> set[Term]:
    return {free for free in term.free if is_unknown(free)}


@lru_cache(maxsize=1 << 14)
def has_unknown_type(term: Term) -> bool:
    return any(var.name.startswith("?") for var in type_variables_in(term))


@lru_cache(maxsize=1 << 16)
def resolve(pattern: Term, binding: Binding) -> Term:
    if binding.types and has_unknown_type(pattern):
        pattern = _with_types(pattern, binding.types)
    values = dict(binding.values)
    known = {var: values[var.data[0]] for var in pattern.free if var.data[0] in values}
    return substitute(pattern, known) if known else pattern


@lru_cache(maxsize=1 << 14)
def _with_types(pattern: Term, types: frozenset[tuple[TypeVariable, Type]]) -> Term:
    return substitute_types(pattern, dict(types))


def bare(term: Term) -> Term:
    return term.args[0] if term.op == "to_real" else term


@lru_cache(maxsize=1 << 17)
def matches(pattern: Term, term: Term, unfolding: Unfolding) -> tuple[Binding, ...]:
    return tuple(dict.fromkeys(_match([(pattern, term)], Binding(), unfolding)))


def merged(a: Binding, b: Binding) -> Binding:
    return Binding(a.types | b.types, a.values | b.values)


def _match(pairs: list[tuple[Term, Term]], binding: Binding, unfolding: Unfolding) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    # Arithmetic waits, in the hope that its unknowns get their values elsewhere.
    pairs = sorted(pairs, key=lambda pair: bare(pair[0]).op in ("add", "sub", "mul", "neg"))
    (pattern, term), rest = pairs[0], pairs[1:]
    if not (typed := unified(pattern, term, binding)):
        return
    if pattern.op == term.op == "def":
        yield from _match(rest, typed, unfolding)
        return
    for found, more in ways(bare(resolve(pattern, typed)), bare(term), unfolding):
        if not any(is_local(x) for _, value in found for x in value.free):
            yield from _match(more + rest, Binding(typed.types, typed.values.union(found)), unfolding)


def unified(pattern: Term, term: Term, binding: Binding) -> Binding | None:
    """With the types that the match needs. Two definitions match once their types do."""
    types = dict(binding.types)
    pairs = [(substitute_type(pattern.type, types), term.type)]
    if pattern.op == term.op == "def":
        if pattern.data[0] != term.data[0]:
            return None
        pairs += zip(pattern.data[1], term.data[1], strict=True)
    if not all(_unify(a, b, types) for a, b in pairs):
        return None
    return Binding(frozenset(types.items()), binding.values)


Way = tuple[list[tuple[str, Term]], list[tuple[Term, Term]]]


def ways(pattern: Term, term: Term, unfolding: Unfolding) -> Iterator[Way]:
    """Each way to go on: the values that it finds, and the pairs that must then match."""
    open_ = unknowns(pattern)
    if not open_ and not has_unknown_type(pattern) and pattern.op not in DOMAINS:
        if pattern is term or _same(pattern, term, unfolding):
            yield [], []
        return
    if is_unknown(pattern):
        if value := cast(term, pattern.type):
            yield [(pattern.data[0], value)], []
        return
    if pattern.op == "apply" and is_unknown(pattern.args[0]) and is_local(pattern.args[1]):
        if body := cast(term, pattern.type):
            yield [(pattern.args[0].data[0], normal(lam(pattern.args[1], body), CLOSED))], []
        return
    if pattern.op == "lambda":
        x = fresh_variable("!", domain_of(term), pattern, term)
        yield [], [(instantiate(pattern, x), whnf(make("apply", term, x), CLOSED))]
        return
    if pattern.op == "apply" and pattern.args[0].op == "lambda":
        yield [], [(instantiate(*pattern.args), term)]
        return
    if pattern.op in ("add", "sub", "neg", "mul") and len(open_) == 1:
        [x] = open_
        if x.type in _NUMBERS and (value := _solved(pattern, term, x)):
            yield [(x.data[0], value)], []
            return
    (op, args), (other, other_args) = _oriented(pattern), _oriented(term)
    if op == other and len(args) == len(other_args) and (pattern.data == term.data or op == "card"):
        if op == "card":
            yield [], [(universe(pattern.data), universe(term.data))]
            return
        yield [], list(zip(args, other_args, strict=True))
        if op in _COMMUTATIVE:
            yield [], list(zip(args, other_args[::-1], strict=True))


def _oriented(term: Term) -> tuple[str, tuple[Term, ...]]:
    return (_FLIPPED[term.op], term.args[::-1]) if term.op in _FLIPPED else (term.op, term.args)


def is_local(term: Term) -> bool:
    """Whether it stands for a bound variable."""
    return term.op == "var" and term.data[0] == "!"


def _same(a: Term, b: Term, unfolding: Unfolding) -> bool:
    if a.type in _NUMBERS:
        return expand(a, unfolding) == expand(b, unfolding)
    return normal(a, unfolding) is normal(b, unfolding)


def _solved(pattern: Term, term: Term, x: Term) -> Term | None:
    difference = poly.subtract(expand(term, CLOSED), expand(pattern, CLOSED))
    slope = difference.pop((x,), None)
    value = poly.to_term(poly.scale(difference, -1 / slope)) if slope else None
    return cast(value, x.type) if value and x not in value.free else None


def cast(term: Term, wanted: Type) -> Term | None:
    if term.type == wanted:
        return term
    if term.type == INT and wanted == REAL:
        return make("to_real", term)
    if term.type == REAL and wanted == INT:
        whole = poly.to_term(expand(term, CLOSED))
        return whole if whole.type == INT else None
    return None


def _unify(pattern: Type, type_: Type, types: dict[TypeVariable, Type], exactly: bool = False) -> bool:
    """Outside a bound variable's type, `Int` and `Real` pass for each other; `cast` sorts them out."""
    if isinstance(pattern, TypeVariable) and pattern.name.startswith("?"):
        allowed = pattern.name.startswith(ANY_TYPE) or is_finite(type_)
        return allowed and types.setdefault(pattern, type_) == type_
    if pattern == type_ or not exactly and pattern in _NUMBERS and type_ in _NUMBERS:
        return True
    if isinstance(pattern, Function) and isinstance(type_, Function):
        same_domain = _unify(pattern.domain, type_.domain, types, exactly=True)
        return same_domain and _unify(pattern.result, type_.result, types, exactly)
    mine, theirs = parts(pattern), parts(type_)
    alike = type(pattern) is type(type_) and 0 < len(mine) == len(theirs)
    return alike and all(_unify(a, b, types, exactly) for a, b in zip(mine, theirs, strict=True))
