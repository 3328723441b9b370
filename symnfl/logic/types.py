"""The types of the language."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeGuard


@dataclass(frozen=True, slots=True)
class Base:
    name: Literal["Bool", "Int", "Real"]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class TypeVariable:
    """A non-empty finite type of unknown size."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Fin:
    size: int

    def __post_init__(self) -> None:
        if self.size < 1 or self.size % 1:
            raise ValueError("a type has a whole number of elements, and at least one")

    def __str__(self) -> str:
        return f"Fin[{self.size}]"


@dataclass(frozen=True, slots=True)
class Product:
    items: tuple[Type, ...]

    def __str__(self) -> str:
        return " * ".join(f"({t})" if isinstance(t, Product | Function) else str(t) for t in self.items)


@dataclass(frozen=True, slots=True)
class Function:
    domain: Type
    result: Type

    def __str__(self) -> str:
        domain = f"({self.domain})" if isinstance(self.domain, Function) else self.domain
        return f"{domain} -> {self.result}"


@dataclass(frozen=True, slots=True)
class Seq:
    item: Type

    def __str__(self) -> str:
        return f"Seq[{self.item}]"


@dataclass(frozen=True, slots=True)
class Refined:
    """`Nat`, `Prob` or `Dist[A]`, as declared. No term has such a type: see `erase`."""

    name: Literal["Nat", "Prob", "Dist"]
    carrier: Type

    def __str__(self) -> str:
        return f"Dist[{self.carrier.domain}]" if isinstance(self.carrier, Function) else self.name


Type = Base | TypeVariable | Fin | Product | Function | Seq | Refined

BOOL, INT, REAL = Base("Bool"), Base("Int"), Base("Real")
NAT, PROB = Refined("Nat", INT), Refined("Prob", REAL)


def dist(over: Type) -> Refined:
    return Refined("Dist", Function(over, REAL))


def parts(type_: Type) -> tuple[Type, ...]:
    match type_:
        case Product(items):
            return items
        case Function(domain, result):
            return domain, result
        case Seq(inner) | Refined(_, inner):
            return (inner,)
    return ()


def with_parts(type_: Type, new: tuple[Type, ...]) -> Type:
    match type_:
        case Product():
            return Product(new)
        case Function():
            return Function(*new)
        case Seq():
            return Seq(*new)
        case Refined(name):
            return Refined(name, *new)
    return type_


def erase(type_: Type) -> Type:
    """The type without its `Nat`, `Prob` and `Dist` constraints."""
    if isinstance(type_, Refined):
        return erase(type_.carrier)
    return with_parts(type_, tuple(map(erase, parts(type_))))


def substitute_type(type_: Type, types: Mapping[TypeVariable, Type]) -> Type:
    if isinstance(type_, TypeVariable):
        return types.get(type_, type_)
    if not types or isinstance(type_, Base | Fin):
        return type_
    return with_parts(type_, tuple(substitute_type(part, types) for part in parts(type_)))


def type_variables(type_: Type) -> Iterator[TypeVariable]:
    if isinstance(type_, TypeVariable):
        yield type_
    for part in parts(type_):
        yield from type_variables(part)


def is_set(type_: Type) -> TypeGuard[Function]:
    return isinstance(type_, Function) and type_.result == BOOL


def is_ordered(type_: Type) -> bool:
    """Whether `<` compares its elements by their positions. On functions that would not be what is meant."""
    if isinstance(type_, Product):
        return all(item == BOOL or is_ordered(item) for item in type_.items)
    return isinstance(type_, TypeVariable | Fin)


def is_finite(type_: Type) -> bool:
    if isinstance(type_, Product | Function):
        return all(map(is_finite, parts(type_)))
    return type_ == BOOL or isinstance(type_, TypeVariable | Fin)
