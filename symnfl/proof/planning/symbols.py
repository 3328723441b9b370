"""What a term speaks of, by which lemmas are found for it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Definition, Term, domain_of, subterms, type_variables_in, unfold
from symnfl.logic.types import INT, REAL, Function
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.term_index import INTERPRETED, unfoldable_in


def kind_of(operator: Term) -> tuple[str, str]:
    """Its operator and its kind of domain."""
    domain = operator.args[0]
    over_functions = domain.op == "universe" and isinstance(domain_of(domain), Function)
    return operator.op, "functions" if over_functions else domain.op


OVER_FUNCTIONS = ("sum", "functions")
# These have too many terms for the automation, which can only compare them.
OVER_OUTCOMES = (OVER_FUNCTIONS, ("sum", "sequences"))
# The operators that have closed forms, in the order in which nested ones are tried.
EVALUATED = (*OVER_OUTCOMES, ("sum", "range"), ("prod", "range"), ("prod", "universe"))
WITH_CLOSED_FORMS = (("sum", "range"), ("prod", "range"))


@lru_cache(maxsize=1 << 14)
def symbols(term: Term) -> frozenset[object]:
    """What it speaks of, through its definitions too."""
    found: set[object] = set()
    for part in subterms(term):
        if part.op == "def":
            found |= {part.data[0]} if part.data[0].recursive else symbols(unfold(part))
        found |= {kind_of(part), (part.op, part.args[0].op)} if part.op in BIG_OPERATORS else {part.op}
    return frozenset(found)


def asks_for_a_closed_form(goal: Term) -> bool:
    """Whether it equates a sum or a recursion of unknown length with a formula that has none."""
    if goal.op != "eq" or goal.args[0].type not in (INT, REAL):
        return False
    is_open = [
        any(it in EVALUATED or isinstance(it, Definition) for it in symbols(side)) for side in goal.args
    ]
    return is_open[0] != is_open[1] and bool(any(x.type == INT for x in goal.free) or type_variables_in(goal))


def atoms(term: Term) -> Iterator[Term]:
    """Its largest parts that are not arithmetic, logic or the call of a variable."""
    is_polynomial = term.op == "pow" and term.args[1].op == "number"
    if term.op in _TRANSPARENT or is_polynomial or term.op == "apply" and not unfoldable_in(term.args[0]):
        for part in term.args:
            yield from atoms(part)
    elif term.args:
        yield term


_TRANSPARENT = INTERPRETED | {*COMPARISONS, "sub", "neg", "div", "mean", "or", "implies", "abs", "sqrt"}
COMMON = _TRANSPARENT | {"var", "bound", "apply", "lambda", "universe", "def"}
