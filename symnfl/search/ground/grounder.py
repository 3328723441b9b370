"""Evaluates a term at values that depend on variables. Each term is first compiled into a Python closure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from symnfl.budget import Budget
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, unfold
from symnfl.logic.types import Function
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Number, Poly, bits
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.ground.big_operators import reduction
from symnfl.search.ground.operations import Code, Scope, operation
from symnfl.search.ground.quantifiers import Quantifiers
from symnfl.search.ground.shapes import Shapes, Value
from symnfl.search.ground.unknowns import NeedsCases, Unknowns
from symnfl.search.ground.values import MOST_REMEMBERED, Closure, Values

_ARITHMETIC = ("add", "sub", "mul", "div", "pow", "binomial", "factorial")
_WORTH_REMEMBERING = 24  # operations


@dataclass(slots=True)
class Compiled:
    run: Code
    operations: int  # in one run, leaving out those that pay for themselves


@lru_cache(maxsize=1 << 16)
def needed(term: Term) -> int:
    """Bit k is set if the term needs the bound variable k."""
    if not term.loose:
        return 0
    mask = 1 << term.data if term.op == "bound" else 0
    for arg in term.args:
        mask |= needed(arg)
    return mask >> (term.op == "lambda")


def _bound(position: int) -> Code:
    def far(scope: Scope) -> Value:
        for _ in range(position):
            scope = scope[1]
        return scope[0]

    near: tuple[Code, ...] = (
        lambda s: s[0],
        lambda s: s[1][0],
        lambda s: s[1][1][0],
        lambda s: s[1][1][1][0],
    )
    return near[position] if position < len(near) else far


@lru_cache(maxsize=1 << 12)
def key_reader(mask: int) -> Code:
    """Reads those bound variables out of a scope."""
    readers = [_bound(position) for position in bits(mask)]
    if len(readers) == 1:
        return readers[0]
    if len(readers) == 2:
        first, second = readers
        return lambda scope: (first(scope), second(scope))
    return lambda scope: tuple([read(scope) for read in readers])


class Grounder:
    open_value: Callable[[Term], Value]

    def __init__(self, sizes: Mapping[str, int], budget: Budget, *, simplify: bool = True) -> None:
        self.budget, self.simplify = budget, simplify
        self.algebra: Functions = Functions(budget)
        self.normaliser = Normaliser(self.algebra)
        self.shapes = Shapes(sizes, budget)
        self.values = Values(self.algebra, self.shapes)
        self.values.on_open_argument = self._ask_for_cases
        self.unknowns = Unknowns(self.values)
        self.quantifiers = Quantifiers(self)
        self.values.everywhere = self.quantifiers.everywhere
        self.parameters: dict[Term, Value] = {}
        # Numbers with the signs at which an operation on them does not fall back on a convention.
        self.side_conditions: dict[Poly, int] = {}
        self._fixed: Mapping[Term, Value] = {}
        self._compiled: dict[Term, Compiled] = {}
        self._memories: list[tuple[frozenset[Term], dict[Value, Value]]] = []

    def fix(self, values: Mapping[Term, Value]) -> None:
        """Gives these parameters values. Each of the others gets its `open_value` when it is first read."""
        changed = {v for v in (*values, *self._fixed) if values.get(v) != self._fixed.get(v)}
        self._fixed = values
        self.parameters.clear()
        self.parameters.update(values)
        for free, memory in self._memories:
            if not free.isdisjoint(changed):
                memory.clear()
        self.budget.spend(len(self._memories) // 8)

    def _ask_for_cases(self, support: int, cases: int) -> None:
        for owner in self.unknowns.owners:
            if owner.splittable and owner.support & support and cases > owner.tolerated:
                raise NeedsCases(owner)

    def guarded(self, value: Number, safe_signs: int) -> Number:
        """The operand of a division, a root or a log, in the form in which it was first seen."""
        if type(value) is Poly:
            value = self.normaliser.representative(value) if self.simplify else value
            if type(value) is Poly:
                self.side_conditions[value] = safe_signs
        return value

    def run(self, term: Term, scope: Scope = None) -> Value:
        return self.compiled(term).run(scope)

    def compiled(self, term: Term) -> Compiled:
        result = self._compiled.get(term)
        if result is None:
            self.budget.spend(6)
            result = self._compiled[term] = self._compile(term)
        return result

    def _compile(self, term: Term) -> Compiled:
        op = term.op
        if op == "bound":
            return Compiled(_bound(term.data), 1)
        if op == "var":
            parameters = self.parameters

            def parameter(_: Scope) -> Value:
                value = parameters.get(term)
                if value is None:
                    value = parameters[term] = self.open_value(term)
                return value

            return Compiled(parameter, 1)
        if op == "def":
            return self._remembered(term, lambda _: self._definition(term), 1)
        if op == "lambda":
            body, budget = self.compiled(term.args[0]), self.budget
            cost = 2 + body.operations // 4
            return self._remembered(term, lambda scope: Closure(term, body.run, cost, scope, budget), 4)
        if op in BIG_OPERATORS:
            return self._remembered(term, reduction(self, term), 12)
        args = [self.compiled(arg) for arg in term.args]
        code = operation(self, term, [arg.run for arg in args])
        operations = 1 + sum(arg.operations for arg in args) + (4 if op == "apply" else 0)
        # Arithmetic that ignores the innermost variable is likely to be met again.
        invariant = op == "table" or not needed(term) & 1 and (operations > 5 or op in _ARITHMETIC)
        if operations > _WORTH_REMEMBERING or invariant:
            return self._remembered(term, code, operations)
        return Compiled(code, operations)

    def _definition(self, name: Term) -> Value:
        body = unfold(name)
        function = self.run(body)
        if not name.data[0].recursive:
            return function
        assert isinstance(body.type, Function)
        result, counter = body.type.result, body.args[0].args[0].args[0]

        def counted(argument: Value) -> Value:
            """Unfolding ends only if the counter is known."""
            alone = counter.op == "bound"
            n = argument if alone else argument[counter.data]
            if type(n) is int:
                return function(argument)
            cases = [
                (
                    guard,
                    function(k if alone else (*argument[: counter.data], k, *argument[counter.data + 1 :])),
                )
                for guard, k in self.values.integers(n)
            ]
            return self.values.merge(cases, result)

        return counted

    def _remembered(self, term: Term, code: Code, operations: int) -> Compiled:
        """Shared subterms and loop invariants are worked out once."""
        memory: dict[Value, Value] = {}
        if term.free:
            self._memories.append((term.free, memory))
        spend, cost = self.budget.spend, 1 + operations // 4
        read: Callable[[Scope], Value] = key_reader(needed(term)) if term.loose else lambda _: None

        def run(scope: Scope) -> Value:
            key = read(scope)
            value = memory.get(key)
            if value is None:
                spend(cost)
                if len(memory) > MOST_REMEMBERED:
                    memory.clear()
                value = memory[key] = code(scope)
            return value

        return Compiled(run, 3)

    def key(self, term: Term, scope: Scope) -> Value:
        return term, key_reader(needed(term))(scope) if term.loose else None
