"""ARFF, dense and sparse, with the variations of KEEL and MEKA."""

import re
from collections.abc import Iterator
from itertools import chain

from symnfl.bounds.data.source import Source
from symnfl.bounds.data.splitting import BLANKS
from symnfl.bounds.data.table import ReadOptions, Row, SparseRow, Table, counted, excerpt
from symnfl.bounds.data.values import Kind, number_token

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"""@attribute\s*({_QUOTED}|[^\s{{]+)\s*(.*)""", re.IGNORECASE | re.DOTALL)
_UNQUOTED_NAME = re.compile(r"(.*?)\s*(\{.*|\b(?:numeric|real|integer|string|date)\b.*)", re.IGNORECASE)
_BETWEEN_COMMAS = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*(?:,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED})|(?<![^\s,}}])(%.*)")
_WEIGHT = re.compile(r"(?<=[,\s}])\s*\{\s*[\d.eE+-]+\s*\}$")
_ENTRY = re.compile(rf"\s*([0-9]{{1,9}})\s+({_QUOTED}|[^,]*?)\s*(?:,|$)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MEKA_LABELS = re.compile(r"[:\s]-C\s+(-?[0-9]{1,9})")

_Lines = Iterator[tuple[int, str]]


def is_arff(lines: list[tuple[int, str]]) -> bool:
    return any(line.lstrip().lower().startswith("@attribute") for _, line in lines) and any(
        line.lstrip().lower().startswith(("@relation", "@attribute"))
        for line in [line for _, line in lines if not line.lstrip().startswith(("%", "#", "```"))][:3]
    )


def read_arff(source: Source, options: ReadOptions) -> Table:
    lines = _content(source, options.skip or 0)
    declarations = _Declarations(source)
    first = declarations.read(lines)
    width = len(declarations.names)
    if not width:
        raise source.error(None, "declares no @attribute, so it is not ARFF")
    if first is None:
        raise source.error(None, "has no rows below its declarations")
    table = Table(
        width,
        names=dict(enumerate(declarations.names)),
        kinds=declarations.kinds,
        defaults=declarations.defaults,
        decimal=".",
    )
    declarations.assign_roles(table)
    rows = _Rows(source, table)
    lines = chain([first], lines)
    if first[1].startswith("{"):
        table.sparse_rows = (rows.sparse(*line) for line in lines)
    else:
        table.rows = (rows.dense(*line) for line in lines)
    flavour = "KEEL" if declarations.roles else "dense" if table.sparse_rows is None else "sparse"
    table.how.update(format=f"ARFF ({flavour})", header="its @attribute lines")
    return table


def _content(source: Source, skip: int) -> _Lines:
    for number, line in source.lines():
        if "%" in line:
            line = _COMMENT.sub(lambda match: "" if match[1] else match[0], line)
        if number > skip and (line := line.strip(BLANKS)) and not line.startswith("```"):
            yield number, line


def _unquote(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])


def _comma_separated(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split(",")
    values = _BETWEEN_COMMAS.findall(text)
    # The pattern also matches the nothing after the last value.
    return [_unquote(value) for value in (values if text.endswith(",") else values[:-1])]


class _Declarations:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.names: list[str] = []
        self.kinds: dict[int, Kind] = {}
        self.defaults: dict[int, str] = {}
        self.roles: dict[str, str] = {}
        self.relation = ""

    def read(self, lines: _Lines) -> tuple[int, str] | None:
        """Read up to the first row, and give that."""
        nested = False
        stray = None
        for number, line in lines:
            keyword = re.split(r"[^@a-z]", line.lower(), maxsplit=1)[0]
            if keyword == "@data":
                return next(lines, None)
            if keyword == "@end":
                nested = False
            elif keyword.startswith("@attribute"):
                while line.count("{") > line.count("}") and not line.endswith("}"):
                    if (more := next(lines, None)) is None or more[1].lower().startswith("@"):
                        raise self.source.error(number, "this list of values has no closing }")
                    line += " " + more[1]
                nested = nested or self._declare(number, line)
            elif keyword in ("@input", "@inputs", "@output", "@outputs"):
                self.roles[keyword.rstrip("s")] = line[len(keyword) :]
            elif keyword == "@relation":
                self.relation = line
            elif self.names and not line.startswith(("@", "#")):
                # KEEL files sometimes have no @data line.
                stray = (number, line)
                break
        return stray

    def _declare(self, number: int, line: str) -> bool:
        """Add a column, and say whether the declarations that follow are inside it."""
        parts = _ATTRIBUTE.fullmatch(line)
        if not parts or not parts[2]:
            raise self.source.error(number, f"expected @attribute, a name and a type, in {excerpt(line)}")
        name, declared = _unquote(parts[1]), parts[2]
        if (spaced := _UNQUOTED_NAME.fullmatch(declared)) and spaced[1]:
            name, declared = f"{name} {spaced[1]}", spaced[2]
        column = len(self.names)
        self.names.append(name)
        self.defaults[column] = ""
        if declared.startswith("{"):
            listed = declared[1 : declared.rfind("}")].strip()
            values = _comma_separated(listed) if "," in listed else list(map(_unquote, _WORD.findall(listed)))
            values = [value.strip() for value in values] or [""]
            numbers = {number_token(value) for value in values}
            distinct_numbers = None not in numbers and len(numbers) == len(set(values))
            self.kinds[column] = Kind.NUMBER if distinct_numbers else Kind.CATEGORY
            self.defaults[column] = values[0]
        elif declared.lower().startswith(("numeric", "real", "integer")):
            self.kinds[column], self.defaults[column] = Kind.NUMBER, "0"
        else:
            self.kinds[column] = Kind.DATE if declared.lower().startswith("date") else Kind.TEXT
        return declared.lower().startswith("relational")

    def assign_roles(self, table: Table) -> None:
        meka = _MEKA_LABELS.search(self.relation) if ":" in self.relation else None
        if meka and 0 < abs(count := int(meka[1])) < table.width:
            table.label = range(count) if count > 0 else range(table.width + count, table.width)
        table.label = self._listed("@output", table) or table.label or (table.width - 1,)
        if inputs := self._listed("@input", table):
            table.unused = sorted(set(range(table.width)) - {*inputs, *table.label})

    def _listed(self, role: str, table: Table) -> list[int]:
        text = self.roles.get(role, "").strip()
        for fold in (str, str.lower):
            columns = {fold(name): i for i, name in enumerate(self.names)}
            for names in (_comma_separated(text), list(map(_unquote, _WORD.findall(text)))):
                listed = [fold(name.strip()) for name in names if name.strip()]
                if all(name in columns for name in listed):
                    return [columns[name] for name in listed]
        table.warnings.append(f"{role}s names an attribute that is not declared, so that line was not used")
        return []


class _Rows:
    """Each row may be written either way, whichever way the table is counted."""

    def __init__(self, source: Source, table: Table) -> None:
        self.source, self.table = source, table

    def dense(self, number: int, line: str) -> Row:
        width = self.table.width
        if line.startswith("{"):
            entries = self.sparse(number, line)
            return [entries.get(i, self.table.defaults[i]) for i in range(width)]
        line = self._unweighted(line)
        values = _comma_separated(line)
        if len(values) == width:
            return values
        # Weka takes any run of commas and spaces as one separator.
        words = _WORD.findall(line)
        if len(words) == width and (len(values) == 1 or len(values) > width or "\t" in line):
            return list(map(_unquote, words))
        if len(values) == width + 1 and not values[-1].strip():
            return values[:-1]
        found = len(values) if len(values) > 1 else len(words)
        cause = f"line {number} has {counted(found, 'value')}, but there are {counted(width, 'attribute')}"
        raise self.source.error(number, cause)

    def sparse(self, number: int, line: str) -> SparseRow:
        if not line.startswith("{"):
            return dict(enumerate(self.dense(number, line)))
        line = self._unweighted(line)
        if not line.endswith("}"):
            raise self.source.error(number, f"the sparse row on line {number} has no closing }}")
        text, position = line[1:-1].strip(), 0
        entries: dict[int, str] = {}
        while position < len(text):
            entry = _ENTRY.match(text, position)
            if not entry:
                raise self.source.error(
                    number, f"expected an index and a value at {excerpt(text[position:])}"
                )
            index, position = int(entry[1]), entry.end()
            if index >= self.table.width:
                raise self.source.error(number, f"index {index} is past the last, {self.table.width - 1}")
            if index in entries:
                raise self.source.error(number, f"index {index} occurs twice")
            entries[index] = _unquote(entry[2])
        return entries

    def _unweighted(self, line: str) -> str:
        if not line.endswith("}") or not (weight := _WEIGHT.search(line)):
            return line
        self.table.how["skipped"] = "the rows' weights"
        return line[: weight.start()].rstrip().removesuffix(",").rstrip()
