"""Decides a formula over a few choices at all their values at once: a truth table is one long integer."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import prod
from operator import add, and_, mul, or_
from typing import Literal

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model
from symnfl.search.formulas.nodes import Node, Number, below, bits
from symnfl.search.formulas.polynomials import terms_of
from symnfl.search.formulas.rationals import Rational
from symnfl.search.formulas.sign_sets import sign_of
from symnfl.search.formulas.traits import FINITE

# For each value of a number, the rows in which it has that value.
Column = dict[Rational, int]

_MOST_ROWS = 1 << 22
_MOST_BITS = 1 << 32  # in all the tables together


def row_count(algebra: Functions, formula: Node) -> int | None:
    if formula.traits & ~FINITE or formula.support.bit_count() > 22:
        return None
    rows = prod(choice.size for choice in algebra.variables_in(formula.support))
    return rows if rows <= _MOST_ROWS else None


def by_truth_table(algebra: Functions, formula: Node) -> Model | Literal[False] | None:
    rows, nodes = row_count(algebra, formula), below(formula)
    if rows is None or rows * sum(4 if node.op == "sum" else 1 for node in nodes) > _MOST_BITS:
        return None
    return _Table(algebra, rows).solve(formula, nodes)


class _Table:
    def __init__(self, algebra: Functions, rows: int) -> None:
        self.algebra, self.rows, self.everywhere = algebra, rows, (1 << rows) - 1
        self.truths: dict[int, int] = {0: self.everywhere}
        self.columns: dict[int, Column] = {}

    def _pay(self, operations: int) -> None:
        self.algebra.budget.spend(1 + operations * (4096 + self.rows) // 16384)

    def solve(self, formula: Node, nodes: list[Node]) -> Model | Literal[False]:
        choices, stride = [], 1
        for node in nodes:
            if node.op == "choice":
                choices.append(node)
                self.columns[node.id] = {
                    k: self._stripes(stride, node.size) << k * stride for k in range(node.size)
                }
                stride *= node.size
            elif node.op == "sum":
                self.columns[node.id] = self._number(node.poly)
            elif node.op == "max":
                self.columns[node.id] = reduce(
                    lambda a, b: self._combined(max, a, b), map(self._number, node.arguments)
                )
            elif node.op == "in":
                subject = node.args[0]
                column = self.columns[subject.id]
                self._pay(len(column))
                kept = (
                    r
                    for x, r in column.items()
                    if (1 << int(x) if subject.op == "choice" else sign_of(x)) & node.mask
                )
                self.truths[node.id] = reduce(or_, kept, 0)
            else:
                self._pay(len(node.args))
                self.truths[node.id] = reduce(
                    and_ if node.op == "and" else or_, (self.truths[a.id] for a in node.args)
                )
        if not self.truths[formula.id]:
            return False
        row, model = next(bits(self.truths[formula.id])), Model()
        for choice in choices:
            row, model[choice] = divmod(row, choice.size)
        return model

    def _stripes(self, width: int, count: int) -> int:
        """The rows in which a choice is 0."""
        self._pay(6)
        pattern, period = (1 << width) - 1, width * count
        while period < self.rows:
            pattern, period = pattern | pattern << period, 2 * period
        return pattern & self.everywhere

    def _combined(self, operation: Callable[[Rational, Rational], Rational], a: Column, b: Column) -> Column:
        self._pay(2 * len(a) * len(b))
        result: Column = {}
        for x, left in a.items():
            for y, right in b.items():
                if both := left & right:
                    value = operation(x, y)
                    result[value] = result.get(value, 0) | both
        return result

    def _number(self, value: Number) -> Column:
        total: Column = {0: self.everywhere}
        for (guard, atoms), c in terms_of(value).items():
            term = {c: self.truths[guard], 0: self.everywhere ^ self.truths[guard]}
            for i in atoms:
                term = self._combined(mul, term, self.columns[i])
            total = self._combined(add, total, term)
        return total
