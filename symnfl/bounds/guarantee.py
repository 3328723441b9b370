"""`symnfl.bound`: the guarantee for a data set."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from symnfl import arguments
from symnfl.bounds.counting import Counts, count
from symnfl.bounds.good_turing import good_turing_bound
from symnfl.bounds.numbers import Real, exact, round_up, strictly_inside_unit, whole
from symnfl.bounds.paper import closed_form_bound, paper_bound
from symnfl.bounds.sharp import sharp_bound
from symnfl.errors import InputError
from symnfl.tables.table import ReadOptions

# The registry entries that prove each figure. They are only cited: nothing here depends on them.
PROVED_BY = {
    "sharp": ("sharp_bound", "lemma1a"),
    "paper": ("theorem1", "corollary1"),
    "closed_form": ("theorem2",),
    "good_turing": ("good_turing_bound", "lemma1a"),
    "ots_error": ("lemma1a", "lemma1b"),
}


@dataclass(frozen=True)
class Bound:
    """For i.i.d. rows, each figure bounds |Eots − Eiid| for all hypotheses, with probability ≥ 1 − delta."""

    n: int
    r: int
    delta: float
    sharp: float
    paper: float
    closed_form: float
    read: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    warnings: tuple[str, ...] = field(default=(), repr=False, compare=False)
    # Both are None when only n and r were given, and the bounds of equal n, r and delta stay equal.
    singletons: int | None = field(default=None, compare=False)
    good_turing: float | None = field(default=None, compare=False)

    def ots_error(self, iid_error: Real) -> float:
        """A bound on the error on unseen cases, from one on the usual error. The two risks add."""
        return min(ots_errors(self.sharp, iid_error))

    def as_json(self) -> dict[str, object]:
        keys = ("n", "r", "singletons", "delta", "sharp", "paper", "closed_form", "good_turing")
        figures = {key: getattr(self, key) for key in keys}
        return {"schema": 1, **figures, "read": dict(self.read), "warnings": list(self.warnings)}


def checked_error(iid_error: Real) -> Fraction:
    error = exact(iid_error, "the i.i.d. error")
    if not 0 <= error <= 1:
        raise InputError(f"the i.i.d. error must lie between 0 and 1, such as 0.1, not {iid_error}")
    return error


def ots_errors(coverage: float, iid_error: Real) -> tuple[float, float]:
    """Lemma 1a's E + p and Lemma 1b's E / (1 − p). Both follow from one event, so the smaller may be used."""
    error, p, one = checked_error(iid_error), exact(coverage, "coverage"), Fraction(1)
    return round_up(min(error + p, one)), round_up(min(error / (1 - p), one) if p < 1 else one)


def bound_for(counts: Counts, delta: Real) -> Bound:
    n, r, singletons = counts.n, counts.r, counts.singletons
    good_turing = None if singletons is None else good_turing_bound(n, r, singletons, delta)
    figures = sharp_bound(n, r, delta), paper_bound(n, r, delta), closed_form_bound(n, r, delta)
    risk = float(exact(delta, "delta"))
    return Bound(n, r, risk, *figures, counts.how, counts.warnings, singletons, good_turing)


def bound(
    data: object = None,
    *,
    label: str | int | Iterable[str | int] | None = None,
    ignore: str | int | Iterable[str | int] | None = None,
    delta: Real = 0.05,
    n: int | None = None,
    r: int | None = None,
    singletons: int | None = None,
    format: str | None = None,
    separator: str | None = None,
    quote: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Bound:
    """The guarantee for a path, a numpy array, a pandas or polars frame, or for `n` and `r` alone.

    With `n` and `r`, `singletons` is the number of rows that occur once, for the Good-Turing bound.
    Columns go by name, by number from 1, or as on the command line ("2-4,id"). The label is the last
    column unless told; pass `label="none"` for features alone. The arguments from `format` on
    override the guesses about a file. Doubts about the data are raised as Python warnings.

    >>> bound(n=5000, r=0).sharp
    0.00147531
    """
    strictly_inside_unit(delta, "delta")
    options = ReadOptions(
        arguments.optional_text(format, "format"),
        arguments.optional_text(separator, "separator"),
        arguments.optional_text(quote, "quote"),
        None if header is None else arguments.flag(header, "header"),
        None if skip is None else arguments.integer(skip, "skip"),
        arguments.optional_text(decimal, "decimal"),
        arguments.optional_text(encoding, "encoding"),
        sheet if isinstance(sheet, str | None) else arguments.integer(sheet, "sheet"),
    )
    if isinstance(data, str | os.PathLike):
        data = arguments.path(data, "data")
    if data is None:
        if n is None or r is None or label is not None or ignore is not None or options != ReadOptions():
            raise InputError("give either data, or just n and r")
        once = None if singletons is None else whole(singletons, "singletons")
        return bound_for(Counts(whole(n, "n"), whole(r, "r"), once), delta)
    if n is not None or r is not None or singletons is not None:
        raise InputError("give either data, or n and r (and perhaps singletons), but not both")
    result = bound_for(count(data, arguments.plain(label), arguments.plain(ignore), options), delta)
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return result
