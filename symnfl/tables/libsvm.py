"""libsvm and SVMlight: a label, then index:value pairs. The label is column 1, and the features follow.

scikit-learn's reader would bring scipy into the base install, and rounds numbers to floats.
"""

import re
from collections.abc import Iterable, Iterator

from symnfl.tables.source import Source
from symnfl.tables.splitting import BLANKS
from symnfl.tables.table import Line, ReadOptions, SparseRow, Table, excerpt
from symnfl.tables.values import is_word

# Several labels are joined by commas, at times with a space.
_LABEL = re.compile(r"(?:[^\s:]*,\s+)*[^\s:]+(?!\S)|")
_PAIR = re.compile(r"(?:([0-9]{1,18})|qid|sid|cost):([^\s:,]+)")
_INDEX = re.compile(r"(?<!\S)([0-9]{1,18}):")
_SIZES = re.compile(r"\d+\s+\d+(\s+\d+)?")


def _split(lines: Iterable[Line]) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's line, label and pairs. A first line of bare numbers gives the table's size."""
    texts = ((n, line.partition("#")[0].strip(BLANKS)) for n, line in lines if not line.startswith("```"))
    for position, (number, text) in enumerate(line for line in texts if line[1]):
        if (position or not _SIZES.fullmatch(text)) and (label := _LABEL.match(text)):
            yield number, label[0], text[label.end() :].split()


def is_libsvm(lines: list[Line]) -> bool:
    rows = [pairs[:20] for _, label, pairs in _split(lines) if pairs and (label or len(pairs) > 1)]
    fitting = sum(all(map(_PAIR.fullmatch, pairs)) for pairs in rows)
    # "1 10:30" could as well be a number and a time of day.
    are_times = all(re.fullmatch(r"[0-2]\d:[0-5]\d", pair) for pairs in rows for pair in pairs)
    return 2 * fitting > len(rows) and not are_times


def read_libsvm(source: Source, options: ReadOptions) -> Table:
    # The columns' numbers depend on whether any index is 0, so the file is read twice.
    shift, highest = 0, 0
    for _, _, pairs in _split(source.lines(options.skip)):
        if indices := list(map(int, _INDEX.findall(" ".join(pairs)))):
            shift, highest = shift or int(min(indices) == 0), max(highest, *indices)

    def row(number: int, label: str, pairs: list[str]) -> SparseRow:
        entries = {0: label}
        for pair in pairs:
            if not (parts := _PAIR.fullmatch(pair)) or (parts[1] and is_word(parts[2])):
                raise source.error(number, f"expected index:value on line {number}, not {excerpt(pair)}")
            if not parts[1]:
                table.how["skipped"] = f"the {pair.partition(':')[0]} fields"
            elif (column := int(parts[1]) + shift) in entries:
                raise source.error(number, f"index {parts[1]} occurs twice on line {number}")
            else:
                entries[column] = parts[2]
        return entries

    rows = (row(*parts) for parts in _split(source.lines(options.skip)))
    table = Table(highest + shift + 1, sparse_rows=rows, names={0: "label"}, label=(0,))
    table.how.update(format=f"libsvm (index {1 - shift} is column 2)", header="none")
    return table
