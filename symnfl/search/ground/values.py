"""Symbolic values. The type of a term says which kind its value is, and so justifies each cast of a `Value`.

Bool            a formula
Int, Real       a number
Fin, T          an int, or a `Choice`
A * B           a tuple
A -> B          a tuple (see `shapes`), or a callable
Seq[A]          a tuple, a `BoundedSeq`, or an `UnboundedSeq`
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias, TypeVar, cast, final

from flint import fmpq

from symnfl.budget import Budget, TooLarge, Unsupported
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Seq, Type, is_finite
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly
from symnfl.search.formulas.rationals import int_if_whole
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, ZERO
from symnfl.search.ground.shapes import Shapes

Value: TypeAlias = "Formula | Number | Choice | FunctionValue | SequenceValue"
Items = tuple["Value", ...]
FunctionValue: TypeAlias = "Items | Callable[[Value], Value]"
SequenceValue: TypeAlias = "Items | BoundedSeq | UnboundedSeq"
V = TypeVar("V", bound="Value")
Cases = Sequence[tuple[Formula, V]]  # values with their guards, of which exactly one holds

# The values of the bound variables as a linked list, by de Bruijn index. Nothing reads the empty one.
Scope = tuple["Value", "Scope"]
TOP = cast(Scope, ())
Code = Callable[[Scope], V]

MOST_MEMOISED = 100_000  # values of one term or function
_MOST_ALTERNATIVES = 50_000
_MOST_INTEGERS = 1024


@final
@dataclass(eq=False, slots=True)
class Choice:
    guards: Mapping[int, Formula]


@final
@dataclass(eq=False, slots=True)
class BoundedSeq:
    """A sequence with one case for each length that it can have."""

    cases: Cases[Items]


@final
@dataclass(eq=False, slots=True)
class UnboundedSeq:
    """A sequence of any length. It can be compared and indexed, but not run through."""

    length: Number
    entry: Callable[[Value], Value]


class Closure:
    __slots__ = ("body", "budget", "cost", "known", "scope", "term")

    def __init__(self, term: Term, body: Code[Value], cost: int, scope: Scope, budget: Budget) -> None:
        self.term, self.body, self.cost, self.scope, self.budget = term, body, cost, scope, budget
        self.known: dict[Value, Value] = {}

    def __call__(self, argument: Value) -> Value:
        value = self.known.get(argument)
        if value is None:
            self.budget.spend(self.cost)
            if len(self.known) > MOST_MEMOISED:
                self.known.clear()
            value = self.known[argument] = self.body((argument, self.scope))
        return value


def constant_function(value: Value) -> Value:
    return lambda _: value


class NeedsBound(Exception):
    """Grounding needs the value of an integer or a length that rests on these variables."""

    def __init__(self, support: int) -> None:
        self.support = support


class Values:
    # Gets the variables that a table's key depends on, and its number of cases. May raise, to split on them.
    on_symbolic_key: Callable[[int, int], None]
    # That a condition holds at every value of an infinite type.
    everywhere: Callable[[Type, Callable[[Value], Formula]], Formula]

    def __init__(self, algebra: Functions, shapes: Shapes) -> None:
        self.algebra, self.shapes = algebra, shapes

    def default(self, type_: Type) -> Value:
        match type_:
            case Product(items):
                return tuple(map(self.default, items))
            case Function(_, result):
                return constant_function(self.default(result))
            case Seq():
                return ()
        return False if type_ == BOOL else 0

    def integers(self, value: Number) -> Cases[int]:
        if type(value) is int:
            return [(True, value)]
        cases = self.algebra.cases(value, _MOST_INTEGERS)
        if cases is None:
            raise NeedsBound(self.algebra.support(value))
        return [(guard, n) for guard, n in cases if type(n) is int]

    def lengths(self, sequence: Value) -> Cases[Items]:
        if type(sequence) is UnboundedSeq:
            raise NeedsBound(self.algebra.support(sequence.length))
        return sequence.cases if type(sequence) is BoundedSeq else [(True, cast(Items, sequence))]

    def prioritised(self, cases: Iterable[tuple[Formula, V]]) -> tuple[Cases[V], Formula]:
        """Each guard, strengthened to say that no earlier one holds; and that none holds."""
        none: Formula = True
        result = []
        for guard, value in cases:
            result.append((self.algebra.all((none, guard)), value))
            none = self.algebra.all((none, self.algebra.negate(guard)))
            if none is False:
                break
        return result, none

    def combinations(self, factors: Iterable[Cases[V]]) -> Cases[tuple[V, ...]]:
        """The tuples of one value from each."""
        result: Cases[tuple[V, ...]] = [(True, ())]
        for cases in factors:
            if len(result) * len(cases) > _MOST_ALTERNATIVES:
                raise TooLarge(f"one value has more than {_MOST_ALTERNATIVES:,} cases")
            self.algebra.budget.spend(len(result) * len(cases))
            longer = (
                (g if h is True else self.algebra.all((g, h)), (*xs, x)) for g, xs in result for h, x in cases
            )
            result = [case for case in longer if case[0] is not False]
        return result

    def alternatives(self, value: Value, type_: Type) -> Cases[Value]:
        """Its cases as hashable values, in which only numbers can still depend on variables."""
        match type_:
            case Product(items):
                return self.combinations(map(self.alternatives, cast(Items, value), items))
            case Function(domain, result):
                return self.combinations(self.alternatives(v, result) for v in self.tabulated(value, domain))
            case Seq(item):
                return [
                    (both, entries)
                    for g, sequence in self.lengths(value)
                    for h, entries in self.combinations(self.alternatives(v, item) for v in sequence)
                    if (both := self.algebra.all((g, h))) is not False
                ]
        if type(value) is Choice:
            return [(guard, k) for k, guard in value.guards.items()]
        if type(value) is Node:
            return [(self.algebra.negate(value), False), (value, True)]
        if type(value) is Poly:
            return self.algebra.cases(value, 64) or [(True, self.algebra.canonical(value))]
        return [(True, int_if_whole(value) if type_ == REAL and type(value) is fmpq else value)]

    def tabulated(self, value: Value, domain: Type) -> Sequence[Value]:
        function = cast("FunctionValue", value)
        if isinstance(function, tuple):
            return function
        if not is_finite(domain):
            raise Unsupported(f"a function on the infinite type {domain} is used as a key")
        self.algebra.budget.spend(len(self.shapes.elements(domain)))
        return [function(x) for x in self.shapes.elements(domain)]

    def apply(self, function: FunctionValue, argument: Value, type_: Function) -> Value:
        if not isinstance(function, tuple):
            return function(argument)
        positions = self.shapes.positions(type_.domain)
        if (position := positions.get(argument)) is not None:
            return function[position]
        cases = self.alternatives(argument, type_.domain)
        if len(cases) > 1 and any(type(entry) not in (int, bool) for entry in function):
            self.report_symbolic_key(cases)
        return self.merge([(guard, function[positions[x]]) for guard, x in cases], type_.result)

    def report_symbolic_key(self, cases: Cases[Value]) -> None:
        support = 0
        for guard, _ in cases:
            support |= 0 if isinstance(guard, bool) else guard.support
        self.on_symbolic_key(support, len(cases))

    def merge(self, cases: Cases[Value], type_: Type) -> Value:
        cases = [case for case in cases if case[0] is not False]
        if not cases:
            return self.default(type_)
        first, algebra = cases[0][1], self.algebra
        if all(value is first for _, value in cases):
            return first
        algebra.budget.spend(2 + len(cases))
        match type_:
            case Product(items):
                tuples = cast("Cases[Items]", cases)
                return tuple([self.merge([(g, v[i]) for g, v in tuples], t) for i, t in enumerate(items)])
            case Function(_, result):
                parts = cast("Cases[FunctionValue]", cases)
                return cache(lambda x: self.merge([(g, self.apply(f, x, type_)) for g, f in parts], result))
            case Seq(item):
                return self._merge_sequences(cases, item)
        if type_ == BOOL:
            return algebra.any([algebra.all(case) for case in cast("Cases[Formula]", cases)])
        if type_ in (INT, REAL):
            return algebra.total(cast("Cases[Number]", cases))
        guards: dict[int, list[Formula]] = {}
        for guard, value in cast("Cases[int | Choice]", cases):
            for k, inner in value.guards.items() if type(value) is Choice else ((value, True),):
                guards.setdefault(k, []).append(guard if inner is True else algebra.all((guard, inner)))
        joined = {k: g for k in sorted(guards) if (g := algebra.any(guards[k])) is not False}
        return Choice(joined) if len(joined) > 1 else next(iter(joined), 0)

    def _merge_sequences(self, cases: Cases[Value], item: Type) -> Value:
        by_length: dict[int, list[tuple[Formula, Items]]] = {}
        for g, value in cases:
            for h, entries in self.lengths(value):
                if (both := self.algebra.all((g, h))) is not False:
                    by_length.setdefault(len(entries), []).append((both, entries))
        merged = []
        for length, group in sorted(by_length.items()):
            entries = tuple([self.merge([(g, s[i]) for g, s in group], item) for i in range(length)])
            merged.append((self.algebra.any([g for g, _ in group]), entries))
        return BoundedSeq(merged) if len(merged) > 1 else merged[0][1] if merged else ()

    def append(self, a: Value, b: Value, type_: Type) -> Value:
        pairs = self.combinations((self.lengths(a), self.lengths(b)))
        self.algebra.budget.spend(sum(len(x) + len(y) for _, (x, y) in pairs) // 8)
        return self.merge([(guard, x + y) for guard, (x, y) in pairs], type_)

    def length(self, sequence: Value) -> Number:
        if type(sequence) is UnboundedSeq:
            return sequence.length
        return self.algebra.total((guard, len(entries)) for guard, entries in self.lengths(sequence))

    def at(self, sequence: Value, position: Number, item: Type) -> Value:
        algebra = self.algebra
        if type(sequence) is tuple and type(position) is int:
            return sequence[position] if 0 <= position < len(sequence) else self.default(item)
        before_end = algebra.relate(position, self.length(sequence), NEGATIVE)
        inside = algebra.all((algebra.compare(position, NONNEGATIVE), before_end))
        if type(sequence) is UnboundedSeq:
            cases = [(inside, sequence.entry(position))]
        else:
            cases = [
                (algebra.all((guard, algebra.relate(position, k, ZERO))), entry)
                for guard, entries in self.lengths(sequence)
                for k, entry in enumerate(entries)
            ]
        return self.merge([*cases, (algebra.negate(inside), self.default(item))], item)

    def index(self, value: Value, type_: Type) -> Number:
        match type_:
            case Product(items):
                digits = list(zip(cast(Items, value), items, strict=True))
            case Function(domain, result):
                digits = [(entry, result) for entry in self.tabulated(value, domain)]
            case _:
                cases = cast("Cases[int]", self.alternatives(value, type_))
                return self.algebra.total((guard, int(k)) for guard, k in cases)
        position: Number = 0
        for digit, digit_type in digits:
            position = self.algebra.add(
                self.index(digit, digit_type), position, self.shapes.count(digit_type)
            )
        return position

    def equal(self, a: Value, b: Value, type_: Type) -> Formula:
        algebra = self.algebra
        if a is b:
            return True
        algebra.budget.spend(1)
        match type_:
            case Product(items):
                return algebra.all(map(self.equal, cast(Items, a), cast(Items, b), items))
            case Function(domain, result):
                f, h = cast("tuple[FunctionValue, FunctionValue]", (a, b))

                def equal_at(x: Value) -> Formula:
                    return self.equal(self.apply(f, x, type_), self.apply(h, x, type_), result)

                if not is_finite(domain):
                    return self.everywhere(domain, equal_at)
                return algebra.all(map(equal_at, self.shapes.elements(domain)))
            case Seq(item):
                a, b = (b, a) if type(b) is UnboundedSeq else (a, b)
                return self._equal_sequences(a, b, item)
        if type_ == BOOL:
            return algebra.iff(cast(Formula, a), cast(Formula, b))
        if type_ in (INT, REAL):
            return algebra.relate(cast(Number, a), cast(Number, b), ZERO)
        if type(a) is not Choice:
            return b.guards.get(cast(int, a), False) if type(b) is Choice else a == b
        if type(b) is not Choice:
            return a.guards.get(cast(int, b), False)
        return algebra.any([algebra.all((g, b.guards[k])) for k, g in a.guards.items() if k in b.guards])

    def _equal_sequences(self, a: Value, b: Value, item: Type) -> Formula:
        algebra = self.algebra
        matches = []
        for guard, entries in self.lengths(b):
            if type(a) is UnboundedSeq:
                same_length = algebra.relate(a.length, len(entries), ZERO)
                candidates = [(same_length, tuple(map(a.entry, range(len(entries)))))]
            else:
                candidates = [case for case in self.lengths(a) if len(case[1]) == len(entries)]
            for other_guard, others in candidates:
                same = algebra.all(self.equal(x, y, item) for x, y in zip(entries, others, strict=True))
                matches.append(algebra.all((guard, other_guard, same)))
        return algebra.any(matches)
