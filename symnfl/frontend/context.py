"""Where an expression stands, and the steps of bidirectional type inference that every form shares.

`read` takes a guess at the type, whose unknown parts are `UNKNOWN`; literals, lambdas, lists and tables
follow the guess, and whoever made it converts the result or reports the mismatch.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from symnfl import limits
from symnfl.errors import did_you_mean
from symnfl.frontend import syntax as s
from symnfl.frontend.annotations import Annotations
from symnfl.frontend.coercion import UNKNOWN, convert, serves_as
from symnfl.frontend.diagnostics import BadInput, NeedsContext, Source, Span
from symnfl.frontend.names import Meaning, Module
from symnfl.frontend.sizes import check_term_depth, check_term_size, check_type_size
from symnfl.frontend.suggestions import NAME_HINTS, ON_SETS, list_as_sequence
from symnfl.logic.declarations import Location
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Base, Fin, Function, Seq, Type, TypeVariable
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES


@dataclass
class _Readings:
    """Inference backtracks, which can take exponential time, so repeated readings are counted."""

    seen: set[s.Expression] = field(default_factory=set)
    retries: int = 0


@dataclass
class Context:
    source: Source
    module: Module
    elaborate: Callable[[Context, s.Expression, Type], Term]  # `expressions`, which imports this module
    annotations: Annotations
    local: dict[str, Meaning] = field(default_factory=dict)
    # Where each local name was bound. Keyed by its meaning too, it needs no scopes of its own.
    binders: dict[tuple[str, Meaning], Location] = field(default_factory=dict)
    readings: _Readings = field(default_factory=_Readings)

    def within(self, names: Mapping[str, Meaning]) -> Context:
        return replace(self, local={**self.local, **names})

    def meaning(self, name: s.Name) -> Meaning | None:
        if local := self.local.get(name.text):
            type_ = local.type if isinstance(local, Term) else None
            self.module.source_map.note(name, type_, self.binders.get((name.text, local)))
        return local or self.module.meaning(name)

    def note_binder(self, at: Span, name: str, meaning: Meaning) -> None:
        place = self.binders[name, meaning] = self.source.place(at)
        self.module.source_map.note(at, meaning.type if isinstance(meaning, Term) else None, place)

    def error(self, at: Span, message: str, hint: str = "") -> BadInput:
        return self.source.error(at, message, hint)

    def needs_context(self, at: Span, message: str, hint: str) -> BadInput:
        return self.source.error(at, message, hint, NeedsContext)

    def unknown(self, name: s.Name, *, is_type: bool = False) -> BadInput:
        text, module = name.text, self.module
        if text in module.visible(statements=True):
            return self.error(
                name, f"`{text}` is a statement, not a value", "a proof cites it with `use` or `by`"
            )
        if (later := module.places.get(text)) and later.line > self.source.place(name).line:
            hint = f"move its declaration, on line {later.line}, above this one"
            return self.error(name, f"`{text}` is used before it is declared", hint)
        known = (*self.local, *module.visible(statements=False), *TYPE_NAMES, *BUILTIN_USAGE)
        hint = NAME_HINTS.get(text, "")
        if not hint and (owner := module.library_module_with(text)):
            hint = f"the library has it: add `import {owner}`"
        if not hint and is_type and len(text) <= 2:
            hint = f"declare a type variable after the name, as in `conjecture name[{text}]`"
        hint = hint or did_you_mean(text, known, as_hint=True)
        return self.error(name, f"unknown {'type' if is_type else 'name'} `{text}`", hint)

    def line(self, node: s.Expression, wanted: Type | None = None, guess: Type = UNKNOWN) -> Term:
        """A whole line's expression."""
        self.readings = _Readings()
        term = self.read(node, guess) if wanted is None else self.check(node, wanted)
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
            hint = list_as_sequence(wanted)
        elif isinstance(found, Function) and not isinstance(wanted, Function):
            hint = f"it is a function: give it an argument of type {found.domain}"
            hint += f"; {ON_SETS}" if found.result == BOOL else ""
        return self.error(node, f"expected {wanted}, but {self.source.quote(node)} has type {found}", hint)

    def number(self, node: s.Expression) -> Term:
        """An Int or a Real."""
        return self.as_number(node, self.read(node))

    def as_number(self, node: s.Expression, term: Term) -> Term:
        if not isinstance(term.type, Base):
            raise self.mismatch(node, term.type, "a number")
        return make("indicator", term) if term.type == BOOL else term

    def read(self, node: s.Expression, guess: Type = UNKNOWN) -> Term:
        readings = self.readings
        if node in readings.seen:
            readings.retries += 1
            if readings.retries > limits.INFERENCE_RETRIES:
                hint = "give the lambdas their types, or split the line with `let`"
                raise self.error(node, "the types in this line are too hard to infer", hint)
        readings.seen.add(node)
        term = self.elaborate(self, node, guess)
        if not isinstance(term.type, Base):
            check_type_size(self.source, node, term.type)
        check_term_depth(self.source, node, term.depth)
        self.module.source_map.note(node, term.type)
        return term
