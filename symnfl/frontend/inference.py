"""Typing expressions that constrain each other, whatever their order."""

from collections.abc import Iterator, Sequence

from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import (
    UNKNOWN,
    convert,
    is_known,
    least_common,
    merge_guesses,
    same_shape,
    serves_as,
)
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import BadInput, NeedsContext
from symnfl.frontend.type_expressions import FINITE
from symnfl.logic.terms import Term, make
from symnfl.logic.types import (
    INT,
    REAL,
    Fin,
    Product,
    Seq,
    Type,
    TypeVariable,
    is_finite,
    parts,
    substitute_type,
    type_variables,
)


def follows_context(node: s.Expression) -> bool:
    """Whether it is best typed after its siblings."""
    match node:
        case s.Tuple(items):
            return any(follows_context(item) for item in items)
        case s.Conditional(then, _, otherwise):
            return follows_context(then) and follows_context(otherwise)
    return isinstance(node, s.Number | s.Lambda | s.List | s.Set | s.Table | s.Comprehension)


def siblings(context: Context, nodes: Sequence[s.Expression], guess: Type = UNKNOWN) -> list[Term]:
    """The expressions at their least common type, or at the guess if that serves."""
    terms: dict[int, Term] = {}
    order = sorted(range(len(nodes)), key=lambda i: follows_context(nodes[i]))
    tried: dict[int, Type] = {}
    failures: dict[int, BadInput] = {}
    shared = guess
    # The second round is for those that were read before a sibling said more.
    for i in order * 2:
        if i in tried and (tried[i] == shared or i in terms and serves_as(terms[i].type, shared)):
            continue
        tried[i] = shared
        try:
            terms[i] = context.read(nodes[i], shared)
            shared = merge_guesses(shared, terms[i].type)
        except NeedsContext as failure:
            failures[i] = failure
    for i in order:
        if i not in terms:
            raise failures[i]
    common = terms[order[0]].type
    for i in order:
        wider = least_common(common, terms[i].type)
        if wider is None:
            raise _nothing_in_common(context, nodes[order[0]], common, nodes[i], terms[i].type)
        common = wider
    if is_known(guess) and serves_as(common, guess):
        common = guess
    return [convert(terms[i], common) for i in range(len(nodes))]


def _nothing_in_common(
    context: Context, a: s.Expression, first: Type, b: s.Expression, second: Type
) -> BadInput:
    quote = context.source.quote
    mixed = any(t in (INT, REAL) for t in (first, second)) and any(
        isinstance(t, Fin | TypeVariable) for t in (first, second)
    )
    hint = "an element is not a number: `index(x)` gives its position" if mixed else ""
    return context.needs_context(b, f"{quote(a)} has type {first}, but {quote(b)} has type {second}", hint)


class TypeArguments:
    """Finds the type arguments of a definition or a cited statement from the values that it is given.

    No finite type serves as another, so any one occurrence of a type parameter settles it.
    """

    def __init__(self, context: Context, name: s.Name, parameters: tuple[TypeVariable, ...]) -> None:
        self.context, self.name = context, name
        self.found: dict[TypeVariable, Type] = dict.fromkeys(parameters, UNKNOWN)
        self._infinite: dict[TypeVariable, Type] = {}
        self._terms: dict[s.Expression, Term] = {}
        self._failures: dict[s.Expression, BadInput] = {}

    def guess(self, declared: Type) -> Type:
        return substitute_type(declared, self.found)

    def learn(self, declared: Type, actual: Type) -> None:
        if isinstance(declared, TypeVariable):
            if self.found.get(declared) == UNKNOWN and is_known(actual):
                (self.found if is_finite(actual) else self._infinite)[declared] = actual
        elif same_shape(declared, actual):
            for pair in zip(parts(declared), parts(actual), strict=True):
                self.learn(*pair)

    def solve(self, arguments: Sequence[tuple[s.Expression, Type]], result: Type, guess: Type) -> None:
        """Learn from the arguments that have a type of their own, then the expected result, then the rest."""
        leaves = [leaf for argument in arguments for leaf in _split(*argument)]
        tried: dict[s.Expression, Type] = {}

        def attempt(node: s.Expression, declared: Type) -> None:
            wanted = self.guess(declared)
            if is_known(wanted) or tried.get(node) == wanted:
                return
            tried[node] = wanted
            try:
                self._terms[node] = self.context.read(node, wanted)
                self._failures.pop(node, None)
                self.learn(declared, self._terms[node].type)
            except NeedsContext as failure:
                self._failures[node] = failure

        for node, declared in leaves:
            if not follows_context(node):
                attempt(node, declared)
        if UNKNOWN in self.found.values():
            infinite = dict(self._infinite)
            self.learn(result, guess)
            self._infinite = infinite
        before = None
        while before != self.found:
            before = dict(self.found)
            for node, declared in leaves:
                attempt(node, declared)

    def require(self, arguments: Sequence[tuple[s.Expression, Type]], others: Sequence[TypeVariable]) -> None:
        """Report a type parameter that is still open, among those of the arguments and the `others`."""
        context, name = self.context, self.name.text
        needed = list(others)
        for node, declared in (leaf for argument in arguments for leaf in _split(*argument)):
            wanted = self.guess(declared)
            if is_known(wanted):
                continue
            if node in self._failures:
                raise self._failures[node]
            needed += type_variables(declared)
            found = self._terms[node].type
            if not isinstance(declared, TypeVariable) and not same_shape(declared, found):
                raise context.mismatch(node, found, declared)
        for parameter in needed:
            if self.found[parameter] == UNKNOWN:
                message = f"nothing here gives the type {parameter} of `{name}`"
                hint = f"write it out: `{name}[{', '.join(map(str, self.found))}]`"
                if parameter in self._infinite:
                    message = (
                        f"the type {parameter} of `{name}` must be finite, not {self._infinite[parameter]}"
                    )
                    hint = f"{FINITE}; if numerals stand for elements, {hint}"
                if isinstance(self._infinite.get(parameter), Seq):
                    hint = "cite a lemma for a sample as `name(iid(D, n), ...)` or `name[sequences(X, n)]`"
                raise context.needs_context(self.name, message, hint)

    def argument(self, node: s.Expression, declared: Type) -> Term:
        wanted = self.guess(declared)
        if isinstance(node, s.Tuple) and _fits(node, declared):
            return make("tuple", *map(self.argument, node.items, parts(declared)))
        term = self._terms.get(node)
        if term is not None and serves_as(term.type, wanted):
            return convert(term, wanted)
        return self.context.check(node, wanted)


def _fits(node: s.Tuple, declared: Type) -> bool:
    return isinstance(declared, Product) and len(declared.items) == len(node.items)


def _split(node: s.Expression, declared: Type) -> Iterator[tuple[s.Expression, Type]]:
    if isinstance(node, s.Tuple) and _fits(node, declared):
        for pair in zip(node.items, parts(declared), strict=True):
            yield from _split(*pair)
    else:
        yield node, declared
