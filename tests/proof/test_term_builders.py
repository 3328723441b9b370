"""The kernel trusts that every term is well typed and that every definition ends."""

from fractions import Fraction

import pytest

from symnfl.logic.build import TRUE, number
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import Definition, lam, make, rebuild, reference, substitute_types, variable
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, TypeVariable, dist

X = TypeVariable("X")
a, m, x = variable("a", X), variable("m", INT), variable("x", REAL)


def test_no_builder_gives_a_term_the_wrong_type():
    half = Definition("half", (), number(Fraction(1, 2), REAL))
    for build in (
        lambda: substitute_types(make("self", data=(), type=INT), {}, half),
        lambda: rebuild(lam(x, number(0)), lam(m, m).args),
        lambda: rebuild(lam(x, lam(a, number(0))), lam(m, lam(a, m)).args),
        lambda: make("element", TRUE, data=0, type=Fin(2)),
        lambda: make("element", data=2, type=Fin(2)),
        lambda: number(Fraction(1, 2), INT),
        lambda: make("pow", number(2), m),
        lambda: make("bound", data=0, type=INT),
        lambda: variable("D", dist(X)),
        lambda: variable("x", INT, 1e300),
        lambda: reference(half, (BOOL,)),
    ):
        with pytest.raises(IllTyped):
            build()


@pytest.mark.parametrize("size", [0, -1, 9.5])
def test_a_type_has_a_whole_positive_size(size):
    with pytest.raises(ValueError, match="at least one"):
        Fin(size)


def test_a_definition_is_closed_and_ends():
    itself, zero, one = make("self", data=(), type=Function(INT, INT)), number(0), number(1)

    def call(argument):
        return make("add", make("apply", itself, argument), one)

    def guarded(base, step, condition=None):
        return lam(m, make("if", condition or make("le", m, zero), base, step))

    k, smaller = variable("k", INT), call(make("sub", m, one))
    assert Definition("count", (), guarded(zero, smaller)).recursive
    for body in (
        x,
        make("card", data=X),
        make("add", make("self", data=(), type=INT), one),
        lam(m, smaller),
        guarded(zero, call(m)),
        guarded(zero, call(make("sub", m, zero))),
        guarded(smaller, zero),
        guarded(zero, smaller, make("eq", m, zero)),
        guarded(zero, smaller, make("le", zero, m)),
        guarded(zero, make("apply", lam(k, call(make("sub", k, one))), make("add", m, one))),
        guarded(zero, make("apply", make("if", TRUE, itself, itself), m)),
    ):
        with pytest.raises(IllTyped):
            Definition("it", (), body)


def test_a_term_cannot_be_changed():
    with pytest.raises(AttributeError):
        TRUE.data = False
    with pytest.raises(AttributeError):
        del TRUE.data
