"""The meaning of every term. Whatever another engine says, this one has the last word.

A term is evaluated once for each value of the innermost variable that it needs, so shared subterms and loop
invariants cost nothing twice. Beside each value go notes of what it rests on; when one operand settles a
result (`False and x`, `0 * x`, the failing element of an `all`), the other operands' notes are dropped.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from symnfl.budget import TooLarge, Undecided
from symnfl.exact.closures import Closure, Scope, Watched, close
from symnfl.exact.counts import by_counts, is_long
from symnfl.exact.integrals import integral
from symnfl.exact.limits import DEFAULT_WORK, MAX_ELEMENTS, evaluation_budget, metered
from symnfl.exact.provenance import ORACLE, Among, Fallback, Provenance, Read, gather
from symnfl.exact.reals import Symbolic, bounded
from symnfl.exact.scalars import FALLBACKS, OPERATIONS, compare
from symnfl.exact.values import (
    Table,
    Value,
    cardinality,
    default,
    elements,
    index,
    is_literal,
    sequences,
    to_term,
)
from symnfl.logic.build import big_operator
from symnfl.logic.terms import Term, domain_of, make, unfold, variable
from symnfl.logic.types import INT, Function, Product, Seq, Type, is_finite

Oracle = Callable[[Term], bool | None]

_OF_NOTHING = {
    "sum": Fallback("a sum of nothing is 0", only_alone=True),
    "prod": Fallback("a product of nothing is 1", only_alone=True),
    "all": Fallback("all of nothing is True", only_alone=True),
    "any": Fallback("any of nothing is False", only_alone=True),
    **{op: Fallback(f"a {op} of nothing is 0") for op in ("min", "max")},
    **{op: Fallback(f"an {op} of nothing is 0, False or element 0") for op in ("argmin", "argmax")},
}
_OUT_OF_RANGE = Fallback("s[i] out of range is 0, False or element 0")
_NO_NOTES: list[Any] = []


def evaluate(
    term: Term,
    values: Mapping[Term, Value] = {},
    *,
    oracle: Oracle | None = None,
    work: int = DEFAULT_WORK,
) -> Value:
    """The value of a term without type variables, or `Undecided`. A finite function comes as a table."""
    return Evaluator(values, oracle=oracle, work=work).value(term)


class Evaluator:
    """Evaluates terms at fixed values of their free variables, with one memory and one budget for all."""

    def __init__(
        self,
        values: Mapping[Term, Value] = {},
        *,
        oracle: Oracle | None = None,
        work: int = DEFAULT_WORK,
        watched: Iterable[Term] = (),
    ) -> None:
        self.meter = evaluation_budget(work)
        self._oracle = oracle
        self._notes: list[Any] = []
        self._top = Scope(None, None)
        self._needs: dict[Term, int] = {}
        self._answers: dict[Term, bool | None] = {}
        self._variables = dict(values)
        for var in watched:
            self._variables[var] = self._watch(values[var], var.type, Read(var.data[0], ()))

    def value(self, term: Term, *, settled: bool = True) -> Value:
        """Unless `settled`, a lambda stays a `Rule`, which serves on a domain too large to list."""
        self._notes.clear()
        with metered(self.meter):
            value = self._value(term, self._top)
            return self._settle(value) if settled else value

    def traced(self, term: Term) -> tuple[Value, Provenance]:
        """The value, and what it rests on."""
        return self.value(term), gather(self._notes)

    def domain(self, reduction: Term) -> Iterable[Value]:
        """What a reduction that stands alone runs over, before its filter."""
        with metered(self.meter):
            return self._domain(reduction.args[0], self._top)

    def _value(self, term: Term, scope: Scope) -> Value:
        op = term.op
        if op == "bound":
            for _ in range(term.data):
                scope = scope.outer
            return scope.value
        if op == "var":
            return self._variables[term]
        if op == "bool":
            return term.data
        meter, notes, home = self.meter, self._notes, self._top
        meter.left -= 1
        if meter.left < 0:
            raise meter.exhausted()
        if term.loose:
            home, needs = scope, self._needs.get(term) or self._needed(term)
            while not needs & 1:
                home, needs = home.outer, needs >> 1
        known = home.known.get(term)
        if known is None:
            mark = len(notes)
            value = _RULES.get(op, Evaluator._scalar)(self, term, scope)
            known = home.known[term] = value, self._take(mark) if len(notes) > mark else _NO_NOTES
        if known[1]:
            notes.append(known[1])
        return known[0]

    def _needed(self, term: Term) -> int:
        """Bit k is set if the term needs the bound variable k."""
        if term.loose and term not in self._needs:
            needs = 1 << term.data if term.op == "bound" else 0
            for arg in term.args:
                needs |= self._needed(arg)
            self._needs[term] = needs >> (term.op == "lambda")
        return self._needs.get(term, 0)

    def _take(self, mark: int) -> list[Any]:
        taken = self._notes[mark:]
        del self._notes[mark:]
        return taken[0] if len(taken) == 1 and type(taken[0]) is list else taken

    def _scalar(self, term: Term, scope: Scope) -> Value:
        op, mark = term.op, len(self._notes)
        first = self._value(term.args[0], scope)
        if len(term.args) == 1:
            value, rule = OPERATIONS[op](first), op in FALLBACKS and FALLBACKS[op](first)
        else:
            second = self._value(term.args[1], scope)
            value, rule = OPERATIONS[op](first, second), op in FALLBACKS and FALLBACKS[op](first, second)
        if rule:
            self._notes[mark:] = [Among(self._notes[mark:]), Fallback(str(rule))]
        return value

    def _mul(self, term: Term, scope: Scope) -> Value:
        mark = len(self._notes)
        x = self._value(term.args[0], scope)
        if not x:
            return x
        middle = len(self._notes)
        y = self._value(term.args[1], scope)
        if not y:
            del self._notes[mark:middle]
            return y
        return bounded(x * y)

    def _connective(self, term: Term, scope: Scope) -> bool:
        result = term.op != "and"  # when one operand settles it
        mark, doubt = len(self._notes), None
        try:
            if self._value(term.args[0], scope) == (term.op == "or"):
                return result
        except TooLarge:
            raise
        except Undecided as error:
            doubt = error
        middle = len(self._notes)
        if self._value(term.args[1], scope) == result:
            del self._notes[mark:middle]
            return result
        if doubt:
            raise doubt
        return not result

    def _if(self, term: Term, scope: Scope) -> Value:
        return self._value(term.args[1 if self._value(term.args[0], scope) else 2], scope)

    def _items(self, term: Term, scope: Scope) -> tuple[Value, ...]:
        self.meter.spend(len(term.args) // 4)
        return tuple([self._value(arg, scope) for arg in term.args])

    def _at(self, term: Term, scope: Scope) -> Value:
        sequence, position = self._items(term, scope)
        if 0 <= position < len(sequence):
            return sequence[position]
        self._notes.append(_OUT_OF_RANGE)
        return default(term.type)

    def _joined(self, parts: Iterable[tuple[Value, ...]]) -> tuple[Value, ...]:
        joined: list[Value] = []
        for part in parts:
            self.meter.spend(len(part) // 4)
            joined += part
            if len(joined) > MAX_ELEMENTS:
                raise TooLarge(f"a sequence has more than {MAX_ELEMENTS:,} entries")
        return tuple(joined)

    def _table(self, term: Term, scope: Scope) -> Table:
        assert isinstance(term.type, Function)
        parts = self._items(term, scope)
        keys = [self._settle(key) for key in parts[::2]]
        return Table(zip(keys, parts[1::2], strict=True), default(term.type.result))

    def _application(self, term: Term, scope: Scope) -> Value:
        function, argument = term.args
        called, value = self._value(function, scope), self._value(argument, scope)
        if not (function.op == "def" and function.data[0].is_abbreviation):
            return self._apply(called, value, argument.type)
        name, mark = function.data[0].name, len(self._notes)
        result = self._apply(called, value, argument.type)
        if len(self._notes) > mark:  # the size of the empty set rests on no convention
            self._notes[mark:] = [Among(self._notes[mark:])]
        if rule := name in FALLBACKS and FALLBACKS[name](*value):
            self._notes.append(Fallback(str(rule)))
        return result

    def _apply(self, function: Value, argument: Value, domain: Type) -> Value:
        if type(function) is Closure:
            if type(argument) is tuple:  # hashing it takes time
                self.meter.left -= (
                    sum([len(part) for part in argument if type(part) is tuple], len(argument)) // 8
                )
            known = function.known.get(argument)
            if known is None:
                self.meter.left -= 6
                mark = len(self._notes)
                value = self._value(function.function.args[0], Scope(argument, function.scope))
                known = function.known[argument] = value, self._take(mark) or _NO_NOTES
            if known[1]:
                self._notes.append(known[1])
            return known[0]
        key = argument if type(argument) is int else self._settle(argument)
        if type(function) is Watched:
            if not is_literal(key):
                return self._apply(function.whole(), key, domain)
            read = Read(function.name, (*function.path, key))
            self._notes.append(read)
            return self._watch(self._apply(function.function, key, domain), function.type.result, read)
        if function.literal_keys and (type(key) is int or is_literal(key)):
            return function.entries.get(key, function.default)
        for listed, value in function.entries.items():
            if self._equal(listed, key, domain):
                return value
        return function.default

    def _watch(self, value: Value, type_: Type, read: Read) -> Value:
        return Watched(value, type_, read, self._notes) if isinstance(type_, Function) else value

    def _settle(self, value: Value) -> Value:
        """The value with its functions on finite types written out as tables."""
        kind = type(value)
        if kind is tuple:
            self.meter.spend(len(value) // 2)
            return tuple([self._settle(part) for part in value])
        if kind is Table and not value.literal:
            self.meter.spend(len(value.entries))
            return Table([(key, self._settle(entry)) for key, entry in value.entries.items()], value.default)
        if kind is Watched:
            return self._settle(value.whole())
        if kind is not Closure or not is_finite(domain := value.function.type.domain):
            return value
        if value.table is None:
            mark, keys = len(self._notes), elements(domain)
            self.meter.spend(4 + 2 * cardinality(domain))
            entries = [(key, self._settle(self._apply(value, key, domain))) for key in keys]
            value.table = Table(entries, default(value.function.type.result)), self._take(mark)
        if value.table[1]:
            self._notes.append(value.table[1])
        return value.table[0]

    def _equality(self, term: Term, scope: Scope) -> bool:
        left, right = term.args
        x, y = self._value(left, scope), self._value(right, scope)
        return (
            bool(x == y) if isinstance(x, int) else self._equal(self._settle(x), self._settle(y), left.type)
        )

    def _equal(self, x: Value, y: Value, type_: Type) -> bool:
        """Of settled values."""
        self.meter.spend(1 + len(x.entries) // 16 if type(x) is Table else 1)
        if x is y or is_literal(x) and is_literal(y):
            return bool(x == y)
        if isinstance(x, Symbolic | Fraction):
            return compare(x, y) == 0
        if isinstance(type_, Product):
            return all(map(self._equal, x, y, type_.items))
        if isinstance(type_, Seq):
            return len(x) == len(y) and all(map(self._equal, x, y, [type_.item] * len(x)))
        assert isinstance(type_, Function)
        if type(x) is Table and type(y) is Table:
            at = [[self._apply(f, key, type_.domain) for key in (*x.entries, *y.entries)] for f in (x, y)]
            return self._equal(tuple(at[0]), tuple(at[1]), Seq(type_.result))
        point = variable("x", type_.domain)
        left, right = (make("apply", to_term(f, type_), point) for f in (x, y))
        return left is right or self._ask(big_operator("all", point, make("eq", left, right)))

    def _ask(self, question: Term) -> bool:
        if question not in self._answers:
            self.meter.spend(20_000)
            with metered(None):  # the oracle has a budget of its own
                self._answers[question] = self._oracle(question) if self._oracle else None
        answer = self._answers[question]
        if answer is None:
            raise Undecided(
                f"a quantifier over the infinite type {domain_of(question.args[2])} was not decided"
            )
        self._notes.append(ORACLE)
        return answer

    def _domain(self, domain: Term, scope: Scope) -> Iterable[Value]:
        if domain.op == "universe":
            return elements(domain_of(domain))
        limits = self._items(domain, scope)
        if domain.op == "range":
            return range(*limits)
        if domain.op == "entries":
            return tuple(limits[0])
        sequence_type = domain_of(domain)
        assert isinstance(sequence_type, Seq)
        return sequences(sequence_type.item, limits[0])

    def _quantifier(self, term: Term, scope: Scope) -> bool:
        domain, keep, body = term.args
        if domain.op == "universe" and not is_finite(domain_of(domain)):
            return self._ask(close(term, scope, self._variables))
        decisive, notes, doubt, empty = term.op == "any", self._notes, None, True
        candidates = self._domain(domain, scope)
        mark = len(notes)
        for element in candidates:
            self.meter.spend(1)
            inner, start = Scope(element, scope), len(notes)
            try:
                if self._value(keep.args[0], inner):
                    empty = False
                    if self._value(body.args[0], inner) == decisive:
                        del notes[mark:start]
                        return decisive
            except TooLarge:
                raise
            except Undecided as error:
                doubt = error
        if doubt:
            raise doubt
        self._close_reduction(term.op, mark, empty)
        return not decisive

    def _close_reduction(self, op: str, mark: int, empty: bool) -> None:
        if len(self._notes) > mark:
            self._notes.append(Among(self._take(mark)))
        if empty and op in _OF_NOTHING:
            self._notes.append(_OF_NOTHING[op])

    def _reduction(self, term: Term, scope: Scope) -> Value:
        op, (domain, keep, body) = term.op, term.args
        if op == "sum" and domain.op == "sequences" and (total := self._by_counts(term, scope)) is not None:
            return int(total) if term.type == INT else total
        candidates = self._domain(domain, scope)
        if isinstance(candidates, range) and candidates.stop - candidates.start > self.meter.left:
            raise self.meter.exhausted()
        mark, kept, results = len(self._notes), [], []
        for element in candidates:
            self.meter.spend(1)
            inner = Scope(element, scope)
            if self._value(keep.args[0], inner):
                results.append(self._value(body.args[0], inner))
                if op in ("argmin", "argmax"):
                    kept.append(element)
        self._close_reduction(op, mark, not results)
        if op == "concat":
            return self._joined(results)
        if not results:
            return default(term.type) + 1 if op == "prod" else default(term.type)
        self.meter.spend(len(results))
        if op in ("sum", "prod"):
            return _fold(OPERATIONS["add" if op == "sum" else "mul"], results)
        best, better = 0, -1 if op in ("min", "argmin") else 1
        for position in range(1, len(results)):
            if compare(results[position], results[best]) == better:
                best = position
        return (kept or results)[best]

    def _by_counts(self, term: Term, scope: Scope) -> Value | None:
        """A long sum over samples, if its summand cannot see their order."""
        length, mark = self._value(term.args[0].args[0], scope), len(self._notes)
        if not is_long(domain_of(term.args[0]), length):
            return None
        closed = close(term, scope, self._variables)
        plan = by_counts(closed, length, lambda part: self._value(part, self._top))
        if plan is None:
            del self._notes[mark:]
            return None
        if isinstance(plan, Term):
            return self._value(plan, self._top)
        weights: Counter[Value] = Counter()  # by the summand's value
        for counts, weight in plan.terms():
            self.meter.spend(2)
            weights[self._value(plan.summand.args[0], Scope(counts, self._top))] += weight
        self._close_reduction("sum", mark, False)
        terms = [bounded(value * Fraction(weight)) for value, weight in weights.items()]
        return bounded(_fold(OPERATIONS["add"], terms or [Fraction(0)]) * Fraction(1, plan.scale**length))

    def _integral(self, term: Term, scope: Scope) -> Value:
        function, lower, upper = self._items(term, scope)
        return integral(lambda x: self._apply(function, x, term.type), lower, upper)


def _fold(combine: Callable[[Value, Value], Value], values: list[Value]) -> Value:
    """Pairwise, so that the operands of a long sum or product stay short."""
    while len(values) > 1:
        values = [*map(combine, values[::2], values[1::2]), *values[len(values) & ~1 :]]
    return values[0]


_RULES: dict[str, Callable[[Evaluator, Term, Scope], Value]] = {
    "number": lambda _, t, s: bounded(t.data.numerator if t.type == INT else t.data),
    "element": lambda _, t, s: t.data,
    "default": lambda _, t, s: default(t.type),
    "card": lambda _, t, s: cardinality(t.data),
    "def": lambda e, t, s: e._value(unfold(t), s),
    "lambda": lambda e, t, s: Closure(t, s, e._variables),
    "project": lambda e, t, s: e._value(t.args[0], s)[t.data],
    "index": lambda e, t, s: index(e._settle(e._value(t.args[0], s)), t.args[0].type),
    "len": lambda e, t, s: len(e._value(t.args[0], s)),
    "append": lambda e, t, s: e._joined(e._items(t, s)),
    "apply": Evaluator._application,
    "table": Evaluator._table,
    "if": Evaluator._if,
    "eq": Evaluator._equality,
    "at": Evaluator._at,
    "mul": Evaluator._mul,
    "integral": Evaluator._integral,
    **dict.fromkeys(("tuple", "list"), Evaluator._items),
    **dict.fromkeys(("and", "or", "implies"), Evaluator._connective),
    **dict.fromkeys(("all", "any"), Evaluator._quantifier),
    **dict.fromkeys(("sum", "prod", "min", "max", "argmin", "argmax", "concat"), Evaluator._reduction),
}
