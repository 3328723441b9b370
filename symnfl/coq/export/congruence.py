"""A term as an operator on arguments, so that equal arguments give equal terms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from symnfl.logic.signatures import BIG_OPERATORS, DOMAINS
from symnfl.logic.terms import Term, domain_of, fresh_variable, lam, make, rebuild


@lru_cache(maxsize=1 << 12)
def shape_and_arguments(t: Term) -> tuple[Hashable, tuple[Term, ...]]:
    """A lambda's arguments are its largest subterms that hold no bound variable."""
    arguments: list[Term] = []

    def shape(part: Term) -> Hashable:
        if part is not t and _is_argument(part):
            arguments.append(part)
            return part.type
        return part.op, part.data, part.type, *(shape(part.args[i]) for i in _positions(part))

    return shape(t), tuple(arguments)


def with_arguments(t: Term, arguments: Sequence[Term]) -> Term:
    remaining: Iterator[Term] = iter(arguments)

    def rebuilt(part: Term) -> Term:
        if part is not t and _is_argument(part):
            return next(remaining)
        new = {i: rebuilt(part.args[i]) for i in _positions(part)}
        as_needed: Callable[[int], Term] = (
            (lambda i: _as_lambda(new[i]) if i else new[i]) if part.op in BIG_OPERATORS else new.__getitem__
        )
        return rebuild(part, tuple(map(as_needed, range(len(new)))))

    return rebuilt(t)


def _is_argument(t: Term) -> bool:
    """A filter that is the constant True is printed as no filter, so it belongs to the shape."""
    is_constant = t.op == "lambda" and t.args[0].op == "bool"
    return not t.loose and t.op not in DOMAINS and not is_constant


def _positions(t: Term) -> Sequence[int]:
    """The normal form may turn an equation either way."""
    return (1, 0) if t.op == "eq" and t.args[1].loose and not t.args[0].loose else range(len(t.args))


def _as_lambda(function: Term) -> Term:
    if function.op == "lambda":
        return function
    x = fresh_variable("x", domain_of(function), function)
    return lam(x, make("apply", function, x))
