"""Columns that look like row numbers or ids. One of them among the features hides every repeat."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import pairwise

from symnfl.tables.values import MISSING, Kind, Meaning

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key|idx|rowid)($|[\W_])|^(#|no\.?|nr\.?|index|row|unnamed: 0)$"
    r"|^(row|record|sample|case|serial|instance|s|sr|sl)[\W_]*(code)?[\W_]*(no\.?|num|number|names?)$|_name$)"
    r"|[a-z](Id|ID)$"
)
_SUBJECT_NAME = re.compile(
    r"(?i:(.*[\W_])?id|(subject|patient|participant)[\W_]*(id|no|number)?)|.*[a-z]I[dD]"
)
_WHOLE = re.compile(r"-?[0-9]{1,40}")
_ENOUGH_ROWS = 20
_OUTER_COLUMNS = 10


class Suspicion(Enum):
    NONE = 0
    WEAK = 1  # worth a word only if it hides repeats
    STRONG = 2


def has_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def names_a_subject(name: str) -> bool:
    return bool(_SUBJECT_NAME.fullmatch(name))


def suspicions(
    columns: Mapping[int, Sequence[str]], meanings: Mapping[int, Meaning], names: Mapping[int, str]
) -> dict[int, Suspicion]:
    """Judge columns by their first rows. Deep inside a wide table, only a name or text raises suspicion."""
    order = sorted(columns)
    outer = {*order[:_OUTER_COLUMNS], *order[-_OUTER_COLUMNS:]}
    return {
        c: _suspicion(columns[c], meanings[c], names.get(c, ""), c == order[0])
        for c in order
        if c in outer or meanings[c].kind is not Kind.NUMBER or has_id_name(names.get(c, ""))
    }


def _suspicion(cells: Sequence[str], meaning: Meaning, name: str, is_first: bool) -> Suspicion:
    if len(cells) < 3 or 2 * len(set(cells)) < len(cells):
        return Suspicion.NONE
    tokens = [meaning.token(cell) for cell in cells]
    whole = all(_WHOLE.fullmatch(token) for token in tokens if token != MISSING)
    if meaning.kind is Kind.NUMBER and not whole:
        return Suspicion.NONE
    if has_id_name(name):
        return Suspicion.STRONG
    distinct = len(set(tokens)) / len(tokens)
    if distinct == 1 and whole and MISSING not in tokens:
        numbers = list(map(int, tokens))
        rising = all(a < b for a, b in pairwise(numbers))
        gapless = max(numbers) - min(numbers) == len(numbers) - 1
        if (rising or gapless) if len(numbers) >= _ENOUGH_ROWS else (rising and gapless and is_first):
            return Suspicion.STRONG
    if len(tokens) < _ENOUGH_ROWS:
        return Suspicion.WEAK if is_first and distinct == 1 and len(tokens) >= 5 else Suspicion.NONE
    if distinct == 1 and is_first and meaning.kind is Kind.TEXT:
        return Suspicion.STRONG
    return Suspicion.WEAK if distinct >= (0.9 if is_first else 1) else Suspicion.NONE
