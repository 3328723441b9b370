"""What the names of a file stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from symnfl.frontend.diagnostics import Source
from symnfl.frontend.syntax import Name
from symnfl.logic.declarations import Annotation, DefinitionEntry, Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import Type, TypeVariable


@dataclass(frozen=True)
class TypeName:
    """A type variable, or an alias with its parameters."""

    value: Type
    parameters: tuple[TypeVariable, ...] = ()


@dataclass(frozen=True)
class DefinitionName:
    type_parameters: tuple[TypeVariable, ...]
    declared: Type  # with its Nat, Prob and Dist
    at: Callable[[tuple[Type, ...]], Term]
    annotations: tuple[Annotation, ...] = ()  # within its body
    is_being_defined: bool = False


@dataclass(eq=False)
class Untyped:
    """A lambda's variable, while its body is read only to find the variable's type."""

    found: Type | None = None


Meaning = Term | TypeName | DefinitionName | Untyped


@dataclass(frozen=True, eq=False)
class Module:
    """A checked file."""

    file: str
    doc: str
    statements: tuple[Statement, ...] = field(repr=False)
    definitions: tuple[DefinitionEntry, ...] = field(repr=False)
    imports: tuple[Module, ...] = field(repr=False)
    names: Mapping[str, Meaning | Statement] = field(repr=False)
    bundled: bool = False
    height: int = 0  # the longest chain of imports below it, the implicit ones included
    text: str = field(default="", repr=False)  # exactly what was checked


def with_imports(*roots: Module) -> list[Module]:
    """The modules and all that they import, each once and after its own imports."""
    found: dict[Module, None] = {}

    def visit(module: Module) -> None:
        if module not in found:
            for imported in module.imports:
                visit(imported)
            found[module] = None

    for root in roots:
        visit(root)
    return list(found)


@dataclass
class Namespace:
    """The names in force at a point of a file. A statement hides no value, and a value no statement."""

    own: dict[str, Meaning | Statement] = field(default_factory=dict)
    imports: list[Module] = field(default_factory=list)
    # The statements that may be cited without an import.
    implicit: Mapping[str, Statement] = field(default_factory=dict)
    # For diagnostics: the line of every declaration in the file, and which library module has a name.
    lines: Mapping[str, int] = field(default_factory=dict)
    library_module_with: Callable[[str], str | None] = lambda _: None

    def meaning(self, name: Name, source: Source) -> Meaning | None:
        found = self._find(name, source, statement=False)
        return None if isinstance(found, Statement) else found

    def statement(self, name: Name, source: Source) -> Statement | None:
        found = self._find(name, source, statement=True)
        return found if isinstance(found, Statement) else self.implicit.get(name.text)

    def visible(self, *, statements: bool) -> Iterator[str]:
        for names in (self.own, *(module.names for module in self.imports), self.implicit):
            yield from (name for name, it in names.items() if isinstance(it, Statement) == statements)

    def _find(self, name: Name, source: Source, *, statement: bool) -> Meaning | Statement | None:
        def holds(names: Mapping[str, Meaning | Statement]) -> bool:
            return name.text in names and isinstance(names[name.text], Statement) == statement

        if holds(self.own):
            return self.own[name.text]
        owners = [module for module in self.imports if holds(module.names)]
        owners = [module for module in owners if not module.bundled] or owners
        if len(owners) > 1:
            message = f"`{name.text}` is declared in both {owners[0].file} and {owners[1].file}"
            raise source.error(name, message, "rename one of them, or import only one")
        return owners[0].names[name.text] if owners else None
