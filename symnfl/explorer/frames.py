"""A statement narrowed by what the user asked for: sizes, values, conditions and an objective."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from symnfl.errors import InputError, did_you_mean
from symnfl.exact.annotations import violations
from symnfl.exact.instances import Instance, Sized
from symnfl.explorer.results import described
from symnfl.frontend import syntax
from symnfl.frontend.diagnostics import BadInput, Source
from symnfl.frontend.loader import Module, parse_expression
from symnfl.frontend.parser import parse_lone_expression
from symnfl.limits import FIN_SIZE
from symnfl.logic.build import number
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make, type_variables_in
from symnfl.logic.types import BOOL, INT, NAT, REAL, Seq, Type, erase
from symnfl.registry.lookup import normal_name
from symnfl.search.sizes import scope_names

_MOST_GUESSES = 600


@dataclass(frozen=True)
class Narrowing:
    sizes: Mapping[str, int] = field(default_factory=dict)  # of types, integers and sequences
    values: Mapping[str, str] = field(default_factory=dict)
    where: tuple[str, ...] = ()
    objective: str | None = None


@dataclass(frozen=True)
class Frame:
    """One reading of a narrowing. Type variables without a size are left for the search to vary."""

    statement: Statement
    sizes: dict[str, int]
    fixed: dict[str, Term]
    conditions: tuple[Term, ...]
    objective: Term | None = None

    @property
    def sized(self) -> Sized:
        return Sized(self.statement, self.sizes)

    @property
    def is_complete(self) -> bool:
        return all(var.name in self.sizes for var in self.statement.type_parameters)

    @property
    def is_fixed(self) -> bool:
        return self.is_complete and len(self.fixed) == len(self.statement.parameters)

    @property
    def names(self) -> frozenset[str]:
        """Of the statement's types and parameters, also those that `restated` no longer has."""
        return frozenset(scope_names(self.statement))

    def faults(self) -> str:
        """Which of the given values is not the `Nat`, `Prob` or `Dist` that it should be, and why."""
        given = (p for p in self.statement.parameters if p.name in self.fixed)
        constants = [(p.name, self.fixed[p.name], self.sized.type(p.declared)) for p in given]
        return "; ".join(violations([c for c in constants if not type_variables_in(c[1])], ()).values())

    def restated(self, *more: Term) -> Statement:
        return self.sized.restated(self.fixed, [*self.conditions, *more])

    def lifted(self, instance: Instance) -> Instance:
        """From an instance of `restated` to one of the statement."""
        sized = Sized(self.statement, self.sizes | instance.sizes)
        values = {name: sized.term(term) for name, term in (self.fixed | instance.values).items()}
        return Instance(sized.sizes, {name: values[name] for name in sized.variables})


def axes(statement: Statement) -> dict[str, int]:
    """What has a size, and the least that it usually is: type variables, integers and sequences."""
    counted = (p for p in statement.parameters if p.variable.type == INT or isinstance(p.variable.type, Seq))
    return {var.name: 1 for var in statement.type_parameters} | {p.name: 0 for p in counted}


def _check_names(statement: Statement, narrowing: Narrowing) -> None:
    sized, declared = axes(statement), {p.name: p.declared for p in statement.parameters}
    for name, size in narrowing.sizes.items():
        if name not in sized:
            known = f"; it has {', '.join(sized)}" if sized else ""
            hint = did_you_mean(name, sized) or known
            raise InputError(f"{statement.name} has no type variable, integer or sequence named {name}{hint}")
        if type(size) is not int or not sized[name] <= size <= FIN_SIZE:
            raise InputError(f"the size of {name} must be a whole number from {sized[name]}, not {size!r}")
        if name in narrowing.values and declared[name] in (INT, NAT):
            raise InputError(f"{name} is given both a size and a value")
    for name in narrowing.values:
        if name not in declared:
            hint = did_you_mean(name, declared) or f"; it has {', '.join(declared) or 'none'}"
            if name in sized:
                hint = f"; a type is given a size, as in --size {name}=3"
            raise InputError(f"{statement.name} has no parameter named {name}{hint}")


def parse_within(text: str, module: Module, sized: Sized, expected: Type | None = None) -> Term:
    """An expression that sees the statement's types, parameters and `let`s."""
    lets = {name: sized.term(term) for name, term in sized.statement.lets}
    return parse_expression(
        text, module, names=sized.variables | lets, types=_types(sized), expected=expected
    )


def _types(sized: Sized) -> dict[str, Type]:
    return {var.name: sized.type(var) for var in sized.statement.type_parameters}


class _IllTypedAtSize(Exception):
    def __init__(self, error: BadInput, source: str, parsed: int) -> None:
        self.error, self.source = error, source
        self.progress = (parsed, error.place.column)


def _frame(module: Module, statement: Statement, narrowing: Narrowing, sizes: Mapping[str, int]) -> Frame:
    sized = Sized(statement, sizes)
    fixed: dict[str, Term] = {}
    conditions: list[Term] = []
    source, objective = "", None
    try:
        for name, text in narrowing.values.items():
            source, wanted = f"the value of {name}", sized.variables[name].type
            fixed[name] = parse_expression(text, module, names=fixed, types=_types(sized), expected=wanted)
        for text in narrowing.where:
            source = "the condition"
            conditions.append(parse_within(text, module, sized, BOOL))
        if narrowing.objective is not None:
            source = "the objective"
            objective = parse_within(narrowing.objective, module, sized, REAL)
    except BadInput as error:
        raise _IllTypedAtSize(error, source, len(fixed) + len(conditions)) from None
    for name, var in sized.variables.items():
        if name in sizes and erase(var.type) == INT:
            fixed[name] = number(sizes[name])
        elif name in sizes:
            conditions.append(make("eq", make("len", var), number(sizes[name])))
    return Frame(statement, dict(sizes), fixed, tuple(conditions), objective)


def frame_at(
    module: Module, statement: Statement, narrowing: Narrowing, sizes: Mapping[str, int]
) -> Frame | None:
    """`None` if one of the user's expressions does not type at these sizes."""
    try:
        return _frame(module, statement, narrowing, {**narrowing.sizes, **sizes})
    except _IllTypedAtSize:
        return None


def widest_frames(module: Module, statement: Statement, narrowing: Narrowing) -> list[Frame]:
    """One frame, if the expressions type at every size; else one for each size that fits, smallest first.

    A list of three values types only where its domain has three elements, so it needs no size beside it.
    """
    _check_names(statement, narrowing)
    try:
        return _well_declared([_frame(module, statement, narrowing, narrowing.sizes)])
    except _IllTypedAtSize as failure:
        nearest, nearest_sizes = failure, {}
    free = [var.name for var in statement.type_parameters if var.name not in narrowing.sizes]
    frames = []
    for guess in islice(_guesses(free, narrowing), _MOST_GUESSES if free else 0):
        try:
            frames.append(_frame(module, statement, narrowing, {**narrowing.sizes, **guess}))
        except _IllTypedAtSize as failure:
            if failure.progress > nearest.progress:
                nearest, nearest_sizes = failure, guess
    if not frames:
        at = f", at {described(nearest_sizes)}" if nearest_sizes else ""
        raise InputError(f"In {nearest.source}{at}:\n{nearest.error}")
    return _well_declared(frames)


def _well_declared(frames: list[Frame]) -> list[Frame]:
    """Those that leave something to search. With all the values given, a fault is explained instead."""
    if not (kept := [frame for frame in frames if frame.is_fixed or not frame.faults()]):
        raise InputError(frames[0].faults())
    return kept


def _guesses(names: list[str], narrowing: Narrowing) -> Iterator[dict[str, int]]:
    texts = [*narrowing.values.values(), *narrowing.where, narrowing.objective or ""]
    hinted: set[int] = set()
    for text in texts:
        with suppress(BadInput):
            hinted.update(_hinted_sizes(parse_lone_expression(Source("", "", text))))
    choices = sorted({*range(1, 7), *sorted(hinted - {0}, reverse=True)[:8]})
    return smallest_first(dict.fromkeys(names, choices))


def _hinted_sizes(part: object) -> Iterator[int]:
    """The lengths of lists, and the least sizes that have the literals as elements."""
    match part:
        case syntax.Binary("/", syntax.Number(), syntax.Number()):
            return
        case syntax.Number(_, value, True) if value < 100:
            yield int(value) + 1
        case syntax.List(items):
            yield len(items)
    inside = vars(part).values() if isinstance(part, syntax.Node) else part if isinstance(part, tuple) else ()
    for inner in inside:
        yield from _hinted_sizes(inner)


def smallest_first(choices: Mapping[str, range | list[int]]) -> Iterator[dict[str, int]]:
    """Every combination, by the sum of its positions among the choices."""
    names = list(choices)

    def spread(position: int, total: int) -> Iterator[tuple[int, ...]]:
        if position == len(names):
            yield from [()] * (total == 0)
            return
        options = choices[names[position]]
        room = sum(len(choices[name]) - 1 for name in names[position + 1 :])
        for k in range(max(0, total - room), min(total + 1, len(options))):
            yield from ((options[k], *rest) for rest in spread(position + 1, total - k))

    for total in range(sum(len(options) - 1 for options in choices.values()) + 1):
        yield from (dict(zip(names, sizes, strict=True)) for sizes in spread(0, total))


def parse_assignments(texts: Iterable[str]) -> dict[str, str]:
    """Read `NAME=EXPR`."""
    values = {}
    for text in texts:
        match = re.fullmatch(r"\s*(\w+)\s*=(?!=)(.*\S.*)", normal_name(text), re.DOTALL)
        if not match:
            raise InputError(f"{text!r}: expected a parameter's name, `=` and a value, such as p=1/2")
        if match[1] in values:
            raise InputError(f"{match[1]} is given two values")
        values[match[1]] = match[2].strip()
    return values
