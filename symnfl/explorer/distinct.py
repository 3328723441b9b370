"""Two counterexamples are the same if, once elements are relabelled, they agree wherever they are read."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from symnfl.counterexamples.side_conditions import all_of, differs, disjunction, part_term
from symnfl.counterexamples.simpler_values import Path, Renaming, literal_tables
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.provenance import WHOLE
from symnfl.exact.values import MOST_LISTED, Table, Value, elements, has_at_most, is_listable, to_term
from symnfl.logic.build import number
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL, Fin, Function, Product, Type, erase, type_variables
from symnfl.search.decide import decide_closed

_MOST_FACTS = 4_000  # in all the relabellings of one counterexample together
_LARGEST_RELABELLED = 32
_NOT_ZERO = "not zero"


class Fact(NamedTuple):
    """One entry of one parameter."""

    name: str
    path: Path
    value: Value
    path_types: tuple[Type | None, ...]  # with type variables; None for a position in a tuple
    type: Type


class Orbit:
    """The relabellings of one counterexample. `by_shape`, reals count only as zero or not zero."""

    def __init__(self, statement: Statement, instance: Instance, by_shape: bool) -> None:
        self._sized, self._by_shape = Sized(statement, instance.sizes), by_shape
        self._facts = self._facts_of(instance)
        self._relabellings, self._all_known = self._enumerate()

    def _facts_of(self, instance: Instance) -> frozenset[Fact]:
        sized = self._sized
        values = sized.tables(instance, decide_closed)
        tables = literal_tables(values)
        if not self._by_shape:  # a short list is shown whole, so each of its entries makes a difference
            tables = [name for name in tables if not _is_short_list(sized.variables[name].type)]
        reads = sized.judge(sized.evaluator(values, decide_closed, watched=tables)).reads
        return frozenset(
            fact
            for p in sized.statement.parameters
            for fact in self._entries(
                Fact(p.name, (), values[p.name], (), erase(p.declared)),
                reads.get(p.name, set()) if p.name in tables else None,
            )
        )

    def _entries(self, whole: Fact, reads: set[Path] | None) -> Iterator[Fact]:
        name, path, value, types, type_ = whole
        if isinstance(type_, Product):
            for i, item in enumerate(type_.items):
                yield from self._entries(Fact(name, (*path, i), value[i], (*types, None), item), None)
        elif isinstance(type_, Function) and isinstance(value, Table) and value.literal_keys:
            domain, depth = self._sized.type(type_.domain), len(path)
            if reads is None or (*path, WHOLE) in reads:
                if not has_at_most(domain, MOST_LISTED):
                    yield whole
                    return
                reads, keys = None, list(elements(domain))
            else:
                keys = [read[-1] for read in reads if len(read) == depth + 1 and read[:depth] == path]
            for key in keys:
                entry = Fact(name, (*path, key), value(key), (*types, type_.domain), type_.result)
                yield from self._entries(entry, reads)
        elif type_ == REAL:
            yield whole._replace(value=_NOT_ZERO) if self._by_shape and value != 0 else whole
        else:
            yield whole

    def _swaps(self) -> Iterator[Renaming]:
        for var in self._sized.types:
            size = self._sized.sizes[var.name]
            for i in range(size - 1 if size <= _LARGEST_RELABELLED else 0):
                yield Renaming(self._sized.types, {var: [*range(i), i + 1, i, *range(i + 2, size)]})

    def _enumerate(self) -> tuple[list[frozenset[Fact]], bool]:
        found, seen, swaps = [self._facts], {self._facts}, list(self._swaps())
        for facts in found:
            for swap in swaps:
                other = frozenset(_renamed(fact, swap) for fact in facts)
                if other not in seen:
                    if len(found) * len(facts) > _MOST_FACTS:
                        return found, False
                    seen.add(other)
                    found.append(other)
        return found, max(self._sized.sizes.values(), default=0) <= _LARGEST_RELABELLED

    def excluded(self) -> Term:
        """That the parameters are none of the known relabellings."""
        clauses = (sorted(map(self._differs, facts), key=_order) for facts in self._relabellings)
        return all_of(sorted(map(disjunction, clauses), key=_order))

    def _differs(self, fact: Fact) -> Term:
        entry = part_term(self._sized.variables[fact.name], fact.path)
        if fact.value is _NOT_ZERO:
            return make("eq", entry, number(0, REAL))
        return differs(entry, to_term(fact.value, entry.type))

    def may_include(self, instance: Instance) -> bool:
        """Of an instance that `excluded` lets through: whether it may be one of the unlisted relabellings."""
        return not self._all_known and _invariant(self._facts_of(instance)) == _invariant(self._facts)


def _is_short_list(type_: Type) -> bool:
    return (
        isinstance(type_, Function)
        and isinstance(type_.domain, Fin)
        and is_listable(type_, 32)
        and not isinstance(type_.result, Function)
    )


def _order(term: Term) -> int:
    return term.fingerprint


def _renamed(fact: Fact, swap: Renaming) -> Fact:
    path = tuple(
        swap.value(step, t) if t else step for step, t in zip(fact.path, fact.path_types, strict=True)
    )
    return fact._replace(path=path, value=swap.value(fact.value, fact.type))


def _invariant(facts: frozenset[Fact]) -> Counter[tuple[str, Value]]:
    """What no relabelling changes."""
    return Counter((f.name, None if any(type_variables(f.type)) else f.value) for f in facts)
