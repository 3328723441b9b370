"""Which columns are the label and which are left out. Users give a name, a number, a range or a list."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import chain, groupby, islice
from numbers import Integral

from symnfl.errors import InputError
from symnfl.tables.table import Table, counted, excerpt
from symnfl.tables.values import number_token, tidy

Columns = str | int | Iterable[str | int]

_NUMBERS = re.compile(r"([0-9]{1,18})(?:\s*(?:-|–|:|\.\.)\s*([0-9]{1,18})?)?")
_LABEL_NAME = re.compile(r"(?:class|label|target|outcome)([ _.-]?\d+)?", re.IGNORECASE)
_MOST_NAMES_SHOWN = 12


def roles(table: Table, label: Columns | None, ignore: Columns | None) -> tuple[list[int], list[int]]:
    """The label's columns, and the others that are no features."""
    ignored = set(table.unused)
    if ignore is not None:
        chosen = select(table, ignore, "--ignore")
        # Only the word "none" brings back the columns that the format leaves out.
        ignored = set() if not chosen and "none" in str(ignore).lower() else ignored | set(chosen)
    labels = _default_label(table, ignored) if label is None else select(table, label, "--label")
    return labels, sorted(ignored - set(labels))


def _own_label(table: Table) -> list[int]:
    return sorted(table.label) or [next(c for c in range(table.width - 1, -2, -1) if c not in table.unused)]


def _default_label(table: Table, ignored: set[int]) -> list[int]:
    label = [] if table.width - len(table.unused) == 1 else _own_label(table)
    sample = list(islice(table.rows, 20))
    table.rows = chain(sample, table.rows)
    cells = [row[_own_label(table)[-1]] for row in sample]
    if cells and not label and all(re.search(r"[,;\t]", cell) and not number_token(cell) for cell in cells):
        table.warnings.append(
            f"the table has one column, whose cells look like whole rows (such as {excerpt(cells[0])}), "
            "so no label was left out; split them into columns, or pass --label none"
        )
    doubt = table.label_doubt
    if cells and all(cell.startswith(("['", "[('")) and ", " in cell for cell in cells):
        doubt = "its cells are lists"
    if label and doubt:
        table.warnings.append(f"the label was taken to be {describe(table, label)}, but {doubt}; see --label")
    named = {
        c: m for c, name in table.names.items() if c not in ignored and (m := _LABEL_NAME.fullmatch(name))
    }
    # Beside a label that is named as one, only Class1, Class2, … are further labels.
    likely = [c for c in named if c not in label and all(named[own][1] for own in label if own in named)]
    if likely:
        numbers = ",".join(ranges([c for c in named if named[c][1]] or likely[:1]))
        table.warnings.append(
            f"{describe(table, likely[:1])} is named like a label, but counts as a feature; "
            f"if it is one, pass --label {numbers}"
        )
    return label


def select(table: Table, columns: Columns, flag: str) -> list[int]:
    """The columns, counted from 0."""
    items = [columns] if isinstance(columns, str | Integral) or not isinstance(columns, Iterable) else columns
    return sorted({column for item in items for column in _select_item(table, tidy(str(item)), flag)})


def _select_item(table: Table, text: str, flag: str) -> Sequence[int]:
    numbers = _NUMBERS.fullmatch(text)
    named = _named(table, text, flag)
    if numbers:
        first = int(numbers[1])
        last = first if text == numbers[1] else int(numbers[2] or table.width)
        if 1 <= first <= last <= table.width:
            if named and named != [first - 1]:
                table.warnings.append(
                    f"{flag} {text} was taken as a column number from 1; "
                    f"the column named {excerpt(text)} is number {named[0] + 1}"
                )
            return range(first - 1, last)
        if not named:
            cause = "runs backwards" if last < first <= table.width else "is out of range"
            raise InputError(f"{flag}: {text} {cause}; the columns are numbered 1 to {table.width}")
    if named:
        return named
    if text.lower() in ("none", "first", "last"):
        return {"none": [], "first": [0], "last": _own_label(table)[-1:]}[text.lower()]
    if "," in text and text.strip(", "):
        parts = [part.strip() for part in text.split(",")]
        return [column for part in parts if part for column in _select_item(table, part, flag)]
    for dash in re.finditer(r"-|:|\.\.", text):
        start, end = (
            _named(table, part.strip(), flag) for part in (text[: dash.start()], text[dash.end() :])
        )
        if start and end and start[0] <= end[0]:
            return range(start[0], end[0] + 1)
    raise InputError(f"{flag}: no column is named {excerpt(text)}; {_advice(table, text)}")


def _named(table: Table, text: str, flag: str) -> list[int]:
    for fold in (tidy, lambda name: " ".join(tidy(name).casefold().split()).strip("'\"")):
        found = [column for column, name in table.names.items() if fold(name) == fold(text)]
        if len(found) > 1 and not text.isdecimal():
            numbers = " and ".join(str(column + 1) for column in found[:2])
            raise InputError(f"{flag}: columns {numbers} are both named {excerpt(text)}; give a number")
        if found:
            return found
    return []


def _advice(table: Table, text: str) -> str:
    names = list(table.names.values())
    if not names:
        return f"no header was found, so give a number from 1 to {table.width} (or pass --header)"
    if close := get_close_matches(text, names, n=1):
        return f"did you mean {excerpt(close[0])}?"
    more = ", ..." if len(names) > _MOST_NAMES_SHOWN else ""
    return f"the {counted(table.width, 'column')}: {', '.join(map(excerpt, names[:_MOST_NAMES_SHOWN]))}{more}"


def ranges(columns: Sequence[int]) -> list[str]:
    """Sorted columns as the user would write them."""
    runs = [[c + 1 for _, c in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    return [part for run in runs for part in ([f"{run[0]}-{run[-1]}"] if len(run) > 2 else map(str, run))]


def describe(table: Table, columns: Sequence[int]) -> str:
    if not columns:
        return "none"
    text = f"column{'s' if len(columns) > 1 else ''} {', '.join(ranges(columns))}"
    names = [excerpt(table.names[column]) for column in columns if column in table.names]
    if len(names) != len(columns):
        return text
    return f"{text} ({', '.join(names if len(names) <= 4 else [names[0], '...', names[-1]])})"
