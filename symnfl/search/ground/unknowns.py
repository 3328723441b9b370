"""Values that stand for every value of a declared type.

An unknown function gets variables only where it is read.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from symnfl.budget import TooLarge, Unsupported
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Refined, Seq, Type, erase
from symnfl.search.formulas.nodes import Formula, Node, Poly
from symnfl.search.formulas.polynomials import as_number
from symnfl.search.formulas.sign_sets import ANY_SIGN, NONNEGATIVE
from symnfl.search.ground.values import BoundedSeq, Choice, UnboundedSeq, Value, Values
from symnfl.search.limits import MAX_VARIABLES
from symnfl.search.sizes import SizeNames, size_names

_MADE_AT_ONCE = 64  # entries of an unknown function


class ReadUnderQuantifier(Unsupported):
    def __init__(self) -> None:
        super().__init__("an unknown function is applied to a variable that ranges over an infinite type")


@dataclass(eq=False)
class SymbolicVariable:
    """A parameter or a quantified variable, and the ground variables that stand for it."""

    name: str
    levels: Mapping[str, int] = field(default_factory=dict)  # bounds on its sizes, by their names
    sizes: SizeNames = SizeNames()
    splittable: bool = False  # whether its values are few enough to be taken one by one
    tolerated: int = 0  # cases of a table's key that are no reason to do so
    depth: int = 0  # how many quantifiers, its own included, will be around it in the ground formula
    variables: list[Node] = field(default_factory=list)
    support: int = 0
    tables: list[Table] = field(default_factory=list)

    def level(self, size: str | None) -> int | None:
        return None if size is None else self.levels.get(size)


class NeedsCases(Exception):
    """Grounding would be much cheaper with this unknown's values taken one by one."""

    def __init__(self, symbolic: SymbolicVariable) -> None:
        self.symbolic = symbolic


class Unknowns:
    def __init__(self, values: Values) -> None:
        self.values, self.algebra, self.shapes = values, values.algebra, values.shapes
        self.symbolic_variables: list[SymbolicVariable] = []

    def make(self, declared: Type, symbolic: SymbolicVariable, length: int | None = None) -> Value:
        """`length` is the exact length of a sequence."""
        if symbolic not in self.symbolic_variables:
            self.symbolic_variables.append(symbolic)
        symbolic.sizes = size_names(symbolic.name, erase(declared))
        if length is not None and isinstance(declared, Seq):
            self.algebra.budget.spend(length)
            return tuple([self.value(declared.item, symbolic, True) for _ in range(length)])
        return self.value(declared, symbolic, False)

    def forget(self, symbolic: SymbolicVariable) -> None:
        self.symbolic_variables.remove(symbolic)

    def _register(self, symbolic: SymbolicVariable, variable: Node) -> Node:
        symbolic.variables.append(variable)
        symbolic.support |= variable.support
        return variable

    def _number(self, symbolic: SymbolicVariable, variable: Node) -> Poly:
        return as_number(self._register(symbolic, variable))

    def _one_of(self, count: int, symbolic: SymbolicVariable) -> list[Formula]:
        if count == 1:
            return [True]
        if count > MAX_VARIABLES:
            raise TooLarge(f"an unknown has more than {MAX_VARIABLES:,} values")
        choice = self._register(symbolic, self.algebra.choice(count))
        return [self.algebra.literal(choice, 1 << k) for k in range(count)]

    def value(self, declared: Type, symbolic: SymbolicVariable, in_sequence: bool) -> Value:
        algebra = self.algebra
        match declared:
            case Refined("Dist", Function(domain)):
                if not self.shapes.has_at_most(erase(domain), MAX_VARIABLES):
                    raise TooLarge(f"{declared} has more than {MAX_VARIABLES:,} entries")
                size = self.shapes.count(erase(domain))
                return tuple([self._number(symbolic, v) for v in algebra.simplex(size)]) if size > 1 else (1,)
            case Refined("Prob"):
                return self._number(symbolic, algebra.real(NONNEGATIVE, unit=True))
            case Product(items):
                return tuple([self.value(item, symbolic, in_sequence) for item in items])
            case Function(domain, result):
                small = self.shapes.has_at_most(erase(domain), _MADE_AT_ONCE)
                if small and not isinstance(erase(result), Function | Product | Seq):
                    keys = range(self.shapes.count(erase(domain)))
                    return tuple([self.value(result, symbolic, in_sequence) for _ in keys])
                return Table(self, erase(domain), result, symbolic, in_sequence)
            case Seq(item):
                length = symbolic.sizes.inner_length if in_sequence else symbolic.sizes.length
                return self._sequence(item, symbolic, symbolic.level(length))
        if erase(declared) == INT:
            if (largest := symbolic.level(symbolic.sizes.magnitude)) is None:
                return self._number(symbolic, algebra.integer(ANY_SIGN if declared == INT else NONNEGATIVE))
            allowed = integers_up_to(largest, declared)
            return algebra.total(zip(self._one_of(len(allowed), symbolic), allowed, strict=True))
        if declared == REAL:
            return self._number(symbolic, algebra.real())
        guards = self._one_of(self.shapes.count(declared), symbolic)
        return guards[1] if declared == BOOL else Choice(dict(enumerate(guards))) if len(guards) > 1 else 0

    def _sequence(self, item: Type, symbolic: SymbolicVariable, longest: int | None) -> Value:
        if longest is None:
            length = self._number(symbolic, self.algebra.integer(NONNEGATIVE))
            return UnboundedSeq(length, Table(self, INT, item, symbolic, True))
        entries = tuple([self.value(item, symbolic, True) for _ in range(longest)])
        guards = self._one_of(longest + 1, symbolic)
        return BoundedSeq([(guard, entries[:k]) for k, guard in enumerate(guards)]) if entries else ()

    def deepest(self) -> int:
        return max((symbolic.depth for symbolic in self.symbolic_variables), default=0)

    def bound_inside(self, symbolic: SymbolicVariable) -> int:
        return sum(other.support for other in self.symbolic_variables if other.depth > symbolic.depth)


def integers_up_to(magnitude: int, declared: Type) -> list[int]:
    """Smallest first."""
    signs = (1, -1) if declared == INT else (1,)
    return [0, *(sign * k for k in range(1, magnitude + 1) for sign in signs)]


class Table:
    """An unknown function, by Ackermann reduction: where two keys may be equal, the earlier one counts."""

    def __init__(
        self,
        unknowns: Unknowns,
        domain: Type,
        declared_result: Type,
        symbolic: SymbolicVariable,
        in_sequence: bool,
    ) -> None:
        self.unknowns, self.symbolic, self.in_sequence = unknowns, symbolic, in_sequence
        self.domain, self.declared_result = domain, declared_result
        self.result = erase(declared_result)
        self.entries: dict[Value, Value] = {}
        self._symbolic_keys: list[Value] = []
        self._read: dict[Value, Value] = {}
        symbolic.tables.append(self)

    def __call__(self, argument: Value) -> Value:
        value = self._read.get(argument)
        if value is None:
            values = self.unknowns.values
            cases = values.alternatives(argument, self.domain)
            if len(cases) > 1:
                values.report_symbolic_key(cases)
            value = values.merge([(guard, self._at(key)) for guard, key in cases], self.result)
            self._read[argument] = value
        return value

    def _at(self, key: Value) -> Value:
        if key in self.entries:
            return self._read[key]
        values, algebra = self.unknowns.values, self.unknowns.algebra
        numbers = _numbers_in(key)
        if numbers and any(algebra.support(x) & self.unknowns.bound_inside(self.symbolic) for x in numbers):
            raise ReadUnderQuantifier
        # Two distinct constant keys cannot match, so a constant is compared only with the symbolic keys.
        rivals = self.entries if numbers else self._symbolic_keys
        cases, no_match = values.prioritised(
            (values.equal(key, k, self.domain), self.entries[k]) for k in rivals
        )
        fresh = self.unknowns.value(self.declared_result, self.symbolic, self.in_sequence)
        value = values.merge([*cases, (no_match, fresh)], self.result)
        self.entries[key], self._read[key] = fresh, value
        if numbers:
            self._symbolic_keys.append(key)
        return value


def _numbers_in(key: Value) -> list[Poly]:
    if type(key) is tuple:
        return [x for part in key for x in _numbers_in(part)]
    return [key] if type(key) is Poly else []
