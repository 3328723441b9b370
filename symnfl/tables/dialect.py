"""Which separator and quote a text file uses."""

import re
from dataclasses import replace

from symnfl.errors import InputError
from symnfl.tables.source import Source
from symnfl.tables.splitting import COMMENT_MARKS, NO_SEPARATOR, WHITESPACE, Dialect
from symnfl.tables.table import Line, ReadOptions
from symnfl.tables.values import number_token

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
SEPARATORS |= {"whitespace": WHITESPACE, "none": NO_SEPARATOR}
_USUAL = ",;\t|\x01\x1f"
_QUOTED = re.compile(r'(?<![\w"\\])"(?:[^"]|"")*+"(?![\w"])')
_WITHIN_A_VALUE = re.compile(r"(?<=\d),(?=\d)|(?<![\d.:])\d\d?(:\d\d)+(?![\d.:])|://")
_QUOTES = {"double": '"', "single": "'", "none": ""}
_LINES_TO_JUDGE = 80
_CHARACTERS_TO_JUDGE = 30_000


def choose_dialect(source: Source, lines: list[Line], options: ReadOptions) -> Dialect:
    from clevercsv import Detector

    separator = None if options.separator is None else _named_separator(options.separator)
    texts = [text for _, text in lines if not text.lstrip().startswith(COMMENT_MARKS)]
    texts = texts if len(texts) > 1 else [text for _, text in lines]
    # What stands in quotes says nothing of the separator, and may run over several lines.
    texts = _QUOTED.sub('"x"', "\n".join(texts)).split("\n")
    # Titles come first and notes last, so a long file is judged by lines from its middle.
    texts = texts[max(len(texts) - _LINES_TO_JUDGE, 0) // 2 :][:_LINES_TO_JUDGE]
    texts = texts[: max(_CHARACTERS_TO_JUDGE // max(map(len, texts)), 5)]
    sample = "\n".join(re.sub(" +", " ", text.replace("\0", "").strip(" ")) for text in texts)
    found = Detector().detect(sample, delimiters=[separator] if separator else _candidates(texts))
    if separator is None:
        if found is None:
            raise source.error(lines[0][0], "the separator is ambiguous; choose with --separator")
        separator = _widened(found.delimiter or NO_SEPARATOR, texts)
    dialect = Dialect(separator, "'" if found and found.quotechar == "'" else '"')
    if options.quote is None:
        return dialect
    if (quote := _QUOTES.get(options.quote.lower(), options.quote)) not in _QUOTES.values():
        raise InputError(f"--quote: expected double, single or none, not {options.quote!r}")
    return replace(dialect, quote=quote)


def _named_separator(text: str) -> str:
    separator = (SEPARATORS | {"space": WHITESPACE, "\\t": "\t"}).get(text.lower(), text)
    if not separator or any(character.isalnum() or character in "\"'\r" for character in separator):
        raise InputError(f"--separator: expected punctuation or one of {', '.join(SEPARATORS)}, not {text!r}")
    return separator


def _candidates(texts: list[str]) -> str:
    """Values often hold spaces and colons, so those can separate only where nothing usual does."""
    texts = [text.rstrip(",; ") for text in texts]  # stray separators
    usual = "".join(c for c in _USUAL if any(c in text for text in texts))
    lower = [_WITHIN_A_VALUE.sub("", text) for text in texts[len(texts) // 2 :]]
    common = {c for c in _USUAL + ":^~" if 3 * sum(c in text for text in lower) > len(lower)}
    if common & set(_USUAL):
        return usual
    is_spaced = all(number_token(text.partition(" ")[0]) for text in lower)
    return usual + " " + "".join(() if is_spaced else common)


def _widened(delimiter: str, texts: list[str]) -> str:
    """A CSV delimiter is one character, but `::` and runs of blanks are separators too."""
    if delimiter == ":" and "::" in texts[-1]:
        return "::"
    if delimiter == " " and " " not in texts[0] and not any(map(number_token, " ".join(texts).split())):
        return NO_SEPARATOR  # phrases under one name
    rows = texts[len(texts) // 3 :]
    if delimiter == "\t" and len({len(text.split()) for text in rows}) == 1:
        # Tabs may only line the columns up: then their number varies, or spaces set numbers apart too.
        words = rows[-1].split("\t")[0].split()
        tabs = {text.count("\t") for text in texts[1:] if "\t" in text} | {text.count("\t") for text in rows}
        if len(tabs) > 1 or (len(words) > 2 and all(map(number_token, words))):
            return WHITESPACE
    return delimiter
