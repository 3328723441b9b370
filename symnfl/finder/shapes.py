"""Looks for a pattern among a formula's subterms, with the tactics' matcher."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symnfl.errors import InputError
from symnfl.finder.patterns import Pattern, read_pattern
from symnfl.frontend.names import Module
from symnfl.logic.build import TRUE
from symnfl.logic.signatures import BIG_OPERATORS, IllTyped
from symnfl.logic.terms import (
    Term,
    domain_of,
    instantiate,
    lam,
    make,
    open_lambda,
    subterms,
    transform,
    variable,
)
from symnfl.logic.types import BOOL, INT, REAL, Function, Seq
from symnfl.proof.kernel.normal import CLOSED
from symnfl.proof.tactics.matching import Binding, bare, is_unknown, matches

_FLIPPED = {"ge": "le", "gt": "lt"}


class Shape:
    def __init__(self, text: str, modules: Sequence[Module]) -> None:
        patterns = [read_pattern(text, modules, REAL)]
        if is_unknown(patterns[0].term):
            raise InputError(f"{text.strip()} matches everything; give some of a formula, as in exp(_ + _)")
        with suppress(InputError):
            patterns.append(read_pattern(text, modules, INT))
        self._patterns = [Pattern(_first_order(it.term, is_pattern=True), it.names) for it in patterns]
        self._head = _label(bare(patterns[0].term))
        self._labels = _labels(patterns[0].term)

    def occurrences(self, formula: Term) -> Iterator[tuple[bool, int]]:
        """For each match: whether it needs arithmetic, as `exp(-_)` does for `exp(x)`; and its depth."""
        seen, waiting = {formula}, [(formula, 0)]
        for term, depth in waiting:
            if _label(term) == self._head and self._matches(_first_order(term)):
                yield not self._labels <= _labels(term), depth
            inner = [open_lambda(term)[1]] if term.op == "lambda" else term.args
            is_transparent = term.op in ("and", "to_real", "lambda")
            waiting += [(part, depth + (not is_transparent)) for part in inner if part not in seen]
            seen.update(inner)

    def _matches(self, term: Term) -> bool:
        for pattern in self._patterns:
            with suppress(IllTyped):  # a type that must be finite was matched with an infinite one
                if any(_is_consistent(pattern, it) for it in matches(pattern.term, term, CLOSED)):
                    return True
        return False


def _label(term: Term) -> object:
    return (term.op, term.data) if term.op == "number" else _FLIPPED.get(term.op, term.op)


def _labels(term: Term) -> set[object]:
    return {_label(it) for it in subterms(term) if it.op in ("number", "add", "sub", "neg", "mul")}


def _is_consistent(pattern: Pattern, binding: Binding) -> bool:
    values = {(pattern.names.get(name, name), bare(value)) for name, value in binding.values}
    return len(values) == len(dict(values))


def _first_order(root: Term, *, is_pattern: bool = False, level: int = 0) -> Term:
    """With bound variables as constants and domains as sequences, so that a hole can take either."""

    def replaced(term: Term, _binders: int) -> Term | None:
        if term.op in BIG_OPERATORS:
            domain, keep, body = (_first_order(it, is_pattern=is_pattern, level=level) for it in term.args)
            if is_pattern and keep.args[0] is TRUE:
                any_filter = variable(f"?filter {term.fingerprint}", BOOL)
                keep = lam(variable("unused", domain_of(keep)), any_filter)
            return make(term.op, _as_entries(domain), keep, body)
        if term.op == "lambda":
            body = instantiate(term, variable(f"bound {level}", domain_of(term)))
            inner = _first_order(body, is_pattern=is_pattern, level=level + 1)
            return lam(variable("unused", domain_of(term)), inner)
        return None

    return transform(root, replaced)


def _as_entries(domain: Term) -> Term:
    if domain.op == "entries":
        return domain
    limits = make("list", *domain.args, type=Seq(INT))
    return make(
        "entries", make("apply", variable(domain.op, Function(Seq(INT), Seq(domain_of(domain)))), limits)
    )
