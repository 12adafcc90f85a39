"""Writing records to a file or to standard output, in their own format or in another."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import polars as pl

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.files import STANDARD_OUTPUT, write_errors
from lmsql.core.outputs import output_file
from lmsql.readers.sources.archives import COMPRESSIONS, compressed
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables.columnar import polars_frame
from lmsql.readers.tables.records import (
    CSV,
    JSON_LINES,
    PARQUET,
    TSV,
    Grid,
    JsonLines,
    Records,
    Style,
    TextLines,
    TypedRows,
)
from lmsql.readers.tables.table import as_text

# The format that a file's suffix asks for.
_FORMATS = {**{each: each for each in (JSON_LINES, CSV, TSV, PARQUET)}, ".ndjson": JSON_LINES}
_NOT_WRITTEN = (".xlsx", ".xlsm", ".arrow", ".zip")


def format_of(path: Path) -> str | None:
    """None if its name asks for no format, so that records keep their own."""
    suffix = Source(str(path), "").suffix
    require(
        suffix not in _NOT_WRITTEN,
        f"Cannot write records to {path}. End its name in .jsonl, .csv, .tsv or .parquet.",
    )
    return _FORMATS.get(suffix)


def format_asked(name: str | None, path: Path | None) -> str | None:
    """The format that `format` names, which must agree with the file's suffix."""
    if name is None:
        return None
    require(
        f".{name}" in _FORMATS,
        f"Records are written as jsonl, csv or tsv, and not as {name}. Without "
        f"{option('format')} they keep their own.",
    )
    require(
        path is None or format_of(path) in (None, _FORMATS[f".{name}"]),
        f"{option('format', name)} contradicts the suffix of {path}. Leave {option('format')} out.",
    )
    return _FORMATS[f".{name}"]


@contextmanager
def record_writer(path: Path | None, format_: str | None = None) -> Iterator["RecordWriter"]:
    """Without a path it writes to standard output. A file appears only once it is whole."""
    name = str(path or STANDARD_OUTPUT)
    with ExitStack() as stack:
        if path is None:
            sys.stdout.flush()
            file: IO[bytes] = sys.stdout.buffer
        else:
            format_ = format_of(path) or format_
            file = stack.enter_context(output_file(path))
        packing = path.suffix.lower() if path and path.suffix.lower() in COMPRESSIONS else None
        writer = RecordWriter(file, name, format_, packing, stack)
        yield writer
        writer.finish()


class RecordWriter:
    """The first records settle the file's columns, and its format unless one is asked for."""

    def __init__(
        self, file: IO[bytes], name: str, format_: str | None, packing: str | None, stack: ExitStack
    ) -> None:
        self._file, self._name, self._asked = file, name, format_
        self._packing, self._stack = packing, stack
        self._first: Records | None = None
        self._parquet: Any = None

    def write(self, records: Records, source: str, fields: pl.DataFrame | None = None) -> None:
        """`source` is where they come from, and `fields` are added to them."""
        try:
            records = _converted(records, self._asked) if self._asked else records
        except _UnfitError as error:
            raise self._unfit(source) from error
        if fields is not None and fields.width:
            records = records.with_fields(fields)
        is_first, first = self._first is None, self._first or records.take([])
        self._first = first
        if type(records) is not type(first):
            raise self._unlike(source, "format")
        with write_errors(self._name):
            if isinstance(records, TypedRows):
                self._write_parquet(records, source)
            elif isinstance(records, Grid) and isinstance(first, Grid):
                header = [records.header] if is_first and records.header else []
                self._write(_delimited([*header, *self._rows(records, first, source)], first.style))
            elif isinstance(records, JsonLines):
                self._write("\n".join([*records.lines, ""]))
            elif isinstance(records, TextLines):
                self._write("".join(records.lines))

    def write_broken(self, text: str) -> None:
        """A line that is no record, byte for byte."""
        if self._asked == PARQUET:
            raise LmsqlError(f"{self._name} cannot hold a broken line. Name a .txt file instead.")
        with write_errors(self._name):
            self._write(text)

    def finish(self) -> None:
        if self._first is None and self._asked == PARQUET:
            self.write(JsonLines([]), "")
        with write_errors(self._name):
            if self._parquet:
                self._parquet.close()
            elif not self._first:
                self._write("")  # A compressed file of nothing has some bytes.
            self._file.flush()

    def _write(self, text: str) -> None:
        block = text.encode(errors="surrogateescape")
        self._file.write(compressed(block, self._packing) if self._packing else block)
        self._file.flush()

    def _rows(self, records: Grid, first: Grid, source: str) -> Sequence[Sequence[str]]:
        """In the order of the first header."""
        own, wanted = list(records.header or []), list(first.header or [])
        if own == wanted or not records.rows:
            return records.rows
        if not set(own) <= set(wanted) or len(set(own)) < len(own):
            raise self._unlike(source, "columns")
        places = [own.index(name) if name in own else None for name in wanted]
        return [["" if n is None else row[n] for n in places] for row in records.rows]

    def _write_parquet(self, records: TypedRows, source: str) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        table = records.table
        require(
            not self._file.isatty(),
            "Parquet cannot be shown on a terminal. Name a file for it, or choose JSON Lines.",
        )
        require(not self._packing, f"Parquet is compressed already. Leave {self._packing} out.")
        try:
            self._parquet = self._parquet or self._stack.enter_context(
                pq.ParquetWriter(self._file, table.schema, compression="zstd")
            )
            if not table.num_rows:
                return
            if table.schema != (schema := self._parquet.schema):
                table = pa.concat_tables(
                    [schema.empty_table(), table], promote_options="permissive"
                )
            if table.schema != schema:
                raise self._unlike(source, "columns or types")
            self._parquet.write_table(table)
        except pa.ArrowException as error:
            raise self._unfit(source) from error

    def _unlike(self, source: str, what: str) -> LmsqlError:
        return LmsqlError(
            f"Cannot write {self._name}: records of {source} differ in their {what} from those "
            "before them. Write a .jsonl file, which can hold any."
        )

    def _unfit(self, source: str) -> LmsqlError:
        return LmsqlError(
            f"Cannot write {self._name}: a field of {source} has values that this format cannot "
            "hold, such as both numbers and text. Keep the format that the records came in."
        )


class _UnfitError(Exception):
    """The format cannot hold some field's values."""


def _converted(records: Records, format_: str) -> Records:
    if records.format == format_:
        return records
    import pyarrow as pa

    try:
        table = records.arrow()
        if format_ == PARQUET:
            return TypedRows(table)
        frame, names = polars_frame(table), table.column_names
        if any(dtype.is_nested() and _holds_bytes(dtype) for dtype in frame.dtypes):
            raise _UnfitError
        if format_ == JSON_LINES:
            frame = frame.with_columns(as_text(each) for each in frame if each.dtype == pl.Binary)
            frame.columns = names if len(set(names)) == len(names) else frame.columns
            return JsonLines(frame.write_ndjson().split("\n")[:-1])
        rows = pl.DataFrame([as_text(each).fill_null("") for each in frame]).rows()
    except (pa.ArrowException, pl.exceptions.PolarsError, OverflowError, UnicodeError) as error:
        raise _UnfitError from error
    return Grid(names, rows, Style("\t" if format_ == TSV else ","))


def _holds_bytes(dtype: object) -> bool:
    """Polars panics when it is to write those as JSON."""
    if isinstance(dtype, pl.Struct):
        return any(_holds_bytes(each.dtype) for each in dtype.fields)
    return (
        _holds_bytes(dtype.inner) if isinstance(dtype, pl.List | pl.Array) else dtype == pl.Binary
    )


def _delimited(rows: Sequence[Sequence[str]], style: Style) -> str:
    """The csv module would quote a lone CR only where it ends the lines."""
    marks = re.escape(style.separator) + '"' * style.quoted
    needs_quotes = re.compile(f"[\r\n{marks}]").search

    def line(cells: Sequence[str]) -> str:
        written = ('"' + x.replace('"', '""') + '"' if needs_quotes(x) else x for x in cells)
        return style.separator.join(written) + style.line_end

    return "".join(map(line, rows))
