"""Differentiates an expression by the lemmas about `has_derivative`, and applies those about its sign."""

from functools import cache

from symnfl.logic.build import big_operator
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, lam, make, variable
from symnfl.logic.types import REAL
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis.expressions import (
    ONE,
    argument,
    at_most,
    below,
    exp,
    expanded,
    log,
    nonzero,
    over,
    plus,
    sqrt,
    times,
    unknowns,
)
from symnfl.proof.tactics.analysis.laws import Law, Laws, as_stated, given
from symnfl.proof.tactics.sum_linearity import ZERO

_Y = variable("y", REAL, 2 * 10**9)


class NotDifferentiable(Exception):
    """No rule applies."""


def call(f: Term, x: Term) -> Term:
    return make("apply", f, x)


def between(a: Term, x: Term, b: Term, relation: Op = "le") -> Term:
    return make("and", make(relation, a, x), make(relation, x, b))


class Derivatives:
    def __init__(self, laws: Laws) -> None:
        self.laws, self._name = laws, laws.definition("has_derivative")
        self.of = cache(self._of)

    def holds(self, f: Term, x: Term, d: Term) -> Term:
        return call(self._name, make("tuple", f, x, d))

    def _of(self, term: Term, x: Term) -> Theorem:
        """`has_derivative(..., x, ...)`. Its hypotheses keep each function's argument in its domain."""
        if x not in unknowns(term):
            return self.laws.at(self._line, ZERO, term, x)
        if term is x:
            return self.laws.at(self._line, ONE, ZERO, x)
        if term.op in ("add", "mul"):
            left, right = (self.of(arg, x) for arg in term.args)
            return self._combined(self._sum if term.op == "add" else self._product, left, right, x)
        of_function: dict[str, Law] = {
            "exp": self._exp,
            "log": self._log,
            "sqrt": self._sqrt,
            "div": self._div,
        }
        if term.op not in of_function:
            raise NotDifferentiable
        inner = self.of(argument(term), x)
        rule = self.laws.at(of_function[term.op], call(_parts(inner)[0], x))
        if term.op != "exp":
            condition = nonzero(argument(term)) if term.op == "div" else below(0, argument(term))
            rule = rules.modus_ponens(rule, as_stated(rules.assume(condition), rule.conclusion.args[0]))
        return self._combined(self._chain, inner, rule, x)

    def _combined(self, law: Law, first: Theorem, second: Theorem, x: Term) -> Theorem:
        (f, _, a), (g, _, b) = _parts(first), _parts(second)
        return rules.modus_ponens(self.laws.at(law, f, g, x, a, b), rules.conj_intro(first, second))

    def _line(self, a: Term, b: Term, x: Term) -> Term:
        return self.holds(lam(_Y, plus(times(a, _Y), b)), x, a)

    def _sum(self, f: Term, g: Term, x: Term, a: Term, b: Term) -> Term:
        both = lam(_Y, plus(call(f, _Y), call(g, _Y)))
        return given(self.holds(f, x, a), self.holds(g, x, b), self.holds(both, x, plus(a, b)))

    def _product(self, f: Term, g: Term, x: Term, a: Term, b: Term) -> Term:
        both, d = lam(_Y, times(call(f, _Y), call(g, _Y))), plus(times(a, call(g, x)), times(call(f, x), b))
        return given(self.holds(f, x, a), self.holds(g, x, b), self.holds(both, x, d))

    def _chain(self, f: Term, g: Term, x: Term, a: Term, b: Term) -> Term:
        both = lam(_Y, call(g, call(f, _Y)))
        return given(self.holds(f, x, a), self.holds(g, call(f, x), b), self.holds(both, x, times(b, a)))

    def _exp(self, x: Term) -> Term:
        return self.holds(lam(_Y, exp(_Y)), x, exp(x))

    def _log(self, x: Term) -> Term:
        return given(below(0, x), self.holds(lam(_Y, log(_Y)), x, over(1, x)))

    def _div(self, x: Term) -> Term:
        return given(nonzero(x), self.holds(lam(_Y, over(1, _Y)), x, over(-1, times(x, x))))

    def _sqrt(self, x: Term) -> Term:
        return given(below(0, x), self.holds(lam(_Y, sqrt(_Y)), x, over(1, times(2, sqrt(x)))))

    def nondecreasing(self, f: Term, d: Term, a: Term, b: Term) -> Term:
        return given(at_most(a, b), self._never_falls(f, d, a, b), at_most(call(f, a), call(f, b)))

    def increasing(self, f: Term, d: Term, a: Term, b: Term) -> Term:
        rises = big_operator("all", _Y, below(0, call(d, _Y)), keep=between(a, _Y, b, "lt"))
        return given(below(a, b), self._never_falls(f, d, a, b), rises, below(call(f, a), call(f, b)))

    def _never_falls(self, f: Term, d: Term, a: Term, b: Term) -> Term:
        each = make("and", self.holds(f, _Y, call(d, _Y)), at_most(0, call(d, _Y)))
        return big_operator("all", _Y, each, keep=between(a, _Y, b))


def slope_of(derivative: Theorem) -> Term:
    return expanded(_parts(derivative)[2])


def _parts(derivative: Theorem) -> tuple[Term, ...]:
    return derivative.conclusion.args[1].args
