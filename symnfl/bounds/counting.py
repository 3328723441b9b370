"""n, r and the singletons of a table, with an account of how it was read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from symnfl.bounds.bulk import MOST_COLUMNS, count_in_bulk
from symnfl.bounds.identifiers import Suspicion, has_id_name, names_a_subject, suspicions
from symnfl.bounds.tally import Tally, View, count_dense, count_sparse
from symnfl.errors import InputError
from symnfl.tables import values
from symnfl.tables.columns import Columns, describe, ranges, roles
from symnfl.tables.formats import read_file
from symnfl.tables.frames import read_frame
from symnfl.tables.source import Source, open_source, scratch_folder
from symnfl.tables.table import Progress, ReadOptions, Table, excerpt, sample_size
from symnfl.tables.values import Kind, Meaning

FEWEST_BYTES_FOR_BULK = 4_000_000
_MOST_SUBJECTS = 3
_NEARLY_EQUAL = (
    "some texts differ only in letter case, spacing, a final period or the like; if they mean the same"
)
_ORDER = ("format", "encoding", "sheet", "separator", "quote", "decimal", "header", "skipped")


@dataclass(frozen=True)
class Counts:
    n: int
    r: int
    singletons: int | None = None  # the feature vectors that occur exactly once
    how: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Doubt:
    """Another way to read the table. Its r is worth telling when it is larger, or when `always`."""

    view: View
    message: str  # ends where the other r goes
    advice: str = ""
    always: bool = False


def count(
    data: object,
    label: Columns | None = None,
    ignore: Columns | None = None,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    progress: Progress = lambda share: None,
) -> Counts:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"--decimal: expected '.' or ',', not {options.decimal!r}")
    if options.skip is not None and options.skip < 0:
        raise InputError(f"--skip: expected a number of lines, not {options.skip}")
    with scratch_folder() as scratch:
        if not isinstance(data, str | os.PathLike):
            for option, value in vars(options).items():
                if option != "decimal" and value is not None:
                    raise InputError(f"{option} applies to files only")
            table = read_frame(data, label is not None)
            return _Job(table, None, options.decimal, scratch, progress).count(label, ignore)
        with open_source(data, scratch, progress) as source:
            table = read_file(source, options)
            return _Job(table, source, options.decimal, scratch, progress).count(label, ignore)


@dataclass(frozen=True)
class _Job:
    table: Table
    source: Source | None
    decimal: str | None
    scratch: Path
    progress: Progress

    def count(self, wanted_label: Columns | None, ignore: Columns | None) -> Counts:
        table, name = self.table, self.source.name if self.source else "the data"
        try:
            label, ignored = roles(table, wanted_label, ignore)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        omitted = {*label, *ignored}
        if len(omitted) >= table.width:
            raise InputError(f"{name}: no feature column is left; see --label and --ignore")
        tally = self._count_dense if table.sparse_rows is None else self._count_sparse
        (n, distinct, singletons), doubts = tally(omitted, ignored)
        if not n:
            raise InputError(f"{name}: has no rows")
        told = distinct[0]
        for doubt, other in zip(doubts, distinct[1:], strict=True):
            if doubt.always or (other < distinct[0] and other != told):
                table.warnings.append(f"{doubt.message}, r would be {n - other}{doubt.advice}")
                told = other
        how = {key: table.how[key] for key in _ORDER if key in table.how}
        how |= {"label": describe(table, label), "ignored": describe(table, ignored)}
        how["features"] = f"{table.width - len(omitted)} of {table.width} columns"
        return Counts(n, n - distinct[0], singletons, how, tuple(table.warnings))

    def _report(self, rows: int) -> None:
        height = self.table.height
        self.progress(rows / height if height else self.source.share_read if self.source else None)

    def _count_dense(self, omitted: set[int], ignored: list[int]) -> tuple[Tally, list[_Doubt]]:
        table = self.table
        sample = list(islice(table.rows, sample_size(table.width)))
        columns = {c: cells for c, cells in enumerate(zip(*sample, strict=True)) if c not in omitted}
        view, doubts = self._meanings(columns)
        doubts += _identifier_doubts(table, columns, view, ignored)
        is_large = self.source is not None and self.source.size >= FEWEST_BYTES_FOR_BULK
        # Comparing millions of distinct texts loosely would take far longer than the count.
        texts = [c for c in view if not is_large or len(set(columns[c])) < 0.95 * len(sample)]
        if loose := {c: replace(view[c], loose=True) for c in texts if view[c].kind is Kind.TEXT}:
            doubts.append(_Doubt(view | loose, _NEARLY_EQUAL))
        subjects = [c for c in (*view, *ignored) if names_a_subject(table.names.get(c, ""))][:_MOST_SUBJECTS]
        views = [view, *(doubt.view for doubt in doubts), *({c: Meaning(Kind.TEXT)} for c in subjects)]
        counts = None
        if is_large and table.batches and table.width <= MOST_COLUMNS:
            counts = count_in_bulk(table.batches(), views, self.scratch, self._report)
        rows = chain(sample, table.rows)
        n, distinct, singletons = counts or count_dense(table, rows, views, self.scratch, self._report)
        for c, ids in zip(subjects, distinct[len(doubts) + 1 :], strict=True):
            if 1 < ids < n:
                table.warnings.append(
                    f"several rows share an id: {describe(table, [c])} has {ids:,} values in {n:,} rows; "
                    "rows from one subject are not independent, which voids the bound"
                )
        return Tally(n, distinct[: len(doubts) + 1], singletons), doubts

    def _count_sparse(self, omitted: set[int], ignored: list[int]) -> tuple[Tally, list[_Doubt]]:
        table = self.table
        assert table.sparse_rows is not None
        sample = list(islice(table.sparse_rows, 500))
        suspects = {0, 1, *(c for c, name in table.names.items() if has_id_name(name))} - omitted
        columns = {
            c: [row.get(c, table.defaults.get(c, "0")) for row in sample]
            for c in sorted(suspects)
            if c < table.width
        }
        view = {c: Meaning(table.kinds.get(c, Kind.NUMBER)) for c in columns}
        doubts = _identifier_doubts(table, columns, view, ignored)
        omissions = [omitted, *(omitted | (view.keys() - doubt.view.keys()) for doubt in doubts)]
        rows = chain(sample, table.sparse_rows)
        return count_sparse(table, rows, omissions, self.scratch, self._report), doubts

    def _meanings(self, columns: Mapping[int, Sequence[str]]) -> tuple[dict[int, Meaning], list[_Doubt]]:
        """Each column's kind, and for numbers which mark is the decimal one."""
        table = self.table
        view = {c: Meaning(table.kinds.get(c) or values.kind_of(cells)) for c, cells in columns.items()}
        numeric = [c for c in columns if view[c].kind is Kind.NUMBER]
        with_commas = self.decimal is None and any("," in "".join(columns[c]) for c in numeric)
        evidence = {c: values.decimal_marks(columns[c]) for c in numeric} if with_commas else {}
        everywhere = set().union(*(marks for marks, _ in evidence.values()))
        undecided: dict[int, Meaning] = {}
        example = ""
        used = set()
        for c in numeric:
            marks, doubtful = evidence.get(c, ({self.decimal or "."}, None))
            # A column's own numbers speak first, then the other columns', then the format.
            marks = marks or everywhere or set(table.decimal or "")
            used |= marks or {","}
            view[c] = Meaning(Kind.NUMBER, values.other_mark(*marks) if len(marks) == 1 else "")
            if not marks and doubtful and "," in doubtful:
                undecided[c], example = Meaning(Kind.NUMBER, ","), doubtful
        if "," in used:
            table.how["decimal"] = "comma and point" if "." in used else "comma"
        if not undecided:
            return view, []
        message = f"the comma in {excerpt(example)} was read as a decimal mark; if it groups thousands"
        return view, [_Doubt(view | undecided, message, " (pass --decimal .)")]


def _identifier_doubts(
    table: Table, columns: Mapping[int, Sequence[str]], view: View, ignored: list[int]
) -> list[_Doubt]:
    levels = suspicions(columns, view, table.names)
    strong = [c for c, level in levels.items() if level is Suspicion.STRONG]
    suspects = [c for c, level in levels.items() if level is not Suspicion.NONE]

    def without(ids: list[int], always: bool) -> _Doubt:
        looks = "looks like an id or a row number" if len(ids) == 1 else "look like ids or row numbers"
        them = "it" if len(ids) == 1 else "them"
        message = f"{describe(table, ids)} {looks}, which would hide repeats; without {them}"
        advice = f" (pass --ignore {','.join(ranges(sorted([*ignored, *ids])))})"
        return _Doubt({c: meaning for c, meaning in view.items() if c not in ids}, message, advice, always)

    doubts = [without(strong, True)] if strong else []
    if len(suspects) > len(strong) and (len(suspects) < len(view) or table.sparse_rows is not None):
        doubts.append(without(suspects, False))
    return doubts
