"""Terms and types as expressions. Coq can convert each to what the printer writes for it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce

from symnfl.coq.certificates.syntax import integer
from symnfl.coq.declarations import Declarations
from symnfl.coq.export.expressions import Binder, Equation, Expression, NotExported, Variable, fun
from symnfl.coq.printer import FUNCTIONS, NUMERIC
from symnfl.coq.type_parameters import Need, needs_of, parameter_types
from symnfl.logic.build import TRUE, component, default_term
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, make, open_lambda, rebuild
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type, TypeVariable
from symnfl.proof.kernel.domains import filtered, instance, member

# What a law can be given: each is translated as its kind requires.
Argument = Term | Type | Equation | Expression

DEFINITIONS = "Own"  # the module that holds a proof's copy of the definitions

_LOGIC = {"not": "not", "and": "and", "or": "or", "implies": "->"}
_ON_REALS = {"add": "Rplus", "sub": "Rminus", "mul": "Rmult", "neg": "Ropp", "le": "Rle", "lt": "Rlt"}
_ON_INTEGERS = {"add": "Z.add", "sub": "Z.sub", "mul": "Z.mul", "neg": "Z.opp", "le": "Z.le", "lt": "Z.lt"}


def real(t: Term) -> Term:
    return t if t.type == REAL else make("to_real", t)


def rest_of(type_: Product, start: int = 1) -> Type:
    """Tuples nest to the right."""
    return type_.items[start] if len(type_.items) == start + 1 else Product(type_.items[start:])


def item_of(type_: Type) -> Type:
    assert isinstance(type_, Seq)
    return type_.item


class Translation:
    def __init__(self, declarations: Declarations, types: Mapping[TypeVariable, Variable]) -> None:
        self._declarations, self._types = declarations, types
        self.term, self.type, self.finite = cache(self._term), cache(self._type), cache(self._finite)
        self.variable = cache(self._variable)
        self.variable_types: dict[Variable, Type] = {}

    def _variable(self, x: Term) -> Variable:
        self.variable_types[new := Variable(self.type(x.type))] = x.type
        return new

    def call(self, *parts: Argument) -> Expression:
        return tuple([self._argument(part) for part in parts])

    def _argument(self, part: Argument) -> Expression:
        if isinstance(part, Term):
            return self.term(part)
        if isinstance(part, Equation):
            return part.witness
        return self.type(part) if isinstance(part, Type) else part

    def fun(self, x: Term, body: Argument) -> Expression:
        return fun(self.variable(x), self._argument(body))

    # Equations

    def converts(self, left: Term, right: Term | None = None) -> Equation:
        return Equation(self.type(left.type), self.term(left), self.term(right or left))

    def law(self, left: Term, right: Term, *proof: Argument) -> Equation:
        return Equation(self.type(left.type), self.term(left), self.term(right), self.call(*proof))

    def within(self, context: Callable[[Term], Term], old: Term, new: Term, equal: Equation) -> Equation:
        """`context(old) = context(new)`. The context binds none of their variables."""
        left, right = context(old), context(new)
        if equal.proof is None:
            return self.converts(left, right)
        hole = fresh_variable("h", old.type, left, right)
        function = self.fun(hole, context(hole))
        return self.law(left, right, "@f_equal", old.type, left.type, function, old, new, equal)

    def argumentwise(self, old: Term, new: Term, equal: Callable[[Term, Term], Equation]) -> Equation:
        """For two terms with the same operator."""
        result, now = self.converts(old), old
        for i, (a, b) in enumerate(zip(old.args, new.args, strict=True)):
            if a is not b:
                result = result.then(self.within(with_argument(now, i), a, b, equal(a, b)))
                now = with_argument(now, i)(b)
        return result

    def pointwise(self, operator: Expression, result: Type, x: Term, equal: Equation) -> Equation:
        """The operator at two functions of x, whose values are the sides of the equation."""
        f, g = self.fun(x, equal.left), self.fun(x, equal.right)
        proof = equal.proof and self.call(
            "pointwise", x.type, equal.type, result, operator, f, g, self.fun(x, equal)
        )
        return Equation(self.type(result), (operator, f), (operator, g), proof)

    def for_all(self, x: Term, equal: Equation) -> Equation:
        left, right = (Binder("forall", self.variable(x), side) for side in (equal.left, equal.right))
        parts = [self.fun(x, part) for part in (equal.left, equal.right, equal.witness)]
        return Equation("Prop", left, right, equal.proof and self.call("all_pointwise", x.type, *parts))

    # Types

    def _type(self, type_: Type) -> Expression:
        match type_:
            case Product(items):
                return self.call("Pair", items[0], rest_of(type_))
            case Function(domain, result):
                return self.call("->", domain, result)
            case Seq(item):
                return self.call("list", item)
            case TypeVariable():
                return "carrier", self.finite(type_)
            case Fin(size):
                return "Below", size
        names: dict[Type, str] = {BOOL: "Prop", INT: "Z", REAL: "R"}
        return names[type_]

    def _finite(self, type_: Type) -> Expression:
        match type_:
            case Product(items):
                return "Pairs", self.finite(items[0]), self.finite(rest_of(type_))
            case Function(domain, result):
                return "Functions", self.finite(domain), self.finite(result)
            case TypeVariable():
                return self._types.get(type_, "Bool")  # any type will do for one that the statement lacks
            case Fin(size):
                return "Fin", size
        return "Bool"

    def default(self, type_: Type) -> Expression:
        return (
            ("default", self.finite(type_))
            if isinstance(type_, TypeVariable)
            else self.term(default_term(type_))
        )

    def type_arguments(self, types: Sequence[Type], needs: Sequence[Need]) -> list[Expression]:
        given = []
        for type_, need in zip(types, needs, strict=True):
            given.append(self.finite(type_) if need == Need.FINITE else self.type(type_))
            given += [self.default(type_)] if need == Need.DEFAULT else []
        return given

    # Terms

    def _term(self, t: Term) -> Expression:
        if t.op in BIG_OPERATORS:
            return self._big_operator(t)
        match t.op, t.args:
            case "var", _:
                return self.variable(t)
            case "bool", _:
                return str(t.data)
            case "number", _:
                return integer(t.data.numerator) if t.type == INT else _rational(t.data)
            case "element", _ if isinstance(t.type, Fin):
                return "element", t.type.size, integer(t.data)
            case "default", _:
                return self.default(t.type)
            case "lambda", _:
                return self.fun(*open_lambda(t))
            case "def", _ if len(parameter_types(t.data[0])) > 1:
                x = fresh_variable("p", domain_of(t))
                return self.fun(x, make("apply", t, x))
            case "def", _:
                return self._reference(t)
            case "apply", (function, x) if function.op == "def":
                count = len(parameter_types(function.data[0]))
                return self._reference(
                    function, *([component(x, i) for i in range(count)] if count > 1 else [x])
                )
            case "apply", _:
                return self.call(*t.args)
            case "tuple", (first, *rest) if isinstance(t.type, Product):
                others = rest[0] if len(rest) == 1 else make("tuple", *rest)
                return self.call("@pair_of", first.type, others.type, first, others)
            case "project", (whole,):
                return self._projection(whole, t.data)
            case "list", _:
                return self.listed(item_of(t.type), t.args)
            case "table", _ if isinstance(t.type, Function):
                key, value = fresh_variable("key", t.type.domain, t), make("default", type=t.type.result)
                for i in reversed(range(0, len(t.args), 2)):
                    value = make("if", make("eq", key, t.args[i]), t.args[i + 1], value)
                return self.fun(key, value)
            case "entries", (sequence,):
                return self.term(sequence)
            case "ge" | "gt", (a, b):
                return self.term(make("le" if t.op == "ge" else "lt", b, a))
        return self.call(*self._operator(t), *t.args)

    def _operator(self, t: Term) -> tuple[Argument, ...]:
        match t.op:
            case "card":
                return "card", self.finite(t.data)
            case "index":
                return "index", self.finite(t.args[0].type)
            case "universe":
                return "elements", self.finite(domain_of(t))
            case "sequences":
                return "sequences", self.finite(item_of(domain_of(t)))
            case "eq" | "if":
                return "@eq" if t.op == "eq" else "@ite", t.args[1].type
            case "len" | "append":
                return "@len" if t.op == "len" else "@app", item_of(t.args[0].type)
            case "at":
                return "@entry", t.type, self.default(t.type)
            case "div" | "mean":
                return ("Rdiv",)
            case "pow":
                return ("Z.pow" if t.type == INT else "powerRZ",)
        if t.op in _ON_REALS:
            return ((_ON_INTEGERS if t.args[0].type == INT else _ON_REALS)[t.op],)
        if t.op in NUMERIC:
            return ("z" * (t.type == INT) + NUMERIC[t.op],)
        if name := _LOGIC.get(t.op) or FUNCTIONS.get(t.op):
            return (name,)
        raise NotExported(f"`{t.op}` has no meaning in Coq")

    def listed(self, item: Type, entries: Sequence[Term]) -> Expression:
        return reduce(
            lambda rest, x: self.call("@cons", item, x, rest), reversed(entries), self.call("@nil", item)
        )

    def _reference(self, name: Term, *arguments: Term) -> Expression:
        definition, types = name.data
        head = f"{DEFINITIONS}.{self._declarations.define(definition)}"
        return self.call(head, *self.type_arguments(types, needs_of(definition)), *arguments)

    def _projection(self, whole: Term, position: int) -> Expression:
        assert isinstance(whole.type, Product)
        items, part = whole.type.items, self.term(whole)
        for i in range(min(position + 1, len(items) - 1)):
            part = self.call(
                "@first" if i == position else "@second", items[i], rest_of(whole.type, i + 1), part
            )
        return part

    def operator_of(self, t: Term) -> Expression:
        """A big operator that is no quantifier, applied to all but its functions."""
        domain = t.args[0]
        if t.op in ("argmin", "argmax"):
            return self.call(f"@{t.op}", t.type, self.default(t.type), domain)
        if t.op == "concat":
            return self.call("@joined", domain_of(domain), item_of(t.type), domain)
        return self.call("@" + "z" * (t.type == INT) + NUMERIC[t.op], domain_of(domain), domain)

    def _big_operator(self, t: Term) -> Expression:
        domain, keep, body = t.args
        x, value = open_lambda(body, t)
        if t.op == "all":
            return Binder("forall", self.variable(x), self.term(instance(t, x)))
        if t.op == "any" and domain.op == "entries":
            inside = self.call("@In", x.type, x, domain)
            return self.call("@ex", x.type, self.fun(x, self.call("and", inside, kept(t, x))))
        if t.op == "any":
            return self.call("@ex", x.type, self.fun(x, witnessed(t, x)))
        if t.op in ("argmin", "argmax"):
            return self.call(self.operator_of(t), keep, self.fun(x, real(value)))
        if t.op in ("min", "max"):
            return self.call(self.operator_of(t), keep, body)
        return self.operator_of(t), self.fun(x, filtered(t, x))


def kept(some: Term, x: Term) -> Term:
    """That x passes an `any`'s filter and its body."""
    keep, body = instantiate(some.args[1], x), instantiate(some.args[2], x)
    return body if keep is TRUE else make("and", keep, body)


def witnessed(some: Term, x: Term) -> Term:
    inside = member(x, some.args[0])
    return kept(some, x) if inside is TRUE else make("and", inside, kept(some, x))


def with_argument(t: Term, position: int) -> Callable[[Term], Term]:
    return lambda new: rebuild(t, (*t.args[:position], new, *t.args[position + 1 :]))


def _rational(value: Fraction) -> Expression:
    whole = "IZR", integer(value.numerator)
    return whole if value.denominator == 1 else ("Rdiv", whole, ("IZR", integer(value.denominator)))
