"""What ground formulas are made of. Equal nodes are one object.

    op                  args            data
    choice                              how many values it has
    real, int                           the simplex that it belongs to, if it is an entry of a `Dist`
    sum                                 a `Poly` with coprime integer coefficients
    inverse             an atom         1 / 0 is 0
    max, floor, sqrt,                   their arguments, as numbers
    exp, log
    algebraic                           an irreducible polynomial's coefficients, and which real root
    in                  a subject       the values of a choice, or the signs of an atom, as a bit mask
    and, or             formulas
    exists, forall      a formula       the variables

All rows from `real` to `algebraic` are *atoms*. A node's `args` also hold whatever its `data` mentions.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

# An `int` or a `flint.fmpq`, whose stubs do not let the two mix.
Rational = Any
# A `Rational` or a `Poly`.
Number = Any
# A guard's id (0 for none), and the sorted ids of the atoms that are multiplied.
Key = tuple[int, tuple[int, ...]]
Terms = dict[Key, Rational]
ONE: Key = (0, ())

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY_SIGN = 3, 5, 6, 7

# Traits: what occurs anywhere below a node.
REALS, INTEGERS, CHOICES, GUARDS, PRODUCTS = 1, 2, 4, 8, 16
INVERSES, ROOTS, TRANSCENDENTALS, MAXIMA, FLOORS, QUANTIFIERS = 32, 64, 128, 256, 512, 1024
FINITE = CHOICES | GUARDS | PRODUCTS | MAXIMA  # all that a function of choices alone may hold
NUMERIC = REALS | INTEGERS
NONLINEAR = PRODUCTS | INVERSES | ROOTS | TRANSCENDENTALS


class Node:
    __slots__ = ("args", "data", "id", "integral", "op", "opposite", "signs", "support", "traits", "unit")

    def __init__(self, id: int, op: str, args: tuple[Node, ...], data: Any, traits: int) -> None:
        self.id, self.op, self.args, self.data = id, op, args, data
        support = 0
        for arg in args:
            support |= arg.support
            traits |= arg.traits
        self.support: int = support  # its free variables, as a bit mask
        self.traits: int = traits
        self.signs = ANY_SIGN  # those that an atom can have; for a choice, all its values
        self.unit = False  # whether an atom lies in [0, 1]
        self.integral = False
        self.opposite: Node | None = None

    def __repr__(self) -> str:
        return f"<{self.op} {self.id}>"


Formula = Node | bool


class Poly:
    """A sum of terms `coefficient * [guard] * atoms`, never a constant and never changed."""

    __slots__ = ("named", "terms")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.named: tuple[Rational, Node] | None = None  # as a multiple of one atom


def int_if_whole(value: Rational) -> Rational:
    """An `int` wherever possible."""
    return value if type(value) is int or value.q != 1 else int(value.p)


def number(terms: Terms) -> Number:
    """Takes the dictionary over. It must hold no zero."""
    if not terms:
        return 0
    return int_if_whole(terms[ONE]) if len(terms) == 1 and ONE in terms else Poly(terms)


def pruned(terms: Terms) -> Number:
    return number({key: c for key, c in terms.items() if c})


def terms_of(value: Number) -> Terms:
    if type(value) is Poly:
        return value.terms
    return {ONE: value} if value else {}


def as_number(atom: Node) -> Poly:
    poly = Poly({(0, (atom.id,)): 1})
    poly.named = 1, atom
    return poly


def body(atom: Node) -> Poly:
    """The atom as a number, with a sum written out."""
    return atom.data if atom.op == "sum" else as_number(atom)


def sign_of(value: Rational) -> int:
    return ZERO if not value else POSITIVE if value > 0 else NEGATIVE


def mirrored(signs: int) -> int:
    """The signs of the negated number."""
    return signs & ZERO | (signs & NEGATIVE) << 2 | signs >> 2


def product_signs(a: int, b: int) -> int:
    return (a | b) & ZERO | (b if a & POSITIVE else 0) | (mirrored(b) if a & NEGATIVE else 0)


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def parts_of(op: str, formula: Formula) -> tuple[Node, ...]:
    """The conjuncts or the disjuncts of a formula that is not a constant."""
    if isinstance(formula, bool):
        return ()
    return formula.args if formula.op == op else (formula,)


def below(*roots: Node, closed: tuple[str, ...] = ()) -> list[Node]:
    """Every node that the roots reach, each after its arguments. Nodes with a `closed` op are not entered.

    A node found inside a quantifier may read the bound variable, and means nothing outside it.
    """
    seen = set(roots)
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        for arg in () if node.op in closed else node.args:
            if arg not in seen:
                seen.add(arg)
                waiting.append(arg)
    return sorted(seen, key=lambda node: node.id)


def outside_quantifiers(*roots: Node) -> list[Node]:
    """The nodes that may be taken out of the roots, as for a case split."""
    return below(*roots, closed=("exists", "forall"))
