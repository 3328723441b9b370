"""Division, maxima, floors, roots, exp and log, each with the language's convention for making it total."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import lcm

from flint import arb, fmpq, fmpz, fmpz_poly

from symnfl.budget import Unsupported
from symnfl.exact.precision import at_precision
from symnfl.search.formulas.algebra import Algebra
from symnfl.search.formulas.nodes import Formula, FunctionOp, Node, Number, Poly, Terms
from symnfl.search.formulas.numeric import Valuation, constant_signs, ends, real_roots
from symnfl.search.formulas.polynomials import are_rational, as_number, body, number, terms_of
from symnfl.search.formulas.rationals import Rational, floor, int_if_whole, magnitude
from symnfl.search.formulas.sign_sets import ANY_SIGN, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from symnfl.search.formulas.traits import FLOORS, INTEGERS, INVERSES, MAXIMA, NUMERIC, ROOTS, TRANSCENDENTALS

_TRAITS: dict[FunctionOp, int] = {
    "max": MAXIMA,
    "floor": INTEGERS | FLOORS,
    "sqrt": ROOTS,
    "exp": TRANSCENDENTALS,
    "log": TRANSCENDENTALS,
}
_TABULATED = 64  # a function of a number with so few values is written as a table of them


class Functions(Algebra):
    def possible_values(self, value: Number, limit: int) -> list[Rational] | None:
        """A list that holds every value of the number, if one of at most `limit` is found."""
        totals: dict[tuple[int, int], Rational] = {(0, 1): 0}
        for (guard, atoms), c in terms_of(value).items():
            options = [c]
            for i in atoms:
                factors = self._atom_values(self.nodes[i], limit)
                if factors is None or len(factors) * len(options) > limit * 8:
                    return None
                options = [x * y for x in options for y in factors]
            options += [0] if guard else []
            self.budget.spend(len(totals) * len(options))
            sums = (x + y for x in totals.values() for y in options)
            totals = {(int(x.numerator), int(x.denominator)): x for x in sums}
            if len(totals) > limit:
                return None
        return sorted(map(int_if_whole, totals.values()))

    def _atom_values(self, atom: Node, limit: int) -> list[Rational] | None:
        if atom.op == "sum":
            return self.possible_values(atom.poly, limit)
        if atom.op == "max":
            lists = [self.possible_values(argument, limit) for argument in atom.arguments]
            return None if None in lists else sorted({x for values in lists for x in values or ()})
        if atom.op == "floor":
            terms = terms_of(atom.arguments[0])
            if all(self.nodes[i].unit for _, atoms in terms for i in atoms):
                low, high = (floor(sum(pick(c, 0) for c in terms.values())) for pick in (min, max))
                return list(range(low, high + 1)) if high - low < limit else None
        return None

    def cases(self, value: Number, limit: int) -> list[tuple[Formula, Rational]] | None:
        """The number's values, each with the condition under which it is taken."""
        if type(value) is not Poly:
            return [(True, int_if_whole(value))]
        variables = self.variables_in(self.support(value))
        if len(variables) == 1 and variables[0].op == "choice" and not any(a for _, a in value.terms):
            (choice,) = variables
            if all(not self.nodes[guard].traits & ~choice.traits for guard, _ in value.terms):
                masks: dict[Rational, int] = {}
                for k in range(choice.size):
                    result = Valuation(self, {choice: k}).number(value)
                    assert not isinstance(result, arb)
                    result = int_if_whole(result)
                    masks[result] = masks.get(result, 0) | 1 << k
                return [(self.literal(choice, mask), result) for result, mask in masks.items()]
        values = self.possible_values(value, limit)
        if values is None:
            return None
        guarded = ((self.relate(value, x, ZERO), x) for x in values)
        return [case for case in guarded if case[0] is not False]

    def _tabulated(self, function: Callable[[Rational], Number], value: Poly) -> Number | None:
        if any(self.nodes[i].op not in ("sum", "max") for _, atoms in value.terms for i in atoms):
            return None
        cases = self.cases(value, _TABULATED)
        return None if cases is None else self.total((guard, function(x)) for guard, x in cases)

    def _function(self, op: FunctionOp, arguments: Sequence[Number], signs: int) -> Node:
        arguments = tuple(map(self.canonical, arguments))
        key = op, arguments
        if key not in self._known:
            node = self._new(key, op, self.mentioned(*arguments), _TRAITS[op])
            node.arguments = arguments
            for argument in arguments:
                node.traits |= self.name(argument)[1].traits if type(argument) is Poly else 0
            node.signs = signs if node.support else signs & constant_signs(self, node)
            node.integral = op == "floor" or op == "max" and all(map(self.is_integral, arguments))
        return self._known[key]

    def applied(self, atom: Node, arguments: Sequence[Number]) -> Number:
        """The atom's function at other arguments. Each but `max` is the method that its op names."""
        return self.maximum(arguments) if atom.op == "max" else getattr(self, atom.op)(arguments[0])

    def is_integral(self, value: Number) -> bool:
        return all(
            c.denominator == 1 and all(self.nodes[i].integral for i in atoms)
            for (_, atoms), c in terms_of(value).items()
        )

    def divide(self, a: Number, b: Number) -> Number:
        return self.multiply(a, self.inverse(b))

    def inverse(self, value: Number) -> Number:
        if type(value) is not Poly:
            return 1 / fmpq(value) if value else 0
        if (table := self._tabulated(self.inverse, value)) is not None:
            return table
        (((guard, atoms), c),) = self.folded(value).terms.items()
        result: Number = Poly({(guard, ()): 1 / fmpq(c)}) if guard else 1 / fmpq(c)
        for i in atoms:
            result = self.multiply(result, self._inverse(self.nodes[i]))
        return result

    def _inverse(self, atom: Node) -> Number:
        if atom.op == "inverse":
            return body(atom.args[0])
        if atom.op == "exp":
            return self.exp(self.scale(atom.arguments[0], -1))
        if atom.op == "sqrt" and type(square := atom.arguments[0]) is not Poly:
            return self.scale(as_number(atom), 1 / fmpq(square))
        key = "inverse", atom.id
        if key not in self._known:
            self._new(key, "inverse", (atom,), INVERSES).signs = atom.signs
        return as_number(self._known[key])

    def power(self, base: Number, exponent: int) -> Number:
        return self.natural_power(base if exponent >= 0 else self.inverse(base), abs(exponent))

    def maximum(self, values: Iterable[Number]) -> Number:
        constants: list[Rational] = []
        polys: dict[tuple[int, Rational], Number] = {}
        for value in values:
            if type(value) is Poly:
                factor, atom = self.name(value)
                polys[atom.id, factor] = self.canonical(value)
            else:
                constants.append(value)
        arguments = [polys[key] for key in sorted(polys)] + ([max(constants)] if constants else [])
        if len(arguments) == 1:
            return arguments[0]
        if len(arguments) == 2:
            order = self.signs(self.subtract(*arguments))
            if order & NONZERO != NONZERO:
                return arguments[1] if order & NEGATIVE else arguments[0]
        possible = [self.signs(argument) for argument in arguments]
        signs = ANY_SIGN if any(s & POSITIVE for s in possible) else NEGATIVE | ZERO
        if POSITIVE in possible:
            signs = POSITIVE
        elif any(not s & NEGATIVE for s in possible) or len(arguments) == 2 and self.sum(arguments) == 0:
            signs &= NONNEGATIVE
        return as_number(self._function("max", arguments, signs))

    def minimum(self, values: Iterable[Number]) -> Number:
        return self.scale(self.maximum([self.scale(value, -1) for value in values]), -1)

    def absolute(self, value: Number) -> Number:
        if type(value) is not Poly:
            return magnitude(value)
        factor, atom = self.name(value)
        if not atom.traits & NUMERIC and (table := self._tabulated(magnitude, value)) is not None:
            return table
        return self.scale(self.maximum((body(atom), self.scale(body(atom), -1))), magnitude(factor))

    def floor(self, value: Number) -> Number:
        if type(value) is not Poly:
            return floor(value)
        whole = number(
            {key: int_if_whole(c) for key, c in value.terms.items() if self.is_integral(Poly({key: c}))}
        )
        rest = self.subtract(value, whole)
        if type(rest) is not Poly:
            return self.add(whole, floor(rest))
        if (table := self._tabulated(self.floor, rest)) is not None:
            return self.add(whole, table)
        if not self.support(rest):
            with at_precision(2048):
                bounds = ends(Valuation(self).number(rest))
            if bounds and floor(bounds[0]) == floor(bounds[1]):
                return self.add(whole, floor(bounds[0]))
        signs = ANY_SIGN if self.signs(rest) & NEGATIVE else NONNEGATIVE
        return self.add(whole, as_number(self._function("floor", (rest,), signs)))

    def sqrt(self, value: Number) -> Number:
        signs = self.signs(value)
        if not signs & POSITIVE:
            return 0
        if type(value) is Poly:
            if (table := self._tabulated(self.sqrt, value)) is not None:
                return table
            factor, atom = self.name(value)
            inner = self.scale(body(atom), 1 if factor > 0 else -1)
            root = self._function("sqrt", (inner,), POSITIVE if signs == POSITIVE else NONNEGATIVE)
            outside = self.sqrt(magnitude(factor))
            if type(outside) is not Poly:
                return self.scale(as_number(root), outside)
            return as_number(self._function("sqrt", (value,), root.signs))
        outside, inside = fmpq(1, value.denominator), 1
        for prime, count in _factors(value.numerator * value.denominator):
            outside, inside = outside * prime ** (count // 2), inside * prime ** (count % 2)
        if inside == 1:
            return int_if_whole(outside)
        return self.scale(as_number(self._function("sqrt", (inside,), POSITIVE)), outside)

    def exp(self, value: Number) -> Number:
        if type(value) is Poly and (table := self._tabulated(self.exp, value)) is not None:
            return table
        result: Number = 1
        rest: Terms = {}
        for (guard, atoms), c in terms_of(value).items():
            atom = self.nodes[atoms[0]] if len(atoms) == 1 and not guard else None
            if atom and atom.op == "log" and c.denominator == 1 and -256 <= c <= 256:
                inner = self.select(self.compare(atom.arguments[0], POSITIVE), atom.arguments[0], 1)
                result = self.multiply(result, self.power(inner, int(c.numerator)))
            else:
                rest[guard, atoms] = c
        if not rest:
            return result
        return self.multiply(result, as_number(self._function("exp", (number(rest),), POSITIVE)))

    def log(self, value: Number) -> Number:
        positive = self.compare(value, POSITIVE)
        if positive is False:
            return 0
        if type(value) is not Poly:
            primes = [*_factors(value.numerator), *((p, -n) for p, n in _factors(value.denominator))]
            return self.sum(
                self.scale(as_number(self._function("log", (p,), POSITIVE)), n) for p, n in primes
            )
        if (table := self._tabulated(self.log, value)) is not None:
            return table
        if len(value.terms) == 1 and (split := self._log_of_product(value)) is not None:
            return self.total([(positive, split)])
        signs = ANY_SIGN
        above_one = self.signs(self.subtract(value, 1))
        if not above_one & NEGATIVE:
            signs = above_one
        elif not above_one & POSITIVE:
            signs = NEGATIVE | ZERO
        return as_number(self._function("log", (value,), signs))

    def _log_of_product(self, value: Poly) -> Number | None:
        """Where the product is positive: the sum of the logs of its factors, if none can be negative."""
        (((guard, atoms), c),) = value.terms.items()
        factors = [self.nodes[i] for i in atoms]
        if c < 0 or any(atom.signs & NEGATIVE for atom in factors):
            return None
        if not guard and c == 1 and len(atoms) == 1 and factors[0].op not in ("exp", "inverse", "sqrt"):
            return None
        parts = [self.log(c)]
        for atom, repeats in groupby(factors):
            if atom.op == "inverse":
                part = self.scale(self.log(body(atom.args[0])), -1)
            elif atom.op == "sqrt":
                part = self.scale(self.log(atom.arguments[0]), fmpq(1, 2))
            else:
                part = atom.arguments[0] if atom.op == "exp" else self.log(body(atom))
            parts.append(self.scale(part, len(list(repeats))))
        return self.sum(parts)

    def root(self, coefficients: Sequence[Number], k: int) -> Number:
        if are_rational(coefficients):
            roots = self.roots(coefficients)
            return roots[k] if 0 <= k < len(roots) else 0
        if len(coefficients) > 3:
            raise Unsupported("`root` has unknown coefficients and a degree above 2")
        if k not in (0, 1):
            return 0
        c, b, a = (*coefficients, 0, 0)[:3]
        discriminant = self.add(self.multiply(b, b), self.multiply(a, c), -4)
        spread = self.divide(self.sqrt(discriminant), self.scale(self.absolute(a), 2))
        value = self.add(self.divide(b, self.scale(a, -2)), spread, 1 if k else -1)
        quadratic = self.total([(self.compare(discriminant, POSITIVE if k else NONNEGATIVE), value)])
        return self.select(self.compare(a, ZERO), 0 if k else self.scale(self.divide(c, b), -1), quadratic)

    def roots(self, coefficients: Sequence[Rational]) -> list[Number]:
        """The distinct real roots of a rational polynomial, in order; none if it is constant."""
        if len(coefficients) > 129:
            raise Unsupported("`root` has a degree above 128")
        self.budget.spend(200 + 20 * len(coefficients) ** 2)
        denominator = lcm(*(int(c.denominator) for c in coefficients))
        polynomial = fmpz_poly([int((c * denominator).numerator) for c in coefficients])
        if polynomial.degree() < 1:
            return []
        found: list[Number] = []
        for factor, _ in polynomial.factor()[1]:
            whole = tuple(int(c) for c in factor.coeffs())
            if len(whole) == 2:
                found.append(int_if_whole(fmpq(-whole[0], whole[1])))
            else:
                found += [self._algebraic(whole, k) for k in range(len(real_roots(whole)))]
        orders = [[self.signs(self.subtract(x, y)) for y in found] for x in found]
        if any(order.bit_count() > 1 for row in orders for order in row):
            raise Unsupported("two roots are too close to tell apart")
        ranked = {row.count(POSITIVE): x for row, x in zip(orders, found, strict=True)}
        return [ranked[rank] for rank in range(len(found))]

    def _algebraic(self, coefficients: tuple[int, ...], k: int) -> Number:
        if len(coefficients) == 3:
            c, b, a = coefficients
            spread = self.scale(self.sqrt(b * b - 4 * a * c), fmpq(1 if k else -1, 2 * abs(a)))
            return self.add(spread, fmpq(-b, 2 * a))
        key = "algebraic", coefficients, k
        if key not in self._known:
            node = self._new(key, "algebraic", (), ROOTS)
            node.root = coefficients, k
            node.signs = constant_signs(self, node)
        return as_number(self._known[key])


def _factors(n: int | fmpz) -> list[tuple[int, int]]:
    """Powers whose product is `n`; primes, except for a large cofactor."""
    factors = fmpz(n).factor_smooth(32) if fmpz(n).bit_length() <= 128 else fmpz(n).factor(trial_limit=1000)
    return [(int(p), int(count)) for p, count in factors]
