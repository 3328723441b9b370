"""Parquet files."""

import json
import re
from collections.abc import Iterator

from symnfl.bounds.data.database import connect, file_literal
from symnfl.bounds.data.source import Source
from symnfl.bounds.data.table import ReadOptions, Row, Scan, Table, sample_size
from symnfl.bounds.data.values import Kind

_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*\)|FLOAT|DOUBLE")
_MEMORY_MB = 1500  # a row group is decoded whole


def read_parquet(source: Source, options: ReadOptions) -> Table:
    connection = source.stack.enter_context(connect(source.scratch, "Reading Parquet", _MEMORY_MB))
    import duckdb

    def damaged(error: Exception) -> Exception:
        cause = str(error).splitlines()[0].replace(str(source.safe_path()), source.name)
        return source.error(None, f"is not a readable Parquet file: {cause}")

    file = file_literal(source.safe_path())
    relation = f"read_parquet({file}, hive_partitioning = false)"
    try:
        schema = [row[:2] for row in connection.execute(f"DESCRIBE SELECT * FROM {relation}").fetchall()]
        [(height,)] = connection.execute(f"SELECT count(*) FROM {relation}").fetchall()
        metadata = dict(connection.execute(f"SELECT key, value FROM parquet_kv_metadata({file})").fetchall())
    except duckdb.Error as error:
        raise damaged(error) from None
    width = len(schema)
    relation += f" AS file({', '.join(f'c{i}' for i in range(width))})"
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        texts = ", ".join(f"coalesce(c{i}::VARCHAR, '')" for i in range(width))
        try:
            cursor = connection.execute(f"SELECT {texts} FROM {relation}")
            while batch := cursor.fetchmany(sample_size(width)):
                done += len(batch)
                yield from batch
        except duckdb.Error as error:
            raise damaged(error) from None

    typed = {i: _comparable(f"c{i}", type_) for i, (_, type_) in enumerate(schema) if type_ != "VARCHAR"}
    index = _pandas_index(metadata.get(b"pandas"))
    unused = [i for i, (name, _) in enumerate(schema) if name in index or name.startswith("__index_level_")]
    return Table(
        width,
        rows(),
        names={i: name for i, (name, _) in enumerate(schema)},
        kinds={i: Kind.NUMBER if _NUMERIC.fullmatch(schema[i][1]) else Kind.CATEGORY for i in typed},
        label=[i for i in range(width) if i not in unused][-1:],
        unused=unused,
        decimal=".",
        how={"format": "Parquet", "header": "its schema"},
        share_read=lambda: done / height if height else None,
        scan=lambda: Scan(relation, lambda rows: rows == height, typed),
    )


def _comparable(column: str, type_: str) -> str:
    if type_ in ("FLOAT", "DOUBLE"):
        return f"CASE WHEN NOT isnan({column}) THEN {column} END"
    return column if _NUMERIC.fullmatch(type_) else f"md5_number({column}::VARCHAR)"


def _pandas_index(metadata: bytes | None) -> list[object]:
    """pandas stores a frame's index as the last columns, where the label would be looked for."""
    try:
        return list(json.loads(metadata or b"{}").get("index_columns", []))
    except (ValueError, AttributeError, TypeError):
        return []
