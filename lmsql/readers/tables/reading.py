"""A table in any format, as a stream of frames or whole."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

import polars as pl

from lmsql.core.errors import option
from lmsql.core.notices import warn
from lmsql.core.options import LoadOptions, TableOptions
from lmsql.readers.formats.detection import RECORD_READERS, TABLES
from lmsql.readers.formats.record import RecordFile
from lmsql.readers.sources.decoding import decode_source, read_bytes
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import AT_ONCE, SIDE_FILE
from lmsql.readers.tables.columnar import arrow_frames, memory_frames, parquet_frames
from lmsql.readers.tables.delimited import delimited_frames
from lmsql.readers.tables.json_rows import json_frames, json_lines_frames
from lmsql.readers.tables.record_files import record_frames
from lmsql.readers.tables.table import Table, empty_table
from lmsql.readers.tables.workbooks import workbook_frames

_WORKBOOKS = (".xlsx", ".xlsm")
_COLUMNAR: dict[str, Callable[[Path, str], Iterator[Table]]] = {
    ".parquet": parquet_frames,
    ".arrow": arrow_frames,
}
_JSON_LINES = (".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv")
SUFFIXES = frozenset(TABLES)
# The formats that each option is for.
_APPLIES_TO = {
    "sheet": _WORKBOOKS,
    "header_row": (*_WORKBOOKS, *_DELIMITED),
    "quoting": _DELIMITED,
}


def stream_table(
    source: Source, options: TableOptions, observe: Callable[[bytes], None] = lambda _: None
) -> Iterator[Table]:
    """Frames of a few megabytes; a later one may have more columns. Other suffixes mean CSV.

    `observe` is shown the file's bytes.
    """
    suffix = source.suffix
    if source.slice and suffix == ".parquet":
        groups = range(source.slice.start, source.slice.end)
        with source.open() as file:
            yield from parquet_frames(file if source.remote else source.place, source.name, groups)
    elif suffix in RECORD_READERS:
        yield from record_frames(RecordFile(source, options.get("encoding"), observe))
    elif suffix in (*_WORKBOOKS, *_COLUMNAR):
        with source.local() as path:
            for _ in read_bytes(Source(str(path), "", stored=lambda: path.open("rb")), observe):
                pass
            if suffix in _WORKBOOKS:
                yield from workbook_frames(path, source, options)
            else:
                yield from _COLUMNAR[suffix](path, source.name)
    else:
        text = decode_source(source, options.get("encoding"), observe)
        if suffix == ".json":
            yield from json_frames(text, source, cast(LoadOptions, options).get("text_column"))
        elif suffix in _JSON_LINES:
            yield from json_lines_frames(text, source)
        else:
            yield from delimited_frames(text, source, options)


def read_table(path: str | os.PathLike[str], options: TableOptions | None = None) -> Table:
    """The whole of a small table, from a file or standard input (`-`).

    Without options it is a file that an option names, such as `metadata`.
    """
    remarks, options = SIDE_FILE if options is None else AT_ONCE, options or {}
    source = Source(os.fspath(path), "", read_as=options.get("input_format"), remarks=remarks)
    warn_of_unused(options, {source.suffix if source.suffix in SUFFIXES else ".csv"})
    return _whole(stream_table(source, options), source.name)


def warn_of_unused(options: TableOptions, suffixes: set[str]) -> None:
    """`suffixes` are those of the files that were read."""
    for name, formats in _APPLIES_TO.items():
        if name in options and suffixes.isdisjoint(formats):
            warn(f"{option(name)} had no effect: it is for {', '.join(formats)} files.")


def table_of(data: object) -> Table:
    """A Polars frame or an Arrow table, as `read_table` would give it."""
    return _whole(memory_frames(data, "the table"), "the table")


def _whole(stream: Iterable[Table], name: str) -> Table:
    frames = [frame for frame in stream if frame.cells.height]
    if not frames:
        raise empty_table(name)
    return replace(
        frames[0],
        cells=pl.concat([frame.cells for frame in frames], how="diagonal"),
        lines=pl.concat(frame.lines for frame in frames),
        textual=frozenset().union(*(frame.textual for frame in frames)),
        nested=frozenset().union(*(frame.nested for frame in frames)),
        values={},
        original=None,
    )
