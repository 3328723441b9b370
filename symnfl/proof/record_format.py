"""A derivation as JSON, and back. Reading needs no trust: it builds terms as a tactic would.

The text is three tables: types, terms and inferences. A row names earlier rows by position. Definitions and
cited statements are positions in two lists, which travel beside the text.
"""

import json
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Definition, Term, lam, make, rebuild, reference, variable
from symnfl.logic.types import BOOL, INT, REAL, Base, Fin, Function, Product, Seq, Type, TypeVariable, parts
from symnfl.proof.induction import axioms
from symnfl.proof.kernel.axioms import is_axiom
from symnfl.proof.kernel.records import Inference

_BASES = {base.name: base for base in (BOOL, INT, REAL)}


class Writer:
    """Conclusions are left out, since the rules give them again."""

    def __init__(self, inferences: Sequence[Inference]) -> None:
        self.definitions: list[Definition] = []
        self.lemmas: list[Statement] = []
        self._types: list[Any] = []
        self._terms: list[Any] = []
        self._type, self._term = cache(self._new_type), cache(self._new_term)
        steps = [
            [
                it.rule,
                [position - premise for premise in it.premises],  # distances repeat, and so compress
                {name: self._argument(value) for name, value in it.arguments.items()},
            ]
            for position, it in enumerate(inferences)
        ]
        self.text = json.dumps([self._types, self._terms, steps], separators=(",", ":"))

    def _argument(self, value: object) -> Any:
        match value:
            case Term():
                return ["term", self._term(value)]
            case Statement():
                return ["axiom", value.name] if is_axiom(value) else ["lemma", _position(value, self.lemmas)]
            case tuple():
                return ["types", *map(self._type, value)]
            case frozenset():
                ordered = sorted(value, key=lambda definition: (definition.file, definition.name))
                return ["definitions", *(_position(it, self.definitions) for it in ordered)]
        return value

    def _new_type(self, type_: Type) -> int:
        match type_:
            case Base(name) | TypeVariable(name):
                given: list[Any] = [name]
            case Fin(size):
                given = [size]
            case _:
                given = list(map(self._type, parts(type_)))
        self._types.append([type(type_).__name__, *given])
        return len(self._types) - 1

    def _new_term(self, term: Term) -> int:
        args, data = list(map(self._term, term.args)), term.data
        if term.op == "number":
            data = [f"{data.numerator:x}", f"{data.denominator:x}"]  # Python refuses very long decimals
        elif term.op == "card":
            data = self._type(data)
        elif term.op == "def":
            data = [_position(data[0], self.definitions), *map(self._type, data[1])]
        position = len(self._terms)
        self._terms.append([term.op, self._type(term.type), data, *(position - arg for arg in args)])
        return position


def _position(item: Any, items: list[Any]) -> int:
    if item not in items:
        items.append(item)
    return items.index(item)


def read(text: str, definitions: Sequence[Definition], lemmas: Sequence[Statement]) -> list[Inference]:
    """Text that `Writer` did not write may raise any exception."""
    type_rows, term_rows, steps = json.loads(text)
    types: list[Type] = []
    for kind, *given in type_rows:
        types.append(_type(kind, given, types))
    terms: list[Term] = []
    for op, type_, data, *distances in term_rows:
        args = [terms[-distance] for distance in distances]
        terms.append(_term(op, types[type_], data, args, types, definitions))

    def argument(value: Any) -> object:
        match value:
            case ["term", position]:
                return terms[position]
            case ["axiom", name]:
                return axioms()[name]
            case ["lemma", position]:
                return lemmas[position]
            case ["types", *positions]:
                return tuple(types[i] for i in positions)
            case ["definitions", *positions]:
                return frozenset(definitions[i] for i in positions)
        return value

    return [
        Inference(rule, tuple(i - it for it in distances), {k: argument(v) for k, v in arguments.items()})
        for i, (rule, distances, arguments) in enumerate(steps)
    ]


def _type(kind: str, given: list[Any], earlier: list[Type]) -> Type:
    match kind, given:
        case "Base", [name]:
            return _BASES[name]
        case "TypeVariable", [str(name)]:
            return TypeVariable(name)
        case "Fin", [int(size)]:
            return Fin(size)
        case "Product", [_, _, *_]:
            return Product(tuple(earlier[i] for i in given))
        case "Function", [domain, result]:
            return Function(earlier[domain], earlier[result])
        case "Seq", [item]:
            return Seq(earlier[item])
    raise ValueError(f"not a type: {kind}")


def _term(
    op: Any, type_: Type, data: Any, args: list[Term], types: list[Type], definitions: Sequence[Definition]
) -> Term:
    match op, type_:
        case "var", _:
            return variable(str(data[0]), type_, data[1])
        case "bound", _:
            return _bound(data, type_)
        case "lambda", Function(domain, result):
            return rebuild(_constant_function(domain, result), tuple(args))
        case "def", _:
            return reference(definitions[data[0]], tuple(types[i] for i in data[1:]))
        case "number", _:
            data = Fraction(int(data[0], 16), int(data[1], 16))
        case "card", _:
            data = types[data]
    return make(op, *args, data=data, type=type_)


@lru_cache(maxsize=1 << 10)
def _constant_function(domain: Type, result: Type) -> Term:
    """`rebuild` gives it another body, and checks the type of the variable that it then binds."""
    return lam(variable("x", domain), make("default", type=result))


@lru_cache(maxsize=1 << 10)
def _bound(index: int, type_: Type) -> Term:
    """Only `lam` makes a bound variable, so it is taken from beneath as many lambdas as it needs."""
    term = x = variable("x", type_)
    for _ in range(index):
        term = lam(variable("y", BOOL), term)
    term = lam(x, term)
    while term.op == "lambda":
        term = term.args[0]
    return term
