"""Files of records, each read a batch at a time with its texts beside it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from lmsql.core.errors import LmsqlError, option, require
from lmsql.readers.formats.detection import is_plain_text
from lmsql.readers.formats.exported_tokens import recognised
from lmsql.readers.records.batch import (
    BAD_BYTES,
    RecordBatch,
    RecordReading,
    decoded,
    ended,
    has_bad_bytes,
    runs,
)
from lmsql.readers.records.blocks import CSV, JSON_LINES, PARQUET, TEXT, TSV, TextLines, TypedRows
from lmsql.readers.records.delimited import delimited_batches
from lmsql.readers.records.json_lines import is_object, json_batches
from lmsql.readers.sources.decoding import NoTextError, split_lines
from lmsql.readers.sources.finding import Source, Tally, find_sources
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.column_types import NoColumnError, text_column_of
from lmsql.readers.tables.nested import with_column_at
from lmsql.readers.tables.reading import SUFFIXES, stream_table
from lmsql.readers.tables.table import as_text

_FORMATS = {
    **dict.fromkeys([JSON_LINES, ".ndjson", ".json"], JSON_LINES),
    **dict.fromkeys([CSV, TSV], CSV),
    **dict.fromkeys([PARQUET, ".arrow"], PARQUET),
}
# A column called `text`, beside others.
_HEADER = re.compile(r'(?i)(?:^|[,;\t])"?text"?(?:[,;\t]\S|(?<=[,;\t]text)\s*$)')
_BINARY = Remark("Skipped what is not text: {files}")
_TAKEN_FOR_JSON = Remark(
    "Read {files} as JSON Lines, since the first line is an object",
    f"{option('input_format', 'text')} scores the lines as they stand.",
)
_LOOKS_DELIMITED = Remark(
    "Scored each whole line of {files}, though the first looks like a table's header",
    f"If it is one, give {option('input_format', 'csv')}.",
    warns=True,
)


def format_read(source: Source) -> str | None:
    """None if it holds no records that could be written again."""
    if source.suffix in SUFFIXES:
        return _FORMATS.get(source.suffix)
    return TEXT if is_plain_text(source) else None


def record_sources(
    names: Sequence[str | os.PathLike[str]], read_as: str | None, remarks: Remarks
) -> list[Source]:
    """Of a folder that has tables, only those are taken."""
    skipped = Tally()
    found = [replace(x, read_as=read_as, remarks=remarks) for x in find_sources(names, skipped)]
    has_tables = any(x.in_folder and format_read(x) not in (None, TEXT) for x in found)
    sources = []
    for source in found:
        if source.in_folder and format_read(source) in (None, TEXT if has_tables else None):
            skipped.add(source.path)
            continue
        require(
            format_read(source) is not None,
            f"Cannot filter {source.name}: it takes JSON Lines, Parquet, CSV, TSV or lines of "
            "text. Save it as one of those, or `lmsql add` it and use `score --by document`.",
        )
        sources.append(source)
    skipped.tell("Skipped {} (hidden, not of records, or about the other files)")
    if not sources:
        raise LmsqlError(
            "There is no file of records there. Name JSON Lines, Parquet, CSV or text."
        )
    return sources


def record_batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    """A source with no text is an error if it was named, and skipped if it was found."""
    try:
        yield from _batches(source, reading)
    except NoTextError as error:
        if not source.in_folder or isinstance(error, NoColumnError):
            raise
        source.remarks.add(_BINARY, source.name)


def _batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    format_ = format_read(source)
    if format_ == PARQUET:
        return _typed_batches(source, reading)
    if format_ == CSV:
        return delimited_batches(source, reading)
    blocks = decoded(source, reading.loading.encoding, is_json=format_ == JSON_LINES)
    export = None
    if format_ == TEXT:
        export, blocks = recognised(blocks, source, reading.loading)
    lines = split_lines(blocks, source.name)
    first = next(lines, "")
    numbered = _numbered_runs(chain([first], lines) if first else lines)
    if export:
        return (replace(each, export=export) for each in _line_batches(numbered, source, reading))
    if format_ == TEXT and not source.read_as and source.opens:
        if is_object(first):
            source.remarks.add(_TAKEN_FOR_JSON, source.name)
            format_ = JSON_LINES
        elif _HEADER.search(first):
            source.remarks.add(_LOOKS_DELIMITED, source.name)
    return (json_batches if format_ == JSON_LINES else _line_batches)(numbered, source, reading)


def _numbered_runs(lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    first = 1
    for run in runs(lines, len):
        yield first, run
        first += len(run)


def _line_batches(
    numbered: Iterator[tuple[int, list[str]]], source: Source, reading: RecordReading
) -> Iterator[RecordBatch]:
    require(
        not reading.loading.options.get("text_column"),
        f"{source.name} is read as lines of text, which have no {option('text_column')}. Say "
        f"what it holds with {option('input_format')}.",
    )
    for first, run in numbered:
        lines: list[str] = []
        broken = []
        for number, line in enumerate(run, first):
            if has_bad_bytes(line):
                broken.append(reading.broken(source, number, BAD_BYTES, line, len(lines)))
            else:
                lines.append(ended(line))
        texts = pl.Series(lines, dtype=pl.String)
        yield RecordBatch(source.name, TextLines(lines), texts, None, broken)


def _typed_batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    column = None
    for frame in stream_table(source, reading.loading.options):
        assert frame.original is not None
        table = frame.original().arrow()
        table = table.drop_columns(reading.replaced(table.column_names, source.name))
        texts = pl.repeat(None, table.num_rows, dtype=pl.String, eager=True)
        if table.num_rows:
            column = column or text_column_of(frame, reading.loading, source.remarks)
            texts = with_column_at(frame, column).cells.get_column(column, default=texts)
        yield RecordBatch(source.name, TypedRows(table), as_text(texts), column)
