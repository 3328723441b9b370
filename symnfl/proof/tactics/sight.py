"""What a normal formula shows: its terms, its quantifiers and the unknowns of its arithmetic."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from symnfl.logic.signatures import BIG_OPERATORS, DOMAINS
from symnfl.logic.terms import Definition, Term, subterms
from symnfl.logic.types import BOOL, INT, REAL

# These only combine terms, so they say nothing about which facts are wanted.
GLUE = frozenset(
    {"add", "mul", "to_real", "indicator", "number", "bool", "not", "and", "le", "eq", "if", "tuple"}
)


@lru_cache(maxsize=1 << 15)
def visible(formula: Term) -> tuple[Term, ...]:
    """The subterms that are values: they hold no bound variable, and are no part of a reduction's frame."""
    found = [t for t in subterms(formula) if not t.loose and t.op not in DOMAINS]
    passed = {arg for t in subterms(formula) if t.op not in BIG_OPERATORS for arg in t.args}
    return tuple(t for t in found if t.op != "lambda" or t in passed)


@lru_cache(maxsize=1 << 15)
def definitions_in(term: Term) -> frozenset[Definition]:
    return frozenset(t.data[0] for t in subterms(term) if t.op == "def" and not t.data[0].recursive)


@lru_cache(maxsize=1 << 15)
def written_out_size(term: Term) -> int:
    """How many operations it has with every definition written out at each of its uses."""
    return 1 + sum(map(written_out_size, (term.data[0].body,) if term.op == "def" else term.args))


@lru_cache(maxsize=1 << 15)
def quantifiers(formula: Term) -> tuple[tuple[Term, bool], ...]:
    """Each `all`, with True where the formula may assert it and False where it may deny it."""
    return tuple(dict.fromkeys(_signed(formula, True)))


def _signed(formula: Term, sign: bool) -> Iterator[tuple[Term, bool]]:
    if formula.op in ("not", "and"):
        for part in formula.args:
            yield from _signed(part, sign == (formula.op == "and"))
    elif formula.op == "all":
        yield formula, sign
    else:
        yield from ((t, either) for t in visible(formula) if t.op == "all" for either in (True, False))


@lru_cache(maxsize=1 << 15)
def quantities(term: Term) -> frozenset[Term]:
    """The unknowns of its arithmetic, with those of its denominators."""
    if term.op in GLUE and (term.op != "eq" or term.args[0].type in (BOOL, INT, REAL)):
        return frozenset().union(*map(quantities, term.args))
    if term.op in ("div", "sqrt", "floor"):
        return quantities(term.args[-1]) | {term}
    return frozenset([term] if term.type in (INT, REAL) else [])


@lru_cache(maxsize=1 << 15)
def is_nonlinear(term: Term) -> bool:
    return term.op in GLUE and (_degree(term) > 1 or any(map(is_nonlinear, term.args)))


def _degree(term: Term) -> int:
    if term.op in ("mul", "to_real"):
        return sum(map(_degree, term.args))
    return int(term.type in (INT, REAL) and term.op not in GLUE)
