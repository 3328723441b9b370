"""Where a total comes from: the terms of its sum that are not 0, each with its factors."""

from collections.abc import Iterator
from itertools import islice

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Summands
from symnfl.counterexamples.side_conditions import applied, unfolded
from symnfl.counterexamples.valuation import Assignment, Bound, Valuation
from symnfl.logic.notation import bare
from symnfl.logic.terms import Term, domain_of

_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
_MOST_ROWS = 12
_MOST_FACTORS = 3
_LONGEST_CELL = 60
_WORK_PER_TERM = 500


def summands(valuation: Valuation, side: Term, bound: Bound) -> Summands | None:
    """`None` unless one side of a comparison comes from one sum, whose table is worth reading."""
    try:
        if not (found := _sum_within(valuation, side, bound)):
            return None
        total, opened = found
        terms = list(islice(_terms(valuation, opened, bound), _MOST_ROWS + 1))
        if not 1 < len(terms) <= _MOST_ROWS:
            return None
        body, _, at = terms[0]
        factors = _factors(body)
        columns = [*factors, body] if 1 < len(factors) <= _MOST_FACTORS else [body]
        titles = [*map(valuation.text, columns[:-1]), "product" if columns[1:] else valuation.text(body)]
        rows = [
            (*dict(at).values(), *(valuation.shown("", column, inner).row.brief for column in columns))
            for _, inner, at in terms
        ]
    except Undecided:
        return None
    head = (*dict(at), *titles)
    if any(len(cell) > _LONGEST_CELL for row in (head, *rows) for cell in row):
        return None
    return Summands(valuation.text(total), head, tuple(rows), valuation.shown("", total, bound).row.brief)


def _sum_within(valuation: Valuation, term: Term, bound: Bound) -> tuple[Term, Term] | None:
    """The one sum that the term is made of beside numerals: as it is written there, and unfolded."""
    opened = bare(unfolded(bare(term)))
    if opened.op == "mean" and valuation.value(opened.args[1], bound) == 1:
        opened = bare(opened.args[0])
    if opened.op == "sum":
        return term, opened
    varying = [arg for arg in opened.args if not _is_numeral(arg)] if opened.op in _ARITHMETIC else []
    return _sum_within(valuation, varying[0], bound) if len(varying) == 1 else None


def _is_numeral(term: Term) -> bool:
    term = bare(term)
    return term.op == "number" or term.op in _ARITHMETIC and all(map(_is_numeral, term.args))


def _factors(term: Term) -> list[Term]:
    return [it for part in bare(term).args for it in _factors(part)] if bare(term).op == "mul" else [term]


def _terms(valuation: Valuation, total: Term, bound: Bound) -> Iterator[tuple[Term, Bound, Assignment]]:
    """Those that are not 0, through all of the sum's `for`s."""
    _, keep, function = total.args
    for element in valuation.evaluator.domain(valuation.closed(total, bound)):
        valuation.evaluator.meter.spend(_WORK_PER_TERM)
        argument, inner, at = valuation.named(function.binder_name, domain_of(function), element, bound)
        body = applied(function, argument)
        if not valuation.value(applied(keep, argument), inner):
            continue
        if bare(body).op == "sum":
            for deeper, innermost, more in _terms(valuation, bare(body), inner):
                yield deeper, innermost, (*at, *more)
        elif valuation.value(body, inner) != 0:
            yield body, inner, at
