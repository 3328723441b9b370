"""The numbers that a statement mentions. A claim often changes its truth at one of them."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from symnfl.budget import Undecided
from symnfl.exact.evaluator import evaluate
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, definitions_in, subterms

_ARITHMETIC = ("number", "to_real", "neg", "add", "sub", "mul", "div", "pow")
_MOST_NUMERALS = 24
_LADDER = tuple(1 << k for k in (*range(2, 15), 17, 20))


def numerals(statement: Statement) -> list[Fraction]:
    """Its own first, then those of its definitions. `10 ** 6` and `1 / 13` count as numerals."""
    roots = [*statement.hypotheses, *statement.claims]
    for root in roots:
        roots += [d.body for d in definitions_in(root) if d.body not in roots]
    found: dict[Fraction, None] = {}
    constants: set[Term] = set()
    for term in sorted(subterms(*roots), key=lambda term: term.depth):
        if term.op in _ARITHMETIC and constants.issuperset(term.args):
            constants.add(term)
    for term in subterms(*roots):
        if term in constants and len(found) < _MOST_NUMERALS:
            with suppress(Undecided):
                found[abs(Fraction(evaluate(term, work=2_000)))] = None
    return list(found)


def thresholds(mentioned: Iterable[Fraction]) -> list[int]:
    """The sizes around these numerals, then a geometric ladder."""
    centres = sorted({int(1 / x if 0 < x < 1 else x) for x in mentioned})
    near = (centre + step for step in (0, 1, -1, 2) for centre in centres)
    return [n for n in dict.fromkeys([*near, *_LADDER]) if n > 3]
