"""Simple functions of a number, to guess with: a table cannot be monotone or convex and still differ."""

from __future__ import annotations

from random import Random

from symnfl.logic.build import number
from symnfl.logic.terms import Term, lam, make, variable
from symnfl.logic.types import INT, REAL, Function, Type


def template(type_: Type, random: Random) -> Term | None:
    if not isinstance(type_, Function) or {type_.domain, type_.result} - {INT, REAL}:
        return None
    argument, result = variable("x", type_.domain), type_.result
    x = argument if type_.domain == result else make("floor" if result == INT else "to_real", argument)
    zero, one = number(0, result), number(1, result)
    square = make("mul", x, x)
    shapes = [x, square, make("abs", x), one, make("mul", x, square), make("greater", x, zero)]
    shapes += [make("lesser", make("abs", x), one), make("if", make("gt", x, zero), one, zero)]
    shapes += [make("div", one, make("add", one, make("abs", x)))] if result == REAL else []
    shape = random.choice(shapes)
    return lam(argument, random.choice([shape, shape, make("neg", shape), make("sub", one, shape)]))
