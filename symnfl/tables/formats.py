"""Which reader a file needs. Its content decides, since names are often missing or wrong."""

import re
from collections.abc import Callable

from symnfl.errors import InputError
from symnfl.tables.arff import is_arff, read_arff
from symnfl.tables.delimited import first_lines, read_delimited
from symnfl.tables.libsvm import is_libsvm, read_libsvm
from symnfl.tables.parquet import read_parquet
from symnfl.tables.records import read_json
from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Table
from symnfl.tables.workbook import is_workbook, read_workbook

# Each format's reader, and the flags that apply to it.
_READERS: dict[str, tuple[Callable[[Source, ReadOptions], Table], set[str]]] = {
    "csv": (read_delimited, {"separator", "quote", "header", "skip", "encoding"}),
    "arff": (read_arff, {"skip", "encoding"}),
    "libsvm": (read_libsvm, {"skip", "encoding"}),
    "json": (read_json, {"skip", "encoding"}),
    "xlsx": (read_workbook, {"header", "skip", "sheet"}),
    "parquet": (read_parquet, set()),
}
_ALIASES = {"tsv": "csv", "keel": "arff", "svmlight": "libsvm", "jsonl": "json", "xls": "xlsx", "ods": "xlsx"}
_ENCODING_NAMES = {"ascii": "UTF-8", "utf-8-sig": "UTF-8", "cp1252": "Windows-1252"}
_JSON = re.compile(r'(//.*\n|```.*\n)*\s*((\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*[\[\n]|\[[^\]\n]*,.*\]\n\[)')
_NO_TABLES = {
    rb"\x1f\x9d": "packed with compress; unpack it first, with gzip -d",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive; unpack it and name one file",
    rb"\x93NUMPY": "a numpy file; load it in Python and pass the array to symnfl.bound",
    rb"ARROW1": "an Arrow file; save it as Parquet or CSV",
    rb"%PDF-": "a PDF, not a table",
    rb"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with git lfs pull",
    rb"(?i)[^<\w]*<(!doctype|html|\?xml)": "HTML or XML, not a table; was a web page saved for the data?",
    rb"%%MatrixMarket": "a Matrix Market file; save it as libsvm or CSV",
}


def read_file(source: Source, options: ReadOptions) -> Table:
    source.chosen_encoding = options.encoding
    name = _detect(source, options) if options.format is None else options.format.lower()
    if (name := _ALIASES.get(name, name)) not in _READERS:
        raise InputError(f"--format: expected one of {', '.join(_READERS)}, not {options.format!r}")
    reader, flags = _READERS[name]
    for flag, value in vars(options).items():
        if value is not None and flag not in {"format", "decimal", *flags}:
            raise source.error(None, f"is read as {name}, where --{flag} does not apply")
    table = reader(source, options)
    if "encoding" in flags:
        table.how["encoding"] = _ENCODING_NAMES.get(source.encoding, source.encoding.upper())
    table.how["format"] = ", ".join([table.how["format"], *source.packing])
    return table


def _detect(source: Source, options: ReadOptions) -> str:
    if source.head.startswith(b"PAR1") and b"\0" in source.head:
        return "parquet"
    if is_workbook(source):
        return "xlsx"
    if options.separator is not None:
        return "csv"
    for pattern, description in _NO_TABLES.items():
        if re.match(pattern, source.head):
            raise source.error(None, f"is {description}")
    lines = first_lines(source, options.skip)
    if _JSON.match("\n".join(line for _, line in lines[:50])):
        return "json"
    return "arff" if is_arff(lines) else "libsvm" if is_libsvm(lines) else "csv"
