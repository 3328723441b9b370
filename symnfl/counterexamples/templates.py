"""Simple convex, concave and monotone functions, to guess with: no table on an infinite type is like that."""

from fractions import Fraction
from random import Random

from symnfl.logic.build import big_operator, local_variable, number
from symnfl.logic.terms import Term, lam, make
from symnfl.logic.types import BOOL, INT, NAT, PROB, REAL, Function, Product, Seq, Type, erase, is_finite


def random_function(domain: Type, result: Type, random: Random) -> Term | None:
    """`None` where a table should be drawn instead."""
    if is_finite(domain) or erase(result) not in (INT, REAL, BOOL) or random.random() < 0.35:
        return None
    argument, zero, one = local_variable("x", domain), number(0, REAL), number(1, REAL)
    x = _feature(argument, random)
    if random.random() < 0.25:
        x = make("sub", x, number(Fraction(random.choice((1, 2, -2)), 2), REAL))
    square = make("mul", x, x)
    shapes = [x, x, square, square, make("abs", x), one, make("mul", x, square), make("greater", x, zero)]
    shapes += [make("lesser", make("abs", x), one), make("if", make("gt", x, zero), one, zero)]
    shapes += [make("div", one, make("add", one, make("abs", x))), make("lesser", x, one), make("add", x, x)]
    shape = random.choice(shapes)
    y = random.choice([shape, shape, make("neg", shape), make("sub", one, shape)])
    if result in (NAT, PROB):
        y = make("greater", y, zero) if result == NAT else make("lesser", make("greater", y, zero), one)
    if erase(result) != REAL:
        y = make("gt", y, zero) if result == BOOL else make("floor", y)
    return lam(argument, y)


def _feature(x: Term, random: Random) -> Term:
    """A real number that depends on the value."""
    match x.type:
        case Seq(item):
            entry = local_variable("y", item)
            return big_operator("sum", entry, _feature(entry, random), make("entries", x))
        case Product():
            first, second = (_feature(make("project", x, data=i), random) for i in (0, 1))
            return make("sub" if random.random() < 0.6 else "add", first, second)
        case Function(domain) if not is_finite(x.type):
            return _feature(make("apply", x, make("default", type=domain)), random)
    return x if x.type == REAL else make("to_real", x if x.type == INT else make("index", x))
