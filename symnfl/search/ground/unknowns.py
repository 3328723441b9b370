"""Values that stand for every value of a declared type. A table gets variables only where it is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from symnfl.budget import TooLarge, Unsupported
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Refined, Seq, Type, erase
from symnfl.search.formulas.nodes import ANY_SIGN, NONNEGATIVE, Formula, Node, Poly, as_number
from symnfl.search.ground.shapes import Value
from symnfl.search.ground.values import BoundedSeq, Cases, Choice, UnboundedSeq, Values
from symnfl.search.limits import MAX_VARIABLES
from symnfl.search.sizes import SizeNames, size_names

_WRITTEN_OUT = 64  # a table with so few entries is made at once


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

    def __init__(self, owner: SymbolicVariable) -> None:
        self.owner = owner


class Unknowns:
    def __init__(self, values: Values) -> None:
        self.values, self.algebra, self.shapes = values, values.algebra, values.shapes
        self.owners: list[SymbolicVariable] = []

    def make(self, declared: Type, owner: SymbolicVariable, length: int | None = None) -> Value:
        """`length` is the exact length of a sequence."""
        if owner not in self.owners:
            self.owners.append(owner)
        owner.sizes = size_names(owner.name, erase(declared))
        if length is not None and isinstance(declared, Seq):
            self.algebra.budget.spend(length)
            return tuple([self.value(declared.item, owner, True) for _ in range(length)])
        return self.value(declared, owner, False)

    def forget(self, owner: SymbolicVariable) -> None:
        self.owners.remove(owner)

    def _own(self, owner: SymbolicVariable, variable: Node) -> Node:
        owner.variables.append(variable)
        owner.support |= variable.support
        return variable

    def _one_of(self, count: int, owner: SymbolicVariable) -> list[Formula]:
        if count == 1:
            return [True]
        if count > MAX_VARIABLES:
            raise TooLarge(f"an unknown has more than {MAX_VARIABLES:,} values")
        choice = self._own(owner, self.algebra.choice(count))
        return [self.algebra.literal(choice, 1 << k) for k in range(count)]

    def value(self, declared: Type, owner: SymbolicVariable, in_sequence: bool) -> Value:
        algebra = self.algebra
        match declared:
            case Refined("Dist", Function(domain)):
                if not self.shapes.has_at_most(erase(domain), MAX_VARIABLES):
                    raise TooLarge(f"{declared} has more than {MAX_VARIABLES:,} entries")
                size = self.shapes.count(erase(domain))
                return (
                    tuple([as_number(self._own(owner, v)) for v in algebra.simplex(size)])
                    if size > 1
                    else (1,)
                )
            case Refined("Prob"):
                return as_number(self._own(owner, algebra.real(NONNEGATIVE, unit=True)))
            case Product(items):
                return tuple([self.value(item, owner, in_sequence) for item in items])
            case Function(domain, result):
                small = self.shapes.has_at_most(erase(domain), _WRITTEN_OUT)
                if small and not isinstance(erase(result), Function | Product | Seq):
                    keys = range(self.shapes.count(erase(domain)))
                    return tuple([self.value(result, owner, in_sequence) for _ in keys])
                return Table(self, erase(domain), result, owner, in_sequence)
            case Seq(item):
                length = owner.sizes.inner_length if in_sequence else owner.sizes.length
                return self._sequence(item, owner, owner.level(length))
        if erase(declared) == INT:
            if (largest := owner.level(owner.sizes.magnitude)) is None:
                return as_number(
                    self._own(owner, algebra.integer(ANY_SIGN if declared == INT else NONNEGATIVE))
                )
            allowed = integers_up_to(largest, declared)
            return algebra.total(zip(self._one_of(len(allowed), owner), allowed, strict=True))
        if declared == REAL:
            return as_number(self._own(owner, algebra.real()))
        guards = self._one_of(self.shapes.count(declared), owner)
        return guards[1] if declared == BOOL else Choice(dict(enumerate(guards))) if len(guards) > 1 else 0

    def _sequence(self, item: Type, owner: SymbolicVariable, longest: int | None) -> Value:
        if longest is None:
            length = as_number(self._own(owner, self.algebra.integer(NONNEGATIVE)))
            return UnboundedSeq(length, Table(self, INT, item, owner, True))
        entries = tuple([self.value(item, owner, True) for _ in range(longest)])
        guards = self._one_of(longest + 1, owner)
        return BoundedSeq([(guard, entries[:k]) for k, guard in enumerate(guards)]) if entries else ()

    def deepest(self) -> int:
        return max((owner.depth for owner in self.owners), default=0)

    def bound_inside(self, owner: SymbolicVariable) -> int:
        return sum(other.support for other in self.owners if other.depth > owner.depth)


def integers_up_to(magnitude: int, declared: Type) -> list[int]:
    """Smallest first."""
    signs = (1, -1) if declared == INT else (1,)
    return [0, *(sign * k for k in range(1, magnitude + 1) for sign in signs)]


class Table:
    """An unknown function. Where two keys may be equal, the value at the earlier one counts."""

    def __init__(
        self,
        unknowns: Unknowns,
        domain: Type,
        declared_result: Type,
        owner: SymbolicVariable,
        in_sequence: bool,
    ) -> None:
        self.unknowns, self.owner, self.in_sequence = unknowns, owner, in_sequence
        self.domain, self.declared_result = domain, declared_result
        self.result = erase(declared_result)
        self.entries: dict[Value, Value] = {}
        self._open_keys: list[Value] = []
        self._read: dict[Value, Value] = {}
        owner.tables.append(self)

    def __call__(self, argument: Value) -> Value:
        value = self._read.get(argument)
        if value is None:
            values = self.unknowns.values
            cases = values.alternatives(argument, self.domain)
            if len(cases) > 1:
                values.notice(cases)
            value = values.merge([(guard, self._at(key)) for guard, key in cases], self.result)
            self._read[argument] = value
        return value

    def _at(self, key: Value) -> Value:
        if key in self.entries:
            return self._read[key]
        values, algebra = self.unknowns.values, self.unknowns.algebra
        numbers = _numbers_in(key)
        if numbers and any(algebra.support(x) & self.unknowns.bound_inside(self.owner) for x in numbers):
            raise ReadUnderQuantifier
        cases: Cases = []
        no_match: Formula = True
        for earlier in self.entries if numbers else self._open_keys:
            same = values.equal(key, earlier, self.domain)
            cases.append((algebra.all((no_match, same)), self.entries[earlier]))
            no_match = algebra.all((no_match, algebra.negate(same)))
        # Two distinct constant keys cannot match, so a constant is compared only with the symbolic keys.
        fresh = self.unknowns.value(self.declared_result, self.owner, self.in_sequence)
        value = values.merge([*cases, (no_match, fresh)], self.result)
        self.entries[key], self._read[key] = fresh, value
        if numbers:
            self._open_keys.append(key)
        return value


def _numbers_in(key: Value) -> list[Poly]:
    if type(key) is tuple:
        return [x for part in key for x in _numbers_in(part)]
    return [key] if type(key) is Poly else []
