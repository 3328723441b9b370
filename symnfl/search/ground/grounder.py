"""Symbolic evaluation of terms. Each term is first compiled into a Python closure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import cast

from symnfl.budget import Budget
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, unfold
from symnfl.logic.types import Function
from symnfl.search.formulas.nodes import Number
from symnfl.search.ground.big_operators import enumeration
from symnfl.search.ground.context import Compiled, Context
from symnfl.search.ground.operations import operation
from symnfl.search.ground.quantifiers import Quantifiers
from symnfl.search.ground.scopes import free_indices, key_reader, variable_reader
from symnfl.search.ground.unknowns import NeedsCases
from symnfl.search.ground.values import MOST_MEMOISED, Closure, Code, Items, Scope, Value

_ARITHMETIC = ("add", "sub", "mul", "div", "pow", "binomial", "factorial")
_WORTH_MEMOISING = 24  # operations


class Grounder(Context):
    open_value: Callable[[Term], Value]

    def __init__(self, sizes: Mapping[str, int], budget: Budget, *, simplify: bool = True) -> None:
        super().__init__(sizes, budget, simplify)
        self.quantifiers = Quantifiers(self)
        self.values.on_symbolic_key = self._ask_for_cases
        self.values.everywhere = self.quantifiers.everywhere
        self._fixed: Mapping[Term, Value] = {}
        self._compiled: dict[Term, Compiled] = {}
        self._memos: list[tuple[frozenset[Term], dict[Value, Value]]] = []

    def fix(self, values: Mapping[Term, Value]) -> None:
        """Gives these parameters values. Each of the others gets its `open_value` when it is first read."""
        changed = {v for v in (*values, *self._fixed) if values.get(v) != self._fixed.get(v)}
        self._fixed = values
        self.parameters.clear()
        self.parameters.update(values)
        for free, memo in self._memos:
            if not free.isdisjoint(changed):
                memo.clear()
        self.budget.spend(len(self._memos) // 8)

    def _ask_for_cases(self, support: int, cases: int) -> None:
        for symbolic in self.unknowns.symbolic_variables:
            if symbolic.splittable and symbolic.support & support and cases > symbolic.tolerated:
                raise NeedsCases(symbolic)

    def compiled(self, term: Term) -> Compiled:
        result = self._compiled.get(term)
        if result is None:
            self.budget.spend(6)
            result = self._compiled[term] = self._compile(term)
        return result

    def _compile(self, term: Term) -> Compiled:
        op = term.op
        if op == "bound":
            return Compiled(variable_reader(term.data), 1)
        if op == "var":
            parameters = self.parameters

            def parameter(_: Scope) -> Value:
                value = parameters.get(term)
                if value is None:
                    value = parameters[term] = self.open_value(term)
                return value

            return Compiled(parameter, 1)
        if op == "def":
            return self._memoised(term, lambda _: self._definition(term), 1)
        if op == "lambda":
            body, budget = self.compiled(term.args[0]), self.budget
            cost = 2 + body.operations // 4
            return self._memoised(term, lambda scope: Closure(term, body.run, cost, scope, budget), 4)
        if op in BIG_OPERATORS:
            return self._memoised(term, self._big_operator(term), 12)
        args = [self.compiled(arg) for arg in term.args]
        code = operation(self, term, [arg.run for arg in args])
        operations = 1 + sum(arg.operations for arg in args) + (4 if op == "apply" else 0)
        # Arithmetic that ignores the innermost variable is likely to be met again.
        invariant = op == "table" or not free_indices(term) & 1 and (operations > 5 or op in _ARITHMETIC)
        if operations > _WORTH_MEMOISING or invariant:
            return self._memoised(term, code, operations)
        return Compiled(code, operations)

    def _big_operator(self, term: Term) -> Code[Value]:
        enumerated, quantifiers = enumeration(self, term), self.quantifiers
        if quantifiers.is_symbolic(term):
            return lambda scope: quantifiers.exact(term, scope, enumerated)
        over_functions = term.args[0].op == "universe" and isinstance(domain_of(term.args[0]), Function)
        if term.op in ("sum", "min", "max") and over_functions and self.simplify:
            return lambda scope: quantifiers.in_closed_form(term, scope, enumerated)
        return enumerated

    def _definition(self, name: Term) -> Value:
        body = unfold(name)
        function = self.run(body)
        if not name.data[0].recursive:
            return function
        assert isinstance(body.type, Function) and type(function) is Closure
        result, counter = body.type.result, body.args[0].args[0].args[0]
        alone = counter.op == "bound"
        position: int = 0 if alone else counter.data

        def counted(argument: Value) -> Value:
            """Unfolding ends only if the counter is known."""
            items = (argument,) if alone else cast(Items, argument)
            if type(items[position]) is int:
                return function(argument)
            before, after = items[:position], items[position + 1 :]
            counts = self.values.integers(cast(Number, items[position]))
            cases = [(guard, function(k if alone else (*before, k, *after))) for guard, k in counts]
            return self.values.merge(cases, result)

        return counted

    def _memoised(self, term: Term, code: Code[Value], operations: int) -> Compiled:
        """Shared subterms and loop invariants are evaluated once."""
        memo: dict[Value, Value] = {}
        if term.free:
            self._memos.append((term.free, memo))
        spend, cost = self.budget.spend, 1 + operations // 4
        read: Code[Value] = key_reader(free_indices(term)) if term.loose else lambda _: ()

        def run(scope: Scope) -> Value:
            key = read(scope)
            value = memo.get(key)
            if value is None:
                spend(cost)
                if len(memo) > MOST_MEMOISED:
                    memo.clear()
                value = memo[key] = code(scope)
            return value

        return Compiled(run, 3)
