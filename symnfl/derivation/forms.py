"""Short ways to write an expression. Each has its value for typical arguments, and perhaps not for all."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

import sympy

from symnfl.budget import Unsupported
from symnfl.derivation.coordinates import Coordinates
from symnfl.logic.notation import bare
from symnfl.logic.printer import show
from symnfl.logic.terms import Term
from symnfl.symbolic.translation import Expr, Translation

_SHIFTS = sorted(range(-6, 7), key=abs)
_MOST_OPERATIONS = 3000  # of an expression that is worth factoring
_LARGEST_SHIFT = 8
_MOST_FACTORS = 4  # of a binomial coefficient that is written as a polynomial


def forms(expression: Expr, translation: Translation, coordinates: Coordinates) -> list[Term]:
    """Shortest first."""
    if expression.has(sympy.nan, sympy.zoo):
        return []
    found: dict[Term, None] = {}
    is_small = sympy.count_ops(expression) <= _MOST_OPERATIONS
    for start in dict.fromkeys([expression, with_fewer_factorials(expression)]) if is_small else ():
        with suppress(Unsupported):
            writer = _Writer(translation)
            for spelling in spellings(writer.rational(start), translation, coordinates):
                found |= dict.fromkeys(map(translation.term, writer.arrangements(spelling)))
    with suppress(Unsupported):
        found[translation.term(expression)] = None
    return sorted(found, key=_weight)


def with_fewer_factorials(expression: Expr) -> Expr:
    """sympy writes `binomial(365, n)` out factor by factor, so it is not asked about large numerals."""
    atoms = expression.atoms(sympy.factorial, sympy.binomial)
    are_small = all(abs(numeral) <= _LARGEST_SHIFT for it in atoms for numeral in it.atoms(sympy.Integer))
    return sympy.combsimp(expression) if len(atoms) > 1 and are_small else expression


def _weight(formula: Term) -> int:
    """Brackets are free, and a product says more than a sum that is about as long."""
    top = bare(formula.args[0] if formula.op == "div" and not formula.args[1].args else formula)
    return sum(letter not in "( )" for letter in show(formula)) + 4 * (top.op in ("add", "sub"))


def spellings(fraction: Expr, translation: Translation, coordinates: Coordinates) -> Iterator[Expr]:
    """As it is; and homogeneous in all the entries of each distribution, the last among them."""
    yield fraction
    sides = list(sympy.fraction(sympy.cancel(fraction)))
    for variables, last in coordinates.simplices:
        symbols = [translation.symbol(it) for it in variables]
        if not fraction.free_symbols.isdisjoint(symbols):
            one = sympy.Dummy()
            whole = sympy.Add(*symbols, translation.symbol(last))
            sides = [sympy.Poly(it, *symbols).homogenize(one).as_expr().subs(one, whole) for it in sides]
    if sympy.Tuple(*sides).free_symbols - fraction.free_symbols:
        yield sympy.expand(sides[0]) / sympy.expand(sides[1])


def _length(coefficient: Expr) -> int:
    number, rest = coefficient.as_coeff_Mul()
    return int(2 * sympy.count_ops(rest) + (rest != 1) + 2 * (abs(number) != 1))


class _Writer:
    """Each part that is no rational function is a symbol, so that sympy leaves it as it is written."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._powers: dict[Expr, tuple[Expr, Expr]] = {}
        self._atoms: dict[Expr, None] = {}

    def rational(self, e: Expr) -> Expr:
        if e.is_Add or e.is_Mul:
            return e.func(*map(self.rational, e.args))
        if e.is_Symbol or e.is_Rational:
            return e
        if e.is_Pow and e.exp.is_Integer:
            return self.rational(e.base) ** e.exp
        if e.is_Pow and not e.exp.is_number:
            constant, exponent = sympy.expand(e.exp).as_coeff_Add()
            return self.rational(e.base) ** constant * self._power(e.base, exponent)
        for k in (e.args[1], sympy.expand(e.args[0] - e.args[1])) if e.func is sympy.binomial else ():
            if k.is_Integer and 0 <= k <= _MOST_FACTORS:
                return self.rational(sympy.ff(e.args[0], k) / sympy.factorial(k))
        if e.func in (sympy.Max, sympy.Min):
            e = e.func(*map(sympy.expand, e.args))
        return self._atom(e)

    def _atom(self, e: Expr) -> Expr:
        symbol = self._translation.symbol(self._translation.term(e))
        self._atoms[symbol] = None
        self._translation.typical[symbol] = e.xreplace(self._translation.typical)
        return symbol

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        top, bottom = sympy.fraction(sympy.cancel(base))
        if top == 1 and bottom != 1:
            return 1 / self._power(bottom, exponent)
        if all(part.could_extract_minus_sign() for part in sympy.Add.make_args(exponent)):
            return 1 / self._power(base, -exponent)
        base = min(sympy.expand(base), sympy.factor(base), key=sympy.count_ops)
        symbol = self._atom(sympy.Pow(base, exponent, evaluate=False))
        self._powers[symbol] = base, exponent
        return symbol

    def arrangements(self, fraction: Expr) -> Iterator[Expr]:
        top, bottom = sympy.fraction(sympy.cancel(fraction))
        yield from self._by_atoms(fraction, top, bottom)
        yield sympy.factor(top / bottom)
        if bottom.is_Rational:
            yield sympy.expand(top / bottom)

    def _by_atoms(self, fraction: Expr, top: Expr, bottom: Expr) -> Iterator[Expr]:
        atoms = [atom for atom in self._atoms if fraction.has(atom)]
        common, divisor = sympy.factor(bottom).as_independent(*atoms, as_Add=False) if atoms else (bottom, 1)
        if not atoms or not sympy.Poly(divisor, *atoms).is_monomial:
            return
        parts = [
            (c, sympy.Mul(*map(pow, atoms, powers)) / divisor)
            for powers, c in sympy.Poly(top, *atoms).terms()
        ]
        for shifts in (_SHIFTS, [0]):
            yield sympy.Add(*(self._product(c / common, monomial, shifts) for c, monomial in parts))
            yield sympy.Add(*(self._product(c, monomial, shifts) for c, monomial in parts)) / common

    def _product(self, coefficient: Expr, monomial: Expr, shifts: list[int]) -> Expr:
        """With like powers joined, and each exponent shifted to take in what it can of the rest."""
        counts = monomial.as_powers_dict()
        powers = [(*self._powers[it], count) for it, count in counts.items() if it in self._powers]
        rest = sympy.Mul(*(it**count for it, count in counts.items() if it not in self._powers))
        for one, other in permutations(powers, 2):
            if one in powers and other in powers and one[1] == other[1] and one[2] == -other[2] > 0:
                powers = [it for it in powers if it not in (one, other)] + [(one[0] / other[0], *one[1:])]
        for base, exponent, count in powers:
            sign, plain = (1 if count > 0 else -1), self.rational(base)
            left = {j: sympy.factor(coefficient / plain ** (sign * j)) for j in shifts}
            j = min((_length(it) + bool(j), abs(j), j) for j, it in left.items())[2]
            coefficient, rest = left[j], rest * self._power(base, abs(count) * exponent + j) ** sign
        return sympy.factor(coefficient) * rest
