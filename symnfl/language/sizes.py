"""Refusing types and terms that are short to write but too large to work with."""

from weakref import WeakKeyDictionary

from symnfl import limits
from symnfl.language.diagnostics import Source, Span
from symnfl.language.terms import Term
from symnfl.language.types import Type, parts

# For each term: its size as a tree, and its depth with definitions written out.
_MEASURES: WeakKeyDictionary[Term, tuple[int, int]] = WeakKeyDictionary()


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
    size, depth = _measure(term)
    check_term_depth(source, at, depth)
    if size > limits.TERM_SIZE:
        message = f"this has more than {limits.TERM_SIZE:,} operations once every `let` is written out"
        raise source.error(at, message)


def _measure(term: Term) -> tuple[int, int]:
    if not term.args:
        return 1, 1 + (_measure(term.data[0].body)[1] if term.op == "def" else 0)
    measure = _MEASURES.get(term)
    if measure is None:
        sizes, depths = zip(*[_measure(arg) for arg in term.args], strict=True)
        measure = _MEASURES[term] = 1 + sum(sizes), 1 + max(depths)
    return measure
