"""Names for content: equal exactly when all that an engine can read is equal."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import lru_cache

from symnfl.logic.declarations import Location, Statement
from symnfl.logic.terms import Definition, Term
from symnfl.registry.cache import digest
from symnfl.registry.serialize import bottom_up

# Any other field of a statement counts, so one that is added later can only cost time.
_NOT_MATHEMATICS = frozenset(
    {
        "doc",
        "source",
        "text",
        "place",
        "rank",
        "proof",
        "auto_lemmas",
        "background",
        "annotations",
        "cautions",
    }
)


@lru_cache(maxsize=1 << 12)
def _spelling(type_: object) -> str:
    return repr(type_)  # `str` would confuse Bool with a type variable of that name


class Digests:
    """Remembers the terms that it has seen, so that a run digests each once."""

    def __init__(self) -> None:
        self._terms: dict[Term, str] = {}
        self._claims: dict[Statement, str] = {}
        self._lemmas: dict[Statement, str] = {}

    def claim(self, statement: Statement) -> str:
        """What the statement says, with every definition beneath it."""
        if statement not in self._claims:
            names = [field.name for field in fields(statement) if field.name not in _NOT_MATHEMATICS]
            self._claims[statement] = digest(*(self.of(getattr(statement, name)) for name in names))
        return self._claims[statement]

    def proof(self, statement: Statement) -> str:
        """Its claim, its proof, and the claims of all that the proof may use. Moving it changes nothing."""
        return self.of(
            (statement, statement.proof, statement.auto_lemmas, statement.background), statement.place.line
        )

    def of(self, value: object, first_line: int = 0) -> str:
        match value:
            case Term():
                return self._term(value)
            case Statement():
                if value not in self._lemmas:
                    self._lemmas[value] = digest(value.key, self.claim(value))
                return self._lemmas[value]
            case Definition():
                return self.of((value.name, value.type_parameters, value.body))
            case Location():
                return f"line {value.line - first_line}:{value.column}"
            case Fraction():
                return f"{value.numerator:x}/{value.denominator:x}"
            case tuple() | list():
                return digest("tuple", *(self.of(part, first_line) for part in value))
            case frozenset():
                return digest("set", *sorted(map(self.of, value)))
            case dict():
                return digest("dict", self.of(list(value.items())))
            case str() | int() | None:
                return repr(value)
        if is_dataclass(value):
            parts = (self.of(getattr(value, field.name), first_line) for field in fields(value))
            return digest(type(value).__name__, *parts)
        raise TypeError(f"no digest for a {type(value).__name__}")

    def _term(self, root: Term) -> str:
        known = self._terms
        for term in bottom_up(root, known):
            label = (term.op, _spelling(term.type), repr(term.binder_name), self.of(term.data))
            known[term] = digest(*label, *(known[arg] for arg in term.args))
        return known[root]
