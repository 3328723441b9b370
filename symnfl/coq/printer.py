"""Terms and types in Coq's notation, for people to read. `theories/Builtins.v` defines the names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symnfl.coq.names import identifier
from symnfl.coq.type_parameters import Need, needs_of, parameter_types
from symnfl.logic.build import TRUE, component, default_term, local_variable
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Definition, Term, domain_of, instantiate, make
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type, TypeVariable

# Coq's levels: the lower, the tighter.
ATOM, CALL, MINUS, TIMES, PLUS, PAIR, APPEND, RELATION, NOT, AND, OR, ARROW, BINDER = (
    0, 10, 35, 40, 50, 55, 60, 70, 75, 80, 85, 99, 200
)  # fmt: skip

_ARITHMETIC = {
    "add": ("+", PLUS),
    "sub": ("-", PLUS),
    "mul": ("*", TIMES),
    "div": ("/", TIMES),
    "mean": ("/", TIMES),
}
_TO_THE_RIGHT = {"and": ("/\\", AND), "or": ("\\/", OR), "implies": ("->", ARROW), "append": ("++", APPEND)}
FUNCTIONS = {
    "to_real": "IZR",
    "floordiv": "quotient",
    "mod": "remainder",
    "log": "ln",
    **{op: op for op in ("indicator", "floor", "ceil", "sqrt", "exp", "binomial", "factorial", "root")},
    **{op: op for op in ("integral", "range", "len")},
}
# On Int, each has a z in front.
NUMERIC = {
    "prod": "product",
    "max": "max_of",
    "min": "min_of",
    **{op: op for op in ("sum", "abs", "lesser", "greater")},
}


class Unprintable(Exception):
    """Something that has no translation into Coq."""


class Text(NamedTuple):
    text: str
    level: int = ATOM

    def at(self, level: int) -> str:
        return self.text if self.level <= level else f"({self.text})"


def call(function: str | Text, *arguments: Text) -> Text:
    head = Text(function) if isinstance(function, str) else function
    return (
        Text(" ".join([head.at(CALL), *(it.at(CALL - 1) for it in arguments)]), CALL) if arguments else head
    )


def to_the_right(symbol: str, level: int, parts: Sequence[Text]) -> Text:
    if len(parts) == 1:
        return parts[0]
    return Text(f" {symbol} ".join([*(it.at(level - 1) for it in parts[:-1]), parts[-1].at(level)]), level)


def numeral(value: int) -> str:
    return str(value) if value.bit_length() < 4000 else hex(value)  # Python refuses very long decimals


@dataclass(frozen=True)
class Printer:
    """Prints within one scope of names. No name hides another, so none is captured."""

    definitions: Mapping[Definition, str]
    global_names: frozenset[str]
    types: Mapping[TypeVariable, str] = field(default_factory=dict)
    defaults: Mapping[TypeVariable, str] = field(default_factory=dict)  # of the types that may be infinite
    names: Mapping[Term, str] = field(default_factory=dict)
    numbers: Type = REAL  # whose notation Coq reads `+` and `1` as

    def unused(self, name: str) -> str:
        local = {*self.types.values(), *self.defaults.values(), *self.names.values()}
        return identifier(name, self.global_names, local)

    def naming(self, term: Term, name: str) -> Printer:
        return replace(self, names={**self.names, term: self.unused(name)})

    def declaration(self, variable: Term) -> str:
        return f"{self.names[variable]} : {self.type(variable.type).text}"

    def with_locals(self, function: Term, types: Sequence[Type]) -> tuple[Printer, list[Term]]:
        """Variables for a lambda's argument, or for its components."""
        given = function.binder_name if len(types) > 1 else (function.binder_name,)
        fitting = given if isinstance(given, tuple) and len(given) == len(types) else ("x",) * len(types)
        inner, variables = self, []
        for name, type_ in zip(fitting, types, strict=True):
            variables.append(local_variable("x", type_))
            inner = inner.naming(variables[-1], name if isinstance(name, str) else "p")
        return inner, variables

    # Types

    def type(self, type_: Type) -> Text:
        match type_:
            case Product(items):
                return to_the_right("**", PAIR, [self.type(item) for item in items])
            case Function(domain, result):
                return to_the_right("->", ARROW, [self.type(domain), self.type(result)])
            case Seq(item):
                return call("list", self.type(item))
            case TypeVariable() | Fin():
                return self.finite(type_)
        names: dict[Type, str] = {BOOL: "Prop", INT: "Int", REAL: "Real"}
        return Text(names[type_])

    def finite(self, type_: Type) -> Text:
        match type_:
            case Product((first, *rest)):
                others = rest[0] if len(rest) == 1 else Product(tuple(rest))
                return call("Pairs", self.finite(first), self.finite(others))
            case Function(domain, result):
                return call("Functions", self.finite(domain), self.finite(result))
            case TypeVariable():
                return Text(self.types[type_])
            case Fin(size):
                return call("Fin", Text(numeral(size)))
        if type_ != BOOL:
            raise Unprintable(f"{type_} is not a finite type")
        return Text("Bool")

    def default(self, type_: Type) -> Text:
        if not isinstance(type_, TypeVariable):
            return self.term(default_term(type_))
        return Text(self.defaults[type_]) if type_ in self.defaults else call("default", self.finite(type_))

    # Terms

    def term(self, t: Term) -> Text:
        if t in self.names:
            return Text(self.names[t])
        if t.op in BIG_OPERATORS:
            return self._big_operator(t)
        if t.op in ("number", "neg", "le", "lt", "ge", "gt", *_ARITHMETIC):
            numbers = t.args[0].type if t.args else t.type
            text = replace(self, numbers=numbers)._arithmetic(t)
            delimited = text.text if text.text.isdecimal() else f"({text.text})"
            return text if numbers == self.numbers else Text(f"{delimited}%{'Z' if numbers == INT else 'R'}")
        match t.op, t.args:
            case "lambda", _:
                inner, x, head = self._opened(t)
                return Text(f"fun {head} => {inner._body(t, x)}", BINDER)
            case "def", _:
                return self._reference(t)
            case "apply", (function, argument):
                return self._application(function, argument)
            case "project", (whole,):
                return self._projection(whole, t.data)
            case "table", _:
                return self._table(t)
        return self._operation(t, [self.term(arg) for arg in t.args])

    def _operation(self, t: Term, parts: list[Text]) -> Text:
        match t.op:
            case "bool":
                return Text(str(t.data))
            case "element" if isinstance(t.type, Fin):
                return call("element", Text(numeral(t.type.size)), Text(numeral(t.data)))
            case "default":
                return self.default(t.type)
            case "card":
                return call("card", self.finite(t.data))
            case "index":
                return call("index", self.finite(t.args[0].type), *parts)
            case "tuple":
                return Text(f"<< {', '.join(it.at(ARROW) for it in parts)} >>")
            case "list" if isinstance(t.type, Seq):
                items = "; ".join(it.at(ARROW) for it in parts)
                return Text(f"[{items}]") if parts else call("@nil", self.type(t.type.item))
            case "at":
                return call("entry", self.default(t.type), *parts)
            case "if":
                return _choice(*parts)
            case "not":
                return Text(f"~ {parts[0].at(CALL)}", NOT)
            case "eq":
                return _relation(parts[0], "=", parts[1])
            case "pow":
                return call("Z.pow" if t.type == INT else "powerRZ", *parts)
            case "entries":
                return parts[0]
            case "universe":
                return call("elements", self.finite(domain_of(t)))
            case "sequences" if isinstance(sequence := domain_of(t), Seq):
                return call("sequences", self.finite(sequence.item), *parts)
        if t.op in _TO_THE_RIGHT:
            return to_the_right(*_TO_THE_RIGHT[t.op], parts)
        if t.op in NUMERIC:
            return call("z" * (t.type == INT) + NUMERIC[t.op], *parts)
        if t.op in FUNCTIONS:
            return call(FUNCTIONS[t.op], *parts)
        raise Unprintable(f"`{t.op}` has no meaning in Coq")

    def _arithmetic(self, t: Term) -> Text:
        if t.op == "number":
            whole = Text(numeral(t.data.numerator), MINUS if t.data < 0 else ATOM)
            fraction = Text(f"{whole.text} / {numeral(t.data.denominator)}", TIMES)
            return whole if t.data.denominator == 1 else fraction
        parts = [self.term(arg) for arg in t.args]
        if t.op == "neg":  # Coq reads `- 3` as a numeral, which is another term
            return Text(
                f"- ({parts[0].text})" if t.args[0].op == "number" else f"- {parts[0].at(CALL)}", MINUS
            )
        if t.op in _ARITHMETIC:
            symbol, level = _ARITHMETIC[t.op]
            return Text(f"{parts[0].at(level)} {symbol} {parts[1].at(level - 1)}", level)
        smaller, larger = parts if t.op in ("le", "lt") else reversed(parts)
        return _relation(smaller, "<=" if t.op in ("le", "ge") else "<", larger)

    def _opened(self, function: Term) -> tuple[Printer, Term, str]:
        inner, [x] = self.with_locals(function, [domain_of(function)])
        return inner, x, inner.declaration(x)

    def _body(self, function: Term, x: Term) -> str:
        return self.term(instantiate(function, x)).text

    def _reference(self, name: Term, *arguments: Text) -> Text:
        definition, types = name.data
        given = []
        for type_, need in zip(types, needs_of(definition), strict=True):
            given.append(self.finite(type_) if need == Need.FINITE else self.type(type_))
            given += [self.default(type_)] if need == Need.DEFAULT else []
        if not arguments and len(parameter_types(definition)) > 1:
            x = local_variable("p", domain_of(name))
            inner = self.naming(x, "p")
            return Text(f"fun {inner.declaration(x)} => {inner._application(name, x).text}", BINDER)
        return call(self.definitions[definition], *given, *arguments)

    def _application(self, function: Term, argument: Term) -> Text:
        if function.op != "def" or function in self.names:
            return call(self.term(function), self.term(argument))
        count = len(parameter_types(function.data[0]))
        arguments = [component(argument, i) for i in range(count)] if count > 1 else [argument]
        return self._reference(function, *map(self.term, arguments))

    def _projection(self, whole: Term, position: int) -> Text:
        if whole.op == "tuple":
            return self.term(whole.args[position])
        assert isinstance(whole.type, Product)
        is_last = position == len(whole.type.items) - 1
        return Text(self.term(whole).at(ATOM) + ".2" * position + ("" if is_last else ".1"))

    def _table(self, table: Term) -> Text:
        assert isinstance(table.type, Function)
        key = local_variable("key", table.type.domain)
        value = make("default", type=table.type.result)
        for i in reversed(range(0, len(table.args), 2)):
            value = make("if", make("eq", key, table.args[i]), table.args[i + 1], value)
        inner = self.naming(key, "key")
        return Text(f"fun {inner.declaration(key)} => {inner.term(value).text}", BINDER)

    def _big_operator(self, t: Term) -> Text:
        domain, keep, body = t.args
        inner, x, head = self._opened(body)
        kept, value = instantiate(keep, x), instantiate(body, x)
        if t.op == "any" and domain.op == "entries" and kept is TRUE and _is_equal_to_other(x, value):
            return call("contains", self.term(domain), self.term(value.args[1]))
        filters = [] if kept is TRUE else [inner.term(kept)]
        if t.op in ("all", "any"):
            conditions = [*inner._membership(x, domain, "contains" if t.op == "all" else "In"), *filters]
            if t.op == "any":
                whole = to_the_right("/\\", AND, [*conditions, inner.term(value)])
                return Text(f"exists {head}, {whole.text}", BINDER)
            guard = [to_the_right("/\\", AND, conditions)] if conditions else []
            return Text(
                f"forall {head}, {to_the_right('->', ARROW, [*guard, inner.term(value)]).text}", BINDER
            )

        def function(of: Term) -> Text:
            return Text(f"fun {head} => {inner.term(of).text}", BINDER)

        if t.op in ("argmin", "argmax"):
            key = make("to_real", value) if value.type == INT else value
            return call(t.op, self.default(t.type), self.term(domain), function(kept), function(key))
        name = "joined" if t.op == "concat" else "z" * (t.type == INT) + NUMERIC[t.op]
        if t.op in ("min", "max"):
            return call(name, self.term(domain), function(kept), function(value))
        if filters:
            nothing = default_term(t.type)
            one = make("number", data=nothing.data + 1, type=t.type) if t.op == "prod" else nothing
            value = make("if", kept, value, one)
        return call(name, self.term(domain), function(value))

    def _membership(self, x: Term, domain: Term, predicate: str) -> list[Text]:
        match domain.op, domain.args:
            case "range", (low, high):
                return [self.term(make("and", make("le", low, x), make("lt", x, high)))]
            case "sequences", (length,):
                return [self.term(make("eq", make("len", x), make("greater", length, default_term(INT))))]
            case "entries", (sequence,):
                parts = [self.term(sequence), self.term(x)]
                return [call(predicate, *(parts if predicate == "contains" else reversed(parts)))]
        return []


def _is_equal_to_other(x: Term, formula: Term) -> bool:
    return formula.op == "eq" and formula.args[0] is x and x not in formula.args[1].free


def _relation(left: Text, symbol: str, right: Text) -> Text:
    return Text(f"{left.at(RELATION - 1)} {symbol} {right.at(RELATION - 1)}", RELATION)


def _choice(condition: Text, yes: Text, no: Text) -> Text:
    return Text(f"If {condition.at(ARROW)} then {yes.at(ARROW)} else {no.text}", BINDER)
