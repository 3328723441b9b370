"""Values laid out for people: short ones inline, distributions and learners as tables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import isfinite

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Row, Shown
from symnfl.counterexamples.simpler_values import Path, by_first_step
from symnfl.exact.evaluator import evaluate
from symnfl.exact.functions import decimal, tidied
from symnfl.exact.limits import evaluation_budget, metered
from symnfl.exact.provenance import WHOLE
from symnfl.exact.reals import ONE, ZERO, Symbolic, sign
from symnfl.exact.values import (
    Rule,
    Table,
    Value,
    cardinality,
    elements,
    has_at_most,
    is_listable,
    rows,
    sort_key,
    to_term,
)
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Type

MOST_ROWS = 32
_LONGEST_INLINE = 60
_ONLY_READ = "the entries that were read"


def written(value: Value, type_: Type) -> str:
    """An expression that has this value wherever its type is expected."""
    with metered(evaluation_budget()):
        return show(to_term(tidied(value) if isinstance(value, Symbolic) else value, type_))


def approximation(value: Value) -> str:
    """A few decimals, for a real that is hard to size up as it is written."""
    value = tidied(value) if isinstance(value, Symbolic) else value
    hard = isinstance(value, Symbolic) or isinstance(value, Fraction) and value.denominator > 1000
    text = decimal(value) if hard else ""
    # Rounding must not hide the very gap by which a claim fails.
    if re.fullmatch(r"-?[0-9]+(\.[0-9]{1,3})?", text) and isinstance(value, Fraction):
        gap = value - Fraction(text)
        if 0 < abs(gap) < abs(value) / 10**6:
            return f"{text} {'+' if gap > 0 else '-'} {decimal(abs(gap), 3)}"
    return text


def shown(name: str, value: Value, type_: Type, reads: set[Path] | None = None) -> Shown:
    """With `reads`, a function that was not read everywhere shows only where it was."""
    text = written(value, type_)
    if not (isinstance(value, Table) and value.literal_keys and isinstance(type_, Function)):
        return Shown(name, text, approximation(value), number=_number(value, type_))
    if _is_distribution(value, type_):
        return _distribution(name, text, value, type_)
    is_short = len(text) <= _LONGEST_INLINE
    is_list = is_short and isinstance(type_.domain, Fin) and not isinstance(type_.result, Function)
    if not is_list and reads is not None and (WHOLE,) not in reads:
        read = list(_read_rows(name, value, type_, reads))
        note = "" if _all_read(reads, type_, MOST_ROWS) else _ONLY_READ
        return _table(name, text, read, note) if read else Shown(name, text, note="never read")
    whole = has_at_most(type_.domain, MOST_ROWS)
    entries = [(key, value(key)) for key in elements(type_.domain)] if whole else rows(value, type_)
    listed = [_row(_call(name, key, type_.domain), entry, type_.result) for key, entry in entries]
    if is_short:
        return Shown(name, text, points=tuple(row for row in listed if whole and row.number is not None))
    return _table(name, text, listed, "" if whole else f"{written(value.default, type_.result)} elsewhere")


def is_rule(value: Value) -> bool:
    """Whether it is a function that is given by a formula, perhaps only after its first arguments."""
    return isinstance(value, Rule) or isinstance(value, Table) and any(map(is_rule, value.entries.values()))


def shown_rule(name: str, value: Value, type_: Type, reads: set[Path]) -> Shown:
    """A long formula is the solver's way to write a table, so it is shown as the entries that were read."""
    text = written(value, type_)
    if len(text) > _LONGEST_INLINE and isinstance(type_, Function) and (WHOLE,) not in reads:
        with suppress(Undecided):
            return _table(name, text, list(_applied_rows(name, to_term(value, type_), reads)), _ONLY_READ)
    return shown(name, value, type_)


def _applied_rows(label: str, term: Term, reads: set[Path]) -> Iterator[Row]:
    type_ = term.type
    if not isinstance(type_, Function) or not reads or (WHOLE,) in reads or is_listable(type_, 8):
        yield _row(label, evaluate(term), type_)
        return
    below, domain = by_first_step(reads), type_.domain
    for key in sorted(below, key=lambda key: sort_key(key, domain)):
        yield from _applied_rows(
            _call(label, key, domain), make("apply", term, to_term(key, domain)), below[key]
        )


def _table(name: str, text: str, listed: Sequence[Row], note: str) -> Shown:
    if len(listed) > MOST_ROWS:
        note = "; ".join(filter(None, [note, f"the first {MOST_ROWS} of {len(listed):,}"]))
    return Shown(name, text, rows=tuple(listed[:MOST_ROWS]), note=note)


def _call(function: str, key: Value, type_: Type) -> str:
    argument = written(key, type_)
    return function + (argument if isinstance(type_, Product) else f"({argument})")


def _row(label: str, value: Value, type_: Type) -> Row:
    return Row(label, written(value, type_), _number(value, type_), approximation(value))


def _number(value: Value, type_: Type) -> float | None:
    return as_float(value) if type_ in (INT, REAL) else None


def as_float(x: Value) -> float | None:
    try:
        number = float(decimal(x) if isinstance(x, Symbolic) else x)
    except (OverflowError, ValueError):
        return None
    return number if isfinite(number) else None


def _read_rows(label: str, table: Table, type_: Function, reads: set[Path]) -> Iterator[Row]:
    below = by_first_step(reads)
    for key in sorted(below, key=lambda key: sort_key(key, type_.domain)):
        call, entry, result = _call(label, key, type_.domain), table(key), type_.result
        if isinstance(entry, Table) and isinstance(result, Function) and not _all_read(below[key], result):
            yield from _read_rows(call, entry, result, below[key])
        else:
            yield _row(call, entry, result)


def _all_read(reads: set[Path], type_: Function, at_most: int = 8) -> bool:
    flat = not isinstance(type_.result, Function)
    return (WHOLE,) in reads or flat and has_at_most(type_.domain, min(len(reads), at_most))


def _is_distribution(table: Table, type_: Function) -> bool:
    if type_.result != REAL or not has_at_most(type_.domain, 1 << 62):
        return False
    weights = table.entries.values()
    try:
        return all(sign(w) >= 0 for w in weights) and sign(sum(weights, ZERO) - ONE) == 0
    except Undecided:
        return False


def _distribution(name: str, text: str, table: Table, type_: Function) -> Shown:
    domain = type_.domain
    whole = isinstance(domain, Fin) and domain.size <= 8 or domain == BOOL
    entries = [(key, table(key)) for key in elements(domain)] if whole else rows(table, type_)
    notes = ["0 elsewhere"] * (len(entries) < cardinality(domain))
    if len(entries) > MOST_ROWS:
        notes = [f"the {MOST_ROWS} heaviest of {len(entries):,} entries above 0"]
        entries = sorted(entries, key=lambda entry: -(as_float(entry[1]) or 0))[:MOST_ROWS]
    listed = tuple(_row(_call(name, key, domain), weight, REAL) for key, weight in entries)
    marginals, weights = tuple(_marginals(table, domain)), _weights(table, domain)
    return Shown(name, text, "", listed, True, marginals, "".join(notes), weights=weights)


def _weights(table: Table, domain: Type) -> tuple[Fraction, ...]:
    if has_at_most(domain, MOST_ROWS):
        weights = tuple(map(table, elements(domain)))
        return weights if all(isinstance(weight, Fraction) for weight in weights) else ()
    return ()


def _marginals(table: Table, domain: Type) -> Iterator[Row]:
    """Of each case of a prior over labellings, or of each component of a joint distribution."""
    if isinstance(domain, Function) and has_at_most(domain.domain, MOST_ROWS):
        keys = list(elements(domain.domain))
        coordinates = [(_call("f", key, domain.domain), domain.result) for key in keys]
        points = [([f(key) for key in keys], weight) for f, weight in table.entries.items()]
    elif isinstance(domain, Product):
        coordinates = [(f"x[{i}]", item) for i, item in enumerate(domain.items)]
        points = list(table.entries.items())
    else:
        return
    outcomes = [
        [True] if type_ == BOOL else has_at_most(type_, 8) and elements(type_) for _, type_ in coordinates
    ]
    if sum(len(list(each or ())) for each in outcomes) > MOST_ROWS:
        return
    for i, (label, type_) in enumerate(coordinates):
        for outcome in outcomes[i] or ():
            event = label if type_ == BOOL else f"{label} == {written(outcome, type_)}"
            yield _row(f"Pr[{event}]", sum((w for point, w in points if point[i] == outcome), ZERO), REAL)
