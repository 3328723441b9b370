"""Rewrites a term to a normal form that has the same value at all sizes and for all values.

A number becomes a polynomial in the parts that are not arithmetic, and a formula uses only `not`, `and`,
`eq`, `0 <= ...` and `all`. Soundness needs only the same value; that equal terms often meet is a bonus.

It uses the laws of rings, of order and of logic; calls of lambdas, tables and definitions; 1 / 0 = 0,
1 / (x y) = (1 / x) (1 / y) and 1 / (1 / x) = x; the definitions of abs, min, max, ceil, // and %; that `card`
and `len` are sums of 1; and that a big operator splits as its domain does: over tuples, joined sequences,
comprehensions, and domains that are small enough to list.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, lru_cache, reduce

from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction, conjuncts, number
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make, open_lambda
from symnfl.logic.types import BOOL, INT, REAL, Function, Product
from symnfl.logic.whnf import Unfolding, whnf
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.domains import JOINS, filtered, instance, neutral, split
from symnfl.proof.kernel.polynomial import Polynomial, balanced, order
from symnfl.proof.kernel.sums import summation

CLOSED: Unfolding = frozenset()  # opens no definition
ONE = poly.constant(1)


def normal(term: Term, unfolding: Unfolding = None) -> Term:
    return normaliser(unfolding).term(term)


def expand(term: Term, unfolding: Unfolding = None) -> Polynomial:
    return dict(normaliser(unfolding).polynomial(term))


def negation(formula: Term) -> Term:
    if formula.op == "bool":
        return FALSE if formula.data else TRUE
    return formula.args[0] if formula.op == "not" else make("not", formula)


@lru_cache(maxsize=64)
def normaliser(unfolding: Unfolding) -> Normaliser:
    return Normaliser(unfolding)


class Normaliser:
    def __init__(self, unfolding: Unfolding) -> None:
        self.unfolding = unfolding
        self.term = cache(self._term)
        self.polynomial = cache(self._polynomial)

    def _term(self, t: Term) -> Term:
        if t.type in (INT, REAL):
            return poly.to_term(self.polynomial(t), t.type)
        t = whnf(t, self.unfolding)
        if isinstance(t.type, Product):
            return make("tuple", *(self.term(make("project", t, data=i)) for i in range(len(t.type.items))))
        if isinstance(t.type, Function):
            return self._function(t)
        if t.type == BOOL:
            return self._formula(t)
        if t.op == "if":
            condition, a, b = map(self.term, t.args)
            if condition.op == "bool" or a is b:
                return b if condition is FALSE else a
            return (
                make("if", condition.args[0], b, a) if condition.op == "not" else make("if", condition, a, b)
            )
        if t.op == "append":
            return _append(*map(self.term, t.args))
        return self.term(simpler) if (simpler := self.simpler(t)) else self.atom(t)

    def _function(self, t: Term) -> Term:
        x = fresh_variable(t.binder_name if isinstance(t.binder_name, str) else "p", domain_of(t), t)
        body = self.term(make("apply", t, x))
        is_call = body.op == "apply" and body.args[1] is self.term(x) and x not in body.args[0].free
        return body.args[0] if is_call else lam(x, body)

    def atom(self, t: Term) -> Term:
        """The same operator on normal arguments."""
        if t.op in ("apply", "project"):
            return make(t.op, self.atom(t.args[0]), *map(self.term, t.args[1:]), data=t.data)
        if t.op in BIG_OPERATORS:
            domain = self.atom(t.args[0])
            x, body = open_lambda(t.args[2], t)
            keep = TRUE if t.op in JOINS else self.term(instantiate(t.args[1], x))
            body = filtered(t, x) if t.op in JOINS else body
            body = poly.to_term(self.polynomial(body)) if body.type in (INT, REAL) else self.term(body)
            return big_operator(t.op, x, body, domain, keep)
        return make(t.op, *map(self.term, t.args), data=t.data, type=t.type) if t.args else t

    def simpler(self, t: Term) -> Term | None:
        """An equal term, for a big operator over a domain that splits or an entry of a known sequence."""
        if t.op in JOINS:
            domain = self.atom(t.args[0])
            size = self.value(make("sub", *domain.args[::-1])) if domain.op == "range" else None
            return split(t, domain, None if size is None else int(size))
        if t.op != "at":
            return None
        items, i = self.term(t.args[0]), self.value(t.args[1])
        if items.op == "if":
            return make("if", items.args[0], *(make("at", branch, t.args[1]) for branch in items.args[1:]))
        if items.op == "list" and i is not None:
            return items.args[int(i)] if 0 <= i < len(items.args) else make("default", type=t.type)
        return None

    def value(self, t: Term) -> Fraction | None:
        return poly.value_of(self.polynomial(t))

    # Formulas

    def _formula(self, t: Term) -> Term:
        match t.op, t.args:
            case "not", (a,):
                return negation(self.term(a))
            case "and", (a, b):
                return _conjoin(self.term(a), self.term(b))
            case "or", (a, b):
                return negation(_conjoin(negation(self.term(a)), negation(self.term(b))))
            case "implies", (a, b):
                return negation(_conjoin(self.term(a), negation(self.term(b))))
            case "if", (c, a, b):
                return self.term(make("and", make("implies", c, a), make("or", c, b)))
            case ("le", (a, b)) | ("ge", (b, a)):
                return _non_negative(self.polynomial(make("sub", b, a)))
            case ("lt", (a, b)) | ("gt", (b, a)):
                return negation(_non_negative(self.polynomial(make("sub", a, b))))
            case "eq", (a, b):
                return self._equation(a, b)
            case "any", (domain, keep, body):
                x, holds = open_lambda(body, t)
                return negation(self.term(make("all", domain, keep, lam(x, make("not", holds)))))
        if simpler := self.simpler(t):
            return self.term(simpler)
        if t.op != "all":
            return self.atom(t)
        x, _ = open_lambda(t.args[2], t)
        if t.args[0].op == "entries":
            return TRUE if self.term(filtered(t, x)) is TRUE else self.atom(t)
        body = self.term(instance(t, x))
        return big_operator("all", x, body) if x in body.free else body  # every type has an element

    def _equation(self, a: Term, b: Term) -> Term:
        if a.type in (INT, REAL):
            difference = self.polynomial(make("sub", a, b))
            if (value := poly.value_of(difference)) is not None:
                return TRUE if value == 0 else FALSE
            side = poly.to_term(primitive(difference)[1])
            return make("eq", number(0, side.type), side)
        a, b = sorted((self.term(a), self.term(b)), key=order)
        if a is b or a.op == b.op == "element":
            return TRUE if a is b else FALSE
        if a.op == b.op and a.op in ("tuple", "list"):
            pairs = (make("eq", x, y) for x, y in zip(a.args, b.args, strict=True))
            return self.term(conjunction(pairs)) if len(a.args) == len(b.args) else FALSE
        for one, other in ((a, b), (b, a)):
            if one.op == "bool":
                return other if one.data else negation(other)
            if one.op == "not":
                return negation(self._equation(one.args[0], other))
        return make("eq", a, b)

    def _indicator(self, formula: Term) -> Polynomial:
        if formula.op == "bool":
            return poly.constant(int(formula.data))
        if formula.op == "not":
            return poly.subtract(ONE, self._indicator(formula.args[0]))
        if formula.op == "and":
            return poly.product(map(self._indicator, formula.args))
        if formula.op == "eq" and formula.args[0].type == BOOL:
            a, b = map(self._indicator, formula.args)
            return poly.add(poly.scale(poly.multiply(a, b), 2), poly.subtract(ONE, poly.add(a, b)))
        return poly.unknown(make("indicator", formula))

    # Numbers

    def _polynomial(self, t: Term) -> Polynomial:
        t, of = whnf(t, self.unfolding), self.polynomial
        if simpler := by_definition(t) or self.simpler(t):
            return of(simpler)
        match t.op, t.args:
            case "number", _:
                return poly.constant(t.data)
            case "to_real", (a,):
                return of(a)
            case "indicator", (a,):
                return self._indicator(self.term(a))
            case "neg", (a,):
                return poly.scale(of(a), -1)
            case "add", (a, b):
                return poly.add(of(a), of(b))
            case "sub", (a, b):
                return poly.subtract(of(a), of(b))
            case "mul", (a, b):
                return poly.multiply(of(a), of(b))
            case "div" | "mean", (a, b):
                return poly.multiply(of(a), self._reciprocal(of(b)))
            case "if", (c, a, b):
                return poly.add(
                    of(b), poly.multiply(self._indicator(self.term(c)), poly.subtract(of(a), of(b)))
                )
            case "pow", (base, exponent):
                return self._power(of(base), exponent)
            case "floor", (a,):
                value = self.value(a)
                return of(number(math.floor(value))) if value is not None else _floor(of(a))
            case "factorial" | "binomial", _ if (count := _count(t.op, *map(self.value, t.args))) is not None:
                return poly.constant(count)
            case "sum", (domain, _, body):
                x, _ = open_lambda(body, t)
                return summation({x: self.atom(domain)}, of(filtered(t, x)), of)
            case "prod", (_, _, body) if self.term(filtered(t, open_lambda(body, t)[0])) is neutral(
                "prod", t.type
            ):
                return ONE
        return poly.unknown(self.atom(t))

    def _reciprocal(self, p: Polynomial) -> Polynomial:
        if not p:
            return p
        if len(p) > 1:
            factor, rest = primitive(p)
            return poly.scale(
                poly.unknown(make("div", number(1, REAL), poly.to_term(rest, REAL))), 1 / factor
            )
        # With x / 0 = 0, both 1 / (x * y) = (1 / x) * (1 / y) and 1 / (1 / x) = x hold everywhere.
        [(factors, coefficient)] = p.items()
        inverses = (
            self.polynomial(f.args[1])
            if f.op == "div"
            else poly.unknown(make("div", number(1, REAL), poly.to_term(poly.unknown(f), REAL)))
            for f in factors
        )
        return poly.scale(poly.product(inverses), 1 / coefficient)

    def _power(self, base: Polynomial, exponent: Term) -> Polynomial:
        n = self.value(exponent)
        if any(c.numerator.bit_length() + c.denominator.bit_length() > 4096 for c in base.values()):
            raise poly.TooBig
        if n is not None and abs(n) <= (256 if poly.value_of(base) is not None else 16):
            return poly.product([base if n > 0 else self._reciprocal(base)] * abs(int(n)))
        return poly.unknown(make("pow", poly.to_term(base, REAL), self.term(exponent)))


def by_definition(t: Term) -> Term | None:
    """The numeric built-ins that are abbreviations."""
    match t.op, t.args:
        case "abs", (a,):
            return make("if", make("le", number(0, a.type), a), a, make("neg", a))
        case "lesser", (a, b):
            return make("if", make("le", a, b), a, b)
        case "greater", (a, b):
            return make("if", make("le", b, a), a, b)
        case "ceil", (a,):
            return make("neg", make("floor", make("neg", a)))
        case "floordiv", (a, b):
            return make("floor", make("div", make("to_real", a), make("to_real", b)))
        case "mod", (a, b):
            return make("sub", a, make("mul", b, make("floordiv", a, b)))
        case "card", _:
            return big_operator("sum", fresh_variable("x", t.data), number(1))
        case "len", (s,):
            entries = make("entries", s)
            return big_operator("sum", fresh_variable("x", domain_of(entries), s), number(1), entries)
    return None


def _floor(p: Polynomial) -> Polynomial:
    term = poly.to_term(p)
    return p if term.type == INT else poly.unknown(make("floor", term))


def _count(op: str, *values: Fraction | None) -> int | None:
    small = [int(value) for value in values if value is not None and value <= 1000]
    if len(small) < len(values):
        return None
    return 0 if min(small) < 0 else math.factorial(*small) if op == "factorial" else math.comb(*small)


def _conjoin(a: Term, b: Term) -> Term:
    parts = {*conjuncts(a), *conjuncts(b)}
    if FALSE in parts or any(part.op == "not" and part.args[0] in parts for part in parts):
        return FALSE
    return balanced("and", sorted(parts, key=order)) if parts else TRUE


def _append(a: Term, b: Term) -> Term:
    if b.op == "append":
        return reduce(_append, b.args, a)
    if a.op == b.op == "list":
        return make("list", *a.args, *b.args, type=a.type)
    if a.op == "append" and a.args[1].op == b.op == "list":
        return _append(a.args[0], _append(a.args[1], b))
    return (
        b if a.op == "list" and not a.args else a if b.op == "list" and not b.args else make("append", a, b)
    )


def primitive(p: Polynomial) -> tuple[Fraction, Polynomial]:
    """c and q with p = c * q, where the unknowns of q have coprime whole coefficients, the first positive."""
    coefficients = [c for monomial, c in poly.in_order(p) if monomial]
    size = Fraction(
        math.gcd(*(c.numerator for c in coefficients)), math.lcm(*(c.denominator for c in coefficients))
    )
    factor = size if coefficients[0] > 0 else -size
    return factor, poly.scale(p, 1 / factor)


def _non_negative(p: Polynomial) -> Term:
    if (value := poly.value_of(p)) is not None:
        return TRUE if value >= 0 else FALSE
    factor, q = primitive(p)
    if not poly.has_integer_unknowns(q):
        return make("le", number(0, REAL), poly.to_term(q if factor > 0 else poly.scale(q, -1), REAL))
    # For a whole m: 0 <= m + c iff 0 <= m + floor(c), and m + c <= 0 iff not 0 <= m + ceil(c) - 1.
    c = q.get((), Fraction(0))
    rounded = math.floor(c) if factor > 0 else math.ceil(c) - 1
    formula = make("le", number(0), poly.to_term(poly.add(q, poly.constant(rounded - c)), INT))
    return formula if factor > 0 else make("not", formula)
