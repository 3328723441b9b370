"""Parquet files."""

import json
import re
from collections.abc import Iterator

from symnfl.errors import InputError, MissingExtra
from symnfl.tables.database import connect, file_literal
from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Row, Scan, Table, sample_size
from symnfl.tables.values import Kind

_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*\)|FLOAT|DOUBLE")
_MEMORY_MB = 1500  # a row group is decoded whole


def read_parquet(source: Source, options: ReadOptions) -> Table:
    try:
        import duckdb
    except ImportError:
        raise MissingExtra("Reading Parquet", "data") from None

    def damaged(error: Exception) -> InputError:
        return source.error(None, f"is not a readable Parquet file: {str(error).splitlines()[0]}")

    connection = source.stack.enter_context(connect(source.scratch, _MEMORY_MB))
    file = file_literal(source.path)
    relation = f"read_parquet({file}, hive_partitioning = false)"
    try:
        names, types, *_ = zip(*connection.execute(f"DESCRIBE FROM {relation}").fetchall(), strict=True)
        [(height,)] = connection.execute(f"SELECT count(*) FROM {relation}").fetchall()
        metadata = dict(connection.execute(f"SELECT key, value FROM parquet_kv_metadata({file})").fetchall())
        # pandas stores a frame's index as the last columns, where the label would be looked for.
        index = json.loads(metadata.get(b"pandas", "{}")).get("index_columns", [])
    except (duckdb.Error, ValueError, AttributeError) as error:
        raise damaged(error) from None
    columns = ", ".join(f"c{i}" for i in range(len(names)))
    texts = f"(SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM {relation}) AS texts({columns})"

    def rows() -> Iterator[Row]:
        try:
            cursor = connection.execute(f"FROM {texts}")
            while batch := cursor.fetchmany(sample_size(len(names))):
                yield from batch
        except duckdb.Error as error:
            raise damaged(error) from None

    typed = {i: type_ for i, type_ in enumerate(types) if type_ != "VARCHAR"}
    return Table(
        len(names),
        rows(),
        names=dict(enumerate(names)),
        kinds={i: Kind.NUMBER if _NUMERIC.fullmatch(type_) else Kind.CATEGORY for i, type_ in typed.items()},
        unused=[i for i, name in enumerate(names) if name in index or name.startswith("__index_level_")],
        how={"format": "Parquet", "header": "its schema"},
        height=height,
        scan=lambda: Scan(texts, len(names), height),
    )
