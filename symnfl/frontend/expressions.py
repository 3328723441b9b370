"""Expressions to typed terms.

Inference is bidirectional. `read` takes a guess at the type, whose unknown parts are `UNKNOWN`; literals,
lambdas, lists and tables follow the guess, and whoever made it converts the result or reports the mismatch.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symnfl import limits
from symnfl.frontend import calls, generators, literals, operators
from symnfl.frontend import syntax as s
from symnfl.frontend.annotations import Annotations
from symnfl.frontend.coercion import UNKNOWN, convert, is_known, serves_as
from symnfl.frontend.diagnostics import BadInput, NeedsContext, Source, Spanned, did_you_mean
from symnfl.frontend.inference import siblings
from symnfl.frontend.names import Meaning, Namespace, Untyped
from symnfl.frontend.sizes import check_term_depth, check_term_size, check_type_size
from symnfl.frontend.suggestions import NAME_HINTS
from symnfl.frontend.type_expressions import read_type
from symnfl.logic.build import FALSE, TRUE, component, local_variable
from symnfl.logic.terms import Term, lam, make
from symnfl.logic.types import (
    BOOL,
    INT,
    REAL,
    Base,
    Fin,
    Function,
    Product,
    Seq,
    Type,
    TypeVariable,
    erase,
)
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES


@dataclass
class _Effort:
    """Guessing again can nest, so it is counted."""

    seen: set[s.Expression] = field(default_factory=set)
    retries: int = 0


@dataclass
class Context:
    """Where an expression stands: its text, the file's names and the local ones."""

    source: Source
    namespace: Namespace
    annotations: Annotations
    local: dict[str, Meaning] = field(default_factory=dict)
    effort: _Effort = field(default_factory=_Effort)

    def within(self, names: Mapping[str, Meaning]) -> Context:
        return replace(self, local={**self.local, **names})

    def meaning(self, name: s.Name) -> Meaning | None:
        return self.local.get(name.text) or self.namespace.meaning(name, self.source)

    def error(self, at: Spanned, message: str, hint: str = "") -> BadInput:
        return self.source.error(at, message, hint)

    def needs_context(self, at: Spanned, message: str, hint: str) -> BadInput:
        return self.source.error(at, message, hint, NeedsContext)

    def unknown(self, name: s.Name, *, is_type: bool = False) -> BadInput:
        text, namespace = name.text, self.namespace
        if text in namespace.visible(statements=True):
            return self.error(
                name, f"`{text}` is a statement, not a value", "a proof cites it with `use` or `by`"
            )
        if namespace.lines.get(text, 0) > self.source.place(name).line:
            hint = f"move its declaration, on line {namespace.lines[text]}, above this one"
            return self.error(name, f"`{text}` is used before it is declared", hint)
        known = (*self.local, *namespace.visible(statements=False), *TYPE_NAMES, *BUILTIN_USAGE)
        hint = NAME_HINTS.get(text, "")
        if not hint and (module := namespace.library_module_with(text)):
            hint = f"the library has it: add `import {module}`"
        if not hint and is_type and len(text) <= 2:
            hint = f"declare a type variable after the name, as in `conjecture name[{text}]`"
        hint = hint or did_you_mean(text, known)
        return self.error(name, f"unknown {'type' if is_type else 'name'} `{text}`", hint)

    def line(self, node: s.Expression, wanted: Type | None = None) -> Term:
        """A whole line's expression."""
        self.effort = _Effort()
        term = self.read(node) if wanted is None else self.check(node, wanted)
        check_term_size(self.source, node, term)
        return term

    def check(self, node: s.Expression, wanted: Type) -> Term:
        return self.convert(node, self.read(node, wanted), wanted)

    def convert(self, node: s.Expression, term: Term, wanted: Type) -> Term:
        if term.type != wanted and not serves_as(term.type, wanted):
            raise self.mismatch(node, term.type, wanted)
        return convert(term, wanted)

    def mismatch(self, node: s.Expression, found: Type, wanted: Type | str) -> BadInput:
        hint = ""
        is_number = wanted in (INT, REAL, "a number")
        if wanted == BOOL and found in (INT, REAL):
            hint = "a number is not a truth value: compare it, as in `x != 0`"
        elif wanted == INT and found == REAL:
            hint = "`/` and most powers give a Real: use `//`, `floor(x)` or `ceil(x)`"
        elif is_number and isinstance(found, Fin | TypeVariable):
            hint = "an element is not a number: `index(x)` gives its position"
        elif isinstance(wanted, TypeVariable) and found == INT:
            hint = "numerals name the elements of a `Fin[n]` only; `index(x)` gives an element's position"
        elif isinstance(found, Function) and isinstance(found.domain, Fin) and isinstance(wanted, Seq):
            hint = f"a list is a sequence only where one is expected: write `let s: {wanted} = [...]`"
        elif isinstance(found, Function) and not isinstance(wanted, Function):
            hint = f"it is a function: give it an argument of type {found.domain}"
        return self.error(node, f"expected {wanted}, but {self.source.quote(node)} has type {found}", hint)

    def number(self, node: s.Expression) -> Term:
        """An Int or a Real."""
        return self.as_number(node, self.read(node))

    def as_number(self, node: s.Expression, term: Term) -> Term:
        if not isinstance(term.type, Base):
            raise self.mismatch(node, term.type, "a number")
        return make("indicator", term) if term.type == BOOL else term

    def read(self, node: s.Expression, guess: Type = UNKNOWN) -> Term:
        effort = self.effort
        if node in effort.seen:
            effort.retries += 1
            if effort.retries > limits.INFERENCE_RETRIES:
                hint = "give the lambdas their types, or split the line with `let`"
                raise self.error(node, "the types in this line are too hard to infer", hint)
        effort.seen.add(node)
        term = self._read(node, guess)
        if not isinstance(term.type, Base):
            check_type_size(self.source, node, term.type)
        check_term_depth(self.source, node, term.depth)
        return term

    def _read(self, node: s.Expression, guess: Type) -> Term:
        match node:
            case s.Name() | s.Call() | s.Index():
                return calls.read(self, node, guess)
            case s.Binary():
                return operators.binary(self, node, guess)
            case s.Number():
                return literals.numeral(self, node, guess)
            case s.Comparison():
                return operators.comparison(self, node)
            case s.Reduction():
                return generators.reduce(self, node)
            case s.Unary():
                return operators.unary(self, node)
            case s.Truth(value):
                return TRUE if value else FALSE
            case s.Lambda():
                return self._lambda(node, guess)
            case s.Conditional(then, condition, otherwise):
                test = self.check(condition, BOOL)
                return make("if", test, *siblings(self, [then, otherwise], guess))
            case s.Tuple(items):
                guesses = _component_types(guess, len(items))
                return make("tuple", *[self.read(item, guesses[i]) for i, item in enumerate(items)])
            case s.List():
                return literals.list_(self, node, guess)
            case s.Table():
                return literals.table(self, node, guess)
            case s.Comprehension():
                return generators.comprehension(self, node, guess)
            case s.Annotated(value, annotation):
                declared = read_type(self, annotation)
                term = self.check(value, erase(declared))
                self.annotations.declare(value, term, declared)
                return term
        raise AssertionError(node)

    def _lambda(self, node: s.Lambda, guess: Type) -> Term:
        expected = guess if isinstance(guess, Function) else Function(UNKNOWN, UNKNOWN)
        declared = self.pattern_type(node.pattern, expected.domain)
        domain = erase(declared)
        if not is_known(domain):
            if guess not in (UNKNOWN, expected):
                raise self.needs_context(node, f"expected {guess}, but found a function", "")
            domain = self._domain_from_body(node, domain, expected.result)
        if not is_known(domain):
            hint = "give it a type, as in `lambda (x: X): ...`"
            raise self.needs_context(node.pattern, "nothing here gives the type of this argument", hint)
        var = local_variable("x", domain)
        body = self.within(self.bind(node.pattern, var)).read(node.body, expected.result)
        function = lam(var, body, generators.pattern_names(node.pattern))
        result = self.annotations.functions.get(body, body.type)
        self.annotations.declare(node, function, Function(declared if is_known(declared) else domain, result))
        return function

    def _domain_from_body(self, node: s.Lambda, domain: Type, result: Type) -> Type:
        """`lambda x: D(x) > 0` takes what D takes."""
        target = node.pattern.target
        names = [target] if isinstance(target, str) else [part.target for part in target]
        types = [domain] if isinstance(target, str) else list(_component_types(domain, len(target)))
        while all(isinstance(name, str) for name in names) and not all(map(is_known, types)):
            meanings = [local_variable("x", t) if is_known(t) else Untyped() for t in types]
            with suppress(NeedsContext):
                self.within(dict(zip(map(str, names), meanings, strict=True))).read(node.body, result)
            found = [m.type if isinstance(m, Term) else m.found or types[i] for i, m in enumerate(meanings)]
            if found == types:
                break
            types = found
        return types[0] if isinstance(target, str) else Product(tuple(types))

    def pattern_type(self, pattern: s.Pattern, guess: Type) -> Type:
        if pattern.annotation:
            return read_type(self, pattern.annotation)
        if isinstance(pattern.target, str):
            return guess
        guesses = _component_types(guess, len(pattern.target))
        found = Product(tuple([self.pattern_type(p, guesses[i]) for i, p in enumerate(pattern.target)]))
        return found if is_known(found) or not is_known(guess) else guess

    def bind(self, pattern: s.Pattern, value: Term) -> dict[str, Term]:
        """What each name of a pattern stands for."""
        names: dict[str, Term] = {}
        for leaf, name, part in self._leaves(pattern, value):
            if name in names:
                raise self.error(leaf, f"`{name}` is declared twice", "rename one of them")
            if name != "_":
                names[name] = part
        return names

    def _leaves(self, pattern: s.Pattern, value: Term) -> Iterator[tuple[s.Pattern, str, Term]]:
        if pattern.annotation:
            declared = read_type(self, pattern.annotation)
            if erase(declared) != value.type:
                raise self.error(pattern, f"this has type {value.type}, not the one written")
            self.annotations.declare(pattern, value, declared)
        if isinstance(pattern.target, str):
            yield pattern, pattern.target, value
            return
        if not isinstance(value.type, Product) or len(value.type.items) != len(pattern.target):
            hint = (
                "write `lambda x: lambda y: ...` for `A -> B -> C`, and `for x in A for y in B` for two types"
            )
            message = f"a value of type {value.type} cannot be split into {len(pattern.target)} parts"
            raise self.error(pattern, message, "" if isinstance(value.type, Product) else hint)
        for i, part in enumerate(pattern.target):
            yield from self._leaves(part, component(value, i))

    def let(self, node: s.Let) -> dict[str, Term]:
        declared = (
            read_type(self, node.annotation) if node.annotation else self.pattern_type(node.pattern, UNKNOWN)
        )
        value = self.line(node.value, erase(declared) if is_known(declared) else None)
        names = self.bind(node.pattern, value)
        if node.annotation:
            self.annotations.declare(node.pattern if len(names) == 1 else node.value, value, declared)
        return names


def _component_types(guess: Type, length: int) -> tuple[Type, ...]:
    return guess.items if isinstance(guess, Product) and len(guess.items) == length else (UNKNOWN,) * length
