"""Small models, in which the exact evaluator gives any term a value.

The bounded reading: a quantifier over an infinite type runs over that type's `window`. This is exact wherever
a guard keeps the variable inside the window, as in the normal form of an `all` over a short range.
"""

from fractions import Fraction
from functools import cache
from itertools import product

from symnfl.exact.evaluator import Evaluator
from symnfl.exact.values import Table, default, elements, to_term
from symnfl.logic.build import number
from symnfl.logic.terms import (
    domain_of,
    lam,
    make,
    rebuild,
    substitute,
    substitute_types,
    type_variables_in,
    variable,
)
from symnfl.logic.types import INT, REAL, Fin, Function, Product, Seq, is_finite

_INTEGERS = [0, 0, 1, 1, 2, 3, -1, -2]
_REALS = [Fraction(text) for text in ("0", "0", "1", "1", "-1", "2", "1/2", "-1/2", "1/3", "7/3")]


@cache
def window(type_):
    if is_finite(type_):
        return list(elements(type_))
    match type_:
        case Seq(item):
            return [entries for length in range(5) for entries in product(window(item), repeat=length)]
        case Function(domain, result):
            return [Table([(key, value)], default(result)) for key in window(domain) for value in _REALS[1:5]]
    return list(range(-12, 13)) if type_ == INT else sorted(set(_REALS))


@cache
def _window_domain(type_):
    return make("entries", to_term(window(type_), Seq(type_)))


def bounded(term):
    @cache
    def visit(t):
        if t.op == "universe" and not is_finite(domain_of(t)):
            return _window_domain(domain_of(t))
        return rebuild(t, tuple(map(visit, t.args)))

    return visit(term)


def sample(random, type_):
    """A closed term. Zeros, ties and empty sequences are common."""
    match type_:
        case Product(items):
            return make("tuple", *(sample(random, item) for item in items))
        case Seq(item):
            return make("list", *(sample(random, item) for _ in range(random.randrange(4))), type=type_)
        case Function(domain, result) if is_finite(domain):
            cells = [(to_term(key, domain), sample(random, result)) for key in elements(domain)]
            return make("table", *(cell for pair in cells for cell in pair), type=type_)
        case Function(domain, result):
            x, body = variable("x", domain), sample(random, result)
            for _ in range(random.choice([0, 1, 3, 8])):
                body = make("if", make("eq", x, sample(random, domain)), sample(random, result), body)
            return lam(x, body)
    if type_ in (INT, REAL):
        return number(random.choice(_INTEGERS if type_ == INT else _REALS), type_)
    return to_term(random.choice(window(type_)), type_)


class Model:
    """Random sizes and values for the type variables and the free variables of some terms."""

    def __init__(self, random, *terms, sizes=(1, 2, 2, 3)):
        self.types = {t: Fin(random.choice(sizes)) for t in sorted(type_variables_in(*terms), key=str)}
        free = {substitute_types(x, self.types) for term in terms for x in term.free}
        self.values = {x: sample(random, x.type) for x in sorted(free, key=repr)}
        self._evaluator = Evaluator(work=400_000)

    def value(self, term):
        return self._evaluator.value(bounded(substitute(substitute_types(term, self.types), self.values)))

    def equal(self, a, b):
        return self.value(make("eq", a, b))
