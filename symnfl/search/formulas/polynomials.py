"""Building numbers from their terms, and taking them apart."""

from collections.abc import Container, Sequence
from typing import TypeGuard

from symnfl.search.formulas.nodes import Key, Monomial, Node, Number, Poly, Terms
from symnfl.search.formulas.rationals import Rational, int_if_whole

ONE: Key = (0, ())


def are_rational(values: Sequence[Number]) -> TypeGuard[Sequence[Rational]]:
    return all(type(value) is not Poly for value in values)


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


def as_number(atom: Node) -> Poly:
    poly = Poly({(0, (atom.id,)): 1})
    poly.named = 1, atom
    return poly


def body(atom: Node) -> Poly:
    """The atom as a number, with a sum written out."""
    return atom.poly if atom.op == "sum" else as_number(atom)
