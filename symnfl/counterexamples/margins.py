"""A statement as numerical goals: how far a point is from meeting the hypotheses and breaking the claim.

The margin of a formula is its quantitative semantics, as in falsification of temporal logic: the difference
of a comparison's sides, with `and` as a minimum and `or` as a maximum. It only steers, and decides nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache

from symnfl.counterexamples.shown_values import as_float
from symnfl.exact.evaluator import Evaluator
from symnfl.logic.build import conjuncts, number
from symnfl.logic.declarations import Parameter
from symnfl.logic.terms import Term, domain_of, lam, make, open_lambda, transform, unfold
from symnfl.logic.types import BOOL, INT, REAL, Seq
from symnfl.logic.whnf import whnf
from symnfl.search.decide import as_parameter, is_over_infinite_type

_DEEPEST = 8  # levels of connectives that are looked into
_ORDERS = ("le", "lt", "ge", "gt")
_TRIAL_REALS = tuple(map(Fraction, ("0", "1", "1/2", "-1", "2", "1/4", "-3")))
_TRIAL_INTEGERS = (0, 1, 2, 3, 5, -1, -2)


@dataclass(frozen=True)
class Goal:
    """One way to fail: for some values of `variables`, the conditions hold and `claim` does not."""

    claim: Term
    variables: tuple[Parameter, ...] = ()
    conditions: tuple[Term, ...] = ()

    def given(self, condition: Term, claim: Term) -> Goal:
        return replace(self, claim=claim, conditions=(*self.conditions, *conjuncts(condition)))


def goals(goal: Goal, depth: int = _DEEPEST) -> Iterator[Goal]:
    claim = whnf(goal.claim)
    match claim.op, claim.args:
        case "and", parts if depth:
            smaller = [replace(goal, claim=part) for part in parts]
        case "implies", (a, b) if depth:
            smaller = [goal.given(a, b)]
        case "or", (a, b) if depth:
            smaller = [goal.given(make("not", a), b)]
        case "eq", (a, b) if depth and a.type == BOOL:
            smaller = [goal.given(a, b), goal.given(b, a)]
        case "all", _ if depth and is_over_infinite_type(claim):
            variable, kept, body = as_parameter(claim, len(goal.variables))
            smaller = [replace(goal.given(kept, body), variables=(*goal.variables, variable))]
        case _:
            yield replace(goal, claim=claim)
            return
    for part in smaller:
        yield from goals(part, depth - 1)


@lru_cache(maxsize=1 << 12)
def on_trial_values(formula: Term) -> Term:
    """With its quantifiers over numbers run through a few values only."""

    def replaced(term: Term, _binders: int) -> Term | None:
        if term.op == "def" and not term.data[0].recursive:
            body = on_trial_values(unfold(term))
            return term if body is unfold(term) else body
        if term.op == "universe" and (type_ := domain_of(term)) in (INT, REAL):
            values = (number(x, type_) for x in (_TRIAL_REALS if type_ == REAL else _TRIAL_INTEGERS))
            return make("entries", make("list", *values, type=Seq(type_)))
        return None

    return transform(formula, replaced)


def relative_margin(formula: Term, evaluator: Evaluator) -> float:
    """From 0, where its truth is about to change, to 1."""
    if formula.op in _ORDERS:
        a, b = (as_float(evaluator.value(side)) or 0.0 for side in formula.args)
        return abs(a - b) / (abs(a) + abs(b)) if a != b else 0.0
    distance = abs(as_float(evaluator.value(_margin(formula))) or 0.0)
    return distance / (1 + distance)


@lru_cache(maxsize=1 << 10)
def _margin(root: Term) -> Term:
    @cache
    def margin(formula: Term, depth: int) -> Term:
        term = whnf(formula)
        match term.op if depth else "", term.args:
            case "le" | "lt" | "ge" | "gt" | "eq", (a, b) if a.type in (INT, REAL):
                gap = make("sub", b, a) if term.op in ("le", "lt") else make("sub", a, b)
                gap = gap if gap.type == REAL else make("to_real", gap)
                return make("neg", make("abs", gap)) if term.op == "eq" else gap
            case "not", (a,):
                return make("neg", margin(a, depth - 1))
            case "implies", (a, b):
                return margin(make("or", make("not", a), b), depth)
            case "and" | "or", (a, b):
                return make(
                    "lesser" if term.op == "and" else "greater", margin(a, depth - 1), margin(b, depth - 1)
                )
            case "all" | "any", (domain, keep, body) if not is_over_infinite_type(term):
                x, inner = open_lambda(body, term)
                return make(
                    "min" if term.op == "all" else "max", domain, keep, lam(x, margin(inner, depth - 1))
                )
        return make("if", term, number(1, REAL), number(-1, REAL))

    return margin(root, _DEEPEST)
