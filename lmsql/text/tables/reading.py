"""A table in any format, as a stream of frames or whole."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from lmsql.text.sources.decoding import NoTextError, decode_source, read_bytes
from lmsql.text.sources.finding import Source
from lmsql.text.tables.columnar import memory_frames, parquet_frames
from lmsql.text.tables.delimited import delimited_frames
from lmsql.text.tables.records import json_frames, json_lines_frames
from lmsql.text.tables.table import Table
from lmsql.text.tables.workbooks import workbook_frames

_BINARY: dict[str, Callable[[Path, str], Iterator[Table]]] = {
    ".xlsx": workbook_frames,
    ".xlsm": workbook_frames,
    ".parquet": parquet_frames,
}
_JSON = {".json": json_frames, ".jsonl": json_lines_frames, ".ndjson": json_lines_frames}
SUFFIXES = frozenset([".csv", ".tsv", *_JSON, *_BINARY])


def stream_table(
    source: Source, encoding: str | None, observe: Callable[[bytes], None] = lambda _: None
) -> Iterator[Table]:
    """Frames of a few megabytes; a later one may have more columns. Other suffixes mean CSV.

    `observe` is shown the file's bytes.
    """
    if source.slice and source.suffix == ".parquet":
        groups = range(source.slice.start, source.slice.end)
        yield from parquet_frames(source.place, source.name, groups)
        return
    if source.suffix in _BINARY:
        with source.local() as path:
            for _ in read_bytes(Source(str(path), "", stored=lambda: path.open("rb")), observe):
                pass
            yield from _BINARY[source.suffix](path, source.name)
        return
    text = decode_source(source, encoding, observe)
    if source.suffix in _JSON:
        yield from _JSON[source.suffix](text, source.name)
    else:
        yield from delimited_frames(text, source.name, "\t" if source.suffix == ".tsv" else ",")


def read_table(path: str | os.PathLike[str], encoding: str | None = None) -> Table:
    """The whole of a small table, from a file or standard input (`-`)."""
    source = Source(os.fspath(path), Path(path).stem)
    return _whole(stream_table(source, encoding), source.name)


def table_of(data: object) -> Table:
    """A Polars frame or an Arrow table, as `read_table` would give it."""
    return _whole(memory_frames(data, "the table"), "the table")


def empty_table(name: str) -> NoTextError:
    return NoTextError(f"Cannot read {name}: it has no rows. Give a header and at least one row.")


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
    )
