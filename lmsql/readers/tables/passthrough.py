"""Records on their way through `filter`: batches of them as they came, with their texts.

No column is typed, and a broken record spoils only itself.
"""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count, islice, repeat
from typing import Any, TypeVar

import polars as pl

from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.readers.formats.detection import (
    RECORD_READERS,
    TABLES,
    by_content,
    is_plain_text,
    warn_of_markup,
)
from lmsql.readers.formats.exported_tokens import Export, recognised
from lmsql.readers.formats.record import RecordFile
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import NoTextError, decode, read_bytes, split_lines
from lmsql.readers.sources.finding import Source, Tally, find_sources
from lmsql.readers.sources.rejects import BAD_BYTES, Rejects, has_surrogates
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.columns import NoColumnError, text_at, text_column_of, with_column_at
from lmsql.readers.tables.delimited import delimited_rows
from lmsql.readers.tables.entities import DECODED, decoded
from lmsql.readers.tables.grids import filled, grid_frame, headed, names_of, too_wide
from lmsql.readers.tables.json_rows import json_rows, object_frames, without_keys
from lmsql.readers.tables.names import find_column, find_path
from lmsql.readers.tables.reading import stream_table
from lmsql.readers.tables.record_files import as_json_lines, cells_of, record_rows
from lmsql.readers.tables.records import (
    CSV,
    JSON_LINES,
    PARQUET,
    TEXT,
    TSV,
    Grid,
    JsonLines,
    Records,
    Row,
    TextLines,
    TypedRows,
    batched,
)
from lmsql.readers.tables.table import as_text

_Record = TypeVar("_Record")

_FORMATS = {
    **dict.fromkeys([JSON_LINES, ".ndjson", ".json", *RECORD_READERS], JSON_LINES),
    **dict.fromkeys([CSV, TSV], CSV),
    **dict.fromkeys([PARQUET, ".arrow"], PARQUET),
}
# A column called `text`, beside others.
_HEADER = re.compile(r'(?i)(?:^|[,;\t])"?text"?(?:[,;\t]\S|(?<=[,;\t]text)\s*$)')
# The first line of a list of objects, or of an object that is spread over lines.
_ONE_VALUE = re.compile(r"\s*(?:\[\s*\{|[\[{]\s*$)")
# The objects from which a text field is guessed.
_SAMPLED = 1000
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


@dataclass(frozen=True)
class Broken:
    """A line that is no record. `before` counts the records of its batch that precede it."""

    before: int
    text: str
    fault: str


@dataclass(frozen=True)
class RecordBatch:
    source: str
    records: Records
    texts: pl.Series
    text_column: str | None = None
    broken: Sequence[Broken] = ()
    # If the texts are lines of exported tokens.
    export: Export | None = None


@dataclass(frozen=True)
class RecordReading:
    """`added` names the fields that the records are about to get."""

    loading: Loading
    added: Sequence[str] = ()
    replaces: bool = False
    takes_broken: bool = False

    def replaced(self, names: Iterable[str], place: str) -> list[str]:
        """Those of a record's fields that must make way."""
        taken = [name for name in names if name in self.added]
        if taken and not self.replaces:
            raise LmsqlError(
                f"There is already a field '{taken[0]}' in {place}. Give {option('prefix')} to "
                f"name the new fields apart, or {option('replace', True)} to overwrite it."
            )
        return taken

    def broken(self, before: int, row: Row, fault: str) -> Broken:
        if not self.takes_broken:
            raise LmsqlError(
                f"{fault}. Correct it, or give {option('rejected', 'FILE')} to set such records "
                "aside."
            )
        return Broken(before, _with_line_end(row), fault)


class _BrokenError(Exception):
    """Its message completes "Line 7 of a.jsonl …"."""


def format_read(source: Source) -> str | None:
    """None if it holds no records that could be written again."""
    if source.suffix in TABLES:
        return _FORMATS.get(source.suffix)
    return TEXT if is_plain_text(source) else None


def record_sources(
    names: Sequence[str | os.PathLike[str]], read_as: str | None, remarks: Remarks
) -> list[Source]:
    """Of a folder that has tables, only those are taken."""
    skipped = Tally()
    found = [replace(x, read_as=read_as, remarks=remarks) for x in find_sources(names, skipped)]
    found = [x if read_as else by_content(x, RECORD_READERS) for x in found]
    has_tables = any(x.in_folder and format_read(x) not in (None, TEXT) for x in found)
    sources = []
    for source in found:
        if source.in_folder and format_read(source) in (None, TEXT if has_tables else None):
            skipped.add(source.path)
            continue
        require(
            format_read(source) is not None,
            f"Cannot filter {source.name}: it takes JSON Lines, Parquet, CSV, TSV or lines of "
            f"text. Save it as one of those, or {invocation('add')} it and use "
            f"{invocation('score', by='document')}.",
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
        changed = 0
        for batch in _batches(source, reading):
            is_table = batch.text_column is not None
            texts, count = decoded(batch.texts, reading.loading) if is_table else (batch.texts, 0)
            changed += count
            yield replace(batch, texts=texts)
        if changed:
            source.remarks.add(DECODED, source.name, rows=changed)
    except NoTextError as error:
        if not source.in_folder or isinstance(error, NoColumnError):
            raise
        source.remarks.add(_BINARY, source.name)


def _batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    format_ = format_read(source)
    if source.suffix in RECORD_READERS:
        return _found_batches(source, reading)
    if format_ == PARQUET:
        return _typed_batches(source, reading)
    blocks = _decoded(source, reading.loading.encoding, is_json=format_ == JSON_LINES)
    if format_ == CSV:
        return _grid_batches(blocks, source, reading)
    export = None
    if format_ == TEXT:
        export, blocks = recognised(blocks, source, reading.loading)
        if source.opens and not source.read_as:
            warn_of_markup(opening := next(blocks, ""), source, RECORD_READERS)
            blocks = chain([opening], blocks)
    lines = split_lines(blocks, source.name)
    first = next(lines, "")
    lines = chain([first] if first else [], lines)
    if format_ == TEXT and not export and not source.read_as and source.opens:
        if next(_objects([first]), None) is not None:
            source.remarks.add(_TAKEN_FOR_JSON, source.name)
            format_ = JSON_LINES
        elif _HEADER.search(first):
            source.remarks.add(_LOOKS_DELIMITED, source.name)
    if format_ == TEXT:
        return _line_batches(lines, export, source, reading)
    if source.opens and _ONE_VALUE.match(first):
        raise LmsqlError(
            f"Cannot filter {source.name}: it is one JSON value, not many. Save it as JSON Lines, "
            "with an object a line."
        )
    return _json_batches(lines, source, reading)


def _decoded(source: Source, given: str | None, is_json: bool) -> Iterator[str]:
    """The text, in which a bad byte becomes half of a surrogate pair.

    Detection waits for much of the input, so it is left out where the start is UTF-8.
    """
    rest = read_bytes(source)
    opening = next(rest, b"")
    encoding = given or (source.slice.encoding if source.slice and not is_json else None)
    # JSON is Unicode by its standard, and UTF-16 shows by its zeros.
    if not encoding and b"\0" not in opening[:4]:
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf-8")("ignore" if is_json else "strict").decode(opening)
            encoding = "utf-8"
    return decode(chain([opening], rest), source.name, encoding, source.remarks, "surrogateescape")


def _records_of(
    rows: Iterable[Row], read: Callable[[Row], _Record], source: Source, reading: RecordReading
) -> tuple[list[_Record], list[Broken]]:
    """What `read` makes of each row, and the rows that it or the parser found broken."""
    records, broken = [], []
    for row in rows:
        line, _, text, fault = row
        try:
            if not (fault := BAD_BYTES if has_surrogates(text) else fault):
                records.append(read(row))
                continue
        except _BrokenError as error:
            fault = str(error)
        broken.append(reading.broken(len(records), row, f"Line {line:,} of {source.name} {fault}"))
    return records, broken


def _with_line_end(row: Row) -> str:
    return row[2] if row[2].endswith(("\r", "\n")) else row[2] + "\n"


def _batched_lines(lines: Iterator[str]) -> Iterator[list[Row]]:
    return batched(zip(count(1), repeat(None), lines, repeat(None), strict=False))


def _line_batches(
    lines: Iterator[str], export: Export | None, source: Source, reading: RecordReading
) -> Iterator[RecordBatch]:
    require(
        not reading.loading.options.get("text_column"),
        f"{source.name} is read as lines of text, which have no {option('text_column')}. Say "
        f"what it holds with {option('input_format')}.",
    )
    for batch in _batched_lines(lines):
        good, broken = _records_of(batch, _with_line_end, source, reading)
        texts = pl.Series(good, dtype=pl.String)
        yield RecordBatch(source.name, TextLines(good), texts, None, broken, export)


def _grid_batches(
    blocks: Iterator[str], source: Source, reading: RecordReading
) -> Iterator[RecordBatch]:
    options = reading.loading.options
    style, rows = delimited_rows(blocks, source, options)
    header, rows = headed(rows, source, "line", options.get("header_row"))
    if not header:
        return
    replaced, names, width = reading.replaced(header, source.name), names_of(header), len(header)
    kept = [place for place, title in enumerate(header) if title not in replaced]
    column = find_column(options.get("text_column") or "text", names)

    def read(row: Row) -> Any:
        if fault := too_wide(row[1], width):
            raise _BrokenError(fault)
        return row[1]

    # The first batch is empty, so that the header comes before a broken row, and without any rows.
    for batch in chain([[]], batched(row for row in rows if filled(row[1]))):
        good, broken = _records_of(batch, read, source, reading)
        grid = Grid.of(header, good, style, options.get("header_row") != 0)
        if good and not column:
            frame = grid_frame(header, dict(enumerate(grid.rows)), source.name, "row")
            column = text_column_of(frame, reading.loading, source.remarks)
        place = names.index(column) if column else 0
        texts = pl.Series([row[place] for row in grid.rows], dtype=pl.String)
        if replaced:
            first, *rest = ([row[place] for place in kept] for row in (header, *grid.rows))
            grid = replace(grid, header=first, rows=rest)
        yield RecordBatch(source.name, grid, texts, column, broken)


def _json_batches(
    lines: Iterator[str], source: Source, reading: RecordReading
) -> Iterator[RecordBatch]:
    column, added = None, frozenset(reading.added)

    def read(row: Row) -> tuple[str, str | None]:
        number, fields, line, _ = row
        text, line = _text_of(fields, column or "text"), line.strip()
        if not added.isdisjoint(fields):
            line = without_keys(line, reading.replaced(fields, f"line {number:,} of {source.name}"))
        return line, text

    # Lines are parsed one by one, since a batch of live objects would burden the garbage collector.
    for batch in _batched_lines(lines):
        unparsed = [row[2] for row in batch]
        column = column or _text_field(unparsed, source, reading.loading)
        good, broken = _records_of(json_rows(unparsed, batch[0][0]), read, source, reading)
        records = JsonLines([line for line, _ in good])
        texts = pl.Series([text for _, text in good], dtype=pl.String)
        yield RecordBatch(source.name, records, texts, column, broken)


def _objects(lines: list[str]) -> Iterator[dict[str, Any]]:
    rows = json_rows(line for line in lines if not has_surrogates(line))
    return (row[1] for row in rows if type(row[1]) is dict)


def _text_field(lines: list[str], source: Source, loading: Loading) -> str | None:
    """As `add` chooses it, from the first objects. None if there are none."""
    for fields in _objects(lines):
        if key := find_column(loading.options.get("text_column") or "text", fields):
            return key
    frame = next(object_frames(islice(_objects(lines), _SAMPLED), source.name), None)
    return text_column_of(frame, loading, source.remarks) if frame else None


def _text_of(fields: Any, column: str) -> str | None:
    if type(fields) is not dict:
        raise _BrokenError('is not an object, such as {"text": "…"}')
    text = fields.get(column)
    if type(text) is not str:
        if not (found := find_path(column, fields)):
            raise _BrokenError(f"has no field '{column}'")
        text = text_at(fields[found[0]], found[1])
    if text and has_surrogates(text):
        raise _BrokenError("has half of a surrogate pair in its text, such as \\ud83d")
    return text


def _found_batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    """Those that a reader finds in a crawl or the like, as JSON Lines."""
    options = reading.loading.options
    # With somewhere to go, a bad byte is the fault of its record and not of the file.
    file = RecordFile(replace(source, rejects=Rejects()), options.get("encoding"), lambda _: None)
    column = options.get("text_column") or "text"
    for batch in batched(record_rows(file)):
        objects: list[dict[str, Any]] = []
        broken = []
        for row in batch:
            if fault := row[3]:
                broken.append(reading.broken(len(objects), row, fault))
            else:
                replaced = reading.replaced(row[1], source.name)
                objects.append({key: row[1][key] for key in row[1] if key not in replaced})
        texts = pl.Series([text_at(each.get(column), []) for each in objects], dtype=pl.String)
        yield RecordBatch(source.name, as_json_lines(cells_of(objects)), texts, column, broken)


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
