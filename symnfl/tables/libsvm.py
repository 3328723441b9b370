"""libsvm and SVMlight: a label, then index:value pairs. The label is column 1, and the features follow."""

import re
from collections.abc import Iterator

from symnfl.tables.source import Source
from symnfl.tables.splitting import BLANKS
from symnfl.tables.table import Line, ReadOptions, SparseRow, Table, excerpt
from symnfl.tables.values import is_missing, number_token

_INDEX = re.compile(r"(?<![^\s,])([0-9]{1,18}):")
_NOT_FEATURES = ("qid", "sid", "cost")
_SIZES = re.compile(r"\d+\s+\d+(\s+\d+)?")


def is_libsvm(lines: list[Line]) -> bool:
    rows = [tokens for _, line in lines if (tokens := _text(line).split())][:200]
    paired = [pairs for tokens in rows if len(pairs := _after_label(tokens)) > 0]
    fitting = sum(all(map(_is_pair, pairs[:20])) for pairs in paired)
    # "1 10:30" could as well be a number and a time of day.
    times = all(re.fullmatch(r"[0-2]\d:[0-5]\d", pair) for pairs in paired for pair in pairs[:20])
    labelled = any(":" not in tokens[0] for tokens in rows) or any(len(tokens) > 1 for tokens in rows)
    return 2 * fitting > len(paired) and labelled and not times


def _text(line: str) -> str:
    return "" if line.startswith("```") else line.partition("#")[0].strip(BLANKS)


def _after_label(tokens: list[str]) -> list[str]:
    start = 0 if ":" in tokens[0] else 1
    # Several labels are joined by commas, at times with a space.
    while 0 < start < len(tokens) and tokens[start - 1].endswith(",") and ":" not in tokens[start]:
        start += 1
    return tokens[start:]


def _is_pair(token: str) -> bool:
    index, colon, value = token.partition(":")
    if index in _NOT_FEATURES:
        return True
    return bool(colon and _INDEX.fullmatch(index + ":")) and _is_value(value) and "," not in value


def _is_value(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return bool(text) and (is_missing(text) or number_token(text) is not None)
    return True


def read_libsvm(source: Source, options: ReadOptions) -> Table:
    def lines() -> Iterator[Line]:
        for number, line in source.lines(options.skip):
            if text := _text(line):
                yield number, text

    def rows() -> Iterator[SparseRow]:
        for position, (number, text) in enumerate(lines()):
            if position == 0 and _SIZES.fullmatch(text):
                table.how["skipped"] = f"the sizes on line {number}"
                continue
            tokens = text.split()
            pairs = _after_label(tokens)
            row = {0: " ".join(tokens[: len(tokens) - len(pairs)])}
            for pair in pairs:
                index, _, value = pair.partition(":")
                if index.isdecimal() and index.isascii() and len(index) <= 18 and _is_value(value):
                    if (column := int(index) + shift) in row:
                        raise source.error(number, f"index {index} occurs twice on line {number}")
                    row[column] = value
                elif index in _NOT_FEATURES:
                    table.how["skipped"] = f"the {index} fields"
                else:
                    raise source.error(number, f"expected index:value on line {number}, not {excerpt(pair)}")
            yield row

    # The columns' numbers depend on whether any index is 0, so the file is read twice.
    shift, highest = 0, 0
    for _, text in lines():
        if indices := list(map(int, _INDEX.findall(text))):
            shift, highest = shift or int(min(indices) == 0), max(highest, *indices)
    table = Table(highest + shift + 1, sparse_rows=rows(), names={0: "label"}, label=(0,))
    table.how.update(format=f"libsvm (index {1 - shift} is column 2)", header="none")
    return table
