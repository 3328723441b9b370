"""General facts whose arguments are found by E-matching: matching their triggers against ground terms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, zip_longest

from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, domain_of, substitute, substitute_types, variable
from symnfl.logic.types import Type, TypeVariable, substitute_type, type_variables
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.axioms import holds_at_any_type
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.derived import next_quantifier, specialised
from symnfl.proof.tactics.matching import (
    ANY_TYPE,
    Binding,
    bare,
    has_unknown_type,
    is_unknown,
    matches,
    merged,
    resolve,
    unknowns,
)
from symnfl.proof.tactics.term_index import INTERPRETED, TermIndex, ground_subterms

MOST_MATCHED = 60
Trigger = tuple[Term, ...]


class Schema:
    """A statement or a universal fact, with some of its types and arguments left unknown."""

    def __init__(
        self, source: Statement | Theorem, types: Sequence[Type | None], given: Sequence[Term | None]
    ) -> None:
        self.source = source
        names = source.type_parameters if isinstance(source, Statement) else ()
        mark = ANY_TYPE if isinstance(source, Statement) and holds_at_any_type(source) else "?"
        self.types = tuple(t or TypeVariable(f"{mark}{name}") for name, t in zip_longest(names, types))
        self.arguments: list[Term] = []
        self.instance = cache(self._instance)
        self.triggers = cache(self._triggers)
        general = self._general(self.types)
        for i, value in enumerate(given):
            quantified = next_quantifier(general.conclusion)
            assert quantified is not None
            self.arguments.append(value or variable(f"?{i}", domain_of(quantified.args[0])))
            general = specialised(general, self.arguments[-1:])
        self.formula = general.conclusion
        self.unknowns = frozenset(filter(is_unknown, self.arguments))
        self.is_open = bool(self.unknowns) or has_unknown_type(self.formula)

    @property
    def conclusions(self) -> list[Term]:
        formula = self.formula
        while formula.op == "implies":
            formula = formula.args[1]
        return list(conjuncts(formula))

    def _general(self, types: Sequence[Type]) -> Theorem:
        return _cited(self.source, tuple(types)) if isinstance(self.source, Statement) else self.source

    def _instance(self, binding: Binding) -> Theorem | None:
        types = [substitute_type(t, dict(binding.types)) for t in self.types]
        values = [resolve(argument, binding) for argument in self.arguments]
        has_open_type = any(v.name.startswith("?") for t in types for v in type_variables(t))
        if has_open_type or any(map(unknowns, values)):
            return None
        return specialised(self._general(types), values)

    def _triggers(self, unfolding: Unfolding) -> tuple[Trigger, ...]:
        if isinstance(self.source, Statement) and self.source.triggers:
            types = dict(zip(self.source.type_parameters, self.types, strict=True))
            parameters = (substitute_types(p.variable, types) for p in self.source.parameters)
            values = dict(zip(parameters, self.arguments, strict=True))
            return tuple(
                tuple(_atom(substitute(substitute_types(t, types), values), unfolding) for t in trigger)
                for trigger in self.source.triggers
            )
        claims = [normal(claim, unfolding) for claim in self.conclusions]
        return choose_triggers(claims, self.unknowns) or choose_triggers(
            [*claims, normal(self.formula, unfolding)], self.unknowns
        )


@lru_cache(maxsize=1 << 12)
def _cited(statement: Statement, types: tuple[Type, ...]) -> Theorem:
    return rules.cite(statement, types)


@lru_cache(maxsize=1 << 10)
def auto_schema(statement: Statement) -> Schema:
    return Schema(statement, (), [None] * len(statement.parameters))


def choose_triggers(formulas: Iterable[Term], wanted: frozenset[Term]) -> tuple[Trigger, ...]:
    """The terms that each mention every unknown; failing that, one set of terms that do so together."""
    terms = [
        t
        for t in dict.fromkeys(t for formula in formulas for t in ground_subterms(formula))
        if t.op not in INTERPRETED | {"var", "lambda"}
        and (unknowns(t) or has_unknown_type(t))
        and not _is_flexible(t)
    ]
    if whole := [t for t in terms if wanted <= t.free and (t.args or not wanted)]:
        return tuple((t,) for t in whole)
    trigger: list[Term] = []
    while wanted and terms:
        trigger.append(max(terms, key=lambda t: len(wanted & t.free)))
        if not wanted & trigger[-1].free:
            return ()
        wanted -= trigger[-1].free
    return (tuple(trigger),) if trigger else ()


def _atom(pattern: Term, unfolding: Unfolding) -> Term:
    """The pattern in the form that the index holds: an `any` is there as an `all`."""
    found = bare(normal(pattern, unfolding))
    return found.args[0] if found.op == "not" else found


def _is_flexible(term: Term) -> bool:
    """A call of an unknown function on an unknown matches nearly anything."""
    return term.op == "apply" and is_unknown(term.args[0]) and bool(unknowns(term.args[1]))


def ematch(
    trigger: Trigger, index: TermIndex, unfolding: Unfolding, so_far: Binding | None = None
) -> Iterator[Binding]:
    """The ways to find every term of the trigger in the index, up to the normal form."""
    if not trigger:
        yield so_far or Binding()
        return
    pattern = trigger[0] if so_far is None else _atom(resolve(trigger[0], so_far), unfolding)
    if pattern in index.get(pattern.op, ()):
        yield from ematch(trigger[1:], index, unfolding, so_far)
    elif pattern.op not in INTERPRETED and (unknowns(pattern) or has_unknown_type(pattern)):
        # The goal's terms come first in the index, so what is cut off is the least relevant.
        most = MOST_MATCHED if len(trigger) == 1 and not so_far else 16
        for term in islice(index.get(pattern.op, ()), most):
            for found in matches(pattern, term, unfolding):
                yield from ematch(trigger[1:], index, unfolding, merged(so_far, found) if so_far else found)
