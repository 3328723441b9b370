"""A ground formula as standard SMT-LIB. Every name is generated, so nothing of the user's reaches a solver.

The script is satisfiable exactly when the formula is, which must hold no `exp` or `log`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from flint import arb, fmpq, fmpz

from symnfl.budget import Unsupported
from symnfl.exact.precision import at_precision
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model
from symnfl.search.formulas.nodes import (
    FORMULA_OPS,
    FormulaOp,
    Node,
    Number,
    Poly,
    Quantifier,
    bits,
    parts_of,
)
from symnfl.search.formulas.numeric import Valuation, ends, exact
from symnfl.search.formulas.polynomials import terms_of
from symnfl.search.formulas.rationals import Rational
from symnfl.search.formulas.sign_sets import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
)
from symnfl.search.formulas.traits import INTEGERS
from symnfl.solver.z3_backend import Root, Scalar

_RELATIONS = {
    NEGATIVE: "<",
    ZERO: "=",
    POSITIVE: ">",
    NONPOSITIVE: "<=",
    NONNEGATIVE: ">=",
    NONZERO: "distinct",
}


def _numeral(value: Rational | fmpz, whole: bool = False) -> str:
    numerator, point = fmpz(value.numerator), "" if whole else ".0"
    text = f"{abs(numerator)}{point}"
    text = text if value.denominator == 1 else f"(/ {text} {fmpz(value.denominator)}.0)"
    return f"(- {text})" if numerator < 0 else text


def _joined(op: str, parts: Sequence[str], empty: str) -> str:
    return empty if not parts else parts[0] if len(parts) == 1 else f"({op} {' '.join(parts)})"


@dataclass
class _Level:
    """The top of the script, or one quantifier."""

    bound: int
    variables: list[tuple[str, str]] = field(default_factory=list)
    definitions: list[tuple[str, str, str]] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    names: dict[Node, str] = field(default_factory=dict)


class Script:
    def __init__(self, algebra: Functions, formula: Node) -> None:
        self.algebra = algebra
        top = _Level(-1)
        self._levels = [top]
        assertions = [self._name(part) for part in parts_of("and", formula)]
        self.names = top.names
        lines = [f"(declare-const {name} {sort})" for name, sort in top.variables]
        lines += [f"(define-fun {name} () {sort} {text})" for name, sort, text in top.definitions]
        lines += [f"(assert {text})" for text in (*top.conditions, *assertions)]
        self.text = "\n".join(lines) + "\n"

    def model(self, constants: Mapping[str, Scalar]) -> Model:
        model: Model = {}
        for node, name in self.names.items():
            if node.op == "choice":
                model[node] = next((k for k in range(1, node.size) if constants.get(f"{name}_{k}")), 0)
            elif node.op in ("real", "int"):
                value = constants.get(name, Fraction(0))
                if isinstance(value, Root):
                    coefficients = [fmpq(c.numerator, c.denominator) for c in value.coefficients]
                    model[node] = self.algebra.root(coefficients, value.index)
                else:
                    model[node] = self.algebra.canonical(fmpq(value.numerator, value.denominator))
        return model

    def _name(self, node: Node) -> str:
        """A node lives in the innermost quantifier whose variables it reads."""
        level = next(
            (inner for inner in reversed(self._levels) if inner.bound & node.support), self._levels[0]
        )
        if node not in level.names:
            self.algebra.budget.spend(6 + len(node.args))
            name, op = f"n{node.id}", node.op
            assert op not in ("exp", "log")
            if op in ("choice", "real", "int"):
                self._declare(node, level)
            elif op in ("inverse", "sqrt", "algebraic"):
                level.conditions += self._conditions(node, name)
                level.variables.append((name, "Real"))
            else:
                sort = "Bool" if op in FORMULA_OPS else self._sort(node)
                level.definitions.append((name, sort, self._definition(node, op)))
            level.names[node] = name
        return level.names[node]

    def _sort(self, atom: Node) -> str:
        return "Int" if atom.integral and atom.traits & INTEGERS else "Real"

    def _declare(self, variable: Node, level: _Level) -> None:
        if variable.op == "choice":
            flags = [f"n{variable.id}_{k}" for k in range(1, variable.size)]
            level.variables += [(flag, "Bool") for flag in flags]
            self.algebra.budget.spend(len(flags) ** 2 // 2)
            level.conditions += [f"(not (and {a} {b}))" for i, a in enumerate(flags) for b in flags[:i]]
            return
        block, sort = variable.block, self._sort(variable)
        for entry in block:
            name = level.names[entry] = f"n{entry.id}"
            level.variables.append((name, sort))
            if entry.signs != ANY_SIGN:
                level.conditions.append(f"({_RELATIONS[entry.signs]} {name} {_numeral(0, sort == 'Int')})")
        if variable.unit:
            total = _joined("+", [level.names[entry] for entry in block], "")
            level.conditions.append(f"({'=' if variable.simplex else '<='} {total} 1.0)")

    def _conditions(self, atom: Node, name: str) -> list[str]:
        if atom.op == "inverse":
            x = self._atom(atom.args[0], False)
            product = f"(= (* {name} {x}) 1.0)"
            return [f"(ite (= {x} 0.0) (= {name} 0.0) {product})" if atom.args[0].signs & ZERO else product]
        if atom.op == "sqrt":
            x, square = self._number(atom.arguments[0], False), f"(* {name} {name})"
            if not self.algebra.signs(atom.arguments[0]) & NEGATIVE:
                return [f"(>= {name} 0.0)", f"(= {square} {x})"]
            return [f"(>= {name} 0.0)", f"(ite (< {x} 0.0) (= {name} 0.0) (= {square} {x}))"]
        coefficients, _ = atom.root
        powers = [_joined("*", [_numeral(c), *[name] * k], "") for k, c in enumerate(coefficients)]
        with at_precision(64):
            ball = Valuation(self.algebra).atom(atom)
            assert isinstance(ball, arb)
            if ends(ball) is None:
                raise Unsupported("a root is too large to write down")
        # Rounded ends could take in the next root too.
        low, high = (_numeral(exact(ball.mid()) + side * exact(ball.rad())) for side in (-1, 1))
        return [f"(= (+ {' '.join(powers)}) 0.0)", f"(<= {low} {name} {high})"]

    def _definition(self, node: Node, op: Literal["sum", "max", "floor", FormulaOp]) -> str:
        whole = self._sort(node) == "Int"
        if op == "sum":
            return self._number(node.poly, whole)
        if op == "in":
            return self._literal(node.args[0], node.mask)
        if op in ("and", "or"):
            return _joined(op, [self._name(arg) for arg in node.args], "")
        if op == "max":
            first, *rest = (self._number(argument, whole) for argument in node.arguments)
            steps = "".join(f"(let ((b {text})) (let ((a (ite (>= a b) a b))) " for text in rest)
            return f"(let ((a {first})) {steps}a{'))' * len(rest)})"
        if op == "floor":
            (argument,) = node.arguments
            assert type(argument) is Poly
            factor, atom = self.algebra.name(argument)
            if self._sort(atom) == "Real":
                return f"(to_int {self._number(argument, False)})"
            dividend = f"(* {_numeral(factor.numerator, True)} {self._name(atom)})"
            return f"(div {dividend} {_numeral(factor.denominator, True)})"
        return self._quantified(node, op)

    def _quantified(self, node: Node, op: Quantifier) -> str:
        level = _Level(sum(variable.support for variable in node.variables))
        self._levels.append(level)
        matrix = self._name(node.args[0])
        self._levels.pop()
        conditions = _joined("and", level.conditions, "true")
        text = f"({'and' if op == 'exists' else '=>'} {conditions} {matrix})"
        lets = "".join(f"(let (({name} {value})) " for name, _, value in level.definitions)
        binders = " ".join(f"({name} {sort})" for name, sort in level.variables)
        return f"({op} ({binders}) {lets}{text}{')' * len(level.definitions)})"

    def _literal(self, subject: Node, mask: int) -> str:
        name = self._name(subject)
        if subject.op != "choice":
            return f"({_RELATIONS[mask]} {name} {_numeral(0, self._sort(subject) == 'Int')})"
        flags = _joined("or", [f"{name}_{k}" for k in bits(subject.signs & ~mask if mask & 1 else mask)], "")
        return f"(not {flags})" if mask & 1 else flags

    def _atom(self, atom: Node, whole: bool) -> str:
        name = self._name(atom)
        if whole == (self._sort(atom) == "Int"):
            return name
        return f"(to_int {name})" if whole else f"(to_real {name})"

    def _number(self, value: Number, whole: bool) -> str:
        nodes, zero = self.algebra.nodes, _numeral(0, whole)
        by_guard: dict[int, list[str]] = {}
        self.algebra.budget.spend(4 * len(terms_of(value)))
        for (guard, atoms), c in terms_of(value).items():
            factors = [self._atom(nodes[i], whole) for i in atoms]
            by_guard.setdefault(guard, []).append(
                _joined("*", factors if c == 1 and atoms else [_numeral(c, whole), *factors], "")
            )
        parts = by_guard.pop(0, [])
        parts += [
            f"(ite {self._name(nodes[g])} {_joined('+', terms, '')} {zero})" for g, terms in by_guard.items()
        ]
        return _joined("+", parts, zero)
