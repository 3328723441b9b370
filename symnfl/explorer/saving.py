"""Counterexamples as a `.nfl` file that stands alone, and that `symnfl verify` confirms."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from symnfl.errors import InputError
from symnfl.exact.instances import Instance, Sized
from symnfl.explorer.copying import Copier, unused
from symnfl.explorer.results import described
from symnfl.files import check_output, write_atomically
from symnfl.frontend.loader import AXIOMS_FILE, Loader, Module, library_folder, with_imports
from symnfl.logic.build import TRUE, constraint
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term


def check_destination(path: Path, module: Module, *, overwrite: bool) -> None:
    """No output may replace a file that the module was read from, nor hide one that it imports."""
    modules = with_imports(module)
    inputs: list[str | Path] = [*(it.file for it in modules), AXIOMS_FILE, *library_folder().glob("*.nfl")]
    check_output(path, overwrite=overwrite, inputs=inputs)
    hiding = {Path(it.file).with_name(Path(used.file).name) for it in modules for used in it.imports}
    if os.path.realpath(path) in map(os.path.realpath, hiding):
        raise InputError(f"{path}: this would hide the {path.stem} that is imported; choose another name")


def save(path: Path, statement: Statement, instances: Sequence[Instance], *, overwrite: bool) -> None:
    write_if_it_loads(path, _as_source(statement, instances), overwrite=overwrite)


def write_if_it_loads(path: Path, text: str, *, overwrite: bool) -> None:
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


class _Writer(Copier):
    def __init__(self, statement: Statement) -> None:
        super().__init__()
        self._statement = statement
        self._lets: dict[tuple[str, Term], str] = {}
        self._names = {p.name: unused(p.name, self.taken) for p in statement.parameters}

    def case(self, instance: Instance, suffix: str) -> Iterator[str]:
        statement, sized = self._statement, Sized(self._statement, instance.sizes)
        names = {sized.variables[name]: new for name, new in self._names.items()}
        yield f"nontheorem {unused(f'{statement.name}_counterexample{suffix}', self.taken)}:"
        if instance.sizes:
            yield f'    """At {described(instance.sizes)}."""'
        for p in statement.parameters:
            value = show(self.copied(instance.values[p.name]))
            yield f"    let {self._names[p.name]}: {sized.type(p.declared)} = {value}"
        for name, term in statement.lets:
            copy = self.copied(sized.term(term))
            if copy.args and copy not in names:
                if (name, term) not in self._lets:
                    self._lets[name, term] = unused(name, self.taken)
                yield f"    let {self._lets[name, term]}: {copy.type} = {show(copy, names)}"
                names[copy] = self._lets[name, term]
        # A type on a `let` adds no fact, so what the parameters' types say is spelled out.
        typed = (constraint(sized.variables[p.name], sized.type(p.declared)) for p in statement.parameters)
        premises = [*(term for term in typed if term is not TRUE), *map(sized.term, statement.hypotheses)]
        yield from (f"    assume {show(self.copied(premise), names)}" for premise in premises)
        yield from (f"    show {show(self.copied(sized.term(claim)), names)}" for claim in statement.claims)
