"""Records in another format than they came in."""

import polars as pl

from lmsql.text.records.blocks import (
    JSON_LINES,
    PARQUET,
    TSV,
    Grid,
    JsonLines,
    Records,
    Style,
    TypedRows,
)
from lmsql.text.tables.columnar import polars_frame
from lmsql.text.tables.table import as_text


class UnfitError(Exception):
    """The format cannot hold some field's values."""


def converted(records: Records, format_: str) -> Records:
    if records.format == format_:
        return records
    import pyarrow as pa

    try:
        table = records.arrow()
        if format_ == PARQUET:
            return TypedRows(table)
        frame, names = polars_frame(table), table.column_names
        if any(dtype.is_nested() and _holds_bytes(dtype) for dtype in frame.dtypes):
            raise UnfitError
        if format_ == JSON_LINES:
            frame = frame.with_columns(as_text(each) for each in frame if each.dtype == pl.Binary)
            frame.columns = names if len(set(names)) == len(names) else frame.columns
            return JsonLines(frame.write_ndjson().split("\n")[:-1])
        rows = pl.DataFrame([as_text(each).fill_null("") for each in frame]).rows()
    except (pa.ArrowException, pl.exceptions.PolarsError, OverflowError, UnicodeError) as error:
        raise UnfitError from error
    return Grid(names, rows, Style("\t" if format_ == TSV else ","))


def _holds_bytes(dtype: object) -> bool:
    """Polars panics when it is to write those as JSON."""
    if isinstance(dtype, pl.Struct):
        return any(_holds_bytes(each.dtype) for each in dtype.fields)
    return (
        _holds_bytes(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else dtype == pl.Binary
    )
