"""Which separator and quote a text file uses, and how wide its table is."""

import re
from collections import Counter
from dataclasses import dataclass

from symnfl.bounds.data.source import Source
from symnfl.bounds.data.splitting import NO_SEPARATOR, WHITESPACE, Dialect, Splitter
from symnfl.bounds.data.table import ReadOptions, Record, excerpt
from symnfl.bounds.data.values import number_token, tidy
from symnfl.errors import InputError

Lines = list[tuple[int, str]]

SEPARATOR_NAMES = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "pipe",
    WHITESPACE: "whitespace",
    NO_SEPARATOR: "none",
}
# How readily each is believed, other things being equal. Spaces and colons also occur inside values.
_PRIORS = {"\t": 1.1, ",": 1.0, ";": 1.0, "|": 1.0, "\x01": 1.0, "\x1f": 1.0, "::": 0.9, WHITESPACE: 0.75}
_PRIORS |= {":": 0.4, "^": 0.6, "~": 0.6}
_RARE = (":", "^", "~", "::")
_BY_SUFFIX = {",": (".csv",), "\t": (".tsv", ".tab"), "|": (".psv",)}
_ANOTHER_SEPARATOR = re.compile(r'[,;|\t\x01\x1f]|::|^"|"$')
_TIME_OR_ADDRESS = re.compile(r"(?<![\d:.])\d\d?:\d\d(?::\d\d)?(?![\d:])|://")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")
_RECORDS_TO_SCORE = 40
COMMENT_MARKS = ("#", "%", "//")


@dataclass(frozen=True)
class _Fit:
    dialect: Dialect
    width: int
    share: float  # of the records from the table's first on, those that have its width
    line: int  # the table's first
    score: float


def named_separator(text: str) -> str:
    known = {name: separator for separator, name in SEPARATOR_NAMES.items()}
    separator = (known | {"space": WHITESPACE, "\\t": "\t"}).get(text.lower(), text)
    if not separator or any(character.isalnum() or character in "\"'\r" for character in separator):
        raise InputError(f"--separator: expected punctuation or one of {', '.join(known)}, not {text!r}")
    return separator


def choose_dialect(source: Source, lines: Lines, options: ReadOptions) -> tuple[Dialect, int]:
    """The dialect under which the first lines look most like a table, and that table's width."""
    text = "\n".join(line for _, line in lines)
    if options.separator is not None:
        fit = _fit(source, lines, text, named_separator(options.separator), options)
        return fit.dialect, fit.width
    fits = {s: _fit(source, lines, text, s, options) for s in _PRIORS if s in text}
    if "\t" in fits and WHITESPACE not in fits:
        fits[WHITESPACE] = _fit(source, lines, text, WHITESPACE, options)
    ranked = [fit for fit in fits.values() if fit.width > 1 and _is_plausible(source, fit, lines)]
    spaced = fits.get(WHITESPACE)
    if spaced and spaced in ranked and "," in fits and _commas_are_decimal(lines, fits[","], spaced):
        ranked = [fit for fit in ranked if fit is not fits[","]]
    ranked.sort(key=lambda fit: -fit.score)
    if not ranked:
        return _one_column(source, lines, text, fits, options), 1
    best = ranked[0]
    # Runs of tabs that only line the columns up.
    if best.dialect.separator == "\t" and best.share < 1 and spaced and spaced.share == 1:
        aligned = "\t\t" in text or all(" " not in line or number_token(line.split()[0]) for _, line in lines)
        if spaced.width == best.width or (aligned and spaced.width > 1):
            best = spaced
    for rival in ranked[1:2]:
        if rival is not best and rival.share == best.share == 1 and abs(rival.score - best.score) < 1e-9:
            first, second = (describe_separator(fit.dialect.separator) for fit in (best, rival))
            raise source.error(
                best.line,
                f"the separator is ambiguous: {first} gives {best.width} columns and {second} gives "
                f"{rival.width}, in {excerpt(dict(lines)[best.line])}; choose with --separator",
            )
    return best.dialect, best.width


def describe_separator(separator: str) -> str:
    return SEPARATOR_NAMES.get(separator, repr(separator))


def _commas_are_decimal(lines: Lines, by_comma: _Fit, spaced: _Fit) -> bool:
    words = (word for _, line in lines[len(lines) // 2 :] for word in line.split())
    return (
        spaced.share == 1
        and spaced.width > by_comma.width
        and all(_DECIMAL_COMMA.fullmatch(word) for word in words if "," in word)
    )


def _is_plausible(source: Source, fit: _Fit, lines: Lines) -> bool:
    """Whether to prefer this to one column, for a separator that values often hold."""
    separator = fit.dialect.separator
    last = next(line for _, line in reversed(lines) if line.strip())
    if separator in _RARE:
        return fit.share > 0.9 and not (separator == ":" and _TIME_OR_ADDRESS.search(last))
    if separator != WHITESPACE or any(map(number_token, last.split())):
        return True
    # Words alone may be phrases in one column, above all under one name in a CSV file.
    return fit.share > 0.6 and not (source.has_suffix(".csv", ".tsv") and len(lines[0][1].split()) == 1)


def _one_column(
    source: Source, lines: Lines, text: str, fits: dict[str, _Fit], options: ReadOptions
) -> Dialect:
    """Most lines hold one value. Keep a separator that some have, so that those are seen to be ragged."""
    for separator in (",", "\t", ";"):
        if separator in fits:
            return fits[separator].dialect
    cells = [line.split() for _, line in lines]
    if any(len(row) > 1 and all(map(number_token, row)) for row in cells):
        return fits[WHITESPACE].dialect if WHITESPACE in fits else Dialect(WHITESPACE)
    return Dialect(NO_SEPARATOR, _quote(text, NO_SEPARATOR, options))


def _quote(text: str, separator: str, options: ReadOptions) -> str:
    if options.quote is not None:
        quote = {"double": '"', "single": "'", "none": ""}.get(options.quote.lower(), options.quote)
        if quote not in ('"', "'", ""):
            raise InputError(f"--quote: expected double, single or none, not {options.quote!r}")
        return quote
    edge = r"\s" if separator == WHITESPACE else re.escape(separator)

    def cells_between(quote: str) -> int:
        pattern = rf"(?:^|{edge}) ?{quote}[^{quote}\n]*{quote} ?(?={edge}|$)"
        return len(re.findall(pattern, text, re.MULTILINE)) if quote in text else 0

    singles = cells_between("'")
    return "'" if singles and not cells_between('"') else '"'


def _fit(source: Source, lines: Lines, text: str, separator: str, options: ReadOptions) -> _Fit:
    dialect = Dialect(separator, _quote(text, separator, options))
    records = [record for record in Splitter(dialect).records(lines) if record[1]]
    records = [record for record in records if not record[1][0].lstrip().startswith("```")]
    uncommented = [record for record in records if not record[1][0].lstrip().startswith(COMMENT_MARKS)]
    records = uncommented if len(uncommented) > 1 else records
    if not records:
        return _Fit(dialect, 1, 0, 1, 0)
    width = _usual_width(records, separator)
    start = next(i for i, (_, cells) in enumerate(records) if len(cells) == width)
    fitting = [cells for _, cells in records[start:] if _has_width(cells, width)]
    share = len(fitting) / (len(records) - start)
    scored = fitting[:: len(fitting) // _RECORDS_TO_SCORE + 1]
    cells = [cell for row in scored for cell in row[:50]]
    score = _PRIORS.get(separator, 1) * share * (0.2 + sum(map(_cleanliness, cells)) / len(cells))
    # The table is what goes on to the end, however regular the notes above it are.
    lower = records[-max(3, len(records) // 10) :]
    score *= (1 + sum(_has_width(cells, width) for _, cells in lower)) / (1 + len(lower))
    # A separator that needs no title to explain the first lines is the likelier one.
    score *= (0.8 if start else 1) * (1 - start / len(records) / 2)
    if source.has_suffix(*_BY_SUFFIX.get(separator, ())):
        score *= 1.01
    return _Fit(dialect, width, share, records[start][0], score)


def _has_width(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not "".join(cells[width:]).strip()


def _usual_width(records: list[Record], separator: str) -> int:
    """The commonest width, where a title has less say than the rows below it."""
    widths = [len(cells) for _, cells in records]
    last = widths[-1]
    run = next((i for i, width in enumerate(reversed(widths)) if width != last), len(widths))
    if run >= 2 and last > 1 and all(2 * width <= last for width in widths[:-run]):
        return last
    votes = Counter(widths)
    # Ties go to the earliest, so that a header decides; but a title's words are no columns.
    order = reversed(widths) if separator == WHITESPACE and not number_token(records[0][1][0]) else widths
    return max(order, key=lambda width: (votes[width], width > 1))


def _cleanliness(cell: str) -> float:
    """How much a cell looks like a single value."""
    text = cell.strip()
    words = text.split(maxsplit=3)
    if len(words) > 1 and sum(number_token(word) is not None for word in words[:3]) > 1:
        return 0.3 if number_token(tidy(text)) and "\t" not in text else 0
    if number_token(text) and not text.endswith(","):
        return 1
    if _ANOTHER_SEPARATOR.search(text):
        # Prose has commas too, but with words between them.
        return 0.3 if len(words) > 3 and "\t" not in text else 0
    return 0.6 if len(words) > 1 else 0.8
