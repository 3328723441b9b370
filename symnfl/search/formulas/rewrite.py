"""Substitution: rebuilds a formula with values for some atoms, and with some literals known."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly
from symnfl.search.formulas.polynomials import as_number, body
from symnfl.search.formulas.sign_sets import NEGATIVE, NONPOSITIVE, POSITIVE, ZERO, mirrored
from symnfl.search.formulas.traits import NUMERIC, PRODUCTS


class Rewriter:
    """`values` gives numbers for atoms; `facts` the values left to a choice, or the signs to an atom.

    Subclasses simplify further by overriding `comparison` and `apply`.
    """

    visits_all = False  # if not, it skips the nodes that read no variable of which it knows anything

    def __init__(
        self, algebra: Functions, values: Mapping[Node, Number] = {}, facts: Mapping[Node, int] = {}
    ) -> None:
        self.algebra, self._values, self.facts = algebra, values, facts
        self.known: dict[Node, Number] = {a: 0 for a, s in facts.items() if s == ZERO and a.op != "choice"}
        self.known.update(values)
        self._formulas: dict[Node, Formula] = {}
        # The variables under an atom that has a value; and those under a fact too.
        self.valued, self._support = 0, -1 if self.visits_all else 0
        for node in self.known:
            self.valued |= node.support or -1
        for node in (*values, *facts):
            self._support |= node.support or -1

    def touches(self, node: Node) -> bool:
        return self._support < 0 or bool(node.support & self._support)

    def formula(self, formula: Formula) -> Formula:
        if isinstance(formula, bool) or not self.touches(formula):
            return formula
        result = self._formulas.get(formula)
        if result is None:
            self.algebra.budget.spend(2)
            if formula.op == "in":
                result = self.literal(formula.args[0], formula.mask)
            elif formula.op in ("and", "or"):
                result = self.algebra.join(formula.op, map(self.formula, formula.args))
            else:
                assert formula.op in ("exists", "forall")
                matrix = self._inside(formula).formula(formula.args[0])
                result = self.algebra.quantify(formula.op, formula.variables, matrix)
            self._formulas[formula] = result
        return result

    def _inside(self, quantifier: Node) -> Rewriter:
        """What is known of a variable says nothing of it where a quantifier binds it."""
        bound = sum(variable.support for variable in quantifier.variables)
        if not any(node.support & bound for node in (*self._values, *self.facts)):
            return self
        values = {node: value for node, value in self._values.items() if not node.support & bound}
        facts = {node: mask for node, mask in self.facts.items() if not node.support & bound}
        return Rewriter(self.algebra, values, facts)

    def literal(self, subject: Node, mask: int) -> Formula:
        left = self.facts.get(subject, subject.signs)
        if not left & mask or not left & ~mask:
            return bool(left & mask)
        if subject.op == "choice":
            return self.algebra.literal(subject, mask)
        return self.comparison(self.atom(subject), mask)

    def comparison(self, value: Number, signs: int) -> Formula:
        possible = self.signs(value) if self.facts else None
        if possible is not None and (not possible & signs or not possible & ~signs):
            return bool(possible & signs)
        return self.algebra.compare(value, signs)

    def signs(self, value: Number) -> int:
        """Those that a rewritten number can have."""
        signs = self.algebra.signs(value)
        if type(value) is Poly:
            factor, atom = self.algebra.name(value)
            left = self.facts.get(atom, atom.signs)
            signs &= left if factor > 0 else mirrored(left)
        return signs

    def number(self, value: Number) -> Number:
        if type(value) is not Poly:
            return value
        algebra, nodes = self.algebra, self.algebra.nodes
        algebra.budget.spend(2 + 2 * len(value.terms))
        parts, changed = [], False
        c: Number
        for (guard, atoms), c in value.terms.items():
            kept = self.formula(nodes[guard]) if guard else True
            changed |= bool(guard) and kept is not nodes[guard]
            if kept is False:
                continue
            same: list[int] = []
            for i, repeats in groupby(atoms):
                atom = nodes[i]
                new = self.atom(atom) if self.touches(atom) else None
                if new is None or type(new) is Poly and new.named == (1, atom):
                    same += repeats
                else:
                    changed = True
                    c = algebra.multiply(c, algebra.natural_power(new, len(list(repeats))))
            parts.append((kept, algebra.multiply(c, Poly({(0, tuple(same)): 1})) if same else c))
        return algebra.total(parts) if changed else value

    def atom(self, atom: Node) -> Number:
        result = self.known.get(atom)
        if result is None:
            result = self.known[atom] = self.rebuilt(atom)
        return result

    def rebuilt(self, atom: Node) -> Number:
        """From its rewritten arguments, whatever is known of the atom itself."""
        if atom.op in ("real", "int", "algebraic") or not self.touches(atom):
            return body(atom)
        if atom.op == "sum":
            polynomial = not atom.traits & ~(NUMERIC | PRODUCTS)
            return atom.poly if polynomial and not atom.support & self.valued else self.number(atom.poly)
        if atom.op == "inverse":
            return self.apply(atom, [self.atom(atom.args[0])])
        return self.apply(atom, [self.number(argument) for argument in atom.arguments])

    def apply(self, atom: Node, arguments: list[Number]) -> Number:
        """The atom's function, at rewritten arguments."""
        algebra = self.algebra
        if atom.op == "max" and len(arguments) <= 4:
            arguments = self._undominated(arguments)
        elif atom.op in ("sqrt", "log") and not self.signs(arguments[0]) & POSITIVE:
            return 0
        if atom.op != "inverse" and tuple(arguments) == atom.arguments:
            return as_number(atom)
        return algebra.applied(atom, arguments)

    def _undominated(self, arguments: list[Number]) -> list[Number]:
        kept: list[Number] = []
        for new in arguments:
            orders = [self.signs(self.algebra.subtract(new, old)) for old in kept]
            if all(order & ~NONPOSITIVE for order in orders):
                kept = [old for old, order in zip(kept, orders, strict=True) if order & NEGATIVE] + [new]
        return kept


def facts_in(conjuncts: tuple[Node, ...]) -> dict[Node, int]:
    return {part.args[0]: part.mask for part in conjuncts if part.op == "in"}
