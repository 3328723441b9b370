"""The quantity after the kernel's rewriting: the same value, with fewer sums."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy

from symnfl.budget import Undecided, Unsupported
from symnfl.derivation.coordinates import Coordinates
from symnfl.frontend.loader import parse_expression
from symnfl.logic.build import TRUE, number
from symnfl.logic.declarations import Statement
from symnfl.logic.signatures import BIG_OPERATORS, IllTyped
from symnfl.logic.terms import Term, domain_of, make, open_lambda, subterms, transform
from symnfl.logic.types import BOOL, REAL, Function, Seq, is_finite, is_set
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.planning.closed_forms.tactic import closed_forms
from symnfl.proof.state import State
from symnfl.proof.tactics.conversions import new_side
from symnfl.proof.tactics.schemas import auto_schema
from symnfl.proof.tactics.sum_linearity import real
from symnfl.symbolic.translation import Expr, Translation


def reduced(frame: Statement, term: Term, coordinates: Coordinates) -> Term | None:
    """In the coordinates' variables."""
    state = State.of(frame, tuple(map(auto_schema, frame.auto_lemmas)), frame.background)
    with suppress(Undecided, TooBig, IllTyped, rules.Refused, RecursionError):
        value = closed_forms(frame, 0, state.context, frame.place).evaluated(real(term), state.context)
        return _with_sizes(normal(coordinates.flat(new_side(value))), coordinates)
    return None


def is_closed_form(term: Term) -> bool:
    """Whether it has no sum, quantifier or the like, and no definition but the language's own notation."""
    parts = list(subterms(term))
    has_loops = any(part.op in (*BIG_OPERATORS, "integral") for part in parts)
    return not has_loops and all(part.data[0].is_abbreviation for part in parts if part.op == "def")


def _with_sizes(term: Term, coordinates: Coordinates) -> Term:
    """The normal form writes `card(X)`, `len(s)`, `card(S)` and the like as sums."""
    known = {normal(size): size for size in _sizes([p.variable for p in coordinates.others])}

    def size(part: Term, _binders: int) -> Term | None:
        if part.op == "sum" and part.args[1].args[0] is TRUE and part.args[2].args[0] is number(1):
            domain = part.args[0]
            if domain.op == "universe":
                return make("card", data=domain_of(domain))
            if domain.op == "entries":
                return make("len", domain.args[0])
        return known.get(part)

    return transform(term, size)


def _sizes(parameters: list[Term]) -> Iterator[Term]:
    sets = [it for it in parameters if is_set(it.type) and is_finite(it.type.domain)]
    for members in sets:
        yield parse_expression("card(S)", names={"S": members})
    for one, other in product(parameters, repeat=2):
        if other in sets and one.type == Function(domain_of(other), REAL):
            yield parse_expression("D(S)", names={"D": one, "S": other})
        if one.type == Seq(other.type):
            yield parse_expression("s.count(x)", names={"s": one, "x": other})


def by_summation(term: Term, translation: Translation) -> Expr:
    """With sympy's own guess at each sum over a range that is left."""
    values = {}
    for part in subterms(term):
        if part.op == "sum" and part.args[0].op == "range" and not part.loose:
            k, body = open_lambda(part.args[2], part)
            if not is_closed_form(body) or body.type == BOOL:
                raise Unsupported("the sums are nested")
            a, b = map(translation.expression, part.args[0].args)
            total = sympy.summation(translation.expression(body), (translation.symbol(k), a, b - 1))
            values[translation.symbol(part)] = total
    if not values:
        raise Unsupported("no sum over a range is left")
    return translation.expression(term).xreplace(values)
