"""The polynomials on whose signs a condition depends, with the quantifiers' variables projected away.

This is the projection of a cylindrical algebraic decomposition: coefficients, discriminants and resultants.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

import sympy

from symnfl.symbolic.translation import Expr

_MOST_BRANCHES = 200
_MOST_PROJECTED = 14


def boundaries(compared: Iterable[Expr], bound: Sequence[Expr]) -> list[Expr]:
    """Whole, and then their irreducible factors."""
    pieces = (piece for number in compared for piece in islice(_branches(number), _MOST_BRANCHES))
    whole = _distinct(side for piece in pieces for side in sympy.fraction(sympy.cancel(piece)))
    found = irreducible(whole)
    for variable in reversed(bound):
        having = [it for it in found if it.has(variable) and it.is_polynomial(variable)][:_MOST_PROJECTED]
        projected = [c for it in having for c in sympy.Poly(it, variable).all_coeffs()]
        projected += (sympy.discriminant(it, variable) for it in having)
        projected += (sympy.resultant(a, b, variable) for a, b in combinations(having, 2))
        found = irreducible([*(it for it in found if not it.has(variable)), *projected])
    return _distinct([*(it for it in whole if not it.has(*bound)), *found])


def irreducible(polynomials: Iterable[Expr]) -> list[Expr]:
    factors = (sympy.Mul.make_args(sympy.factor(it)) for it in polynomials)
    return _distinct(it.base if it.is_Pow and it.exp.is_Integer else it for parts in factors for it in parts)


def _distinct(polynomials: Iterable[Expr]) -> list[Expr]:
    """Up to a constant factor."""
    primitive = (sympy.expand(it).as_content_primitive()[1] for it in polynomials if it.free_symbols)
    return list(
        dict.fromkeys(-it if it.could_extract_minus_sign() else it for it in primitive if it.free_symbols)
    )


def _branches(number: Expr) -> Iterator[Expr]:
    """What it may be, and the numbers that decide which."""
    kinds = (sympy.Max, sympy.Min, sympy.Abs, sympy.Piecewise)
    choice = next((it for it in sympy.preorder_traversal(number) if isinstance(it, kinds)), None)
    if choice is None:
        yield from [] if number.has(sympy.nan, sympy.zoo) else [number]
        return
    if isinstance(choice, sympy.Piecewise):
        values = [value for value, _ in choice.args]
        deciding = [it.lhs - it.rhs for _, condition in choice.args for it in condition.atoms(sympy.Rel)]
    else:
        values = [*choice.args, -choice.args[0]] if isinstance(choice, sympy.Abs) else list(choice.args)
        deciding = [a - b for a, b in combinations(values, 2)]
    for part in (*deciding, *(number.xreplace({choice: value}) for value in values)):
        yield from _branches(part)
