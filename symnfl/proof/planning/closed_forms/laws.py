"""The laws that closed forms rest on. Each is a formula here, and a theorem only if a lemma says it."""

from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, fresh_variable, make
from symnfl.logic.types import BOOL, INT, REAL, Function, Seq, Type
from symnfl.proof.tactics.analysis.expressions import equal, minus, nonzero, plus, times
from symnfl.proof.tactics.analysis.laws import given
from symnfl.proof.tactics.sum_linearity import real


def natural(n: Term) -> Term:
    return make("le", number(0), n)


def shifted(n: Term, by: int) -> Term:
    return make("add", n, number(by))


def power(x: Term | int, n: Term) -> Term:
    return make("pow", real(x) if isinstance(x, Term) else number(x, REAL), n)


def factorial(n: Term) -> Term:
    return make("factorial", n)


def samples(type_: Type, n: Term) -> Term:
    return make("sequences", n, type=Function(Seq(type_), BOOL))


def range_sum(f: Term, a: Term, b: Term) -> Term:
    k = fresh_variable("k", INT, f, a, b)
    return big_operator("sum", k, make("apply", f, k), make("range", a, b))


def exponents_add(x: Term, m: Term, n: Term) -> Term:
    return given(nonzero(x), equal(power(x, make("add", m, n)), times(power(x, m), power(x, n))))


def bases_multiply(x: Term, y: Term, n: Term) -> Term:
    return given(natural(n), equal(power(times(x, y), n), times(power(x, n), power(y, n))))


def power_of_one(x: Term, n: Term) -> Term:
    return given(natural(n), equal(x, 1), equal(power(x, n), 1))


def power_of_minus_one(n: Term) -> Term:
    return given(natural(n), equal(power(-1, n), minus(1, times(2, make("mod", n, number(2))))))


def binomial_by_factorials(n: Term, k: Term) -> Term:
    product = times(make("binomial", n, k), factorial(k), factorial(make("sub", n, k)))
    return given(natural(n), natural(k), make("le", k, n), equal(product, factorial(n)))


def range_splits(f: Term, a: Term, b: Term, c: Term) -> Term:
    parts = plus(range_sum(f, a, b), range_sum(f, b, c))
    return given(make("le", a, b), make("le", b, c), equal(range_sum(f, a, c), parts))


def telescopes(t: Term, a: Term, b: Term) -> Term:
    k = fresh_variable("k", INT, t, a, b)
    step = minus(make("apply", t, shifted(k, 1)), make("apply", t, k))
    change = minus(make("apply", t, b), make("apply", t, a))
    return given(make("le", a, b), equal(big_operator("sum", k, step, make("range", a, b)), change))


def ratios_telescope(t: Term, f: Term, a: Term, b: Term) -> Term:
    k, domain = fresh_variable("k", INT, t, f, a, b), make("range", a, b)
    step = equal(make("apply", t, shifted(k, 1)), times(make("apply", t, k), make("apply", f, k)))
    whole = times(make("apply", t, a), big_operator("prod", k, make("apply", f, k), domain))
    return given(make("le", a, b), big_operator("all", k, step, domain), equal(make("apply", t, b), whole))


def equal_factors(type_: Type, c: Term) -> Term:
    product = big_operator("prod", fresh_variable("x", type_, c), c)
    return given(equal(product, power(c, make("card", data=type_))))


def two_factors(type_: Type, s: Term, g: Term) -> Term:
    """A product whose factor depends only on whether x is in the set."""
    x = fresh_variable("x", type_, s, g)
    inside = make("apply", s, x)
    values = (
        power(make("apply", g, make("bool", data=truth)), big_operator("sum", x, make("indicator", event)))
        for truth, event in ((True, inside), (False, make("not", inside)))
    )
    return given(equal(big_operator("prod", x, make("apply", g, inside)), times(*values)))


def by_agreements(type_: Type, h: Term, g: Term) -> Term:
    f, x = fresh_variable("f", h.type, h, g), fresh_variable("x", type_, h, g)
    k, size = fresh_variable("k", INT, h, g), make("card", data=type_)
    agreements = big_operator(
        "sum", x, make("indicator", make("eq", make("apply", f, x), make("apply", h, x)))
    )
    weighted = times(make("binomial", size, k), make("apply", g, k))
    by_count = big_operator("sum", k, weighted, make("range", number(0), shifted(size, 1)))
    return given(equal(by_count, big_operator("sum", f, make("apply", g, agreements))))


def weights_multiply(type_: Type, w: Term, n: Term) -> Term:
    s, x = fresh_variable("s", Seq(type_), w, n), fresh_variable("x", type_, w, n)
    weight = big_operator("prod", x, make("apply", w, x), make("entries", s))
    total = big_operator("sum", s, weight, samples(type_, n))
    return given(natural(n), equal(total, power(big_operator("sum", x, make("apply", w, x)), n)))


def equal_weights(type_: Type, c: Term, s: Term) -> Term:
    product = big_operator("prod", fresh_variable("x", type_, c, s), c, make("entries", s))
    return given(equal(product, power(c, make("len", s))))
