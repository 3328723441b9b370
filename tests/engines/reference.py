"""The language's meaning once more, in plain Python that shares no logic with the front end or the engines.

The generator writes each expression twice: in the language, and as Python over these functions.
"""

import math
from fractions import Fraction
from itertools import product

from symnfl.exact.values import Table
from symnfl.logic.types import BOOL, REAL, Fin, Function, Product, Seq, TypeVariable


class BeyondReference(Exception):
    """Irrational numbers and infinite types are left to the engines."""


class Reference:
    def __init__(self, sizes):
        self.sizes = sizes

    def run(self, python, names):
        return eval(python, {"r": self, "F": Fraction, "math": math, **names})

    def elements(self, type_):
        match type_:
            case TypeVariable(name):
                return list(range(self.sizes[name]))
            case Fin(size):
                return list(range(size))
            case Product(items):
                return list(product(*map(self.elements, items)))
            case Function(domain, result):
                keys = self.elements(domain)
                rows = product(self.elements(result), repeat=len(keys))
                return [self.table(type_, zip(keys, row, strict=True)) for row in rows]
        return [False, True] if type_ == BOOL else self.beyond()

    def default(self, type_):
        match type_:
            case Product(items):
                return tuple(map(self.default, items))
            case Function():
                return self.table(type_, ())
            case Seq():
                return ()
        return False if type_ == BOOL else Fraction(0) if type_ == REAL else 0

    def table(self, type_, entries):
        return Table(entries, self.default(type_.result))

    def function(self, type_, rule):
        return self.table(type_, [(x, rule(x)) for x in self.elements(type_.domain)])

    def at(self, item, sequence, position):
        return sequence[position] if 0 <= position < len(sequence) else self.default(item)

    def sequences(self, item, length):
        return list(product(self.elements(item), repeat=max(length, 0)))

    def best(self, type_, sign, rows):
        return min(rows, key=lambda row: sign * row[1], default=(self.default(type_),))[0]

    def reduce(self, name, rows):
        """Each row is a weight and a value."""
        values = [value for _, value in rows]
        total = sum(weight * value for weight, value in rows) if name in ("sum", "mean") else None
        if name == "mean":
            return self.divide(total, sum(weight for weight, _ in rows))
        if name in ("min", "max"):
            return {"min": min, "max": max}[name](values, default=0)
        return total if name == "sum" else {"prod": math.prod, "all": all, "any": any}[name](values)

    def divide(self, a, b):
        return Fraction(a) / b if b else 0

    def power(self, base, exponent):
        return base ** int(exponent) if exponent >= 0 else self.divide(1, base**-exponent)

    def recur(self, base, step, n):
        value = base
        for k in range(1, n + 1):
            value = step(k, value)
        return value

    def beyond(self):
        raise BeyondReference
