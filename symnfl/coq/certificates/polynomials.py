"""The checker's polynomials, and the expansion of its expressions. `theories/Polynomials.v` does the same."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, reduce

from flint import fmpq

from symnfl.coq.certificates.syntax import Syntax, fraction, integer, integer_value

# An unknown is 2i for an indicator, 4i + 1 for an integer and 4i + 3 for a real.
Monomial = tuple[int, ...]


def is_indicator(unknown: int) -> bool:
    return unknown % 2 == 0


def is_whole(unknown: int) -> bool:
    return unknown % 4 != 3


def monomial(factors: Iterable[int]) -> Monomial:
    ordered = sorted(factors)
    return tuple([x for i, x in enumerate(ordered) if x % 2 or not i or x != ordered[i - 1]])


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Monomial, fmpq]) -> None:
        self.terms = {m: c for m, c in terms.items() if c != 0}

    @staticmethod
    def of(*factors: int, coefficient: int | fmpq = 1) -> Polynomial:
        return Polynomial({monomial(factors): fmpq(coefficient)})

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        total = dict(self.terms)
        for m, c in other.terms.items():
            total[m] = total[m] + c if m in total else c
        return Polynomial(total)

    def __neg__(self) -> Polynomial:
        return self.scaled(-1)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        total: dict[Monomial, fmpq] = {}
        for m, c in self.terms.items():
            for n, d in other.terms.items():
                both = monomial(m + n) if m and n else m or n
                total[both] = total[both] + c * d if both in total else c * d
        return Polynomial(total)

    def scaled(self, factor: int | fmpq) -> Polynomial:
        return Polynomial({m: c * factor for m, c in self.terms.items()})

    @property
    def constant(self) -> fmpq:
        return self.terms.get((), fmpq(0))

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def unknowns(self) -> set[int]:
        return {x for m in self.terms for x in m}

    def degree_in(self, x: int) -> int:
        return max((m.count(x) for m in self.terms), default=0)

    def coefficient(self, x: int, power: int) -> Polynomial:
        kept = ((m, c) for m, c in self.terms.items() if m.count(x) == power)
        return Polynomial({tuple(y for y in m if y != x): c for m, c in kept})

    def restricted(self, decided: Mapping[int, bool]) -> Polynomial:
        """With the decided indicators at their values."""
        total: dict[Monomial, fmpq] = {}
        for m, c in self.terms.items():
            if all(x % 2 or decided.get(x, True) for x in m):
                rest = tuple([x for x in m if x % 2 or x not in decided])
                total[rest] = total[rest] + c if rest in total else c
        return Polynomial(total)

    def as_real(self) -> Syntax:
        summands = []
        for m, c in self.terms.items():
            factors = [("RUnknown", x >> 2) if x % 4 == 3 else ("ToReal", _whole_unknown(x)) for x in m]
            summands.append(_joined("RMul", [fraction(int(c.p), int(c.q))] * (c != 1 or not m) + [*factors]))
        return _joined("RAdd", summands or [fraction(0, 1)])

    def as_integer(self) -> Syntax:
        """Its coefficients and unknowns are whole."""
        return _joined(
            "ZAdd",
            [
                _joined("ZMul", [("ZNumber", integer(int(c.p))), *map(_whole_unknown, m)])
                for m, c in self.terms.items()
            ],
        )


ZERO, ONE = Polynomial({}), Polynomial.of()


def _whole_unknown(x: int) -> Syntax:
    return ("Indicator", ("Atom", x >> 1)) if is_indicator(x) else ("ZUnknown", x >> 2)


def _joined(constructor: str, items: list[Syntax]) -> Syntax:
    return reduce(lambda a, b: (constructor, a, b), items)


class Expansion:
    """`known` has the unknowns that expand to something else."""

    def __init__(self, known: Mapping[int, Polynomial]) -> None:
        self._known = known
        self.of = cache(self._of)

    def _unknown(self, x: int) -> Polynomial:
        return self._known[x] if x in self._known else Polynomial.of(x)

    def _of(self, e: Syntax) -> Polynomial:
        of = self.of
        match e:
            case "Truth":
                return ONE
            case "Falsity":
                return ZERO
            case "Atom", i:
                return self._unknown(2 * i)
            case "ZUnknown" | "RUnknown" as kind, i:
                return self._unknown(4 * i + (1 if kind == "ZUnknown" else 3))
            case "ZNumber", literal:
                return ONE.scaled(integer_value(literal))
            case "Inverse", n:
                return ONE.scaled(fmpq(1, n))
            case "ToReal" | "Indicator", a:
                return of(a)
            case "ZAdd" | "RAdd", a, b:
                return of(a) + of(b)
            case "ZSub" | "RSub", a, b:
                return of(a) - of(b)
            case "ZMul" | "RMul" | "And", a, b:
                return of(a) * of(b)
            case "ZNeg" | "RNeg", a:
                return -of(a)
            case "Power", a, n:
                return reduce(Polynomial.__mul__, [of(a)] * n)
            case "Not", a:
                return ONE - of(a)
            case "Or", a, b:
                return of(("Choice", a, "Truth", b))
            case "Implies", a, b:
                return of(("Choice", a, b, "Truth"))
            case "Same", a, b:
                return of(("Choice", a, b, ("Not", b)))
            case "Choice" | "ZIf" | "RIf", c, a, b:
                return of(b) + of(c) * (of(a) - of(b))
        raise ValueError(f"not an expression: {e!r}")
