"""Counting a large plain file inside duckdb.

The SQL knows the common spellings only. At a cell or a line that it cannot vouch for it gives up,
and the file is read row by row instead, which also finds the words for an error.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from symnfl.bounds.data import values
from symnfl.bounds.data.database import connect, literal, run
from symnfl.bounds.data.table import Progress, Row, Scan
from symnfl.bounds.data.tally import View
from symnfl.bounds.data.values import Kind

_GIVE_UP = "error('not plain')"
_DIGITS_THAT_A_DOUBLE_KEEPS = 15
_MOST_COLUMNS = 300
_READING_SHARE = 0.8
_SLICES = 4  # counting a part at a time is faster, and takes less memory


def suits_bulk(views: Sequence[View]) -> bool:
    """The SQL reads each number one way, and takes longer to plan a wide table than Python to count it."""
    return len(views[0]) <= _MOST_COLUMNS and all(
        meaning.thousands == views[0][column].thousands for view in views for column, meaning in view.items()
    )


def count_in_bulk(
    scan: Scan, sample: Sequence[Row], views: Sequence[View], scratch: Path, progress: Progress
) -> tuple[int, list[int]] | None:
    """The number of rows, and of distinct ones under each view, or None where this way cannot be trusted.

    Rows are compared by a 64-bit hash. A collision can only add a repeat, which keeps a bound true.
    """
    try:
        import duckdb
    except ImportError:
        return None

    def stage(start: float, length: float) -> Progress:
        return lambda share: progress(start + length * (share or 0))

    each = (1 - _READING_SHARE) / len(views) / _SLICES
    try:
        with connect(scratch, "Counting") as connection:
            query = f"CREATE TEMP TABLE hashes AS {_hashes(scan, sample, views)}"
            n = run(connection, query, stage(0, _READING_SHARE))
            if not scan.is_row_count(n):
                return None
            distinct = [0] * len(views)
            for step, (i, part) in enumerate(product(range(len(views)), range(_SLICES))):
                hashes = f"SELECT DISTINCT h{i} FROM hashes WHERE h{i} & {_SLICES - 1} = {part}"
                query = f"SELECT count(*) FROM ({hashes})"
                distinct[i] += run(connection, query, stage(_READING_SHARE + step * each, each))
            return n, distinct
    except (duckdb.Error, UnicodeError):
        return None


def _hashes(scan: Scan, sample: Sequence[Row], views: Sequence[View]) -> str:
    # In layers, so that each cell is parsed once and judged once, however many views hold it.
    parsed, judged = [], []
    numbers: dict[int, str] = {}
    for column, meaning in views[0].items():
        cell, value = f"c{column}", f"v{column}"
        if column in scan.typed:
            parsed.append(f"{scan.typed[column]} AS {value}")
            judged.append(value)
            numbers[column] = value
        elif meaning.kind is Kind.NUMBER:
            # With a decimal comma, a point may group thousands: leave that to Python.
            text = f"replace(replace({cell}, '.', '_'), ',', '.')" if meaning.thousands == "." else cell
            parsed += [f"{text} AS t{column}", f"TRY_CAST({text} AS DOUBLE) AS {value}"]
            judged.append(f"{_number(f't{column}', value)} AS n{column}")
            judged.append(f"{_long_digits(f't{column}')} AS d{column}")
            numbers[column] = f"n{column}, d{column}"
        else:
            cells = (row[column] for row in sample)
            parsed.append(
                f"{_date(cell, cells) if meaning.kind is Kind.DATE else _tidy(cell, scan)} AS t{column}"
            )
            judged.append(f"{_text(f't{column}')} AS {value}")
    hashes = []
    for i, view in enumerate(views):
        parts = [numbers[c] for c in view if c in numbers]
        for column in (c for c in view if c not in numbers):
            text = _loose(f"v{column}") if view[column].loose else f"v{column}"
            # duckdb hashes text in words of 8 bytes, and changes to the last bytes of two words can
            # cancel. A second, shifted hash rules that out.
            parts += [text, f"CASE WHEN strlen({text}) > 12 THEN hash('    ' || {text}) ELSE 0 END"]
        hashes.append(f"hash({', '.join(parts) or 0}) AS h{i}")
    guard = f"CASE WHEN {scan.not_a_row} THEN {_GIVE_UP} ELSE true END"
    rows = f"SELECT {', '.join(parsed)} FROM {scan.source} WHERE {guard}"
    return f"SELECT {', '.join(hashes)} FROM (SELECT {', '.join(judged)} FROM ({rows}))"


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words)))


def _matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def _missing_or_give_up(text: str) -> str:
    missing = _matches(text, f"(?i) *({_any_of(values.MISSING_AMONG_NUMBERS)}) *")
    return f"WHEN {text} IS NULL OR {missing} THEN NULL ELSE {_GIVE_UP}"


def _number(text: str, double: str) -> str:
    """The double, if it lies where doubles have their full precision or is exactly 0 or infinite."""
    ordinary = f"abs({double}) BETWEEN 1e-300 AND 1e300 AND NOT contains({text}, '_')"
    extreme = _matches(text, r"(?i) *[+-]?((0+\.?0*|\.0+)(e[+-]?\d\d?\d?)?|inf|infinity) *")
    return (
        f"CASE WHEN {ordinary} THEN {double} WHEN {text} = '0' OR {text} = '0.0' THEN 0 "
        f"WHEN {extreme} THEN {double} {_missing_or_give_up(text)} END"
    )


def _long_digits(text: str) -> str:
    """A number's significant digits where they are more than a double tells apart, else 0."""
    tests = [f"contains({text}, '{mark}')" for mark in "eE\t"] + [f"suffix({text}, '{end}')" for end in "0. "]
    unpadded = f"NOT ({' OR '.join(tests)})"
    quickly = f"CASE WHEN {unpadded} THEN abs(TRY_CAST(replace({text}, '.', '') AS BIGINT)) END"
    digits = f"replace(regexp_extract({text}, '^[^1-9eE]*([1-9](?:[0-9.]*[1-9])?)', 1), '.', '')"
    digest = f"(hash(md5_number({digits})) >> 1)::BIGINT"
    slowly = f"TRY_CAST('0' || {digits} AS BIGINT), {digest}"
    return (
        f"CASE WHEN strlen({text}) > {_DIGITS_THAT_A_DOUBLE_KEEPS} THEN "
        f"greatest(coalesce({quickly}, {slowly}) - {10**_DIGITS_THAT_A_DOUBLE_KEEPS}, 0) ELSE 0 END"
    )


def _date(cell: str, cells: Iterable[str]) -> str:
    """Dates that are all written alike, to the same width and in one time zone, compare as text."""
    model = next((text for text in map(values.tidy, cells) if values.date_token(text)), "")
    zone = re.search(r"[+-][\d:]+$", model) if ":" in model else None
    moment = model[: zone.start()] if zone else model
    shape = re.sub(r"\d", r"\\d", re.escape(moment)) + re.escape(model[len(moment) :])
    return f"coalesce(CASE WHEN {_matches(cell, shape)} THEN {cell} {_missing_or_give_up(cell)} END, '')"


def _tidy(cell: str, scan: Scan) -> str:
    spaced = f"regexp_replace({cell}, {literal(f'[{values.SPACES}]')}, ' ', 'g')"
    visible = f"regexp_replace({spaced}, {literal(f'[{values.INVISIBLES}]')} || '|\\x00', '', 'g')"
    # The two readers differ over a quote that follows spaces.
    late_quote = f"prefix({cell}, ' ') AND prefix(ltrim({cell}), {literal(scan.quote)})"
    quoted = f"WHEN {late_quote} THEN {_GIVE_UP}" if scan.quote else ""
    ascii_only = f"strlen({cell}) = length({cell})" if scan.printable else _matches(cell, "[ -~]*")
    return (
        f"CASE WHEN {cell} >= '!' AND NOT suffix({cell}, ' ') AND {ascii_only} THEN {cell} "
        f"WHEN {cell} IS NULL THEN '' {quoted} WHEN {ascii_only} THEN trim({cell}) "
        f"ELSE trim(nfc_normalize({visible})) END"
    )


def _text(text: str) -> str:
    words = {*values.MISSING_WORDS, *values.BOOLEANS}
    special = _matches(text, f"(?i:{_any_of(words)})|{_any_of(values.MISSING_IN_THIS_CASE)}")
    boolean = " OR ".join(f"lower({text}) = '{word}'" for word in values.BOOLEANS)
    return (
        f"CASE WHEN strlen({text}) > {max(map(len, words))} OR NOT {special} THEN {text} "
        f"WHEN {boolean} THEN lower({text}) ELSE '' END"
    )


def _loose(text: str) -> str:
    return f"CASE WHEN suffix({text}, '.') THEN rtrim(lower({text}), '.') ELSE lower({text}) END"
