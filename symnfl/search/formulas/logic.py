"""Variables and connectives. Formulas are kept with their negations pushed down to the literals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from symnfl.budget import Budget, TooLarge
from symnfl.search.formulas.nodes import (
    ANY_SIGN,
    CHOICES,
    INTEGERS,
    NONNEGATIVE,
    QUANTIFIERS,
    REALS,
    Formula,
    Node,
    bits,
)
from symnfl.search.limits import MAX_BITS, MAX_NODES, MAX_VARIABLES

_DUAL = {"and": "or", "or": "and", "exists": "forall", "forall": "exists"}
# A longer conjunction is nested, not copied, so that building one part by part takes linear time.
_FLATTENED = 4096


class Logic:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes: list[Node] = [Node(0, "true", (), None, 0)]
        self.variables: list[Node] = []
        self._known: dict[Any, Node] = {}
        self._both: dict[tuple[int, int], int] = {}

    def allow_bits(self, count: int) -> None:
        if count > MAX_BITS:
            raise TooLarge("a number has more than 100,000 digits")
        self.budget.spend(count >> 8)

    def _new(self, key: Any, op: str, args: tuple[Node, ...], data: Any, traits: int = 0) -> Node:
        self.budget.spend(3 + len(args) // 4 + len(self.variables) // 512)
        if len(self.nodes) * (1 + len(self.variables) // 4096) > MAX_NODES:
            raise TooLarge(f"the ground statement has more than {MAX_NODES:,} terms")
        node = Node(len(self.nodes), op, args, data, traits)
        self.nodes.append(node)
        if key is not None:
            self._known[key] = node
        return node

    def _variable(self, op: str, data: Any, traits: int, signs: int) -> Node:
        if len(self.variables) >= MAX_VARIABLES:
            raise TooLarge(f"the ground statement has more than {MAX_VARIABLES:,} variables")
        node = self._new(None, op, (), data, traits)
        node.support, node.signs = 1 << len(self.variables), signs
        self.variables.append(node)
        return node

    def choice(self, size: int) -> Node:
        return self._variable("choice", size, CHOICES, (1 << size) - 1)

    def real(self, signs: int = ANY_SIGN, unit: bool = False) -> Node:
        node = self._variable("real", None, REALS, signs)
        node.unit = unit
        return node

    def integer(self, signs: int = ANY_SIGN) -> Node:
        node = self._variable("int", None, INTEGERS, signs)
        node.integral = True
        return node

    def simplex(self, size: int, signs: int = NONNEGATIVE) -> tuple[Node, ...]:
        """Variables whose sum is 1."""
        entries = tuple([self.real(signs, unit=True) for _ in range(size)])
        for entry in entries:
            entry.data = entries
        return entries

    def variables_in(self, support: int) -> list[Node]:
        return [self.variables[position] for position in bits(support)]

    def literal(self, subject: Node, mask: int) -> Formula:
        mask &= subject.signs
        if not mask or mask == subject.signs:
            return bool(mask)
        key = subject.id, mask
        return self._known.get(key) or self._new(key, "in", (subject,), mask)

    def negate(self, formula: Formula) -> Formula:
        if isinstance(formula, bool):
            return not formula
        if formula.opposite is None:
            if formula.op == "in":
                opposite = self.literal(formula.args[0], ~formula.data)
            elif formula.op in ("and", "or"):
                opposite = self.join(_DUAL[formula.op], [self.negate(arg) for arg in formula.args])
            else:
                opposite = self.quantify(_DUAL[formula.op], formula.data, self.negate(formula.args[0]))
            if isinstance(opposite, bool):
                return opposite
            formula.opposite, opposite.opposite = opposite, formula
        return formula.opposite

    def all(self, parts: Iterable[Formula]) -> Formula:
        return self.join("and", parts)

    def any(self, parts: Iterable[Formula]) -> Formula:
        return self.join("or", parts)

    def join(self, op: str, parts: Iterable[Formula]) -> Formula:
        """Reads `parts` only until one settles the result."""
        decisive = op == "or"
        literals: dict[Node, Node] = {}
        others: dict[int, Node] = {}
        steps = 2
        for part in parts:
            if isinstance(part, bool):
                if part is decisive:
                    return decisive
                continue
            for node in part.args if part.op == op and len(part.args) < _FLATTENED else (part,):
                steps += 1
                if node.op != "in":
                    if node.opposite is not None and node.opposite.id in others:
                        return decisive
                    others[node.id] = node
                    continue
                subject = node.args[0]
                earlier = literals.setdefault(subject, node)
                if earlier is not node:
                    mask = earlier.data | node.data if decisive else earlier.data & node.data
                    merged = self.literal(subject, mask)
                    if isinstance(merged, bool):
                        return merged
                    literals[subject] = merged
        self.budget.spend(steps // 2 + 1)
        for node in literals.values():
            others[node.id] = node
        if len(others) < 2:
            return next(iter(others.values()), not decisive)
        ids = sorted(others)
        key = (op, *ids)
        return self._known.get(key) or self._new(key, op, tuple([others[i] for i in ids]), None)

    def both(self, a: int, b: int) -> int:
        """The conjunction of two guards, by id: 0 if it is true, and -1 if it is false."""
        if not a or not b or a == b:
            return a or b
        known = self._both.get((a, b))
        if known is None:
            joined = self.join("and", (self.nodes[a], self.nodes[b]))
            known = self._both[a, b] = int(joined) - 1 if isinstance(joined, bool) else joined.id
        return known

    def implies(self, condition: Formula, consequence: Formula) -> Formula:
        return self.any((self.negate(condition), consequence))

    def either(self, condition: Formula, then: Formula, otherwise: Formula) -> Formula:
        if isinstance(condition, bool) or then is otherwise:
            return then if condition is True else otherwise
        if isinstance(then, bool):
            return self.any((condition, otherwise)) if then else self.all((self.negate(condition), otherwise))
        if isinstance(otherwise, bool):
            return self.implies(condition, then) if otherwise else self.all((condition, then))
        return self.any((self.all((condition, then)), self.all((self.negate(condition), otherwise))))

    def iff(self, a: Formula, b: Formula) -> Formula:
        if isinstance(b, bool):
            return a if b else self.negate(a)
        return self.either(a, b, self.negate(b))

    def quantify(self, op: str, variables: Sequence[Node], matrix: Formula) -> Formula:
        if isinstance(matrix, bool):
            return matrix
        used = [v for v in variables if v.support & matrix.support]
        # An entry of a simplex is bound with all its fellows.
        bound = tuple(dict.fromkeys(w for v in used for w in (v.op == "real" and v.data or (v,))))
        if not bound:
            return matrix
        key = (op, matrix.id, *(v.id for v in bound))
        if key not in self._known:
            node = self._new(key, op, (matrix,), bound, QUANTIFIERS)
            node.support &= ~sum(v.support for v in bound)
        return self._known[key]
