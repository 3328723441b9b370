"""The ways in which people write a labelling and a weight. Text never passes through a float."""

import re
import unicodedata
from decimal import Decimal, localcontext
from fractions import Fraction

MAX_DIGITS = 3000

_LABELS = {
    **dict.fromkeys(("+", "1", "+1", "t", "true", "y", "yes", "pos", "positive"), "+"),
    **dict.fromkeys(("-", "0", "-1", "f", "false", "n", "no", "neg", "negative"), "-"),
}
_ALPHABETS = ("+-", "10", "tf", "yn")
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "‐": "-", "‑": "-", "⁄": "/", "\u200b": "", "\ufeff": ""})
_WRAPPED = re.compile(r"""(?:=?"(.*)"|'(.*?)'?|`(.*)`|[“‘](.*)[”’]|p?r?[(\[<⟨](.*)[)\]>⟩])""", re.DOTALL)
_NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?"
_WEIGHT = re.compile(rf"([+-]?{_NUMERAL})(?: ?/ ?({_NUMERAL}))? ?(%?)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.' _])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


def _normalised(text: str) -> str:
    if not text.isascii():
        # Spaces, full-width forms and a lone ½ only: NFKC would also turn 10² into 102, and 1½ into 11/2.
        text = re.sub(r"[\s！-～]|^[¼-¾⅐-⅞]$", lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = text.translate(_LOOKALIKES)
    text = text.strip().lower()
    for _ in range(3):
        if not (wrapped := _WRAPPED.fullmatch(text)):
            break
        text = wrapped[wrapped.lastindex or 0].strip()
    return text


def single_label(text: str) -> str | None:
    """`+` or `-`, for one case's label. A data frame writes the label 1 as `1.0`."""
    return _LABELS.get(re.sub(r"^([+-]?[01])\.0+$", r"\1", _normalised(text)))


def labelling(text: str) -> str | None:
    """`+-+`, from that or from `101`, `TFT`, `+ - +` or `[True, False, True]`."""
    if label := single_label(text):
        return label
    word = _normalised(text)
    for plus, minus in map(tuple, _ALPHABETS):
        if word and not word.strip(plus + minus):
            return word.translate({ord(plus): "+", ord(minus): "-"})
    parts = re.split(r"\s*,\s*|\s+", word.removesuffix(","))
    labels = [single_label(part) for part in parts] if len(parts) > 1 or word.endswith(",") else [None]
    # One spelling for each of the two labels: `1 0 -1` has three values.
    if None in labels or len(set(parts)) > len(set(labels)):
        return None
    return "".join(filter(None, labels))


def weight(text: str) -> Fraction | None:
    """The number that `0.4`, `0,4`, `4e-1`, `2/5` or `40%` stands for. `001` is a labelling, not a number."""
    numeral = _normalised(text)
    if len(numeral) > MAX_DIGITS or re.fullmatch(r"0[0-9]+", numeral) or text.lstrip().startswith("("):
        return None
    if (grouped := _GROUPED.fullmatch(numeral)) and thousands_reading(text) is None:
        numeral = numeral.replace(grouped[1], "")
    found = _WEIGHT.fullmatch(numeral.replace(",", "."))
    if not found or not Fraction(found[2] or 1):
        return None
    return Fraction(found[1]) / Fraction(found[2] or 1) / (100 if found[3] else 1)


def thousands_reading(text: str) -> int | None:
    """1234, for `1,234` or `1.234`: `weight` takes that one mark for a decimal mark."""
    found = re.fullmatch(r"([1-9][0-9]{0,2})[.,]([0-9]{3})", _normalised(text))
    return int(found[1] + found[2]) if found else None


def figure(value: Fraction, *, signed: bool = False) -> str:
    """The fraction itself where it is short enough to read, else a decimal marked as rounded."""
    sign = "+" if signed and value > 0 else ""
    if max(abs(value.numerator), value.denominator) < 10**6:
        return f"{sign}{value}"
    with localcontext(prec=6):
        rounded = Decimal(value.numerator) / value.denominator
    return f"{'' if rounded == value else '≈'}{sign}{rounded:g}"
