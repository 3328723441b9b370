"""The definitions beneath some terms, as the text of a file that stands alone."""

from collections.abc import Collection

from symnfl.counterexamples.side_conditions import applied
from symnfl.logic.printer import show
from symnfl.logic.terms import Definition, Term, make, reference, subterms, transform, unfold, variable
from symnfl.logic.types import Function, Product
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES


def unused(name: str, taken: set[str]) -> str:
    """A name like this one that is not yet taken, and now is."""
    while name in taken:
        name += "_"
    taken.add(name)
    return name


class Copier:
    def __init__(self, imported: Collection[Definition] = ()) -> None:
        """The `imported` definitions are left as they are."""
        self.definitions: list[str] = []
        self._copies = {definition: definition for definition in imported}
        # Nothing may hide a built-in or another file's definition, since here they share one file.
        self.taken = {*BUILTIN_USAGE, *TYPE_NAMES, *(definition.name for definition in imported)}

    def copied(self, term: Term) -> Term:
        def copy(t: Term, _binders: int) -> Term | None:
            is_declared = t.op == "def" and not t.data[0].is_abbreviation
            return reference(self._copy(t.data[0]), t.data[1]) if is_declared else None

        return transform(term, copy)

    def _copy(self, original: Definition) -> Definition:
        if original not in self._copies:
            body = self.copied(original.body)
            name = unused(original.name, self.taken)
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
            names = (unused(wish if isinstance(wish, str) else "x", used) for wish in hints)
            parameters = list(map(variable, names, types))
            head += f"({', '.join(f'{p.data[0]}: {p.type}' for p in parameters)})"
            body = applied(body, make("tuple", *parameters) if several else parameters[0])
        return f"def {head}: {body.type} =\n    {show(body)}"
