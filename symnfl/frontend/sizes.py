"""Refusing types and terms that are short to write but too large to work with."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from symnfl import limits
from symnfl.frontend.diagnostics import Source, Span
from symnfl.logic.terms import Term
from symnfl.logic.types import Type, parts, type_variables


class _Measure(NamedTuple):
    size: int  # as a tree
    depth: int  # with definitions written out
    copies: int  # how often a type variable can stand in one type argument, with definitions written out


_MEASURES: WeakKeyDictionary[Term, _Measure] = WeakKeyDictionary()


def check_type_size(source: Source, at: Span, type_: Type) -> None:
    waiting = [type_]
    for _ in range(limits.TYPE_SIZE):
        waiting += parts(waiting.pop())
        if not waiting:
            return
    raise source.error(at, f"this type, written out, has more than {limits.TYPE_SIZE} parts")


def check_term_depth(source: Source, at: Span, depth: int) -> None:
    if depth > limits.TERM_DEPTH:
        message = (
            f"this is nested more than {limits.TERM_DEPTH:,} deep once every `let` and `def` is written out"
        )
        raise source.error(at, message)


def check_term_size(source: Source, at: Span, term: Term) -> None:
    check_term_depth(source, at, term.depth)
    size, depth, copies = _measure(term)
    check_term_depth(source, at, depth)
    if size > limits.TERM_SIZE:
        message = f"this has more than {limits.TERM_SIZE:,} operations once every `let` is written out"
        raise source.error(at, message)
    if copies > limits.TYPE_SIZE:
        message = f"a type here has more than {limits.TYPE_SIZE} parts once every `def` is written out"
        raise source.error(at, message)


def _measure(term: Term) -> _Measure:
    if not term.args and term.op != "def":
        return _Measure(1, 1, 1)
    if term not in _MEASURES:
        if term.op == "def":
            definition, arguments = term.data
            _, depth, copies = _measure(definition.body)
            spread = max([1, *[len(list(type_variables(argument))) for argument in arguments]])
            _MEASURES[term] = _Measure(1, 1 + depth, copies * spread)
        else:
            sizes, depths, all_copies = zip(*[_measure(arg) for arg in term.args], strict=True)
            _MEASURES[term] = _Measure(1 + sum(sizes), 1 + max(depths), max(all_copies))
    return _MEASURES[term]
