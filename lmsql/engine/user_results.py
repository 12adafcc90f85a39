"""The rows of a user's query: as one frame, in batches, or as a Parquet file."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from lmsql.core.parameters import DataFrame
from lmsql.engine.failures import from_stream
from lmsql.engine.relations import identifier

Rows = duckdb.DuckDBPyRelation

# Types that Polars cannot hold, alone or inside a list or struct.
_AS_TEXT = re.compile(r"\b(INTERVAL|UNION|BIGNUM|BIT|VARIANT|GEOMETRY|UUID|TIME WITH|UHUGEINT)\b")
# Those that do not come back from text as they were.
_STAYS_TEXT = re.compile(r"\b(UNION|VARIANT|GEOMETRY)\b")
# DuckDB's sums of integers are 128 bits wide. Polars gets them as decimals, and Parquet as doubles.
_WIDE = re.compile(r"\bHUGEINT(?=[],)[]|$)")
_EXACT = "DECIMAL(38, 0)"
_BATCH_ROWS = 50_000


def as_frame(rows: Rows, most: int | None = None) -> DataFrame:
    return _narrowed(_holdable(rows if most is None else rows.limit(most)).pl(), rows)


def in_batches(rows: Rows) -> Iterator[DataFrame]:
    """The first is empty, so that a result without rows has its columns."""
    import polars as pl

    with _holdable(rows).select("*").to_arrow_reader(_BATCH_ROWS) as reader:
        yield pl.DataFrame(reader.schema.empty_table())
        while True:
            try:
                batch = reader.read_next_batch()
            except StopIteration:
                return
            except OSError as error:
                raise from_stream(str(error)) from error
            yield _narrowed(pl.DataFrame(batch), rows)


def to_parquet(rows: Rows, path: Path) -> None:
    """With the types that `as_frame` gives. A sum that 64 bits cannot hold takes a second run."""
    write = partial(Rows.write_parquet, file_name=str(path), compression="zstd")
    try:
        write(_holdable(rows, "BIGINT"))
    except duckdb.ConversionException as error:
        if "INT128" not in str(error):
            raise
        write(_holdable(rows, _EXACT))


def to_table(rows: Rows, path: Path) -> None:
    """A file whose columns can be cast back to `column_types`."""
    _holdable(rows, _EXACT).write_parquet(str(path), compression="zstd")


def column_types(rows: Rows) -> dict[str, str]:
    """Of a repeated name, the second is `name_1`."""
    kinds = (str(kind).replace('"NULL"', "INTEGER") for kind in rows.types)
    kept = ("VARCHAR" if _STAYS_TEXT.search(kind) else kind for kind in kinds)
    return dict(zip(rows.select("*").columns, kept, strict=True))


def _holdable(rows: Rows, wide: str = "HUGEINT") -> Rows:
    def column(number: int, name: str, kind: str) -> str:
        wanted = "VARCHAR" if _AS_TEXT.search(kind) else _WIDE.sub(wide, kind)
        value = f"#{number}" if wanted == kind else f"cast(#{number} as {wanted})"
        return f"{value} as {identifier(name)}"

    kinds = [str(kind) for kind in rows.types]
    if not any(_AS_TEXT.search(kind) or _WIDE.search(kind) for kind in kinds):
        return rows
    return rows.project(", ".join(map(column, range(1, len(kinds) + 1), rows.columns, kinds)))


def _narrowed(frame: DataFrame, rows: Rows) -> DataFrame:
    import polars as pl

    sums = [frame[:, index] for index, kind in enumerate(rows.types) if str(kind) == "HUGEINT"]
    narrowed = [column.cast(pl.Int64, strict=False) for column in sums]
    return frame.with_columns(
        new for new, old in zip(narrowed, sums, strict=True) if new.count() == old.count()
    )
