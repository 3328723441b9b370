"""The quantity at fixed sizes, as an expression in its real parameters: the search's grounder expands it."""

from collections.abc import Iterator
from functools import cache
from typing import cast

import sympy

from symnfl.budget import Budget, Unsupported
from symnfl.derivation.coordinates import Coordinates
from symnfl.exact.values import elements, to_term
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Fin
from symnfl.search.formulas.nodes import Formula, Node, Number, below, bits
from symnfl.search.formulas.polynomials import terms_of
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import SymbolicVariable
from symnfl.search.ground.values import NeedsBound, Value
from symnfl.symbolic.translation import Expr, Translation

_WORK = 3_000_000
_RELATIONS = {
    NEGATIVE: sympy.Lt,
    ZERO: sympy.Eq,
    POSITIVE: sympy.Gt,
    NONPOSITIVE: sympy.Le,
    NONZERO: sympy.Ne,
    NONNEGATIVE: sympy.Ge,
}
_FUNCTIONS = {"max": sympy.Max, "floor": sympy.floor, "sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log}


class Grounding:
    """Of a term with no type variable. Raises `Undecided` if an integer parameter is used as a size."""

    def __init__(self, term: Term, coordinates: Coordinates, translation: Translation) -> None:
        self._translation = translation
        self._declared = {p.variable: p.declared for p in coordinates.frame.parameters}
        self._parameters: dict[Node, Term] = {}
        self.bound: dict[Node, Expr] = {}  # the variables of quantifiers
        self._grounder = Grounder({}, Budget(_WORK))
        self._grounder.open_value = self._open_value
        self._node = cache(self._new_node)
        try:
            self._value = cast(Formula | Number, self._grounder.run(term))
        except NeedsBound:
            raise Unsupported("an integer is used as a size") from None

    def _open_value(self, parameter: Term) -> Value:
        symbolic = SymbolicVariable(parameter.data[0])
        value = self._grounder.unknowns.make(self._declared[parameter], symbolic)
        if parameter.type in (INT, REAL, BOOL) or isinstance(parameter.type, Fin):
            self._parameters |= dict.fromkeys(symbolic.variables, parameter)
        return value

    def expression(self) -> Expr:
        """Or `Unsupported`, where a quantifier is left."""
        if isinstance(self._value, bool):
            return sympy.true if self._value else sympy.false
        return self._node(self._value) if isinstance(self._value, Node) else self._number(self._value)

    def compared(self) -> Iterator[Expr]:
        """The numbers whose signs a condition reads, and those that bound its quantifiers' variables."""
        nodes = below(self._value) if isinstance(self._value, Node) else []
        yield from (self._node(it.args[0]) for it in nodes if it.op == "in" and it.args[0].op != "choice")
        for variable in (it for node in nodes if node.op in ("exists", "forall") for it in node.variables):
            if variable.unit:
                yield from (self._node(variable), self._node(variable) - 1)

    def _number(self, value: Number) -> Expr:
        nodes, by_guard = self._grounder.algebra.nodes, dict[int, list[Expr]]()
        for (guard, atoms), c in terms_of(value).items():
            coefficient = sympy.Rational(int(c.numerator), int(c.denominator))
            by_guard.setdefault(guard, []).append(
                sympy.Mul(coefficient, *(self._node(nodes[i]) for i in atoms))
            )
        return sympy.Add(
            *(
                sympy.Add(*terms)
                * (sympy.Piecewise((1, self._node(nodes[guard])), (0, True)) if guard else 1)
                for guard, terms in by_guard.items()
            )
        )

    def _new_node(self, node: Node) -> Expr:
        match node.op:
            case "real" | "int" if node in self._parameters:
                return self._translation.symbol(self._parameters[node])
            case "real" if node.simplex and node is node.simplex[-1]:
                return 1 - sympy.Add(*map(self._node, node.simplex[:-1]))
            case "real" | "int":
                return self.bound.setdefault(node, sympy.Dummy())
            case "sum":
                return self._number(node.poly)
            case "inverse":
                return 1 / self._node(node.args[0])
            case "max" | "floor" | "sqrt" | "exp" | "log":
                return _FUNCTIONS[node.op](*map(self._number, node.arguments))
            case "algebraic":
                return sympy.Poly(node.root[0][::-1], sympy.Dummy()).real_roots()[node.root[1]]
            case "and" | "or":
                return (sympy.And if node.op == "and" else sympy.Or)(*map(self._node, node.args))
            case "in" if node.args[0].op != "choice":
                return _RELATIONS[node.mask](self._node(node.args[0]), 0)
            case "in" if node.args[0] in self._parameters:
                return self._is_among(self._parameters[node.args[0]], node.mask)
        raise Unsupported("a quantifier or an unknown function is left")

    def _is_among(self, parameter: Term, mask: int) -> Expr:
        symbol = self._translation.symbol
        if parameter.type == BOOL:
            return symbol(parameter) if mask == 2 else ~symbol(parameter)
        values = [to_term(value, parameter.type) for value in elements(parameter.type)]
        return sympy.Or(*(symbol(make("eq", parameter, values[k])) for k in bits(mask)))
