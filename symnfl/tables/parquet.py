"""Parquet files."""

import json
from collections.abc import Iterator
from functools import partial

from symnfl.tables.source import Source
from symnfl.tables.table import ReadOptions, Table
from symnfl.tables.values import Kind

_CELLS_AT_ONCE = 4_000_000


def read_parquet(source: Source, options: ReadOptions) -> Table:
    with source.reading("Parquet"):
        import polars as pl
    reading = partial(source.reading, "Parquet", pl.exceptions.PanicException)

    def as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
        if dtype.is_nested():
            return pl.struct(column).struct.json_encode()
        if dtype == pl.Binary:
            return column.bin.encode("hex")
        return (column.to_physical() if dtype.is_temporal() else column).cast(pl.String)

    def batches() -> Iterator[pl.DataFrame]:
        texts = [as_text(pl.nth(i), dtype).alias(str(i)) for i, dtype in enumerate(schema.dtypes())]
        step = _CELLS_AT_ONCE // len(schema) + 1
        for start in range(0, height, step):
            with reading():
                batch = file.slice(start, step).collect().select(texts).fill_null("")
            yield batch

    with reading():
        file = pl.scan_parquet(source.path.resolve(), glob=False, hive_partitioning=False)
        schema, height = file.collect_schema(), file.select(pl.len()).collect().item()
        # pandas stores a frame's index as the last columns, where the label would be looked for.
        metadata = pl.read_parquet_metadata(source.stack.enter_context(source.path.open("rb")))
        index = json.loads(metadata.get("pandas", "{}")).get("index_columns", [])
    typed = {i: dtype for i, dtype in enumerate(schema.dtypes()) if dtype not in (pl.String, pl.Categorical)}
    return Table(
        len(schema),
        (row for batch in batches() for row in batch.iter_rows()),
        names=dict(enumerate(schema)),
        kinds={i: Kind.NUMBER if dtype.is_numeric() else Kind.CATEGORY for i, dtype in typed.items()},
        unused=[i for i, name in enumerate(schema) if name in index or name.startswith("__index_level_")],
        how={"format": "Parquet", "header": "its schema"},
        height=height,
        batches=batches,
    )
