"""Integrals of piecewise polynomials whose coefficients, breaks and limits may depend on variables."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from flint import fmpq

from symnfl.budget import TooLarge, Unsupported
from symnfl.exact.precision import at_precision
from symnfl.search.formulas.nodes import Formula, Node, Number, outside_quantifiers
from symnfl.search.formulas.normal import ExpressionSwell
from symnfl.search.formulas.numeric import Valuation, ends
from symnfl.search.formulas.polynomials import are_rational, as_number, body, collect
from symnfl.search.formulas.rationals import Rational
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, sign_of
from symnfl.search.ground.context import Context
from symnfl.search.ground.unknowns import SymbolicVariable


def integral(g: Context, function: Callable[[Number], Number], lower: Number, upper: Number) -> Number:
    algebra = g.algebra
    x = algebra.real()
    symbolic = SymbolicVariable("x", depth=g.unknowns.deepest() + 1, support=x.support)
    g.unknowns.symbolic_variables.append(symbolic)
    outer, g.integrating = g.integrating, True
    try:
        integrator, integrand = _Integrator(g, x), function(as_number(x))
        forward = algebra.relate(lower, upper, NONPOSITIVE)
        directions = ((forward, lower, upper, 1), (algebra.negate(forward), upper, lower, -1))
        return algebra.total(
            (guard, algebra.scale(integrator.between(integrand, low, high), sign))
            for guard, low, high, sign in directions
            if guard is not False
        )
    except ExpressionSwell:
        raise TooLarge("an integrand has too many terms") from None
    finally:
        g.integrating = outer
        g.unknowns.forget(symbolic)


class _Integrator:
    def __init__(self, g: Context, x: Node) -> None:
        self.algebra, self.normaliser, self.x = g.algebra, g.normaliser, x

    def between(self, integrand: Number, low: Number, high: Number) -> Number:
        """For `low <= high`."""
        algebra = self.algebra
        if algebra.subtract(high, low) == 0:
            return 0
        for node in outside_quantifiers(*algebra.mentioned(integrand)):
            if not node.support & self.x.support:
                continue
            if node.op == "in":
                return self._split(integrand, node.args[0], low, high)
            if node.op == "max":
                first, rest = node.arguments[0], algebra.maximum(node.arguments[1:])
                chosen = algebra.select(algebra.relate(first, rest, NONNEGATIVE), first, rest)
                return self.between(Rewriter(algebra, {node: chosen}).number(integrand), low, high)
            if node.op not in ("sum", "real"):
                raise Unsupported("an integrand is not a piecewise polynomial")
        return algebra.sum(
            algebra.multiply(
                algebra.scale(coefficient, fmpq(1, k + 1)),
                algebra.subtract(algebra.power(high, k + 1), algebra.power(low, k + 1)),
            )
            for k, coefficient in enumerate(self._coefficients(integrand))
        )

    def _coefficients(self, polynomial: Number) -> list[Number]:
        powers = collect(self.normaliser.expanded(polynomial), {self.x.id})
        return [powers.get((self.x.id,) * k, 0) for k in range(max(map(len, powers), default=0) + 1)]

    def _split(self, integrand: Number, subject: Node, low: Number, high: Number) -> Number:
        """Cuts the interval where the subject, a polynomial, changes its sign."""
        algebra, parts = self.algebra, []
        for guard, breaks, signs in self._sign_patterns(self._coefficients(body(subject))):
            if guard is False:
                continue
            points = [
                low,
                *(algebra.maximum((low, algebra.minimum((point, high)))) for point in breaks),
                high,
            ]
            for sign, (left, right) in zip(signs, pairwise(points), strict=True):
                piece = Rewriter(algebra, facts={subject: sign}).number(integrand)
                parts.append((guard, self.between(piece, left, right)))
        return algebra.total(parts)

    def _sign_patterns(self, coefficients: list[Number]) -> list[tuple[Formula, list[Number], list[int]]]:
        """Exclusive cases, each with its breaks in order and the signs before, between and after them."""
        algebra = self.algebra
        if len(coefficients) == 1:
            return [(algebra.compare(coefficients[0], s), [], [s]) for s in (NEGATIVE, ZERO, POSITIVE)]
        if are_rational(coefficients):
            roots = algebra.roots(coefficients)
            samples = self._points_around(roots)
            return [
                (True, roots, [sign_of(sum(c * t**k for k, c in enumerate(coefficients))) for t in samples])
            ]
        if len(coefficients) > 3:
            raise Unsupported("an integrand breaks at the roots of an unknown polynomial of degree above 2")
        leading = coefficients[-1]
        flat = algebra.compare(leading, ZERO)
        patterns = [(algebra.all((flat, c)), b, s) for c, b, s in self._sign_patterns(coefficients[:-1])]
        for sign, other in ((POSITIVE, NEGATIVE), (NEGATIVE, POSITIVE)):
            guard = algebra.compare(leading, sign)
            if len(coefficients) == 2:
                patterns.append((guard, [algebra.scale(algebra.divide(*coefficients), -1)], [other, sign]))
                continue
            c, b, a = coefficients
            crosses = algebra.compare(
                algebra.add(algebra.multiply(b, b), algebra.multiply(a, c), -4), POSITIVE
            )
            roots = [algebra.root(coefficients, k) for k in (0, 1)]
            patterns.append((algebra.all((guard, crosses)), roots, [sign, other, sign]))
            patterns.append((algebra.all((guard, algebra.negate(crosses))), [], [sign]))
        return patterns

    def _points_around(self, roots: list[Number]) -> list[Rational]:
        with at_precision(4096):
            bounds = [end for root in roots if (end := ends(Valuation(self.algebra).number(root)))]
        if len(bounds) < len(roots) or any(a[1] >= b[0] for a, b in pairwise(bounds)):
            raise Unsupported("two breaks of an integrand are too close to tell apart")
        if not bounds:
            return [0]
        return [bounds[0][0] - 1, *(fmpq(a[1] + b[0]) / 2 for a, b in pairwise(bounds)), bounds[-1][1] + 1]
