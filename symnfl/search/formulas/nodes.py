"""The nodes of ground formulas, and polynomials over them. Nodes are hash-consed: equal ones are one object.

    op                  args            its own fields
    choice                              `size`: how many values this finite variable has
    real, int                           `simplex`, if it is an entry of a `Dist`
    sum                                 `poly`, with coprime integer coefficients
    inverse             an atom         none; 1 / 0 is 0
    max, floor, sqrt,                   `arguments`
    exp, log
    algebraic                           `root`: an irreducible polynomial's coefficients, and which real root
    in                  a subject       `mask`: the values of a choice, or the signs of an atom
    and, or             formulas
    exists, forall      a formula       `variables`

All rows from `real` to `algebraic` are *atoms*. A node's `args` also hold whatever its own fields mention.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Literal, TypeGuard, final, get_args

from flint import fmpq

Connective = Literal["and", "or"]
Quantifier = Literal["exists", "forall"]
FunctionOp = Literal["max", "floor", "sqrt", "exp", "log"]
FormulaOp = Literal["in", Connective, Quantifier]
NodeOp = Literal["choice", "real", "int", "sum", "inverse", "algebraic", FunctionOp, FormulaOp]
FORMULA_OPS = get_args(FormulaOp)

Rational = int | fmpq
Monomial = tuple[int, ...]  # the sorted ids of the atoms that are multiplied
Key = tuple[int, Monomial]  # with a guard's id, or 0 for none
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


@final
class Node:
    __slots__ = (
        *("args", "id", "integral", "op", "opposite", "signs", "simplex", "support", "traits", "unit"),
        *("arguments", "mask", "poly", "root", "size", "variables"),
    )
    # Each of these is set only for the ops that have it. Reading it at another op raises.
    arguments: tuple[Number, ...]
    mask: int
    poly: Poly
    root: tuple[tuple[int, ...], int]
    size: int
    variables: tuple[Node, ...]

    def __init__(self, id: int, op: NodeOp, args: tuple[Node, ...], traits: int) -> None:
        self.id, self.op, self.args = id, op, args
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
        self.simplex: tuple[Node, ...] = ()

    @property
    def block(self) -> tuple[Node, ...]:
        """The variables that are bound and given values together with this one: its simplex, or it alone."""
        return self.simplex or (self,)

    def __repr__(self) -> str:
        return f"<{self.op} {self.id}>"


@final
class Poly:
    """A sum of terms `coefficient * [guard] * atoms`, never a constant and never changed."""

    __slots__ = ("named", "terms")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.named: tuple[Rational, Node] | None = None  # as a multiple of one atom


Formula = Node | bool
Number = Rational | Poly


def are_rational(values: Sequence[Number]) -> TypeGuard[Sequence[Rational]]:
    return all(type(value) is not Poly for value in values)


def int_if_whole(value: Rational) -> Rational:
    """An `int` wherever possible."""
    return value if type(value) is int or value.denominator != 1 else int(value.numerator)


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def floor(value: Rational) -> int:
    return int(fmpq(value).floor())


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


def monomial(atoms: Monomial, coefficient: Rational = 1) -> Number:
    return number({(0, atoms): coefficient})


def collect(value: Number, among: Container[int]) -> dict[Monomial, Number]:
    """The number as a polynomial in the atoms with these ids: the coefficient of each product of them."""
    groups: dict[Monomial, Terms] = {}
    for (guard, atoms), c in terms_of(value).items():
        rest = tuple([i for i in atoms if i not in among])
        groups.setdefault(tuple([i for i in atoms if i in among]), {})[guard, rest] = c
    return {atoms: number(terms) for atoms, terms in groups.items()}


def blocks_of(variables: Iterable[Node]) -> list[tuple[Node, ...]]:
    """Their distinct blocks, in the order in which they are first met."""
    return list({v.block[0]: v.block for v in variables}.values())


def as_number(atom: Node) -> Poly:
    poly = Poly({(0, (atom.id,)): 1})
    poly.named = 1, atom
    return poly


def body(atom: Node) -> Poly:
    """The atom as a number, with a sum written out."""
    return atom.poly if atom.op == "sum" else as_number(atom)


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


def parts_of(op: Connective, formula: Formula) -> tuple[Node, ...]:
    """The conjuncts or the disjuncts of a formula that is not a constant."""
    if isinstance(formula, bool):
        return ()
    return formula.args if formula.op == op else (formula,)


def below(*roots: Node, closed: tuple[NodeOp, ...] = ()) -> list[Node]:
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
