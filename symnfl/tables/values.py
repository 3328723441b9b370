"""What a cell means. Two cells are the same value exactly when they give the same token."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from enum import Enum

MISSING = ""

_MISSING_WORDS = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "\\n"})
_MISSING_IN_THIS_CASE = frozenset({"None", "NaT"})
# In a text column these may be categories of their own: "none" for a pension, "-" for a sign.
_MISSING_AMONG_NUMBERS = _MISSING_WORDS | {
    *("none", "nat", "nil", "missing", "-nan", "+nan", "n.a.", "n.a", "#na", "(null)"),
    *("-", "--", "---", "–", "—", ".", "..", "...", "??", "*"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}
_BOOLEANS = ("true", "false")

_SPACE = re.compile(r"\s")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_UNDEFINED_BYTE = re.compile(rb"\\x(8[1df]|9[0d])")  # as it is shown in Windows-1252
_INTEGER = "0|-?[1-9][0-9]{0,29}"
_CANONICAL = re.compile(rf"{_INTEGER}|-?(?:0|[1-9][0-9]{{0,29}})\.[0-9]{{0,29}}[1-9]")
_DECIMAL_NUMERAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,9})?")
_DECORATED = re.compile(
    r"(?P<open>\(?)(?P<sign>[+-]?) ?(?P<before>[$€£¥]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9.,])?|[.,][0-9]+)(?:[eEdD](?P<exponent>[+-]?[0-9]{1,9}))?"
    r"(?P<last_sign>-?) ?(?P<after>[$€£¥%]?)(?P<close>\)?)"
)
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\2)*[0-9]{3})(?:(?!\2)[.,]([0-9]*))?")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "’": "'"})
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)", re.IGNORECASE)
_DATE = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
    r"(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?",
    re.ASCII,
)
_ISO = "{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}:{:0>2}{}"
_EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
_MOST_VALUES_TO_JUDGE = 300


class Kind(Enum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    CATEGORY = "category"  # declared by the format, so "None" and "NA" are values like any other


@dataclass(frozen=True)
class Meaning:
    """How one column's cells are read."""

    kind: Kind
    thousands: str = ""  # the mark that groups digits in "1,234" or "1.234"; any other is a decimal mark
    loose: bool = False  # also merge what is only probably the same, such as "Yes" and "yes."

    @property
    def own_tokens(self) -> str:
        """A pattern for common cells that `token` leaves as they are, so that a caller need not ask."""
        if self.kind is Kind.NUMBER:
            return _INTEGER if self.thousands == "." else _CANONICAL.pattern
        if self.kind is Kind.DATE:
            return "[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}"
        return "" if self.loose else "[!-~]*[0-9][!-~]*|[!-~][ -~]{6,}[!-~]"

    def token(self, cell: str) -> str:
        if self.kind is Kind.NUMBER and not (self.thousands == "." and "." in cell):
            if _CANONICAL.fullmatch(cell):
                return cell
            if _DECIMAL_NUMERAL.fullmatch(cell):
                return _canonical(cell)
        text = tidy(cell)
        if self.kind is Kind.CATEGORY:
            return MISSING if text in ("?", "<null>") else text
        if self.loose:
            text = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("'\"").rstrip(".,;")
        elif self.kind is not Kind.TEXT:
            text = text.rstrip(",;")  # stray separators at a line's end
        lower = text.lower()
        if self.kind is not Kind.TEXT or self.loose:
            if lower in _MISSING_AMONG_NUMBERS:
                return MISSING
            if token := date_token(text) if self.kind is Kind.DATE else number_token(text, self.thousands):
                return token
        if lower in _MISSING_WORDS or text in _MISSING_IN_THIS_CASE:
            return MISSING
        return lower if lower in _BOOLEANS else text


def tidy(cell: str) -> str:
    """The text without the spaces around it and without characters that do not show."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    # A file joined from UTF-8 and Windows-1252 parts spells é in two ways.
    with suppress(UnicodeError):
        cell = _UNDEFINED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), cell.encode("cp1252")).decode()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", cell))).strip(" ")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING_AMONG_NUMBERS


def is_word(text: str) -> bool:
    return not is_missing(text) and _kind_of_value(text) is Kind.TEXT


def number_token(text: str, thousands: str = "") -> str | None:
    """One spelling for each exact number, with its currency or percent sign; None for other text."""
    if thousands != "." and _DECIMAL_NUMERAL.fullmatch(text):
        return _canonical(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    if infinite := _INFINITY.fullmatch(text):
        return "-inf" if infinite[1] == "-" else "inf"
    parts = _DECORATED.fullmatch(text)
    if not parts or len(parts["open"]) != len(parts["close"]):
        return None
    digits = parts["digits"]
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (grouped[2] == thousands or not _EITHER_WAY.fullmatch(digits)):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    signs = "-" * len(parts["open"]) + parts["sign"] + parts["late_sign"] + parts["last_sign"]
    numeral = f"{signs}{digits.replace(',', '.')}e{parts['exponent'] or 0}"
    return (
        _canonical(numeral) + parts["before"] + parts["after"]
        if _DECIMAL_NUMERAL.fullmatch(numeral)
        else None
    )


def _canonical(numeral: str) -> str:
    number = _EXACT.normalize(Decimal(numeral)) or Decimal(0)
    return f"{number:e}" if abs(number.adjusted()) > 400 else f"{number:f}"


def date_token(text: str) -> str | None:
    """One spelling for each moment that is written year first."""
    if not (parts := _DATE.fullmatch(text)):
        return None
    try:
        moment = datetime.fromisoformat(_ISO.format(*parts.groups("0")[:6], parts[8] or "Z")).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return f"{moment.replace(tzinfo=None)}" + f".{parts[7] or ''}".rstrip("0").rstrip(".")


def kind_of(cells: Sequence[str]) -> Kind:
    """What most of a column's cells are, or most of its values. An empty one counts as numeric."""
    if all(map(_DECIMAL_NUMERAL.fullmatch, cells)):
        return Kind.NUMBER
    counts = list(Counter(cells).items())
    step = len(counts) // _MOST_VALUES_TO_JUDGE + 1
    sample = [(tidy(cell).rstrip(",;"), count) for cell, count in counts[::step]]
    kinds = [(_kind_of_value(text), count) for text, count in sample if not is_missing(text)]
    for kind in (Kind.NUMBER, Kind.DATE):
        own = [count for other, count in kinds if other is kind]
        if 2 * sum(own) >= sum(count for _, count in kinds) or 2 * len(own) > len(kinds):
            return kind
    return Kind.TEXT


def _kind_of_value(text: str) -> Kind:
    if _DECIMAL_NUMERAL.fullmatch(text) or number_token(text):
        return Kind.NUMBER
    return Kind.DATE if date_token(text) else Kind.TEXT


def decimal_marks(cells: Sequence[str]) -> tuple[set[str], str | None]:
    """The decimal marks that a column's numbers prove, and one such as "1,234" that fits either."""
    marks, doubtful = set(), None
    for cell in dict.fromkeys(cells):
        if ("," in cell or "." in cell) and (parts := _DECORATED.fullmatch(tidy(cell).rstrip(",;"))):
            digits = parts["digits"]
            last = digits[max(digits.rfind(","), digits.rfind("."))]
            if _EITHER_WAY.fullmatch(digits):
                doubtful = doubtful if doubtful and "," in doubtful else digits
            elif digits.count(last) == 1:
                marks.add(last)
            elif _GROUPED.fullmatch(digits):
                marks.add(other_mark(last))
    return marks & {",", "."}, doubtful


def other_mark(mark: str) -> str:
    return "." if mark == "," else ","
