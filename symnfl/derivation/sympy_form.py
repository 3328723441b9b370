"""A formula as sympy's expression, with the same value wherever the formula is claimed."""

import sympy

from symnfl.derivation.coordinates import Coordinates
from symnfl.derivation.samples import Samples
from symnfl.exact.reals import RATIONAL
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term
from symnfl.symbolic.translation import Expr, Translation, rational

_MOST_POINTS = 250


def exported(frame: Statement, formula: Term) -> Expr:
    """It has cases for the conventions, such as `x / 0 = 0`, only if the formula is seen to rest on one."""
    coordinates, translation = Coordinates(frame), Translation()
    guarding = Translation(guarded=True)
    for axis in (it for it in coordinates.axes if it.least is not None):
        sign = {"positive" if axis.least else "nonnegative": True}
        guarding.signed[guarding.symbol(coordinates.restored(axis.term))] = sympy.Dummy(**sign)
    plain, guarded = translation.expression(formula), guarding.expression(formula)
    samples = Samples(coordinates, coordinates.flat(formula))
    for point in samples.probes[:_MOST_POINTS] if plain != guarded else ():
        values = {symbol: samples.of(term, point) for symbol, term in translation.terms.items()}
        expected = samples.value(point)
        if all(isinstance(value, RATIONAL) for value in (expected, *values.values())):
            try:
                found = plain.subs(
                    {symbol: _exact(value) for symbol, value in values.items()}, simultaneous=True
                )
            except (TypeError, ZeroDivisionError):  # sympy refuses to compare what is not a number
                return guarded
            if found != _exact(expected):
                return guarded
    return plain


def _exact(value: object) -> Expr:
    assert isinstance(value, RATIONAL)
    return sympy.sympify(value) if isinstance(value, bool) else rational(value)
