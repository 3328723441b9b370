"""n and r for a table, with an account of how it was read."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from symnfl.bounds.data import values
from symnfl.bounds.data.bulk import count_in_bulk, suits_bulk
from symnfl.bounds.data.columns import Columns, describe, ranges, select
from symnfl.bounds.data.formats import read_file
from symnfl.bounds.data.frames import read_frame
from symnfl.bounds.data.identifiers import Suspicion, has_id_name, suspicions
from symnfl.bounds.data.source import open_source
from symnfl.bounds.data.table import Progress, ReadOptions, Table, excerpt, sample_size
from symnfl.bounds.data.tally import View, count_dense, count_sparse
from symnfl.bounds.data.values import Kind, Meaning
from symnfl.errors import InputError

FEWEST_BYTES_FOR_BULK = 4_000_000
_LABEL_NAME = re.compile(r"class|label|target|outcome", re.IGNORECASE)
_NEARLY_EQUAL = (
    "some texts differ only in letter case, spacing, a final period or the like; if they mean the same"
)
_ORDER = ("format", "encoding", "sheet", "separator", "quote", "decimal", "header", "skipped")


@dataclass(frozen=True)
class Counts:
    n: int
    r: int
    how: Mapping[str, str]
    warnings: tuple[str, ...]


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
    with TemporaryDirectory(prefix="symnfl-") as folder:
        job = _Job(label, ignore, options.decimal, Path(folder), progress)
        if not isinstance(data, str | os.PathLike):
            for option in fields(options):
                if option.name != "decimal" and getattr(options, option.name) is not None:
                    raise InputError(f"{option.name} applies to files only")
            return job.count("the data", read_frame(data), large=False)
        with open_source(os.fsdecode(data), job.scratch, progress) as source:
            large = source.size >= FEWEST_BYTES_FOR_BULK
            return job.count(source.name, read_file(source, options), large)


@dataclass(frozen=True)
class _Job:
    label: Columns | None
    ignore: Columns | None
    decimal: str | None
    scratch: Path
    progress: Progress

    def count(self, name: str, table: Table, large: bool) -> Counts:
        try:
            label, ignored = self._roles(table)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        omitted = {*label, *ignored}
        if len(omitted) == table.width:
            raise InputError(f"{name}: no feature column is left; see --label and --ignore")
        if table.sparse_rows is None:
            n, distinct, doubts = self._count_dense(table, omitted, ignored, large)
        else:
            n, distinct, doubts = self._count_sparse(table, omitted, ignored)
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
        return Counts(n, n - distinct[0], how, tuple(table.warnings))

    def _roles(self, table: Table) -> tuple[list[int], list[int]]:
        ignored = set(table.unused)
        if self.ignore is not None:
            chosen = select(table, self.ignore, "--ignore")
            # Only the word "none" brings back the columns that the format leaves out.
            ignored = set() if not chosen and "none" in str(self.ignore).lower() else ignored | set(chosen)
        if self.label is not None:
            label = select(table, self.label, "--label")
        elif table.width - len(table.unused) == 1:
            label = []
        else:
            label = sorted(table.label or [table.width - 1])
            likely = [
                c for c, name in table.names.items() if _LABEL_NAME.fullmatch(name) and c not in ignored
            ]
            if likely and not set(likely) & set(label):
                table.warnings.append(
                    f"{describe(table, likely[:1])} is named like a label, but counts as a feature; "
                    f"if it is the label, pass --label {likely[0] + 1}"
                )
        return label, sorted(ignored - set(label))

    def _count_dense(
        self, table: Table, omitted: set[int], ignored: list[int], large: bool
    ) -> tuple[int, list[int], list[_Doubt]]:
        sample = list(islice(table.rows, sample_size(table.width)))
        columns = {c: cells for c, cells in enumerate(zip(*sample, strict=True)) if c not in omitted}
        view, doubts = self._meanings(table, columns)
        doubts += _identifier_doubts(table, columns, view, ignored)
        if loose := {
            c: replace(meaning, loose=True) for c, meaning in view.items() if meaning.kind is Kind.TEXT
        }:
            doubts.append(_Doubt(view | loose, _NEARLY_EQUAL))
        views = [view, *(doubt.view for doubt in doubts)]
        scan = table.scan() if large and suits_bulk(views) else None
        if scan and (counts := count_in_bulk(scan, sample, views, self.scratch, self.progress)):
            return *counts, doubts
        n, distinct = count_dense(table, chain(sample, table.rows), views, self.scratch, self.progress)
        return n, distinct, doubts

    def _count_sparse(
        self, table: Table, omitted: set[int], ignored: list[int]
    ) -> tuple[int, list[int], list[_Doubt]]:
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
        return *count_sparse(table, rows, omissions, self.scratch, self.progress), doubts

    def _meanings(
        self, table: Table, columns: Mapping[int, Sequence[str]]
    ) -> tuple[dict[int, Meaning], list[_Doubt]]:
        """Each column's kind, and for numbers which mark is the decimal one."""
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
