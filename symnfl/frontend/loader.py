"""Files to modules: imports, and the prelude that every proof may cite."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType

from symnfl import limits
from symnfl.errors import InputError, did_you_mean
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import BadInput, Source
from symnfl.frontend.expressions import new_context
from symnfl.frontend.integrands import check_integrals
from symnfl.frontend.names import (
    DependsOnMistake,
    Meaning,
    Module,
    Namespace,
    TypeName,
    error_messages,
    with_imports,
)
from symnfl.frontend.parser import parse_file, parse_lone_expression
from symnfl.frontend.reading import AXIOMS_FILE, check_length, library_folder, read_source
from symnfl.frontend.statements import read_alias, read_definition, read_statement
from symnfl.logic.declarations import DefinitionEntry, Location, Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import Type, erase
from symnfl.logic.vocabulary import TYPE_NAMES

__all__ = ["AXIOMS_FILE", "Loader", "Module", "library_folder", "parse_expression", "with_imports"]


class Loader:
    """Reads each file once. To see an edit, make a new loader.

    `check` and `check_text` keep a file's mistakes in its module; `load` and `load_text` raise them.
    """

    def __init__(self, library: Path | None = None) -> None:
        self.library = (library or library_folder()).resolve()
        self._modules: dict[Path, Module] = {}
        self._loading: list[Path] = []
        self._implicit: tuple[Module, ...] | None = None

    def load(self, path: str | os.PathLike[str]) -> Module:
        return _faultless(self.check(path))

    def load_text(self, text: str, name: str = "<string>") -> Module:
        return _faultless(self.check_text(text, name))

    def check(self, path: str | os.PathLike[str]) -> Module:
        self.implicit_modules()
        return self._load(Path(os.path.realpath(path)), os.fspath(path))

    def check_text(self, text: str, name: str = "<string>") -> Module:
        """Imports are looked for beside `name`, taken as a path, and then in the library."""
        self.implicit_modules()
        check_length(name, len(text))
        return self._check(Source(name, name, text), Path(name).parent, bundled=False)

    def implicit_modules(self) -> tuple[Module, ...]:
        """The kernel's axioms and the prelude. Each is loaded with only what comes before it."""
        if self._implicit is None:
            self._implicit = ()
            try:
                for path in filter(Path.is_file, (AXIOMS_FILE, self.library / "prelude.nfl")):
                    self._implicit += (_faultless(self._load(path, str(path))),)
            except BaseException:
                self._implicit = None
                self._modules.clear()
                raise
        return self._implicit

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
            raise source.error(name, message, did_you_mean(name.text, known, as_hint=True))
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
        try:
            module = self._load(path, str(beside if os.path.realpath(beside) == str(path) else path))
        except InputError as error:
            raise (error if isinstance(error, BadInput) else source.error(name, str(error))) from None
        if module.height > 2 * limits.IMPORT_DEPTH:
            raise source.error(name, too_deep)
        return module

    def _survey(
        self, nodes: Iterable[s.Declaration | s.Unparsed], namespace: Namespace, folder: Path
    ) -> tuple[dict[s.Name, Module], dict[s.Node, BadInput]]:
        """A first pass: loads the imports, and notes where each name is declared."""
        source = namespace.source
        errors: dict[s.Node, BadInput] = {}
        imported: dict[s.Name, Module] = {}
        for node in nodes:
            if isinstance(node, s.Unparsed):
                errors[node] = node.error
            elif isinstance(node, s.Import):
                for name in node.modules:
                    try:
                        imported[name] = self._import(name, source, folder)
                        namespace.source_map.note(name, definition=Location(imported[name].file, 1))
                    except BadInput as error:
                        errors[name] = error
            elif first := namespace.places.get(node.name.text):
                message = f"`{node.name.text}` is already declared, on line {first.line}"
                errors[node] = source.error(node.name, message, "choose another name")
            else:
                namespace.places[node.name.text] = source.place(node.name)
        return imported, errors

    def _check(self, source: Source, folder: Path, *, bundled: bool) -> Module:
        implicit = self._implicit or ()
        doc, nodes = parse_file(source)
        namespace = Namespace(
            source,
            implicit=with_imports(*implicit),
            library_module_with=partial(self._module_with, self.library),
        )
        imported, errors = self._survey(nodes, namespace, folder)

        @cache
        def is_in_doubt(name: str) -> bool:
            """The module that was meant could declare anything, but hardly a built-in type."""
            return name not in TYPE_NAMES or self._module_with(folder, name) is not None

        below = (*implicit, *imported.values())
        height = 1 + max((module.height for module in below), default=-1)
        auto_lemmas = _with_triggers(it for module in with_imports(*below) for it in module.statements)
        statements: list[Statement] = []
        definitions: list[DefinitionEntry] = []
        skipped: list[tuple[str, BadInput]] = []
        for position, node in enumerate(nodes):
            context, names = new_context(namespace), namespace.names
            try:
                match node:
                    case s.Unparsed(_, may_declare, may_import):
                        names |= dict.fromkeys(may_declare)
                        namespace.is_in_doubt = is_in_doubt if may_import else namespace.is_in_doubt
                    case s.Import(modules):
                        found = [imported[name] for name in modules if name in imported]
                        namespace.imports = list(dict.fromkeys([*namespace.imports, *found]))
                        namespace.is_in_doubt = (
                            is_in_doubt if len(found) < len(modules) else namespace.is_in_doubt
                        )
                    case _ if node in errors:
                        raise errors[node]
                    case s.Alias(name):
                        names[name.text] = read_alias(context, node)
                    case s.Definition(name):
                        entry, names[name.text] = read_definition(context, node)
                        definitions.append(entry)
                    case s.Statement(_, name):
                        statements.append(read_statement(context, node, (height, position), auto_lemmas))
                        names[name.text] = statements[-1]
                        auto_lemmas += _with_triggers(statements[-1:])
            except BadInput as error:
                assert not isinstance(node, s.Import | s.Unparsed)
                names[node.name.text] = None
                if isinstance(error, DependsOnMistake):
                    skipped.append((node.name.text, error))
                else:
                    errors[node] = error
        return Module(
            file=source.file,
            doc=doc,
            statements=tuple(statements),
            definitions=tuple(definitions),
            imports=tuple(namespace.imports),
            names=namespace.names,
            places=namespace.places,
            bundled=bundled,
            height=height,
            text=source.text,
            source_map=namespace.source_map,
            trees={it.name.text: it for it in reversed(nodes) if isinstance(it, s.Statement | s.Definition)},
            errors=tuple(sorted(errors.values(), key=lambda error: (error.place.line, error.place.column))),
            skipped=tuple(skipped),
        )

    def _module_with(self, folder: Path, name: str) -> str | None:
        declaration = re.compile(rf"^(?:def|type|theorem|lemma|axiom) +{re.escape(name)}\b", re.MULTILINE)
        for path in sorted(folder.glob("*.nfl")):
            with suppress(InputError):
                if path not in self._loading and declaration.search(read_source(path, "").text):
                    return path.stem
        return None


def _faultless(module: Module) -> Module:
    for broken in with_imports(module):
        if broken.errors:
            first = copy(broken.errors[0])
            first.further = tuple(error_messages(module)[1:])
            raise first
    return module


def _with_triggers(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    return tuple(it for it in statements if it.triggers and it.kind != "nontheorem")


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
    source = Source("<expression>", "<expression>", text)
    namespace = Namespace(source, dict(module.names), list(module.imports)) if module else Namespace(source)
    local: dict[str, Meaning] = {**{name: TypeName(type_) for name, type_ in types.items()}, **names}
    node = parse_lone_expression(source)
    term = new_context(namespace).within(local).line(node, None if expected is None else erase(expected))
    check_integrals(source, node, term, complete=True)
    return term
