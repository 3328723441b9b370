"""Refutes polynomial constraints by eliminating unknowns, with cases on the signs of their coefficients.

It is complete while some unknown is linear in an equation, or in every constraint. Beyond that it factors,
and completes squares.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from flint import fmpq, fmpq_mpoly_ctx

from symnfl.coq.certificates.constraints import Constraint, Refutation, by_cases
from symnfl.coq.certificates.monomial_signs import implied_sign, monomial_signs
from symnfl.coq.certificates.oracle import Oracle
from symnfl.coq.certificates.polynomials import ZERO, Polynomial
from symnfl.coq.certificates.products import by_products
from symnfl.coq.certificates.simplex import Simplex

_MOST_STEPS = 1500
_DEEPEST = 40

Constraints = list[Constraint]
# Goes on, given that a polynomial has this sign (1, 0 or -1), and the constraint that says so.
Continuation = Callable[[int, Constraint], Refutation | None]


def refute(constraints: Constraints, oracle: Oracle, slot: int) -> Refutation | None:
    """They conflict. The slots from this one on are free."""
    return _Elimination(oracle, slot).refute(constraints)


def _power(x: int, n: int) -> Polynomial:
    return Polynomial.of(*[x] * n)


def _without(constraints: Constraints, *dropped: Constraint) -> Constraints:
    return [it for it in constraints if it not in dropped]


def factors_of(p: Polynomial) -> list[tuple[Polynomial, int]]:
    """The irreducible ones, with their multiplicities, the simplest first."""
    unknowns = sorted(p.unknowns)
    ring = fmpq_mpoly_ctx.get(("x", len(unknowns)), "lex")
    _, found = ring.from_dict({tuple(map(m.count, unknowns)): c for m, c in p.terms.items()}).factor()
    factors = [
        (
            Polynomial(
                {
                    tuple(x for x, n in zip(unknowns, powers, strict=True) for _ in range(n)): c
                    for powers, c in f.to_dict().items()
                }
            ),
            int(times),
        )
        for f, times in found
    ]
    return sorted(factors, key=lambda it: (it[0].degree, len(it[0].terms)))


class _Elimination:
    def __init__(self, oracle: Oracle, slot: int) -> None:
        self._oracle, self._first_slot, self._slot = oracle, slot, slot
        self._steps_left = _MOST_STEPS

    def refute(self, constraints: Constraints) -> Refutation | None:
        self._steps_left -= 1
        simplex = Simplex()
        absurd = simplex.contradiction(constraints)
        if absurd := absurd or simplex.contradiction([*constraints, *monomial_signs(constraints, simplex)]):
            return absurd.refutation
        if self._steps_left < 0 or self._slot > self._first_slot + _DEEPEST:
            return None
        equation = _best_equation(constraints)
        if equation and _is_linear(*equation) and _leading(*equation).degree == 0:
            return self._by_equation(constraints, *equation)
        core = self._oracle.core(constraints)
        if core is None:
            return None
        if absurd := by_products(core):
            return absurd.refutation
        return self._step(core)

    def _step(self, constraints: Constraints) -> Refutation | None:
        equation = _best_equation(constraints)
        if equation and _is_linear(*equation):
            return self._by_equation(constraints, *equation)
        for it in constraints:
            factors = factors_of(it.polynomial)
            if sum(times for _, times in factors) > 1:
                return self._by_factors(_without(constraints, it), it, factors, [])
        unknowns = sorted({x for it in constraints for x in it.polynomial.unknowns})
        degrees = {x: [n for it in constraints if (n := it.polynomial.degree_in(x))] for x in unknowns}
        if linear := [x for x in unknowns if max(degrees[x]) == 1]:
            x = min(
                linear,
                key=lambda x: (
                    sum(it.polynomial.coefficient(x, 1).degree for it in constraints),
                    len(degrees[x]),
                ),
            )
            return self._by_bounds(constraints, x, {1: [], -1: []})
        if equation:
            return self._by_equation(constraints, *equation)
        attempts = (
            self._by_monotony(constraints, x)
            for x in sorted(unknowns, key=lambda x: sorted(degrees[x])[::-1])
        )
        return next(filter(None, attempts), None)

    def _by_sign(self, p: Polynomial, constraints: Constraints, go_on: Continuation) -> Refutation | None:
        """The constraint that `go_on` gets is about p itself, or about -p."""
        if p.degree == 0:
            return go_on(1 if p.constant > 0 else -1, Constraint.constant(abs(p.constant)))
        implied = implied_sign(p, constraints, Simplex())
        if implied and implied.sign == "positive":
            m = next(filter(None, p.terms))
            ratio = implied.polynomial.terms[m] / p.terms[m]
            return go_on(1 if ratio > 0 else -1, implied.scaled(1 / abs(ratio)))
        slot = self._slot

        def case(sign: int) -> Refutation | None:
            known = Constraint.in_slot(slot, "positive" if sign else "zero", p.scaled(sign or 1))
            if absurd := Simplex().contradiction([*constraints, known]):
                return absurd.refutation
            self._slot = slot + 1
            found, self._slot = go_on(sign, known), slot
            return found

        return by_cases(("BySign", slot, p.as_real()), slot, map(case, (1, 0, -1)))

    def _by_equation(self, constraints: Constraints, equation: Constraint, x: int) -> Refutation | None:
        """Pseudo-division by the equation lowers the degree in x of all the others."""
        degree, others = equation.polynomial.degree_in(x), _without(constraints, equation)

        def divided(sign: int, leading: Constraint) -> Refutation | None:
            if not sign:
                return self.refute([*others, leading, equation + leading.multiple(-_power(x, degree))])
            remainders = []
            for it in others:
                while (n := it.polynomial.degree_in(x)) >= degree:
                    quotient = it.polynomial.coefficient(x, n) * _power(x, n - degree)
                    it = leading * it + equation.multiple(quotient.scaled(-sign))
                remainders.append(it)
            return self.refute([*remainders, leading, *[equation] * (degree > 1)])

        return self._by_sign(_leading(equation, x), constraints, divided)

    def _by_factors(
        self,
        others: Constraints,
        whole: Constraint,
        factors: Sequence[tuple[Polynomial, int]],
        known: Constraints,
    ) -> Refutation | None:
        """The signs of a constraint's factors take its place. `known` has those so far, with repeats."""
        if not factors:
            absurd = Simplex().contradiction([whole, reduce(Constraint.__mul__, known)])
            return absurd.refutation if absurd else self.refute([*others, *dict.fromkeys(known)])
        (factor, times), *rest = factors

        def signed(sign: int, constraint: Constraint) -> Refutation | None:
            if sign:
                return self._by_factors(others, whole, rest, known + [constraint] * times)
            cofactors = [
                *(it.polynomial for it in known),
                *[factor] * (times - 1),
                *(f for f, n in rest for _ in range(n)),
            ]
            absurd = Simplex().contradiction(
                [whole, constraint.multiple(reduce(Polynomial.__mul__, cofactors))]
            )
            return absurd.refutation if absurd else self.refute([*others, *dict.fromkeys(known), constraint])

        return self._by_sign(factor, [*others, *known], signed)

    def _by_bounds(
        self, constraints: Constraints, x: int, bounds: dict[int, list[tuple[Constraint, Constraint]]]
    ) -> Refutation | None:
        """Fourier and Motzkin's elimination. `bounds` has those so far, by the sign of their slope."""
        bound = next((it for it in constraints if it.polynomial.degree_in(x)), None)
        if bound is None:
            crossed = [fall * low + rise * high for low, rise in bounds[1] for high, fall in bounds[-1]]
            return self.refute([*constraints, *crossed])
        others = _without(constraints, bound)

        def signed(sign: int, slope: Constraint) -> Refutation | None:
            if not sign:
                return self._by_bounds([*others, slope, bound + slope.multiple(-_power(x, 1))], x, bounds)
            return self._by_bounds([*others, slope], x, {**bounds, sign: [*bounds[sign], (bound, slope)]})

        every = [*constraints, *(it for side in bounds.values() for it, _ in side)]
        return self._by_sign(bound.polynomial.coefficient(x, 1), every, signed)

    def _by_monotony(self, constraints: Constraints, x: int) -> Refutation | None:
        """The constraint of highest degree in x gives way to what it says at its vertex and x's bounds."""
        curve = max(constraints, key=lambda it: it.polynomial.degree_in(x))
        others, p = _without(constraints, curve), curve.polynomial
        slope = sum(
            (p.coefficient(x, n) * _power(x, n - 1).scaled(n) for n in range(1, p.degree_in(x) + 1)), ZERO
        )

        def curved(sign: int, leading: Constraint) -> Refutation | None:
            if not sign:
                return self.refute([*others, leading, curve + leading.multiple(-_power(x, p.degree_in(x)))])
            known = [*others, leading]
            downward = curve.scaled(fmpq(-sign)) if curve.sign == "zero" or sign < 0 else None
            if downward and p.degree_in(x) == 2:
                known.append((leading * downward).scaled(fmpq(4)) + Constraint.square(slope))
            for other in (it for it in others if it.polynomial.degree_in(x) == p.degree_in(x)):
                known += _cancelled(curve, other, x)
            bounds = [it for it in others if it.polynomial.degree_in(x) == 1]
            if downward and p.degree_in(x) == 2 and curve.sign != "zero":
                return self._at_bounds(known, curve, x, bounds)
            return self._by_sign(slope, known, lambda _, it: self._at_bounds([*known, it], curve, x, bounds))

        return self._by_sign(_leading(curve, x), constraints, curved)

    def _at_bounds(
        self, known: Constraints, curve: Constraint, x: int, bounds: Constraints
    ) -> Refutation | None:
        """In curve = bound * quotient + remainder, the quotient's sign may give the remainder's."""
        if not bounds:
            return self.refute(known)
        bound, *rest = bounds

        def sloped(sign: int, slope: Constraint) -> Refutation | None:
            if not sign:
                return self._at_bounds([*known, slope], curve, x, rest)
            scaled, quotient, remainder = curve, ZERO, curve.polynomial
            while n := remainder.degree_in(x):
                step = (remainder.coefficient(x, n) * _power(x, n - 1)).scaled(sign)
                scaled, quotient = slope * scaled, slope.polynomial * quotient + step
                remainder = slope.polynomial * remainder - step * bound.polynomial

            def signed(sign: int, factor: Constraint) -> Refutation | None:
                product = factor * bound
                usable = (
                    [scaled + product]
                    if sign < 0
                    else [scaled + product.scaled(fmpq(-1))]
                    if product.sign == "zero"
                    else []
                )
                usable += [scaled.scaled(fmpq(-1)) + product] if sign > 0 and curve.sign == "zero" else []
                return self._at_bounds([*known, slope, factor, *usable], curve, x, rest)

            return self._by_sign(quotient, known, signed)

        return self._by_sign(_leading(bound, x), known, sloped)


def _cancelled(a: Constraint, b: Constraint, x: int) -> Constraints:
    """Their sum without its highest power of x, if the coefficients of that are numbers of opposite signs."""
    first, second = _leading(a, x), _leading(b, x)
    if first.degree or second.degree or first.constant * second.constant > 0:
        return []
    return [a.scaled(abs(second.constant)) + b.scaled(abs(first.constant))]


def _is_linear(constraint: Constraint, x: int) -> bool:
    return constraint.polynomial.degree_in(x) == 1


def _leading(equation: Constraint, x: int) -> Polynomial:
    return equation.polynomial.coefficient(x, equation.polynomial.degree_in(x))


def _best_equation(constraints: Constraints) -> tuple[Constraint, int] | None:
    """With an unknown whose degree it can lower in another constraint, or which it can be solved for."""
    options = []
    for equation in (it for it in constraints if it.sign == "zero"):
        for x in sorted(equation.polynomial.unknowns):
            degree, leading = equation.polynomial.degree_in(x), _leading(equation, x)
            elsewhere = [it.polynomial.degree_in(x) for it in constraints if it is not equation]
            if degree == 1 or max(elsewhere, default=0) >= degree:
                options.append(((degree, leading.degree, len(leading.terms), sum(elsewhere)), equation, x))
    return min(options, key=lambda it: it[0])[1:] if options else None
