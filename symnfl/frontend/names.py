"""What the names of a file stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symnfl.frontend import syntax
from symnfl.frontend.diagnostics import BadInput, Source, shortened
from symnfl.frontend.source_map import SourceMap
from symnfl.frontend.syntax import Name
from symnfl.logic.declarations import Annotation, DefinitionEntry, Location, Statement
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


class DependsOnMistake(BadInput):
    """A use of a name that a mistake has left without a certain meaning."""


@dataclass(frozen=True, eq=False)
class Module:
    """A checked file. Its statements and definitions are those that rest on no mistake."""

    file: str
    doc: str
    statements: tuple[Statement, ...] = field(repr=False)
    definitions: tuple[DefinitionEntry, ...] = field(repr=False)
    imports: tuple[Module, ...] = field(repr=False)
    names: Mapping[str, Meaning | Statement | None] = field(repr=False)  # None if a mistake may declare it
    places: Mapping[str, Location] = field(default_factory=dict, repr=False)
    bundled: bool = False
    height: int = 0  # the longest chain of imports below it, the implicit ones included
    text: str = field(default="", repr=False)  # exactly what was checked
    source_map: SourceMap = field(default_factory=SourceMap, repr=False)
    trees: Mapping[str, syntax.Statement | syntax.Definition] = field(default_factory=dict, repr=False)
    errors: tuple[BadInput, ...] = ()
    skipped: tuple[tuple[str, BadInput], ...] = ()  # the declarations that depend on a mistake, by name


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


def error_messages(*roots: Module) -> list[str]:
    """Every mistake in the modules and their imports, and what is not checked because of them."""
    messages: list[str] = []
    for module in with_imports(*roots):
        messages += map(str, module.errors)
        if module.skipped:
            shown = module.skipped[0][1].place.file
            names = ", ".join(f"{name} (line {use.place.line})" for name, use in module.skipped)
            messages.append(f"{shown}: not checked, as they depend on a mistake: {shortened(names)}")
    return list(dict.fromkeys(messages))


@dataclass
class Namespace:
    """The names in force at a point of a file. A statement hides no value, and a value no statement."""

    source: Source
    names: dict[str, Meaning | Statement | None] = field(
        default_factory=dict
    )  # the file's own, as in `Module`
    imports: list[Module] = field(default_factory=list)
    implicit: Sequence[Module] = ()  # their statements may be cited without an import
    places: dict[str, Location] = field(
        default_factory=dict
    )  # of all the file's declarations, later ones too
    library_module_with: Callable[[str], str | None] = lambda _: None
    # Whether an import that failed might have declared a name.
    is_in_doubt: Callable[[str], bool] = lambda _: False
    source_map: SourceMap = field(default_factory=SourceMap)

    def meaning(self, name: Name) -> Meaning | None:
        found = self._find(name, statement=False)
        return None if isinstance(found, Statement) else found

    def statement(self, name: Name) -> Statement | None:
        found = self._find(name, statement=True)
        return found if isinstance(found, Statement) else None

    def visible(self, *, statements: bool) -> Iterator[str]:
        for names in (
            self.names,
            *(m.names for m in (*self.imports, *(self.implicit if statements else ()))),
        ):
            yield from (name for name, it in names.items() if it and isinstance(it, Statement) == statements)

    def _find(self, name: Name, *, statement: bool) -> Meaning | Statement | None:
        """A name that a mistake may declare still hides the imported and the built-in one."""
        text = name.text

        def holds(owner: Namespace | Module) -> bool:
            return text in owner.names and (
                not owner.names[text] or isinstance(owner.names[text], Statement) == statement
            )

        imported = list(filter(holds, self.imports))
        imported = [module for module in imported if not module.bundled] or imported
        owners: Sequence[Namespace | Module] = imported
        if holds(self):
            owners = [self]
        elif statement and not owners:
            owners = list(filter(holds, self.implicit))[-1:]
        if not all(owner.names[text] for owner in owners) or self.is_in_doubt(text) and not holds(self):
            raise self.source.error(name, f"a mistake may change what `{text}` means", kind=DependsOnMistake)
        if len(owners) > 1:
            message = f"`{text}` is declared in both {imported[0].file} and {imported[1].file}"
            raise self.source.error(name, message, "rename one of them, or import only one")
        if not owners:
            return None
        self.source_map.note(name, definition=owners[0].places.get(text))
        return owners[0].names[text]
