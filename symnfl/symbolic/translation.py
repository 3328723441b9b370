"""Terms to sympy's expressions and back. They are built node by node: sympy parses no text."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from symnfl.budget import Unsupported
from symnfl.logic.build import FALSE, TRUE, number
from symnfl.logic.printer import show
from symnfl.logic.signatures import Op, is_evidently_natural
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Seq
from symnfl.logic.whnf import whnf

Expr = Any  # sympy has no type annotations
# What sympy raises where one of its algorithms does not apply.
SYMPY_ERRORS = (BasePolynomialError, NotImplementedError, ArithmeticError, TypeError, ValueError)

_CALLS: dict[Op, Any] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "to_real": lambda a: a,
    "indicator": lambda c: sympy.Piecewise((1, c), (0, True)),
    "abs": sympy.Abs,
    "lesser": sympy.Min,
    "greater": sympy.Max,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "exp": sympy.exp,
    "not": sympy.Not,
    "and": sympy.And,
    "or": sympy.Or,
    "implies": sympy.Implies,
    "le": sympy.Le,
    "lt": sympy.Lt,
    "ge": sympy.Ge,
    "gt": sympy.Gt,
}
# Each with where the language's value is 0 by convention, and sympy's is not.
_PARTIAL: dict[Op, tuple[Any, Any]] = {
    "div": (lambda a, b: a / b, lambda a, b: sympy.Eq(b, 0)),
    "mean": (lambda a, b: a / b, lambda a, b: sympy.Eq(b, 0)),
    "floordiv": (lambda a, b: sympy.floor(a / b), lambda a, b: sympy.Eq(b, 0)),
    "pow": (sympy.Pow, lambda x, n: sympy.Eq(x, 0) & (n < 0)),
    "binomial": (sympy.binomial, lambda n, k: n < 0),
    "factorial": (sympy.factorial, lambda n: n < 0),
    "sqrt": (sympy.sqrt, lambda x: x < 0),
    "log": (sympy.log, lambda x: x <= 0),
}
_RELATIONS: dict[str, Op] = {"==": "eq", "<=": "le", "<": "lt", ">=": "ge", ">": "gt"}
_ON_INTEGERS: dict[Any, Op] = {sympy.binomial: "binomial", sympy.factorial: "factorial", sympy.Mod: "mod"}
_ON_REALS: dict[Any, Op] = {sympy.ceiling: "ceil", sympy.floor: "floor", sympy.exp: "exp", sympy.log: "log"}
_JOINS: dict[Any, Op] = {sympy.Min: "lesser", sympy.Max: "greater", sympy.And: "and", sympy.Or: "or"}


def rational(value: int | Fraction) -> Expr:
    return sympy.Rational(value.numerator, value.denominator)


class Translation:
    """A term that sympy has no function for becomes a symbol, named by its text."""

    def __init__(self, *, guarded: bool = False) -> None:
        """With `guarded`, a division and the like has a case for where the language's convention applies."""
        self.terms: dict[Expr, Term] = {}
        self._symbols: dict[Term, Expr] = {}
        self._guarded = guarded
        self.signed: dict[Expr, Expr] = {}  # symbols with assumptions, by which a case is seen to be empty
        # Typical values. A factor is written with the sign that makes it positive at these.
        self.typical: dict[Expr, Expr] = {}

    def symbol(self, term: Term) -> Expr:
        if term not in self._symbols:
            name = term.data[0] if term.op == "var" else show(term)
            while sympy.Symbol(name) in self.terms:
                name += "_"
            self._symbols[term] = sympy.Symbol(name)
            self.terms[self._symbols[term]] = term
        return self._symbols[term]

    def expression(self, term: Term) -> Expr:
        if term in self._symbols:
            return self._symbols[term]
        term, of = whnf(term, frozenset()) if not _is_size(term) else term, self.expression
        match term.op, term.args:
            case "number", _:
                return rational(term.data)
            case "bool", _:
                return sympy.true if term.data else sympy.false
            case "if", (c, a, b) if term.type == BOOL:
                return of(c) & of(a) | ~of(c) & of(b)
            case "if", (c, a, b) if term.type in (INT, REAL):
                return sympy.Piecewise((of(a), of(c)), (of(b), True))
            case "eq", (a, b) if a.type in (INT, REAL, BOOL):
                return (sympy.Equivalent if a.type == BOOL else sympy.Eq)(of(a), of(b))
            case "mod", (a, b):
                return self._partial(sympy.Mod, sympy.Eq(of(b), 0), [of(a), of(b)], of(a))
            case "root", (coefficients, position) if coefficients.op == "list" and not term.free:
                return _root(list(map(of, coefficients.args)), of(position))
        if term.op in _CALLS:
            return _CALLS[term.op](*map(of, term.args))
        if term.op in _PARTIAL:
            function, exception = _PARTIAL[term.op]
            arguments = list(map(of, term.args))
            return self._partial(function, exception(*arguments), arguments, sympy.S.Zero)
        return self.symbol(term)

    def _partial(self, function: Any, exception: Expr, arguments: list[Expr], otherwise: Expr) -> Expr:
        if exception is sympy.true:
            return otherwise
        if not self._guarded or exception.subs(self.signed) is sympy.false:
            return function(*arguments)
        return sympy.Piecewise((otherwise, exception), (function(*arguments), True))

    def term(self, expression: Expr) -> Term:
        """An `Int` where that is evident. Raises `Unsupported` for what the language cannot say."""
        e, of = sympy.sympify(expression, strict=True), self.term
        if e in self.terms:
            return self.terms[e]
        if e in (sympy.true, sympy.false):
            return TRUE if e is sympy.true else FALSE
        if e.is_Rational:
            return number(e.p) if e.is_Integer else number(Fraction(e.p, e.q), REAL)
        if e.is_Add:
            return self._sum(e.as_ordered_terms())
        if e.is_Mul or e.is_Pow:
            return self._product(e)
        if e.is_Relational:
            equal = make(_RELATIONS.get(e.rel_op, "eq"), *_alike(of(e.lhs), of(e.rhs)))
            return make("not", equal) if e.rel_op == "!=" else equal
        return self._call(e)

    def _call(self, e: Expr) -> Term:
        of = self.term
        if e.func is sympy.Piecewise and [value for value, _ in e.args] == [1, 0]:
            return make("indicator", of(e.args[0].cond))
        if e.func is sympy.Piecewise and e.args[-1].cond is sympy.true:
            result = of(e.args[-1].expr)
            for value, condition in reversed(e.args[:-1]):
                result = make("if", of(condition), *_alike(of(value), result))
            return result
        if e.func is sympy.floor and (whole := self._whole_quotient(e.args[0])):
            return whole
        if e.func in _ON_INTEGERS:
            return make(_ON_INTEGERS[e.func], *(_whole(of(argument)) for argument in e.args))
        if e.func in _ON_REALS:
            return make(_ON_REALS[e.func], _real(of(e.args[0])))
        if e.func in _JOINS:
            return _folded(_JOINS[e.func], list(map(of, e.args)))
        if e.func in (sympy.Abs, sympy.Not):
            return make("abs" if e.func is sympy.Abs else "not", of(e.args[0]))
        if e is sympy.E:
            return make("exp", number(1, REAL))
        if isinstance(e, sympy.CRootOf) and e.is_real:
            coefficients = (_real(of(c)) for c in reversed(e.poly.all_coeffs()))
            return make("root", make("list", *coefficients, type=Seq(REAL)), number(e.index))
        raise Unsupported(f"the language has no {e.func.__name__}")

    def _whole_quotient(self, quotient: Expr) -> Term | None:
        top, bottom = map(self.term, sympy.fraction(sympy.together(quotient)))
        return make("floordiv", top, bottom) if top.type == INT == bottom.type else None

    def _sum(self, summands: list[Expr]) -> Term:
        signed = [self._signed(summand) for summand in summands]
        if signed[0][0] and not signed[-1][0]:
            signed.reverse()
        first = next((i for i, (is_negative, _) in enumerate(signed) if not is_negative), 0)
        is_negative, total = signed.pop(first)
        total = _negated(total) if is_negative else total
        for is_negative, size in signed:
            total = make("sub" if is_negative else "add", *_alike(total, size))
        return total

    def _product(self, product: Expr) -> Term:
        is_negative, size = self._signed(product, is_alone=True)
        return _negated(size) if is_negative else size

    def _signed(self, product: Expr, *, is_alone: bool = False) -> tuple[bool, Term]:
        """Whether a minus sign stands before it, and the rest. One that is alone hides its sign if it can."""
        if product.is_Rational:
            return bool(product < 0), self.term(abs(product))
        coefficient, rest = product.as_coeff_Mul(rational=True)
        powers = []
        for factor in sorted(rest.as_ordered_factors(), key=lambda it: abs(it.as_coeff_Add()[0])):
            base, exponent = (factor.base, factor.exp) if factor.is_Pow else (factor, sympy.S.One)
            if base.is_Add and exponent.is_Integer and self._is_typically_negative(base):
                base, coefficient = -base, coefficient * (-1) ** exponent
            powers.append((base, exponent))
        above: list[Term] = []
        below: list[Term] = []
        for base, exponent in powers:
            if is_alone and coefficient < 0 and exponent == 1 and _has_both_signs(base):
                base, coefficient = -base, -coefficient
            is_below = exponent.could_extract_minus_sign() and not _has_both_signs(exponent)
            (below if is_below else above).append(self._power(base, -exponent if is_below else exponent))
        for side, constant in ((above, abs(coefficient.p)), (below, coefficient.q)):
            side[:] = [number(constant)] * (constant != 1) + sorted(side, key=_place_in_a_product)
        size = _folded("mul", above or [number(1)])
        if below:
            size = make("div", _real(size), _real(_folded("mul", below)))
        return bool(coefficient < 0), size

    def _is_typically_negative(self, factor: Expr) -> bool:
        value = factor.xreplace(self.typical)
        return bool(value.is_Rational and value < 0)

    def _power(self, base: Expr, exponent: Expr) -> Term:
        if exponent == 1:
            return self.term(base)
        if exponent.is_Rational and exponent.q == 2:
            root = make("sqrt", _real(self.term(base)))
            return root if exponent.p == 1 else make("pow", root, number(exponent.p))
        times = _whole(self.term(exponent))
        return make("pow", self.term(base) if is_evidently_natural(times) else _real(self.term(base)), times)


def _is_size(term: Term) -> bool:
    """`card(S)` and `D(S)` are abbreviations that read better than the sums that they stand for."""
    head = term.args[0] if term.op == "apply" else term
    return (
        head.op == "def" and head.data[0].is_abbreviation and head.data[0].name in ("size", "mass", "count")
    )


def _root(coefficients: Sequence[Expr], position: Expr) -> Expr:
    polynomial = sympy.Poly(coefficients[::-1] or [0], sympy.Symbol("x"))
    if not polynomial.domain.is_Numerical or not position.is_Integer:
        raise Unsupported("sympy has no root of a polynomial with irrational coefficients")
    roots = list(dict.fromkeys(polynomial.real_roots()))
    return roots[position] if 0 <= position < len(roots) else sympy.S.Zero


def _has_both_signs(total: Expr) -> bool:
    return len({summand.could_extract_minus_sign() for summand in sympy.Add.make_args(total)}) > 1


def _place_in_a_product(factor: Term) -> tuple[bool, bool]:
    """Variables come first, and powers with a variable exponent last."""
    is_power = factor.op == "pow"
    base = factor.args[0] if is_power else factor
    base = base.args[0] if base.op == "to_real" else base
    return is_power and factor.args[1].op != "number", base.op in ("add", "sub", "binomial", "factorial")


def _real(term: Term) -> Term:
    return (
        term
        if term.type != INT
        else number(term.data, REAL)
        if term.op == "number"
        else make("to_real", term)
    )


def _whole(term: Term) -> Term:
    if term.type != INT:
        raise Unsupported("a whole number is needed")
    return term


def _alike(a: Term, b: Term) -> tuple[Term, Term]:
    return (a, b) if a.type == b.type else (_real(a), _real(b))


def _folded(op: Op, terms: list[Term]) -> Term:
    return reduce(lambda a, b: make(op, *_alike(a, b)), terms)


def _negated(size: Term) -> Term:
    """The sign goes on the first factor, where it needs no brackets."""
    if size.op in ("mul", "div", "to_real"):
        return make(size.op, _negated(size.args[0]), *size.args[1:])
    return number(-size.data, size.type) if size.op == "number" else make("neg", size)
