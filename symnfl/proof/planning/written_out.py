"""One spelling for a term, which keeps its structure and has its normal form.

Definitions are opened and lambdas applied. A filter becomes part of the body, and a count is made real.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce

from symnfl.logic.build import TRUE, big_operator, number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, instantiate, lam, make, open_lambda, rebuild, subterms
from symnfl.logic.types import INT, REAL
from symnfl.logic.whnf import whnf
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.sum_linearity import real

ONE = number(1, REAL)


@lru_cache(maxsize=1 << 15)
def written_out(term: Term) -> Term:
    term = whnf(term)
    if term.op == "lambda":
        x, body = open_lambda(term)
        return lam(x, written_out(body))
    term = rebuild(term, tuple(map(written_out, term.args)))
    if term.op in ("sum", "prod", "all", "any") and term.args[1].args[0] is not TRUE:
        x, body = open_lambda(term.args[2], term)
        term = big_operator(term.op, x, _kept(term.op, instantiate(term.args[1], x), body), term.args[0])
    if term.op == "sum":
        return _factored(term)
    if term.op == "to_real":
        return _real(term.args[0])
    if term.op in COMPARISONS and term.args[0].type == INT and has_sum(term):
        return make(term.op, *map(_real, term.args))
    return make("div", *term.args) if term.op == "mean" else term


def _factored(total: Term) -> Term:
    """With the factors that are the same in every term in front."""
    x, body = open_lambda(total.args[2], total)
    constant = [factor for factor in factors_of(body) if x not in factor.free]
    varying = [factor for factor in factors_of(body) if x in factor.free]
    if not constant or not varying:
        return total
    as_before = _real if total.type == REAL else lambda term: term
    rest = as_before(big_operator("sum", x, product_of(varying), total.args[0]))
    return make("mul", as_before(product_of(constant)), rest)


def _kept(op: Op, keep: Term, body: Term) -> Term:
    if op == "sum":
        event = make("indicator", keep)
        return make("mul", event if body.type == INT else real(event), body)
    if op == "prod":
        return make("if", keep, body, number(1, body.type))
    return make("and" if op == "any" else "implies", keep, body)


def _real(term: Term) -> Term:
    if term.type == REAL:
        return term
    if term.op == "number":
        return number(term.data, REAL)
    if term.op in ("sum", "prod"):
        x, body = open_lambda(term.args[2], term)
        return make(term.op, *term.args[:2], lam(x, _real(body)))
    if term.op in ("add", "sub", "mul", "neg", "abs", "lesser", "greater"):
        return make(term.op, *map(_real, term.args))
    if term.op == "pow":
        return make("pow", _real(term.args[0]), term.args[1])
    return make("if", term.args[0], *map(_real, term.args[1:])) if term.op == "if" else real(term)


@lru_cache(maxsize=1 << 14)
def has_sum(term: Term) -> bool:
    return any(part.op in ("sum", "prod") for part in subterms(term))


def factors_of(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "to_real"):
        for part in term.args:
            yield from factors_of(part)
    elif term.op != "number" or term.data != 1:
        yield term


def product_of(factors: list[Term]) -> Term:
    """An `Int` if all its factors are."""
    if any(factor.type == REAL for factor in factors):
        factors = list(map(real, factors))
    return reduce(lambda a, b: make("mul", a, b), factors) if factors else number(1)
