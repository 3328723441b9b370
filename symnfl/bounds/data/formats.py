"""Which reader a file needs. Its content decides, since names are often missing or wrong."""

import re
from collections.abc import Callable

from symnfl.bounds.data.arff import is_arff, read_arff
from symnfl.bounds.data.delimited import first_lines, read_delimited
from symnfl.bounds.data.libsvm import is_libsvm, read_libsvm
from symnfl.bounds.data.parquet import read_parquet
from symnfl.bounds.data.source import Source
from symnfl.bounds.data.table import ReadOptions, Table
from symnfl.bounds.data.workbook import read_workbook
from symnfl.errors import InputError

_READERS: dict[str, Callable[[Source, ReadOptions], Table]] = {
    "csv": read_delimited,
    "arff": read_arff,
    "libsvm": read_libsvm,
    "xlsx": read_workbook,
    "parquet": read_parquet,
}
_OPTIONS = {
    "csv": {"separator", "quote", "header", "skip", "encoding"},
    "arff": {"skip", "encoding"},
    "libsvm": {"skip", "encoding"},
    "xlsx": {"header", "skip", "sheet"},
    "parquet": set(),
}
_OTHER_BINARY = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file; save it as xlsx or CSV",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it first",
    b"\x1f\x9d": "packed with compress; unpack it first, with gzip -d",
    b"\x93NUMPY": "a numpy file; load it in Python and pass the array to symnfl.bound",
    b"ARROW1": "an Arrow file; save it as Parquet or CSV",
    b"%PDF-": "a PDF, not a table",
}
_OTHER_TEXT = {
    r"version https://git-lfs": "a Git LFS pointer, not the data; fetch the data with git lfs pull",
    r"<(!doctype|html|\?xml)": "HTML or XML, not a table; was a web page saved in place of the data?",
    r'(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*\[': "JSON; save it as CSV or Parquet",
    r"%%MatrixMarket": "a Matrix Market file; save it as libsvm or CSV",
}
_CONTROL = re.compile(r"[\x00\x02-\x08\x0e-\x19]")


def read_file(source: Source, options: ReadOptions) -> Table:
    source.chosen_encoding = options.encoding
    name = _detect(source, options) if options.format is None else options.format.lower()
    name = {"tsv": "csv", "keel": "arff", "svmlight": "libsvm"}.get(name, name)
    if name not in _READERS:
        raise InputError(f"--format: expected one of {', '.join(_READERS)}, not {options.format!r}")
    for option in sorted(set().union(*_OPTIONS.values()) - _OPTIONS[name]):
        if getattr(options, option) is not None:
            raise source.error(None, f"is read as {name}, where --{option} does not apply")
    table = _READERS[name](source, options)
    if "encoding" in _OPTIONS[name]:
        table.how["encoding"] = source.describe_encoding()
        table.share_read = source.share_read
    table.how["format"] = ", ".join([table.how["format"], *source.packing])
    return table


def _detect(source: Source, options: ReadOptions) -> str:
    if source.head.startswith(b"PAR1") and (b"\0" in source.head or source.has_suffix(".parquet")):
        return "parquet"
    if source.head.startswith(b"PK\x03\x04"):
        return "xlsx"
    if source.head[257:262] == b"ustar":
        raise source.error(None, "is a tar archive; unpack it and name one file")
    for mark, description in _OTHER_BINARY.items():
        if source.head.startswith(mark):
            raise source.error(None, f"is {description}")
    lines = first_lines(source, options.skip or 0)
    start = "\n".join(line for _, line in lines[:50])[:4096].lstrip()
    controls = _CONTROL.findall(start)
    if len(set(controls)) > 2 and 50 * len(controls) > len(start):
        raise source.error(None, "is neither text nor Parquet nor xlsx; if it is text, pass --encoding")
    if options.separator is not None:
        return "csv"
    for pattern, description in _OTHER_TEXT.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise source.error(None, f"is {description}")
    if is_arff(lines) or (source.has_suffix(".arff") and start.startswith(("%", "@"))):
        return "arff"
    return "libsvm" if is_libsvm(lines) else "csv"
