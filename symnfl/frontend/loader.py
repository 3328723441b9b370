"""Files to modules: imports, and the prelude that every proof may cite."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import cache, partial
from pathlib import Path

from symnfl import limits
from symnfl.errors import InputError, did_you_mean
from symnfl.frontend import saved_modules
from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN
from symnfl.frontend.diagnostics import BadInput, Source
from symnfl.frontend.expressions import new_context
from symnfl.frontend.integrands import check_integrals
from symnfl.frontend.names import DependsOnMistake, Meaning, Module, TypeName, error_messages, with_imports
from symnfl.frontend.parser import parse_file, parse_lone_expression
from symnfl.frontend.reading import ABBREVIATIONS_FILE, AXIOMS_FILE, check_length, library_folder, read_source
from symnfl.frontend.statements import Earlier, read_alias, read_definition, read_statement
from symnfl.frontend.type_expressions import read_type
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.terms import Term
from symnfl.logic.types import Type, erase
from symnfl.logic.vocabulary import TYPE_NAMES

__all__ = [
    "AXIOMS_FILE",
    "Loader",
    "Module",
    "library_folder",
    "parse_expression",
    "parse_type",
    "with_imports",
]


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
        return _raising_errors(self.check(path))

    def load_text(self, text: str, name: str = "<string>") -> Module:
        return _raising_errors(self.check_text(text, name))

    def check(self, path: str | os.PathLike[str]) -> Module:
        self.implicit_modules()
        return self._load(Path(os.path.realpath(path)), os.fspath(path))

    def check_text(self, text: str, name: str = "<string>") -> Module:
        """Imports are looked for beside `name`, taken as a path, and then in the library."""
        self.implicit_modules()
        check_length(name, len(text))
        return self._check(Source(name, name, text), Path(name).parent, bundled=False)

    def axioms(self) -> Module:
        """The kernel's, without the prelude."""
        return _raising_errors(self._load(AXIOMS_FILE, str(AXIOMS_FILE)))

    def implicit_modules(self) -> tuple[Module, ...]:
        """The kernel's axioms and the prelude. Each is loaded with only what comes before it."""
        if self._implicit is None:
            self._implicit = ()
            try:
                for path in filter(Path.is_file, (AXIOMS_FILE, self.library / "prelude.nfl")):
                    self._implicit += (_raising_errors(self._load(path, str(path))),)
            except BaseException:
                self._implicit = None
                self._modules.clear()
                raise
        return self._implicit

    def _read(self, path: Path, shown: str) -> Source:
        return read_source(path, shown)

    def _exists(self, path: Path) -> bool:
        return os.path.lexists(path)

    def _load(self, path: Path, shown: str) -> Module:
        if path not in self._modules:
            self._loading.append(path)
            try:
                source = self._read(path, shown)
                self._modules[path] = self._check(source, path.parent, bundled=path.parent == self.library)
            finally:
                self._loading.pop()
        return self._modules[path]

    def _locate(self, file: str, folder: Path) -> Path | None:
        """The real path of the file that an import in this folder means."""
        found = next((where / file for where in (folder, self.library) if self._exists(where / file)), None)
        return found and Path(os.path.realpath(found))

    def _import(self, name: s.Name, source: Source, folder: Path) -> Module:
        file = f"{name.text}.nfl"
        path = self._locate(file, folder)
        if path is None:
            known = [path.stem for where in (folder, self.library) for path in where.glob("*.nfl")]
            message = f"there is no {file} beside this file or in the library"
            raise source.error(name, message, did_you_mean(name.text, known, as_hint=True))
        if path in self._loading:
            cycle = " imports ".join(p.stem for p in [*self._loading[self._loading.index(path) :], path])
            hides_library = path == self._loading[-1] and os.path.isfile(self.library / file)
            rename, move = "rename this file: it hides the library's", "move the shared names to a new file"
            raise source.error(name, f"an import cycle: {cycle}", rename if hides_library else move)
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

    def _check(self, source: Source, folder: Path, *, bundled: bool) -> Module:
        is_ours = (bundled or source.file == str(AXIOMS_FILE)) and self.library == library_folder().resolve()
        if is_ours and (saved := saved_modules.find(source)):
            with suppress(BadInput):
                below = self._below([self._import(name, source, folder) for name in saved.imports])
                if module := saved.module(source, below):
                    return module
        doc, nodes = parse_file(source)
        module = Module(source, doc=doc, bundled=bundled, implicit=with_imports(*self._implicit or ()))
        module.abbreviations = _abbreviations().names
        module.library_module_with = partial(_module_with, self.library)
        imported: dict[s.Name, Module] = {}
        for name in (name for node in nodes if isinstance(node, s.Import) for name in node.modules):
            try:
                imported[name] = self._import(name, source, folder)
                module.source_map.note(name, definition=Location(imported[name].file, 1))
            except BadInput as error:
                module.errors.append(error)
        _declare_all(module, nodes, imported, folder)
        module.errors.sort(key=lambda error: (error.place.line, error.place.column))
        if is_ours and not module.errors:
            saved_modules.save(module, list(imported), self._below(list(imported.values())))
        return module

    def _below(self, imported: list[Module]) -> list[Module]:
        """All that checking a module reads, besides its text."""
        return [_abbreviations(), *with_imports(*self._implicit or (), *imported), *imported]


@cache
def _abbreviations() -> Module:
    source = read_source(ABBREVIATIONS_FILE, str(ABBREVIATIONS_FILE))
    if (saved := saved_modules.find(source)) and (module := saved.module(source, [])):
        return module
    module = Module(source)
    module.abbreviations = module.names
    _declare_all(module, parse_file(source)[1], {}, ABBREVIATIONS_FILE.parent)
    saved_modules.save(_raising_errors(module), [], [])
    return module


def _declare_all(
    module: Module, nodes: list[s.Declaration | s.Unparsed], imported: dict[s.Name, Module], folder: Path
) -> None:
    below = with_imports(*module.implicit, *imported.values())
    module.height = 1 + max((other.height for other in below), default=-1)
    earlier = Earlier().then(*(it for other in below for it in other.statements))
    names = [node.name for node in nodes if not isinstance(node, s.Import | s.Unparsed)]
    module.places = {name.text: module.source.place(name) for name in reversed(names)}
    # The module that a failed import meant could declare any name, but hardly a built-in type's.
    is_in_doubt = cache(lambda name: name not in TYPE_NAMES or _module_with(folder, name) is not None)
    for position, node in enumerate(nodes):
        if isinstance(node, s.Unparsed):
            module.errors.append(node.error)
            module.names |= dict.fromkeys(node.may_declare)
            module.is_in_doubt = is_in_doubt if node.may_import else module.is_in_doubt
        elif isinstance(node, s.Import):
            found = [imported[name] for name in node.modules if name in imported]
            module.imports = list(dict.fromkeys([*module.imports, *found]))
            module.is_in_doubt = is_in_doubt if len(found) < len(node.modules) else module.is_in_doubt
        else:
            meaning = module.names[node.name.text] = _declared(module, node, position, earlier)
            earlier = earlier.then(meaning) if isinstance(meaning, Statement) else earlier


def _declared(
    module: Module,
    node: s.Alias | s.Definition | s.Statement,
    position: int,
    earlier: Earlier,
) -> Meaning | Statement | None:
    """What the declaration's name stands for; None after a mistake."""
    context, first = new_context(module), module.places[node.name.text]
    try:
        if first != module.source.place(node.name):
            message = f"`{node.name.text}` is already declared, on line {first.line}"
            raise context.error(node.name, message, "choose another name")
        if isinstance(node, s.Alias):
            return read_alias(context, node)
        module.trees[node.name.text] = node
        if isinstance(node, s.Statement):
            module.statements.append(read_statement(context, node, (module.height, position), earlier))
            return module.statements[-1]
        return read_definition(context, node)
    except DependsOnMistake:
        module.skipped.append(node.name)
    except BadInput as error:
        module.errors.append(error)
    return None


def _module_with(folder: Path, name: str) -> str | None:
    declaration = re.compile(rf"^(?:def|type|theorem|lemma|axiom) +{re.escape(name)}\b", re.MULTILINE)
    for path in sorted(folder.glob("*.nfl")):
        with suppress(InputError):
            if declaration.search(read_source(path, "").text):
                return path.stem
    return None


def _raising_errors(module: Module) -> Module:
    for broken in with_imports(module):
        if broken.errors:
            first = copy(broken.errors[0])
            first.further = tuple(error_messages(module)[1:])
            raise first
    return module


def parse_type(text: str, module: Module, types: Mapping[str, Type] = {}) -> Type:
    """One type, with its `Nat`, `Prob` and `Dist`. It sees `types`, and the module's aliases."""
    check_length("<type>", len(text))
    source = Source("<type>", "<type>", text)
    context = new_context(Module(source, module.imports, module.names))
    local: dict[str, Meaning] = {name: TypeName(type_) for name, type_ in types.items()}
    return read_type(context.within(local), parse_lone_expression(source))


def parse_expression(
    text: str,
    module: Module | None = None,
    *,
    names: Mapping[str, Meaning] = {},
    types: Mapping[str, Type] = {},
    expected: Type | None = None,
    guess: Type = UNKNOWN,
) -> Term:
    """One expression. It sees `names`, `types`, and all that a last line of the module would."""
    check_length("<expression>", len(text))
    source = Source("<expression>", "<expression>", text)
    scope = Module(source, module.imports, module.names) if module else Module(source)
    scope.abbreviations = _abbreviations().names
    local: dict[str, Meaning] = {**{name: TypeName(type_) for name, type_ in types.items()}, **names}
    node = parse_lone_expression(source)
    term = new_context(scope).within(local).line(node, None if expected is None else erase(expected), guess)
    check_integrals(source, node, term, complete=True)
    return term
