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

from collections.abc import Iterable, Iterator
from typing import Literal, final, get_args

from symnfl.search.formulas.rationals import Rational
from symnfl.search.formulas.sign_sets import ANY_SIGN

Connective = Literal["and", "or"]
Quantifier = Literal["exists", "forall"]
FunctionOp = Literal["max", "floor", "sqrt", "exp", "log"]
FormulaOp = Literal["in", Connective, Quantifier]
NodeOp = Literal["choice", "real", "int", "sum", "inverse", "algebraic", FunctionOp, FormulaOp]
FORMULA_OPS = get_args(FormulaOp)

Monomial = tuple[int, ...]  # the sorted ids of the atoms that are multiplied
Key = tuple[int, Monomial]  # with a guard's id, or 0 for none
Terms = dict[Key, Rational]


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


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def blocks_of(variables: Iterable[Node]) -> list[tuple[Node, ...]]:
    """Their distinct blocks, in the order in which they are first met."""
    return list({v.block[0]: v.block for v in variables}.values())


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
