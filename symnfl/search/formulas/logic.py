"""Variables and connectives. Formulas are kept in negation normal form."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

from symnfl.budget import Budget, TooLarge
from symnfl.search.formulas.nodes import Connective, Formula, Node, NodeOp, Quantifier, bits
from symnfl.search.formulas.sign_sets import ANY_SIGN, NONNEGATIVE
from symnfl.search.formulas.traits import CHOICES, INTEGERS, QUANTIFIERS, REALS
from symnfl.search.limits import MAX_BITS, MAX_NODES, MAX_VARIABLES

# A longer conjunction is nested, not copied, so that building one part by part takes linear time.
_FLATTENED = 4096


class Logic:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes = [Node(0, "and", (), 0)]  # by id; the empty conjunction is the guard that always holds
        self.variables: list[Node] = []
        self._known: dict[Hashable, Node] = {}  # the hash-consing table
        self._both: dict[tuple[int, int], int] = {}

    def allow_bits(self, count: int) -> None:
        if count > MAX_BITS:
            raise TooLarge("a number has more than 100,000 digits")
        self.budget.spend(count >> 8)

    def _new(self, key: Hashable, op: NodeOp, args: tuple[Node, ...], traits: int = 0) -> Node:
        self.budget.spend(3 + len(args) // 4 + len(self.variables) // 512)
        if len(self.nodes) * (1 + len(self.variables) // 4096) > MAX_NODES:
            raise TooLarge(f"the ground statement has more than {MAX_NODES:,} terms")
        node = Node(len(self.nodes), op, args, traits)
        self.nodes.append(node)
        if key is not None:
            self._known[key] = node
        return node

    def _variable(self, op: NodeOp, traits: int, signs: int) -> Node:
        if len(self.variables) >= MAX_VARIABLES:
            raise TooLarge(f"the ground statement has more than {MAX_VARIABLES:,} variables")
        node = self._new(None, op, (), traits)
        node.support, node.signs = 1 << len(self.variables), signs
        self.variables.append(node)
        return node

    def choice(self, size: int) -> Node:
        node = self._variable("choice", CHOICES, (1 << size) - 1)
        node.size = size
        return node

    def real(self, signs: int = ANY_SIGN, unit: bool = False) -> Node:
        node = self._variable("real", REALS, signs)
        node.unit = unit
        return node

    def integer(self, signs: int = ANY_SIGN) -> Node:
        node = self._variable("int", INTEGERS, signs)
        node.integral = True
        return node

    def simplex(self, size: int, signs: int = NONNEGATIVE) -> tuple[Node, ...]:
        """Variables whose sum is 1."""
        entries = tuple([self.real(signs, unit=True) for _ in range(size)])
        for entry in entries:
            entry.simplex = entries
        return entries

    def variables_in(self, support: int) -> list[Node]:
        return [self.variables[position] for position in bits(support)]

    def literal(self, subject: Node, mask: int) -> Formula:
        mask &= subject.signs
        if not mask or mask == subject.signs:
            return bool(mask)
        key = subject.id, mask
        node = self._known.get(key)
        if node is None:
            node = self._new(key, "in", (subject,))
            node.mask = mask
        return node

    def negate(self, formula: Formula) -> Formula:
        if isinstance(formula, bool):
            return not formula
        if formula.opposite is None:
            op, args = formula.op, formula.args
            if op == "in":
                opposite = self.literal(args[0], ~formula.mask)
            elif op in ("and", "or"):
                opposite = self.join("or" if op == "and" else "and", [self.negate(arg) for arg in args])
            else:
                dual: Quantifier = "forall" if op == "exists" else "exists"
                opposite = self.quantify(dual, formula.variables, self.negate(args[0]))
            if isinstance(opposite, bool):
                return opposite
            formula.opposite, opposite.opposite = opposite, formula
        return formula.opposite

    def all(self, parts: Iterable[Formula]) -> Formula:
        return self.join("and", parts)

    def any(self, parts: Iterable[Formula]) -> Formula:
        return self.join("or", parts)

    def join(self, op: Connective, parts: Iterable[Formula]) -> Formula:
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
                    mask = earlier.mask | node.mask if decisive else earlier.mask & node.mask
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
        return self._known.get(key) or self._new(key, op, tuple([others[i] for i in ids]))

    def map_leaves(self, whole: Formula, leaf: Callable[[Node], Formula], traits: int = 0) -> Formula:
        """Rebuilds the and/or skeleton over new leaves. With `traits`, it enters only parts that have one."""
        known: dict[Node, Formula] = {}

        def visit(node: Node) -> Formula:
            if traits and not node.traits & traits:
                return node
            if node not in known:
                op = node.op
                known[node] = self.join(op, map(visit, node.args)) if op in ("and", "or") else leaf(node)
            return known[node]

        return whole if isinstance(whole, bool) else visit(whole)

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

    def quantify(self, op: Quantifier, variables: Sequence[Node], matrix: Formula) -> Formula:
        if isinstance(matrix, bool):
            return matrix
        bound = tuple(dict.fromkeys(w for v in variables if v.support & matrix.support for w in v.block))
        if not bound:
            return matrix
        key = (op, matrix.id, *(v.id for v in bound))
        if key not in self._known:
            node = self._new(key, op, (matrix,), QUANTIFIERS)
            node.variables = bound
            node.support &= ~sum(v.support for v in bound)
        return self._known[key]
