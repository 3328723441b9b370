"""Writes a step of the normaliser as plain data, for a second opinion. No verdict rests on this."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from symnfl.search.formulas.nodes import FORMULA_OPS, Node, Number, bits
from symnfl.search.formulas.polynomials import terms_of
from symnfl.solver.sympy_backend import Identity, Row

_ONE = Fraction(1)


def identity(nodes: Sequence[Node], before: Number, after: Number, solved: Mapping[Node, Number]) -> Identity:
    """That the two numbers are equal where the `solved` variables have their values."""
    rows = _Rows(nodes, solved)
    rows.add(Row("sum", ((_ONE, (rows.number(before),)), (-_ONE, (rows.number(after),)))))
    return Identity(tuple(rows.rows))


class _Rows:
    def __init__(self, nodes: Sequence[Node], solved: Mapping[Node, Number]) -> None:
        self.rows: list[Row] = []
        self._nodes, self._solved = nodes, solved
        self._known: dict[Node, int] = {}
        self._cases: dict[Node, dict[int, int]] = {}

    def add(self, row: Row) -> int:
        self.rows.append(row)
        return len(self.rows) - 1

    def number(self, value: Number) -> int:
        terms = [
            (
                Fraction(int(c.numerator), int(c.denominator)),
                tuple(self._node(self._nodes[i]) for i in (guard, *atoms) if i),
            )
            for (guard, atoms), c in terms_of(value).items()
        ]
        return self.add(Row("sum", tuple(terms)))

    def _rest(self, *rows: int) -> int:
        """What they leave of 1."""
        return self.add(Row("sum", ((_ONE, ()), *((-_ONE, (row,)) for row in rows))))

    def _product(self, *rows: int) -> int:
        return self.add(Row("sum", ((_ONE, rows),)))

    def _node(self, node: Node) -> int:
        if node not in self._known:
            self._known[node] = self._new(node)
        return self._known[node]

    def _new(self, node: Node) -> int:
        if node in self._solved:
            return self.number(self._solved[node])
        if node.simplex and node is node.simplex[-1]:
            return self._rest(*map(self._node, node.simplex[:-1]))
        match node.op:
            case "sum":
                return self.number(node.poly)
            case "real" | "int":
                return self.add(Row("variable"))
            case "and":
                return self._product(*map(self._node, node.args))
            case "or":
                return self._rest(self._product(*(self._rest(self._node(arg)) for arg in node.args)))
            case "in":
                cases = self._cases_of(node.args[0])
                return self.add(Row("sum", tuple((_ONE, (cases[k],)) for k in bits(node.mask))))
        return self.add(Row("test", group=node.id) if node.op in FORMULA_OPS else Row("function"))

    def _cases_of(self, subject: Node) -> dict[int, int]:
        """An event for each value of a choice, or each sign of an atom."""
        if subject not in self._cases:
            first, *others = bits(subject.signs)
            event = Row("case" if subject.op == "choice" else "test", group=subject.id)
            cases = {k: self.add(event) for k in others}
            self._cases[subject] = cases | {first: self._rest(*cases.values())}
        return self._cases[subject]
