"""Files to modules: imports, and the prelude that every proof may cite."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from symnfl import limits
from symnfl.frontend import syntax as s
from symnfl.frontend.annotations import Annotations
from symnfl.frontend.diagnostics import Source, did_you_mean
from symnfl.frontend.expressions import Context
from symnfl.frontend.integrands import check_integrals
from symnfl.frontend.names import Meaning, Module, Namespace, TypeName, with_imports
from symnfl.frontend.parser import parse_file, parse_lone_expression
from symnfl.frontend.reading import check_length, read_source
from symnfl.frontend.statements import read_alias, read_definition, read_statement
from symnfl.frontend.tokens import normalised
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import Type, erase

__all__ = ["AXIOMS_FILE", "Loader", "Module", "library_folder", "parse_expression", "with_imports"]

_PACKAGE = Path(__file__).resolve().parent.parent
AXIOMS_FILE = _PACKAGE / "proof" / "axioms.nfl"


def library_folder() -> Path:
    """Inside the package when it was installed from a wheel; beside it in a checkout."""
    packaged = _PACKAGE / "theorems"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "theorems"


@dataclass(frozen=True)
class _Implicit:
    """The modules whose statements a file may use without importing them."""

    modules: tuple[Module, ...] = ()

    @cached_property
    def statements(self) -> dict[str, Statement]:
        return {it.name: it for module in with_imports(*self.modules) for it in module.statements}


class Loader:
    """Reads each file once. To see an edit, make a new loader."""

    def __init__(self, library: Path | None = None) -> None:
        self.library = (library or library_folder()).resolve()
        self._modules: dict[Path, Module] = {}
        self._loading: list[Path] = []
        self._implicit: _Implicit | None = None

    def load(self, path: str | os.PathLike[str]) -> Module:
        self.implicit_modules()
        return self._load(Path(os.path.realpath(path)), os.fspath(path))

    def load_text(self, text: str, name: str = "<string>") -> Module:
        """Imports are looked for beside `name`, taken as a path, and then in the library."""
        self.implicit_modules()
        check_length(name, len(text))
        return self._check(Source(name, name, normalised(text)), Path(name).parent, bundled=False)

    def implicit_modules(self) -> tuple[Module, ...]:
        """The kernel's axioms and the prelude. Each is loaded with only what comes before it."""
        if self._implicit is None:
            self._implicit = _Implicit()
            try:
                for path in (AXIOMS_FILE, self.library / "prelude.nfl"):
                    if path.is_file():
                        self._implicit = _Implicit((*self._implicit.modules, self._load(path, str(path))))
            except BaseException:
                self._implicit = None
                self._modules.clear()
                raise
        return self._implicit.modules

    def _load(self, path: Path, shown: str) -> Module:
        if path not in self._modules:
            self._loading.append(path)
            try:
                source = read_source(path, shown)
                self._modules[path] = self._check(source, path.parent, bundled=path.parent == self.library)
            finally:
                self._loading.pop()
        return self._modules[path]

    def _import(self, name: s.Name, source: Source, folder: Path) -> Module:
        file = f"{name.text}.nfl"
        found = next((where / file for where in (folder, self.library) if os.path.isfile(where / file)), None)
        if found is None:
            known = [path.stem for where in (folder, self.library) for path in where.glob("*.nfl")]
            message = f"there is no {file} beside this file or in the library"
            raise source.error(name, message, did_you_mean(name.text, known))
        path = Path(os.path.realpath(found))
        if path in self._loading:
            cycle = " imports ".join(p.stem for p in [*self._loading[self._loading.index(path) :], path])
            hides_library = path == self._loading[-1] and os.path.isfile(self.library / file)
            hint = (
                "rename this file: it hides the library's"
                if hides_library
                else "move the shared names to a new file"
            )
            raise source.error(name, f"an import cycle: {cycle}", hint)
        too_deep = f"imports are nested more than {limits.IMPORT_DEPTH} deep"
        if len(self._loading) > limits.IMPORT_DEPTH:
            raise source.error(name, too_deep)
        beside = Path(source.shown).parent / file
        module = self._load(path, str(beside if os.path.realpath(beside) == str(path) else path))
        if module.height > 2 * limits.IMPORT_DEPTH:
            raise source.error(name, too_deep)
        return module

    def _check(self, source: Source, folder: Path, *, bundled: bool) -> Module:
        assert self._implicit is not None
        implicit, tree = self._implicit, parse_file(source)
        namespace = Namespace(
            implicit=implicit.statements,
            lines=_declared_lines(source, tree),
            library_module_with=self._library_module_with,
        )
        imported = {
            name: self._import(name, source, folder)
            for node in tree.declarations
            if isinstance(node, s.Import)
            for name in node.modules
        }
        below = (*implicit.modules, *imported.values())
        height = 1 + max((module.height for module in below), default=-1)
        auto_lemmas = _with_triggers(it for module in with_imports(*below) for it in module.statements)
        statements: list[Statement] = []
        definitions: list[DefinitionEntry] = []
        for position, node in enumerate(tree.declarations):
            context = Context(source, namespace, Annotations(source))
            match node:
                case s.Import(names):
                    namespace.imports = list(
                        dict.fromkeys([*namespace.imports, *(imported[n] for n in names)])
                    )
                case s.Alias(name):
                    namespace.own[name.text] = read_alias(context, node)
                case s.Definition(name):
                    entry, namespace.own[name.text] = read_definition(context, node)
                    definitions.append(entry)
                case s.Statement(_, name):
                    statements.append(read_statement(context, node, (height, position), auto_lemmas))
                    namespace.own[name.text] = statements[-1]
                    auto_lemmas += _with_triggers(statements[-1:])
        return Module(
            file=source.file,
            doc=tree.doc,
            statements=tuple(statements),
            definitions=tuple(definitions),
            imports=tuple(namespace.imports),
            names=namespace.own,
            bundled=bundled,
            height=height,
            text=source.text,
        )

    def _library_module_with(self, name: str) -> str | None:
        declaration = re.compile(rf"^(?:def|type|theorem|lemma|axiom) +{re.escape(name)}\b", re.MULTILINE)
        for path in sorted(self.library.glob("*.nfl")):
            with suppress(OSError, ValueError):
                if path not in self._loading and declaration.search(path.read_text(encoding="utf-8")):
                    return path.stem
        return None


def _with_triggers(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    return tuple(it for it in statements if it.triggers and it.kind != "nontheorem")


def _declared_lines(source: Source, tree: s.File) -> dict[str, int]:
    lines: dict[str, int] = {}
    for node in tree.declarations:
        if not isinstance(node, s.Import):
            name = node.name
            if name.text in lines:
                message = f"`{name.text}` is already declared, on line {lines[name.text]}"
                raise source.error(name, message, "choose another name")
            lines[name.text] = source.place(name).line
    return lines


def parse_expression(
    text: str,
    module: Module | None = None,
    *,
    names: Mapping[str, Term] = MappingProxyType({}),
    types: Mapping[str, Type] = MappingProxyType({}),
    expected: Type | None = None,
) -> Term:
    """One expression. It sees `names`, `types`, and all that a last line of the module would."""
    check_length("<expression>", len(text))
    source = Source("<expression>", "<expression>", normalised(text))
    namespace = Namespace(dict(module.names), list(module.imports)) if module else Namespace()
    local: dict[str, Meaning] = {**{name: TypeName(type_) for name, type_ in types.items()}, **names}
    node = parse_lone_expression(source)
    term = Context(source, namespace, Annotations(source), local).line(
        node, None if expected is None else erase(expected)
    )
    check_integrals(source, node, term, complete=True)
    return term
