"""What the names of a file stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import BadInput, Source, shortened
from symnfl.frontend.source_map import SourceMap
from symnfl.logic.declarations import Annotation, Caution, DefinitionEntry, Location, Statement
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
    cautions: tuple[Caution, ...] = ()
    is_being_defined: bool = False


@dataclass(eq=False)
class Untyped:
    """A lambda's variable, while its body is read only to find the variable's type."""

    found: Type | None = None


@dataclass(frozen=True)
class Given:
    """A value from Python. Like a literal, it follows the guess at its type wherever it is used."""

    at: Callable[[Type], Term]


Meaning = Term | TypeName | DefinitionName | Untyped | Given


class DependsOnMistake(BadInput):
    """A use of a name that a mistake has left without a certain meaning."""


def _none(_name: str) -> None:  # not lambdas, since a module is pickled
    return None


def _never(_name: str) -> bool:
    return False


@dataclass(eq=False, repr=False)
class Module:
    """A file, as far as it has been checked. A statement hides no value, and a value no statement."""

    source: Source
    imports: list[Module] = field(default_factory=list)
    # A name that a mistake may declare stands for None.
    names: dict[str, Meaning | Statement | None] = field(default_factory=dict)
    places: dict[str, Location] = field(default_factory=dict)  # of all its declarations, later ones too
    statements: list[Statement] = field(default_factory=list)
    definitions: list[DefinitionEntry] = field(default_factory=list)
    trees: dict[str, s.Statement | s.Definition] = field(default_factory=dict)
    errors: list[BadInput] = field(default_factory=list)
    skipped: list[s.Name] = field(default_factory=list)  # the declarations that depend on a mistake
    source_map: SourceMap = field(default_factory=SourceMap)
    doc: str = ""
    bundled: bool = False
    height: int = 0  # the longest chain of imports below it, the implicit ones included
    implicit: Sequence[Module] = ()  # their statements may be cited without an import
    abbreviations: Mapping[str, Meaning | Statement | None] = field(default_factory=dict)
    library_module_with: Callable[[str], str | None] = _none
    is_in_doubt: Callable[[str], bool] = _never  # whether a failed import may declare a name

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def text(self) -> str:
        return self.source.text

    def as_written(self, statement: Statement) -> Statement:
        """Itself; or for a relativised lemma, such as `markov[X:sequences]`, its original."""
        original = self.names[statement.name.partition("[")[0]]
        return original if isinstance(original, Statement) else statement

    def meaning(self, name: s.Name) -> Meaning | None:
        found = self._find(name, statement=False)
        return None if isinstance(found, Statement) else found

    def statement(self, name: s.Name) -> Statement | None:
        found = self._find(name, statement=True)
        return found if isinstance(found, Statement) else None

    def visible(self, *, statements: bool) -> Iterator[str]:
        for module in (self, *self.imports, *(self.implicit if statements else ())):
            yield from (n for n, it in module.names.items() if it and isinstance(it, Statement) == statements)

    def _find(self, name: s.Name, *, statement: bool) -> Meaning | Statement | None:
        """A name that a mistake may declare still hides the imported and the built-in one."""
        text = name.text

        def holds(module: Module) -> bool:
            it = module.names.get(text)
            return isinstance(it, Statement) == statement if it else text in module.names

        owners = [self] if holds(self) else list(filter(holds, self.imports))
        owners = [module for module in owners if not module.bundled] or owners
        if statement and not owners:
            owners = list(filter(holds, self.implicit))[-1:]
        if not all(owner.names[text] for owner in owners) or self not in owners and self.is_in_doubt(text):
            raise self.source.error(name, f"a mistake may change what `{text}` means", kind=DependsOnMistake)
        if len(owners) > 1:
            message = f"`{text}` is declared in both {owners[0].file} and {owners[1].file}"
            raise self.source.error(name, message, "rename one of them, or import only one")
        if not owners:
            return None
        self.source_map.note(name, definition=owners[0].places.get(text))
        return owners[0].names[text]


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
            names = shortened(
                ", ".join(f"{n.text} (line {module.source.place(n).line})" for n in module.skipped)
            )
            messages.append(f"{module.source.shown}: not checked, as they depend on a mistake: {names}")
    return list(dict.fromkeys(messages))
