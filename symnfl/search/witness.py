"""From a model of a ground formula to values that the language can write, and the evaluator can judge."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import cast

from flint import fmpq

from symnfl.budget import Unsupported
from symnfl.logic.build import big_operator
from symnfl.logic.build import number as numeral
from symnfl.logic.terms import Term, lam, make, variable
from symnfl.logic.types import (
    BOOL,
    INT,
    REAL,
    Fin,
    Function,
    Product,
    Refined,
    Seq,
    Type,
    TypeVariable,
    erase,
    substitute_type,
)
from symnfl.search.formulas.models import Model, at, completed, satisfies
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly
from symnfl.search.formulas.rationals import Rational
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import Table
from symnfl.search.ground.values import Choice, Items, UnboundedSeq, Value

_FILLED = 512  # a table of at most so many keys lists them all


class Witness:
    def __init__(self, g: Grounder, model: Model, sizes: Mapping[TypeVariable, Type]) -> None:
        self.g, self.sizes = g, sizes
        self.model = completed(g.algebra, model, (1 << len(g.algebra.variables)) - 1)
        self._rewriter = at(g.algebra, self.model)

    def _sized(self, type_: Type) -> Type:
        return substitute_type(erase(type_), self.sizes)

    def _holds(self, formula: Formula) -> bool:
        truth = satisfies(self.g.algebra, {}, self._rewriter.formula(formula))
        if truth is None:
            raise Unsupported("a counterexample rests on a comparison that was not decided")
        return truth

    def term(self, value: Value | None, declared: Type) -> Term:
        """`None` stands for a value that does not matter: any that the declared type allows."""
        sized = self._sized(declared)
        match declared:
            case Refined("Dist", Function(domain)):
                if value is not None:
                    return self.term(value, Function(domain, REAL))
                if self.g.shapes.has_at_most(erase(domain), _FILLED):
                    return self.term(
                        (1, *[0] * (self.g.shapes.count(erase(domain)) - 1)), Function(domain, REAL)
                    )
                return make("table", self.term(None, erase(domain)), _numeral(1, REAL), type=sized)
            case Product(items):
                return make("tuple", *map(self.term, cast(Items, value or (None,) * len(items)), items))
            case Seq(item):
                return make("list", *(self.term(entry, item) for entry in self._entries(value)), type=sized)
            case Function(domain, result):
                return self._function(value, erase(domain), result)
        if sized in (INT, REAL):
            return self._number(self._rewriter.number(cast(Number, value or 0)), sized)
        if sized == BOOL:
            return make("bool", data=self._holds(cast(Formula, value or False)))
        if type(value) is Choice:
            value = next(k for k, guard in value.guards.items() if self._holds(guard))
        return make("element", data=value or 0, type=sized)

    def _entries(self, sequence: Value | None) -> Sequence[Value | None]:
        if type(sequence) is not UnboundedSeq:
            cases = self.g.values.lengths(sequence or ())
            return tuple(next(entries for guard, entries in cases if self._holds(guard)))
        assert type(sequence.entry) is Table
        # Where two positions turn out equal, the one that was read first counts.
        read = {
            self._rewriter.number(cast(Number, k)): x for k, x in reversed(sequence.entry.entries.items())
        }
        length = cast(int, self._rewriter.number(sequence.length))
        self.g.budget.spend(length)
        return [read.get(k) for k in range(length)]

    def _function(self, value: Value | None, domain: Type, result: Type) -> Term:
        shapes, sized = self.g.shapes, Function(self._sized(domain), self._sized(result))
        read: Mapping[Value, Value]
        if type(value) is tuple:
            read = dict(zip(shapes.elements(domain), value, strict=True))
        else:
            read = value.entries if type(value) is Table else {}
        other = self.term(None, result)
        constrained = has_distribution(result)
        listed = shapes.has_at_most(domain, _FILLED) and (constrained or isinstance(sized.domain, Fin))
        rows: dict[Term, Term] = {}
        for key in shapes.elements(domain) if listed else read:
            self.g.budget.spend(20)
            rows.setdefault(self.term(key, domain), self.term(read[key], result) if key in read else other)
        return function_term(rows, other, sized, complete=listed, default_serves=not constrained)

    def _number(self, value: Number, type_: Type = REAL) -> Term:
        if type(value) is not Poly:
            return _numeral(value, type_)
        if type_ == INT:
            return make("floor", self._number(value))
        nodes, parts = self.g.algebra.nodes, []
        for (guard, atoms), c in sorted(value.terms.items()):
            if not guard or self._holds(nodes[guard]):
                factors = [
                    *([] if c == 1 and atoms else [_numeral(c, REAL)]),
                    *(self._atom(nodes[i]) for i in atoms),
                ]
                parts.append(reduce(lambda a, b: make("mul", a, b), factors))
        return reduce(lambda a, b: make("add", a, b), parts) if parts else _numeral(0, REAL)

    def _atom(self, atom: Node) -> Term:
        if atom.op == "algebraic":
            coefficients = make("list", *(_numeral(c, REAL) for c in atom.root[0]), type=Seq(REAL))
            return make("root", coefficients, numeral(atom.root[1]))
        if atom.op == "sum":
            return self._number(atom.poly)
        if atom.op == "inverse":
            return make("div", _numeral(1, REAL), self._atom(atom.args[0]))
        arguments = [self._number(argument) for argument in atom.arguments]
        if atom.op == "max":
            return reduce(lambda a, b: make("greater", a, b), arguments)
        assert atom.op in ("floor", "sqrt", "exp", "log")
        applied = make(atom.op, *arguments)
        return make("to_real", applied) if atom.op == "floor" else applied


def function_term(
    rows: Mapping[Term, Term], other: Term, type_: Function, *, complete: bool, default_serves: bool
) -> Term:
    """The function with these entries, and `other` elsewhere. A table has its type's default there."""
    x = variable("x", type_.domain)
    if not all(map(_is_literal, rows)):
        branches = [(make("eq", x, key), entry) for key, entry in rows.items()]
        return lam(x, reduce(lambda rest, branch: make("if", *branch, rest), reversed(branches), other))
    rows = {key: entry for key, entry in rows.items() if complete or entry is not other}
    table = make("table", *(part for row in rows.items() for part in row), type=type_)
    if complete or default_serves:
        return table
    if not rows:
        return lam(x, other)
    key = variable("key", type_.domain)
    keys = make("entries", make("list", *rows, type=Seq(type_.domain)))
    is_listed = big_operator("any", key, make("eq", key, x), keys)
    return lam(x, make("if", is_listed, make("apply", table, x), other))


def _numeral(value: Rational, type_: Type) -> Term:
    exact = fmpq(value)
    return numeral(Fraction(int(exact.p), int(exact.q)), type_)


def _is_literal(term: Term) -> bool:
    return term.op in ("bool", "number", "element", "tuple", "list", "table") and all(
        map(_is_literal, term.args)
    )


def has_distribution(declared: Type) -> bool:
    """Whether the type's default breaks its constraints."""
    match declared:
        case Product(items):
            return any(map(has_distribution, items))
        case Function(_, result):
            return has_distribution(result)
    return isinstance(declared, Refined) and declared.name == "Dist"
