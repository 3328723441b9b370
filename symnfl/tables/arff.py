"""ARFF, dense and sparse, with the variations of KEEL and MEKA.

scipy's reader has no sparse rows. liac-arff refuses dates and KEEL's types, and rounds numbers to floats.
"""

import re
from collections.abc import Iterator
from itertools import chain

from symnfl.tables.source import Source
from symnfl.tables.splitting import BLANKS
from symnfl.tables.table import Line, ReadOptions, Row, SparseRow, Table, counted, excerpt
from symnfl.tables.values import Kind, number_token

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TYPE = r"\{.*|(?<=\s)(?:numeric|real|integer|string|date|relational)\b.*"
_ATTRIBUTE = re.compile(rf"@attribute\s*({_QUOTED}|\S.*?)\s*({_TYPE})", re.IGNORECASE)
_BETWEEN_COMMAS = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*,")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|(?<![^\s,}}])%.*")
_WEIGHT = re.compile(r"(?:\s*,\s*|\s+|(?<=\}))\{\s*[\d.eE+-]+\s*\}$")
_ENTRY = re.compile(rf"\s*([0-9]{{1,9}})\s+({_QUOTED}|[^,]*?)\s*,|(.+)")
_MEKA_LABELS = re.compile(r":(?:.*?\s)??-C\s+(-?[0-9]{1,9})(.*)")


def is_arff(lines: list[Line]) -> bool:
    texts = [text for _, line in lines if not (text := line.lstrip().lower()).startswith(("%", "#", "```"))]
    return any(text.startswith(("@relation", "@attribute")) for text in texts[:3])


def read_arff(source: Source, options: ReadOptions) -> Table:
    lines = _content(source, options.skip)
    attributes, keywords, first = _declarations(source, lines)
    if not attributes or not first:
        cause = "has no rows below its declarations" if attributes else "declares no @attribute"
        raise source.error(None, cause)
    names, kinds, defaults = (dict(enumerate(column)) for column in zip(*attributes, strict=True))
    table = Table(len(names), names=names, kinds=kinds, defaults=defaults)
    _assign_roles(table, keywords)
    lines = chain([first], lines)
    if is_sparse := first[1].startswith("{"):
        table.sparse_rows = (_sparse(source, table, line) for line in lines)
    else:
        table.rows = (_dense(source, table, line) for line in lines)
    table.how.update(format=f"ARFF ({'sparse' if is_sparse else 'dense'})", header="its @attribute lines")
    return table


def _content(source: Source, skip: int | None) -> Iterator[Line]:
    for number, line in source.lines(skip):
        line = (_COMMENT.sub(r"\1", line) if "%" in line else line).strip(BLANKS)
        if line and not line.startswith("```"):
            yield number, line


def _unquote(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntr" else escape[1], value[1:-1])


def _values(text: str, count: int | None = None) -> list[str]:
    """Weka also takes any run of commas and blanks as one separator."""
    is_quoted = "'" in text or '"' in text
    values = list(map(_unquote, _BETWEEN_COMMAS.findall(text + ","))) if is_quoted else text.split(",")
    if len(values) == count or (count is None and len(values) > 1):
        return values
    if len(values) - 1 == count and not values[-1].strip():
        return values[:-1]
    words = list(map(_unquote, _WORD.findall(text)))
    return (
        words
        if len(values) == 1 or (len(words) == count and (len(values) > count or "\t" in text))
        else values
    )


def _declarations(
    source: Source, lines: Iterator[Line]
) -> tuple[list[tuple[str, Kind, str]], dict[str, str], Line | None]:
    """Each attribute's name, kind and default; the text after each other keyword; and the first row."""
    attributes: list[tuple[str, Kind, str]] = []
    keywords: dict[str, str] = {}
    is_nested = False
    for number, line in lines:
        keyword = re.split(r"[^@a-z]", line.lower(), maxsplit=1)[0]
        if keyword == "@data":
            break
        if attributes and not line.startswith(("@", "#")):
            return attributes, keywords, (number, line)  # KEEL files may have no @data line
        if not keyword.startswith("@attribute"):
            keywords[keyword.rstrip("s")] = line[len(keyword) :].strip()
            is_nested = is_nested and keyword != "@end"
            continue
        while line.count("{") > line.count("}") and not line.endswith("}"):
            if (more := next(lines, (0, "@"))[1]).startswith("@"):
                raise source.error(number, "this list of values has no closing }")
            line += " " + more
        if not (parts := _ATTRIBUTE.fullmatch(line)):
            raise source.error(number, f"expected @attribute, a name and a type, in {excerpt(line)}")
        if not is_nested:
            attributes.append((_unquote(parts[1]), *_kind_and_default(parts[2])))
            is_nested = parts[2].lower().startswith("relational")
    return attributes, keywords, next(lines, None)


def _kind_and_default(declared: str) -> tuple[Kind, str]:
    if declared.startswith("{"):
        values = [value.strip() for value in _values(declared[1 : declared.rfind("}")])] or [""]
        numbers = set(map(number_token, values))
        are_numbers = None not in numbers and len(numbers) == len(set(values))
        return Kind.NUMBER if are_numbers else Kind.CATEGORY, values[0]
    if declared.lower().startswith(("numeric", "real", "integer")):
        return Kind.NUMBER, "0"
    return Kind.DATE if declared.lower().startswith("date") else Kind.TEXT, ""


def _assign_roles(table: Table, keywords: dict[str, str]) -> None:
    def listed(keyword: str) -> list[int]:
        for fold in (str, str.lower):
            columns = {fold(name): i for i, name in table.names.items()}
            text = fold(keywords.get(keyword, ""))
            names = [text] if text in columns else [name.strip() for name in _values(text) if name.strip()]
            if all(name in columns for name in names):
                return [columns[name] for name in names]
        table.warnings.append(f"{keyword}s names an attribute that is not declared, so it was not used")
        return []

    meka = _MEKA_LABELS.search(keywords.get("@relation", ""))
    if meka and 0 < abs(count := int(meka[1])) < table.width:
        table.label = range(table.width)[:count] if count > 0 else range(table.width)[count:]
        if "weka.filters" in meka[2]:
            table.label_doubt = f"a filter may have moved the columns since -C {count} was written"
    table.label = listed("@output") or table.label
    if inputs := listed("@input"):
        table.unused = sorted(set(range(table.width)) - {*inputs, *(table.label or [table.width - 1])})


def _dense(source: Source, table: Table, line: Line) -> Row:
    """Each row may be written either way, whichever way the table is counted."""
    number, text = line
    if text.startswith("{"):
        return list({**table.defaults, **_sparse(source, table, line)}.values())
    values = _values(_WEIGHT.sub("", text) if text.endswith("}") else text, table.width)
    if len(values) != table.width:
        found, declared = counted(len(values), "value"), counted(table.width, "attribute")
        raise source.error(number, f"line {number} has {found}, but there are {declared}")
    return values


def _sparse(source: Source, table: Table, line: Line) -> SparseRow:
    number, text = line
    if not text.startswith("{"):
        return dict(enumerate(_dense(source, table, line)))
    if not (text := _WEIGHT.sub("", text)).endswith("}"):
        raise source.error(number, f"the sparse row on line {number} has no closing }}")
    entries: dict[int, str] = {}
    for index, value, rest in _ENTRY.findall(text[1:-1].rstrip(", ") + ","):
        if rest.strip(", "):
            raise source.error(number, f"expected an index and a value at {excerpt(rest)}")
        if index and (int(index) >= table.width or int(index) in entries):
            cause = "occurs twice" if int(index) in entries else f"is past the last, {table.width - 1}"
            raise source.error(number, f"index {index} {cause}")
        if index:
            entries[int(index)] = _unquote(value)
    return entries
