"""Rewrites an expression to one form, by the laws whose side conditions hold.

A power of a positive number becomes an exponential, a product of exponentials one exponential, and a
logarithm a sum over the factors of its argument. Functions cancel with their inverses, and x with 1 / x.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property, partial

from symnfl.logic.build import number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.polynomial import Monomial, Polynomial
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import laws
from symnfl.proof.tactics.analysis.expressions import (
    FUNCTIONS,
    argument,
    at_most,
    atoms_of,
    below,
    coefficients,
    equal,
    exp,
    expanded,
    expression,
    factors,
    is_interpreted,
    log,
    minus,
    nonzero,
    outer_atoms,
    over,
    plus,
    polynomial,
    replaced,
    solved_for,
    sqrt,
    times,
    unknowns,
    value_of,
    with_denominator,
)
from symnfl.proof.tactics.analysis.laws import (
    Law,
    as_stated,
    branch,
    by_algebra,
    evident,
    given,
    reversed_equation,
    substituted,
)
from symnfl.proof.tactics.analysis.scope import Scope
from symnfl.proof.tactics.conversions import new_side
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.proof.tactics.term_index import written_out_size

HIGHEST_POWER = 12
LARGEST_FACTORISED = 10**18


def stepped(equation: Theorem, step: Theorem, template: Callable[[Term], Term] = real) -> Theorem:
    """Where the right side is the template at the step's left side, that becomes the step's right side."""
    start = equation.conclusion.args[0]
    found = substituted(equation, step, lambda hole: equal(start, template(hole)))
    return as_stated(found, equal(start, expanded(new_side(found))))


def congruence(step: Theorem, template: Callable[[Term], Term]) -> Theorem:
    start = template(step.conclusion.args[0])
    return stepped(evident(equal(start, start)), step, template)


class Simplifier:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.laws = scope, scope.laws
        self.simplified = cache(self._simplified)
        self.restated = cache(self._restated)
        self._atom = cache(self._rule_for_atom)

    def _simplified(self, term: Term) -> Theorem:
        """`term == its simplest form`"""
        equation = evident(equal(term, expanded(term)))
        while step := next(self._steps(new_side(equation)), None):
            self.scope.budget.spend(1 + written_out_size(new_side(equation)) // 20)
            equation = stepped(equation, *step)
        return equation

    def _restated(self, claim: Term) -> Theorem:
        """`claim == an equivalent one`, for a comparison with 0: simplified, and with no denominator left."""
        relation = claim.op
        same = evident(make("eq", claim, claim))

        def onward(step: Theorem, template: Callable[[Term], Term]) -> Theorem:
            return substituted(same, step, lambda hole: make("eq", claim, template(hole)))

        while True:
            same = onward(self.simplified(new_side(same).args[1]), lambda it: make(relation, ZERO, it))
            term = new_side(same).args[1]
            if not (cleared := next(self._cleared(term), None)):
                return same
            multiplier, product = cleared
            scaled = self.scope.detached(by_algebra(SCALING[relation], multiplier, term))
            if not scaled:
                return same
            same = onward(scaled, lambda it: it)
            same = onward(product, lambda it: make(relation, ZERO, it))

    def identity(self, a: Term, b: Term) -> Theorem | None:
        same = self.restated(equal(0, minus(a, b)))
        if new_side(same).args[1] is not ZERO:
            return None
        return as_stated(same, equal(a, b))

    def _cleared(self, term: Term) -> Iterator[tuple[Term, Theorem]]:
        """A positive multiplier, and `multiplier * term == ...` with one reciprocal fewer."""
        for reciprocal in sorted(outer_atoms(term), key=lambda atom: -atom.depth):
            if reciprocal.op == "div" and (one := self._times_reciprocal(argument(reciprocal))):
                degree = len(coefficients(term, reciprocal)) - 1
                sign = self.scope.sign(argument(reciprocal))
                degree += 0 if sign else degree % 2
                unit = sign**degree or 1
                multiplier = times(unit, *[argument(reciprocal)] * degree)
                found = congruence(one, partial(with_denominator, times(unit, term), reciprocal, degree))
                yield multiplier, as_stated(found, equal(times(multiplier, term), new_side(found)))

    def _times_reciprocal(self, x: Term) -> Theorem | None:
        condition = self.scope.holds(nonzero(x))
        return condition and branch(self.laws.at(laws.reciprocal, x), condition)

    @cached_property
    def _solved(self) -> dict[Term, Theorem]:
        """The facts that give an unknown's value, as equations. No value holds an earlier unknown."""
        found: dict[Term, Theorem] = {}
        for formula, fact in self.scope.facts.items():
            if formula.op != "eq" or not is_interpreted(formula) or found.keys() & set(unknowns(formula)):
                continue
            zero = formula.args[1]
            for x in sorted(unknowns(zero), key=lambda x: -x.depth):
                value = solved_for(x, zero)
                if value and value_of(coefficients(zero, x)[1]) and not atoms_of([value], *FUNCTIONS):
                    whole = poly.to_term(polynomial(value))
                    sides = (x, whole) if x.type == whole.type == INT else (real(x), value)
                    found[x] = as_stated(fact, make("eq", *sides))
                    break
        return found

    def _steps(self, term: Term) -> Iterator[tuple[Theorem, Callable[[Term], Term]]]:
        for atom in (*(x for x in unknowns(term) if x in self._solved), *outer_atoms(term)):
            if step := self._solved.get(atom) or self._atom(atom):
                old = step.conclusion.args[0]
                if replaced(term, old, new_side(step)) is not term:
                    yield step, partial(replaced, term, old)
        p = polynomial(term)
        for monomial in p:
            for divisor, step in self._rules_for_product(monomial):
                yield step, partial(_with_divisor, p, divisor)

    def _rules_for_product(self, monomial: Monomial) -> Iterator[tuple[Monomial, Theorem]]:
        """A part of the monomial, and an equation whose left side is that part."""
        if len(pair := [f for f in monomial if f.op == "exp"][:2]) == 2:
            yield tuple(pair), self.laws.at(laws.exp_product, *map(argument, pair))
        for f in monomial:
            root = argument(f) if f.op == "div" else f
            if root.op == "sqrt" and monomial.count(f) > 1 and (square := self._squared(argument(root))):
                yield (f, f), square if root is f else congruence(square, lambda it: over(1, it))
            if f.op == "div" and not (len(d := polynomial(argument(f))) > 1 and _may_merge(d)):
                leading = max(d, key=lambda m: (len(m), [poly.order(g) for g in m]))
                is_there = all(monomial.count(g) >= leading.count(g) for g in leading)
                if is_there and (one := self._times_reciprocal(argument(f))):
                    part = times(f, *leading)
                    rest = plus(part, over(minus(1, one.conclusion.args[0]), d[leading]))
                    yield (f, *leading), as_stated(one, equal(part, rest))

    def _squared(self, x: Term) -> Theorem | None:
        if not (condition := self.scope.holds(at_most(0, x))):
            return None
        both = rules.conj_intro(self.laws.at(laws.sqrt_squared, x), condition)
        return rules.modus_ponens(by_algebra(_without_maximum, times(sqrt(x), sqrt(x)), x), both)

    def _rule_for_atom(self, atom: Term) -> Theorem | None:
        if atom.op == "indicator":
            return self._indicator(atom)
        if atom.op not in FUNCTIONS:
            return None
        x = argument(atom)
        inner = self.simplified(x)
        if new_side(inner) is x and unknowns(x) and all(point.sign(x) == 0 for point in self.scope.points):
            inner = self.scope.holds(equal(x, 0)) or inner
        if new_side(inner) is not x:
            return congruence(inner, lambda it: make(atom.op, *(it if a is x else a for a in atom.args)))
        match atom.op:
            case "exp":
                return self._exp(x)
            case "log":
                return self._log(x)
            case "sqrt":
                return self._sqrt(x)
            case "pow" if x is ZERO:
                return self.laws.at(laws.power_of_zero, atom.args[1])
            case "pow":
                return self.scope.by_law(laws.power_by_exp, *atom.args)
        return self._reciprocal_of_exp(argument(x)) if x.op == "exp" else None

    def _indicator(self, atom: Term) -> Theorem | None:
        condition = atom.args[0]
        for value, formula in ((1, condition), (0, make("not", condition))):
            is_likely = all(point.meets(formula) for point in self.scope.points)
            if is_likely and (known := self.scope.holds(formula)):
                decided = as_stated(known, make("eq", condition, make("bool", data=bool(value))))
                return congruence(decided, lambda it: real(make("indicator", it)))
        return None

    def _exp(self, x: Term) -> Theorem | None:
        if x is ZERO:
            return self.scope.by_law(laws.exp_of_zero, x)
        for monomial, c in polynomial(x).items():
            if len(monomial) != 1 or monomial[0].op != "log":
                continue
            base = argument(monomial[0])
            k = Fraction(math.floor(c)) if c.denominator <= 2 else Fraction(math.trunc(c))
            if k and abs(k) <= (HIGHEST_POWER if value_of(base) is None else 256):
                power = self.scope.by_law(laws.power_by_exp, base, number(k))
            else:
                power = self.scope.by_law(laws.sqrt_by_exp, base) if c == Fraction(1, 2) else None
            if power:
                part = argument(new_side(power))
                split = reversed_equation(self.laws.at(laws.exp_product, part, minus(x, part)))
                found = stepped(split, reversed_equation(power), partial(times, exp(minus(x, part))))
                return as_stated(found, equal(exp(x), new_side(found)))
        return None

    def _log(self, x: Term) -> Theorem | None:
        if outside := self.scope.holds(make("not", below(0, x))) if self._never_positive(x) else None:
            return branch(self.laws.at(laws.exp_of_log, x), outside)
        constant, found = factors(x)
        signs = {f: self.scope.sign(f) for f in found}
        if constant * math.prod(Fraction(signs[f]) ** abs(k) for f, k in found.items()) <= 0:
            return None
        logarithms = [times(k, _log_of_factor(expanded(times(signs[f], f)))) for f, k in found.items()]
        logarithms += [times(k, log(prime)) for prime, k in _primes(abs(constant))]
        total = expanded(plus(*logarithms))
        if total is log(x) or not (same := self.identity(exp(total), x)):
            return None
        return substituted(self.laws.at(laws.log_of_exp, total), same, lambda it: equal(log(it), total))

    def _never_positive(self, x: Term) -> bool:
        return all(point.value(x) <= 0 for point in self.scope.points)

    def _sqrt(self, x: Term) -> Theorem | None:
        """Of a square."""
        constant, found = factors(x)
        if constant < 0 or any(k % 2 or k < 0 for k in found.values()):
            return None
        c = Fraction(math.isqrt(constant.numerator), math.isqrt(constant.denominator))
        root = times(c, *(f for f, k in found.items() for _ in range(k // 2)))
        if c * c != constant:
            return None
        meaning = [self.laws.at(law, x) for law in (laws.sqrt_nonnegative, laws.sqrt_squared)]
        rule = by_algebra(_root_of_square, sqrt(x), root)
        return rules.modus_ponens(rule, as_stated(rules.conj_intro(*meaning), rule.conclusion.args[0]))

    def _reciprocal_of_exp(self, x: Term) -> Theorem | None:
        opposite = times(-1, x)
        one = stepped(self.laws.at(laws.exp_product, x, opposite), self.simplified(exp(plus(x, opposite))))
        other = self._times_reciprocal(exp(x))
        rule = by_algebra(_one_inverse, exp(x), over(1, exp(x)), exp(opposite))
        return other and rules.modus_ponens(rule, rules.conj_intro(other, one))


def _may_merge(p: Polynomial) -> bool:
    """Whether a product of its atoms may be rewritten, so that dividing by it might not end."""
    return any(f.op in ("exp", "sqrt", "div", "indicator") for monomial in p for f in monomial)


def _with_divisor(p: Polynomial, divisor: Monomial, value: Term) -> Term:
    """With the value in place of the divisor, once in each monomial that it divides."""
    quotient: Polynomial = {}
    rest: Polynomial = {}
    for monomial, c in p.items():
        if all(monomial.count(f) >= divisor.count(f) for f in divisor):
            left = list(monomial)
            for f in divisor:
                left.remove(f)
            quotient[tuple(left)] = c
        else:
            rest[monomial] = c
    return plus(times(expression(quotient), value), expression(rest))


def _log_of_factor(factor: Term) -> Term:
    if factor.op == "sqrt":
        return over(log(argument(factor)), 2)
    return argument(factor) if factor.op == "exp" else log(factor)


def _primes(c: Fraction) -> Iterator[tuple[int, int]]:
    from flint import fmpz

    for n, sign in ((c.numerator, 1), (c.denominator, -1)):
        found = fmpz(n).factor() if n <= LARGEST_FACTORISED else [(n, 1)]
        yield from ((int(prime), sign * int(k)) for prime, k in found)


def _scaling(relation: Op) -> Law:
    return lambda c, x: given(
        below(0, c), make("eq", make(relation, ZERO, x), make(relation, ZERO, times(c, x)))
    )


SCALING = {"le": _scaling("le"), "lt": _scaling("lt"), "eq": _scaling("eq")}


def _without_maximum(square: Term, x: Term) -> Term:
    return given(equal(square, make("greater", x, ZERO)), at_most(0, x), equal(square, x))


def _root_of_square(root: Term, x: Term) -> Term:
    square = make("greater", times(x, x), ZERO)
    return given(at_most(0, root), equal(times(root, root), square), equal(root, make("abs", x)))


def _one_inverse(x: Term, a: Term, b: Term) -> Term:
    return given(equal(times(x, a), 1), equal(times(x, b), 1), equal(a, b))
