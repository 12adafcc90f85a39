"""Parquet and Arrow files and frames in memory, whose columns already have types."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import date, time
from decimal import Decimal
from functools import partial
from itertools import chain, islice, starmap
from pathlib import Path, PurePath
from typing import Any, BinaryIO
from uuid import UUID

import polars as pl

from lmsql.core import files
from lmsql.core.errors import LmsqlError
from lmsql.core.notebook_values import plain_frame
from lmsql.core.parameters import located
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables import records
from lmsql.readers.tables.json_rows import json_lines_frames
from lmsql.readers.tables.names import headers_of
from lmsql.readers.tables.records import TypedRows
from lmsql.readers.tables.table import Table, check_width

# Rows as Polars has them, and as they came.
_Rows = tuple[pl.DataFrame, Any]
_ARROW_FILE = b"ARROW1"
# Polars panics at the name of a nested field that is not UTF-8.
_DAMAGE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, UnicodeError)


def parquet_frames(
    path: Path | BinaryIO, name: str, row_groups: range | None = None
) -> Iterator[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Opened apart, since Arrow leaves open a file that it refuses.
    with (
        _reading(name, "a Parquet"),
        pa.OSFile(str(path)) if isinstance(path, Path) else nullcontext(path) as raw,
        pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False) as file,
    ):
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        sizes = (group.total_byte_size // max(group.num_rows, 1) for group in groups)
        batches = file.iter_batches(_rows_a_frame(max(sizes, default=0)), row_groups)
        if not file.metadata.num_rows:  # Its columns are still of use.
            batches = [file.schema_arrow.empty_table()]
        yield from _numbered(((polars_frame(each), each) for each in batches), name)


def arrow_frames(path: Path, name: str) -> Iterator[Table]:
    """Arrow's file format, or its stream format, in which Hugging Face saves a data set."""
    import pyarrow as pa

    # A mapping lasts as long as any frame, and would keep a temporary copy from being deleted.
    opened = pa.OSFile if files.ARE_LOCKED else pa.memory_map
    with _reading(name, "an Arrow"), opened(str(path)) as file:
        is_stream = file.read(len(_ARROW_FILE)) != _ARROW_FILE
        file.seek(0)
        reader = pa.ipc.open_stream(file) if is_stream else pa.ipc.open_file(file)
        batches = reader if is_stream else map(reader.get_batch, range(reader.num_record_batches))
        yield from _numbered(chain.from_iterable(map(_validated, batches)), name)


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, *_DAMAGE) as error:
        raise LmsqlError(
            f"Cannot read {name}: it is damaged or not {kind} file. Write it again."
        ) from error


def _validated(batch: Any) -> Iterator[_Rows]:
    batch.validate(full=True)  # Arrow trusts a file's offsets, and a damaged one would crash it.
    return _slices(polars_frame(batch), batch)


def polars_frame(batch: Any) -> pl.DataFrame:
    """Polars has no repeated names, no 256-bit decimals and few zones such as +05:30."""
    import pyarrow as pa

    columns = []
    for field, column in zip(batch.schema, batch.columns, strict=True):
        if frequency := _period_frequency(field):
            numbers = column.cast(pa.int64()).to_pylist()
            column = pa.array([n if n is None else _period(n, frequency) for n in numbers], "str")
        elif pa.types.is_decimal256(column.type):
            column = column.cast(pa.float64())
        elif pa.types.is_timestamp(column.type) and (column.type.tz or "").startswith(("+", "-")):
            column = column.cast(pa.timestamp(column.type.unit, "UTC"))
        columns.append(column)
    return pl.DataFrame(pa.table(columns, headers_of(batch.schema.names)))


def _period_frequency(field: Any) -> str | None:
    """Of a column of pandas' periods. Arrow knows that type only if pandas has registered it."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return str(field.type.freq)
    noted = field.metadata or {}
    is_period = noted.get(b"ARROW:extension:name") == b"pandas.period"
    found = re.search(rb'"freq": "([\w-]+)"', noted.get(b"ARROW:extension:metadata", b""))
    return found[1].decode() if is_period and found else None


def _period(number: int, frequency: str) -> str:
    """As pandas prints it. A file has only its number, counted from 1970."""
    import numpy as np

    match frequency.split("-"):
        case ["Y" | "A", _]:
            return str(1970 + number)
        case ["Q", _]:
            return f"{1970 + number // 4}Q{number % 4 + 1}"
        case ["M" | "D" as unit]:
            return str(np.datetime64("1970", unit) + number)
        case ["W", "SUN"]:
            monday = np.datetime64("1969-12-22") + 7 * number
            return f"{monday}/{monday + 6}"
    return f"period {number} of frequency {frequency}"


def given_sources(given: Iterable[object]) -> list[Any]:
    """Paths and tables, from a call's arguments. Dicts in a list or any iterable are one table."""
    sources: list[object] = []
    for each in given:
        is_one = isinstance(each, str | bytes | Mapping) or hasattr(each, "__arrow_c_stream__")
        if is_one or not isinstance(each, Iterable):
            sources.append(each)
        elif first := list(islice(items := iter(each), 1)):
            whole = chain(first, items)
            sources += [whole] if isinstance(first[0], Mapping) else whole
    return list(map(located, sources))


def memory_frames(data: object, name: str) -> Iterator[Table]:
    """A Polars frame, lazy or not, whatever offers Arrow's stream, or an iterator of dicts."""
    if isinstance(data, pl.LazyFrame):
        return _numbered(_collected(data, name), name)
    if hasattr(data, "__arrow_c_stream__"):
        frame = data if isinstance(data, pl.DataFrame) else pl.DataFrame(plain_frame(data))
        _refuse_objects(frame, name)
        return _numbered(_slices(frame, data if hasattr(data, "to_batches") else frame), name)
    if isinstance(data, Iterator):
        return _dict_frames(data, name)
    raise LmsqlError(
        f"Cannot read a {type(data).__name__}. Give a path, a Polars frame or an Arrow table."
    )


def _collected(lazy: pl.LazyFrame, name: str) -> Iterator[_Rows]:
    try:
        for frame in lazy.collect_batches(chunk_size=records.BATCH_ROWS):
            _refuse_objects(frame, name)
            yield from _slices(frame, frame)
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise LmsqlError(f"Cannot read {name}: its lazy frame failed. {cause}") from error


def _refuse_objects(frame: pl.DataFrame, name: str) -> None:
    if pl.Object in frame.dtypes:
        raise LmsqlError(f"Cannot read {name}: a column holds Python objects. Drop or convert it.")


def _dict_frames(rows: Iterator[object], name: str) -> Iterator[Table]:
    """They are read as JSON Lines, so that all of the rows decide a column's type."""
    dates: set[str] = set()

    def plain(value: Any) -> object:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, Decimal):
            return float(value)
        if isinstance(value, date | time | PurePath | UUID):
            return str(value)
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
            return value.tolist()
        raise TypeError(f"it holds a {type(value).__name__}")

    encode = json.JSONEncoder(ensure_ascii=False, default=plain).encode

    def line(number: int, row: object) -> str:
        if isinstance(row, Mapping):
            dates.update(key for key, value in row.items() if isinstance(value, date))
        try:
            return encode(row) + "\n"
        except (TypeError, ValueError) as error:
            raise LmsqlError(
                f"Cannot read row {number:,} of {name}: {error}. Convert that to text or a number."
            ) from error

    for table in json_lines_frames(starmap(line, enumerate(rows, 1)), Source(name, "")):
        yield replace(table, textual=table.textual - dates)


def _slices(frame: pl.DataFrame, original: Any) -> Iterator[_Rows]:
    rows = _rows_a_frame(int(frame.estimated_size()) // max(frame.height, 1))
    for start in range(0, frame.height, rows):
        yield frame.slice(start, rows), original.slice(start, rows)


def _original(original: Any) -> TypedRows:
    import pyarrow as pa

    return TypedRows(
        original.to_arrow() if isinstance(original, pl.DataFrame) else pa.table(original)
    )


def _rows_a_frame(row_bytes: int) -> int:
    return max(1, min(records.BATCH_ROWS, records.BATCH_CHARACTERS // max(row_bytes, 1)))


def _numbered(frames: Iterable[_Rows], name: str) -> Iterator[Table]:
    first = 1
    for frame, original in frames:
        check_width(frame.width, name)
        named = frame.rename(dict(zip(frame.columns, headers_of(frame.columns), strict=True)))
        cells = named.cast({pl.selectors.categorical() | pl.selectors.enum(): pl.String})
        rows = pl.int_range(first, first + cells.height, eager=True)
        yield Table(
            name,
            cells,
            rows,
            "row",
            frozenset(cells.columns),
            original=partial(_original, original),
        )
        first += cells.height
