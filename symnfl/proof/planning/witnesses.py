"""Guesses the function that an `any` asks for, from the functions and samples in sight."""

from collections.abc import Iterator
from itertools import islice, product

from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction
from symnfl.logic.declarations import Witness
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make
from symnfl.logic.types import BOOL, REAL, Function, Seq, Type
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel.domains import guard
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.splitting import run_step
from symnfl.proof.state import Proof

MOST_GUESSES, MOST_TRIED = 120, 3


def by_witness(goal: Goal) -> Proof | None:
    top = whnf(goal.formula)
    if top.op != "any" or not isinstance(type_ := domain_of(top.args[0]), Function):
        return None
    x = fresh_variable("x", type_.domain, top)
    guesses = (lam(x, value) for value in islice(_values(type_.result, x, top), MOST_GUESSES))
    claims = ((f, conjunction([guard(top, f), instantiate(top.args[2], f)])) for f in guesses)
    for f, _ in islice((it for it in claims if not goal.checker.refutes(it[1], goal.context)), MOST_TRIED):
        if found := run_step(goal, Witness(goal.place, f)):
            return Proof(found[0], (Witness(goal.place, f), *found[1][0]))
    return None


def _values(type_: Type, x: Term, formula: Term) -> Iterator[Term]:
    """Terms in x: the simple ones, and then one on a sample and another off it."""
    variables = sorted(formula.free, key=order)
    simple = list(dict.fromkeys(_simple(type_, x, variables)))
    yield from simple
    for s in (s for s in variables if s.type == Seq(x.type)):
        y = fresh_variable("y", x.type, x, formula)
        is_seen = big_operator("any", y, make("eq", y, x), make("entries", s))
        yield from (make("if", is_seen, a, b) for a, b in product(simple, simple) if a is not b)


def _simple(type_: Type, x: Term, variables: list[Term]) -> Iterator[Term]:
    calls = [make("apply", f, x) for f in variables if f.type == Function(x.type, type_)]
    yield from calls
    yield from (y for y in (x, *variables) if y.type == type_)
    if type_ == BOOL:
        yield from (make("not", call) for call in calls)
        yield from (TRUE, FALSE)
        yield from (make("eq", x, y) for y in variables if y.type == x.type)
        # The set on which one function exceeds another.
        weights = [make("apply", f, x) for f in variables if f.type == Function(x.type, REAL)]
        yield from (make("ge", a, b) for a, b in product(weights, weights) if a is not b)
