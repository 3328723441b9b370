"""Counterexamples as a `.nfl` file that stands alone, and that `symnfl verify` confirms."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from symnfl.counterexamples.side_conditions import applied
from symnfl.errors import InputError
from symnfl.exact.instances import Instance, Sized
from symnfl.explorer.results import described
from symnfl.files import check_output, write_atomically
from symnfl.frontend.loader import AXIOMS_FILE, Loader, Module, library_folder, with_imports
from symnfl.logic.build import TRUE, constraint
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Definition, Term, make, reference, subterms, transform, unfold, variable
from symnfl.logic.types import Function, Product
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES


def check_destination(path: Path, module: Module, *, overwrite: bool) -> None:
    """No output may replace a file that the module was read from, nor hide one that it imports."""
    modules = with_imports(module)
    inputs: list[str | Path] = [*(it.file for it in modules), AXIOMS_FILE, *library_folder().glob("*.nfl")]
    check_output(path, overwrite=overwrite, inputs=inputs)
    hiding = {Path(it.file).with_name(Path(used.file).name) for it in modules for used in it.imports}
    if os.path.realpath(path) in map(os.path.realpath, hiding):
        raise InputError(f"{path}: this would hide the {path.stem} that is imported; choose another name")


def save(path: Path, statement: Statement, instances: Sequence[Instance], *, overwrite: bool) -> None:
    text = _as_source(statement, instances)
    try:
        Loader().load_text(text, str(path))
    except InputError as error:
        raise InputError(f"{path}: not written, because its text would not load:\n{error}") from None
    write_atomically(path, text, overwrite=overwrite)


def _as_source(statement: Statement, instances: Sequence[Instance]) -> str:
    """The definitions are copied, so that the file can be moved, and outlives changes to the original."""
    writer = _Writer(statement)
    numbers = [f"_{k}" for k in range(1, len(instances) + 1)] if len(instances) > 1 else [""]
    cases = ["\n".join(writer.case(instance, n)) for instance, n in zip(instances, numbers, strict=True)]
    heading = f'"""Where {statement.name} fails. `symnfl verify` confirms a nontheorem by refuting it."""'
    return "\n\n".join([heading, *writer.definitions, *cases]) + "\n"


def _unused(name: str, taken: set[str]) -> str:
    """A name like this one that is not yet taken, and now is."""
    while name in taken:
        name += "_"
    taken.add(name)
    return name


class _Writer:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self.definitions: list[str] = []
        self._copies: dict[Definition, Definition] = {}
        self._lets: dict[tuple[str, Term], str] = {}
        # Nothing may hide a built-in or another file's definition, since here they share one file.
        self._taken = {*BUILTIN_USAGE, *TYPE_NAMES}
        self._names = {p.name: _unused(p.name, self._taken) for p in statement.parameters}

    def _copied(self, term: Term) -> Term:
        def copy(t: Term, _binders: int) -> Term | None:
            is_declared = t.op == "def" and not t.data[0].is_abbreviation
            return reference(self._copy(t.data[0]), t.data[1]) if is_declared else None

        return transform(term, copy)

    def _copy(self, original: Definition) -> Definition:
        if original not in self._copies:
            body = self._copied(original.body)
            name = _unused(original.name, self._taken)
            copy = self._copies[original] = Definition(name, original.type_parameters, body)
            self.definitions.append(self._declaration(copy))
        return self._copies[original]

    def _declaration(self, definition: Definition) -> str:
        body = unfold(reference(definition, definition.type_parameters))
        head = definition.name
        if definition.type_parameters:
            head += f"[{', '.join(map(str, definition.type_parameters))}]"
        if body.op == "lambda":
            assert isinstance(body.type, Function)
            domain, hint = body.type.domain, body.binder_name
            several = isinstance(domain, Product) and (definition.recursive or isinstance(hint, tuple))
            types = domain.items if isinstance(domain, Product) and several else (domain,)
            hints = hint if isinstance(hint, tuple) and len(hint) == len(types) else (hint,) * len(types)
            used = {*BUILTIN_USAGE, *TYPE_NAMES, *map(str, definition.type_parameters)}
            used |= {t.data[0].name for t in subterms(body) if t.op == "def"}
            names = (_unused(wish if isinstance(wish, str) else "x", used) for wish in hints)
            parameters = list(map(variable, names, types))
            head += f"({', '.join(f'{p.data[0]}: {p.type}' for p in parameters)})"
            body = applied(body, make("tuple", *parameters) if several else parameters[0])
        return f"def {head}: {body.type} =\n    {show(body)}"

    def case(self, instance: Instance, suffix: str) -> Iterator[str]:
        statement, sized = self._statement, Sized(self._statement, instance.sizes)
        names = {sized.variables[name]: new for name, new in self._names.items()}
        yield f"nontheorem {_unused(f'{statement.name}_counterexample{suffix}', self._taken)}:"
        if instance.sizes:
            yield f'    """At {described(instance.sizes)}."""'
        for p in statement.parameters:
            value = show(self._copied(instance.values[p.name]))
            yield f"    let {self._names[p.name]}: {sized.type(p.declared)} = {value}"
        for name, term in statement.lets:
            copy = self._copied(sized.term(term))
            if copy.args and copy not in names:
                if (name, term) not in self._lets:
                    self._lets[name, term] = _unused(name, self._taken)
                yield f"    let {self._lets[name, term]}: {copy.type} = {show(copy, names)}"
                names[copy] = self._lets[name, term]
        # A type on a `let` adds no fact, so what the parameters' types say is spelled out.
        typed = (constraint(sized.variables[p.name], sized.type(p.declared)) for p in statement.parameters)
        premises = [*(term for term in typed if term is not TRUE), *map(sized.term, statement.hypotheses)]
        yield from (f"    assume {show(self._copied(premise), names)}" for premise in premises)
        yield from (f"    show {show(self._copied(sized.term(claim)), names)}" for claim in statement.claims)
