"""Guesses a linear recurrence for a sequence, and solves it. The table's points are consecutive integers."""

from collections.abc import Iterator
from contextlib import suppress

import sympy

from symnfl.derivation.linear import SURPLUS, Column, Table, relation
from symnfl.symbolic.translation import Expr

_MOST_ORDER, _MOST_DEGREE = 7, 4


def solutions(table: Table) -> Iterator[list[Expr]]:
    """Terms of which the sequence may be a combination, with rational functions as the coefficients."""
    [n], x = table.symbols, sympy.Dummy()
    if coefficients := _with_constant_coefficients(table):
        roots = sympy.Poly(coefficients[::-1], x).ground_roots()
        yield [root**n for root in roots if root not in (0, 1)]
    for degree in range(1, _MOST_DEGREE + 1):
        if coefficients := _recurrence(table, 1, degree, is_homogeneous=False):
            if coefficients[1] != 0 and (
                term := _hypergeometric(n, sympy.cancel(-coefficients[0] / coefficients[1]))
            ):
                yield [term]
            return


def closed_forms(table: Table) -> Iterator[Expr]:
    """By sympy's `rsolve`, which also finds powers of square roots, as for Fibonacci's numbers."""
    [n], f = table.symbols, sympy.Function("f")
    if coefficients := _with_constant_coefficients(table):
        factors = sympy.Poly(coefficients[::-1], sympy.Dummy()).factor_list()[1]
        if all(
            factor.degree() == 1 or factor.degree() == 2 and factor.discriminant() > 0
            for factor, _ in factors
        ):
            first = zip(table.points[: len(coefficients) - 1], table.column.values, strict=False)
            equation = sympy.Add(*(c * f(n + i) for i, c in enumerate(coefficients)))
            with suppress(ValueError, NotImplementedError):
                found = sympy.rsolve(equation, f(n), {f(at): sympy.Rational(value) for [at], value in first})
                yield from [] if found is None else [found]


def _with_constant_coefficients(table: Table) -> list[Expr] | None:
    found = (_recurrence(table, order, 0, is_homogeneous=True) for order in range(1, _MOST_ORDER + 1))
    return next(filter(None, found), None)


def _recurrence(table: Table, order: int, degree: int, *, is_homogeneous: bool) -> list[Expr] | None:
    """The polynomials c for which `c[0] f(n) + c[1] f(n + 1) + ...` is 0, or else a polynomial."""
    count, values = len(table.points) - order, table.column.values
    if count < (order + 2 - is_homogeneous) * (degree + 1) + SURPLUS // 2:
        return None
    if table.points[-1][0] - table.points[0][0] != len(table.points) - 1:
        return None
    monomials = [Column.of(it.expression, it.values[:count]) for it in table.monomials(degree)]
    shifts = [Column.of(sympy.Integer(i), values[i : i + count]) for i in range(order + 1)]
    free = [] if is_homogeneous else [(m, monomials[0]) for m in monomials]
    products = [(m, shift) for m in monomials for shift in shifts]
    if not (weights := relation(free, products)):
        return None
    coefficients = [sympy.S.Zero] * (order + 1)
    for weight, (m, shift) in zip(weights[len(free) :], products, strict=False):
        coefficients[shift.expression] += sympy.Rational(weight) * m.expression
    return coefficients


def _hypergeometric(n: Expr, ratio: Expr) -> Expr | None:
    """A term with this ratio from n to n + 1, up to a rational function, if factorials can write one."""
    factorial, term, base = sympy.factorial, sympy.S.One, sympy.S.One
    # By the fractional part of a factor's constant. A third comes with two thirds, which then add nothing.
    known = {
        sympy.S.Zero: factorial(n),
        sympy.S.Half: sympy.binomial(2 * n, n) * factorial(n),
        sympy.Rational(1, 3): sympy.binomial(3 * n, n) * sympy.binomial(2 * n, n) * factorial(n) ** 2,
        sympy.Rational(2, 3): sympy.S.One,
    }
    growth = {sympy.S.Half: 4, sympy.Rational(1, 3): 27}
    for part, sign in zip(sympy.fraction(ratio), (1, -1), strict=True):
        content, factors = sympy.Poly(part, n).factor_list()
        base *= content**sign
        for factor, count in factors:
            base *= factor.LC() ** (sign * count)
            constant = factor.TC() / factor.LC()
            if factor.degree() == 1 and constant.is_Integer and constant < -2 and sign > 0:
                term *= (factorial(n) * sympy.binomial(-constant, n)) ** count
                base *= (-1) ** count
            elif factor.degree() == 1:
                if constant % 1 not in known:
                    return None
                term *= known[constant % 1] ** (sign * count)
                base /= sympy.Integer(growth.get(constant % 1, 1)) ** (sign * count)
    return term * base**n
