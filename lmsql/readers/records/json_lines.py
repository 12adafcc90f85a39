"""JSON Lines as records. Each line is parsed to find its text, and passed on as it was."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.readers.records.batch import BAD_BYTES, Broken, RecordBatch, RecordReading, has_bad_bytes
from lmsql.readers.records.blocks import JsonLines
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables.column_types import text_column_of
from lmsql.readers.tables.json_rows import DECODER, json_fault, object_frames, parsed
from lmsql.readers.tables.names import find_column
from lmsql.readers.tables.nested import text_at

_SPACES = re.compile(r"[ \t\r\n]*")
# The first line of a list of objects, or of an object that is spread over lines.
_ONE_VALUE = re.compile(r"\s*(?:\[\s*\{|[\[{]\s*$)")
# The objects from which a text field is guessed.
_SAMPLED = 1000


class _NoRecordError(Exception):
    """Its message completes "line 7 of a.jsonl …"."""


def is_object(line: str) -> bool:
    with suppress(_NoRecordError):
        return _object(line.strip()) is not None
    return False


def json_batches(
    runs: Iterator[tuple[int, list[str]]], source: Source, reading: RecordReading
) -> Iterator[RecordBatch]:
    """`runs` are lines, each run with the number of its first."""
    column, added = None, frozenset(reading.added)
    for first, run in runs:
        if first == 1 and source.opens and _ONE_VALUE.match(run[0]):
            raise LmsqlError(
                f"Cannot filter {source.name}: it is one JSON value, not many. Save it as "
                "JSON Lines, with an object a line."
            )
        column = column or _text_field(run, source, reading)
        lines: list[str] = []
        texts: list[str | None] = []
        broken: list[Broken] = []
        for number, whole in enumerate(run, first):
            if not (line := whole.strip()):
                continue
            try:
                fields = _object(line)
                text = _text(fields, column or "text")
            except _NoRecordError as fault:
                broken.append(reading.broken(source, number, str(fault), whole, len(lines)))
                continue
            if not added.isdisjoint(fields):
                line = _without(line, reading.replaced(fields, f"line {number:,} of {source.name}"))
            lines.append(line)
            texts.append(text)
        series = pl.Series(texts, dtype=pl.String)
        yield RecordBatch(source.name, JsonLines(lines), series, column, broken)


def _object(line: str) -> dict[str, Any]:
    if has_bad_bytes(line):
        raise _NoRecordError(BAD_BYTES)
    try:
        value = parsed(line)
    except (ValueError, RecursionError) as error:
        raise _NoRecordError(f"is not valid JSON ({json_fault(error)})") from error
    if type(value) is not dict:
        raise _NoRecordError('is not an object, such as {"text": "…"}')
    return value


def _text(fields: dict[str, Any], column: str) -> str | None:
    text = fields.get(column)
    if type(text) is not str:
        if (path := _path(fields, column)) is None:
            raise _NoRecordError(f"has no field '{column}'")
        text = text_at(fields, path)
    if text and has_bad_bytes(text):
        raise _NoRecordError("has half of a surrogate pair in its text, such as \\ud83d")
    return text


def _path(fields: dict[str, Any], column: str) -> list[str] | None:
    """The keys that a name such as `messages.content` stands for."""
    parts = column.split(".")
    for length in range(len(parts), 0, -1):
        if key := find_column(".".join(parts[:length]), fields):
            return [key, *parts[length:]]
    return None


def _text_field(lines: Sequence[str], source: Source, reading: RecordReading) -> str | None:
    """As `add` chooses it, from the first objects. None if no line is one."""
    asked = reading.loading.options.get("text_column")
    sample: list[dict[str, Any]] = []
    for line in filter(is_object, lines):
        fields = _object(line.strip())
        if (path := _path(fields, asked or "text")) and len(path) == 1:
            return path[0]
        if len(sample) < _SAMPLED:
            sample.append(fields)
    if not sample:
        return None
    return text_column_of(next(object_frames(sample, source.name)), reading.loading, source.remarks)


def _without(line: str, names: Collection[str]) -> str:
    """A valid object less some of its members. The others keep their spelling."""

    def after_spaces(place: int) -> int:
        spaces = _SPACES.match(line, place)
        return spaces.end() if spaces else place

    members, start = [], 1
    while start < len(line):
        key, end = DECODER.raw_decode(line, after_spaces(start))
        _, end = DECODER.raw_decode(line, after_spaces(after_spaces(end) + 1))
        if key not in names:
            members.append(line[start:end])
        start = after_spaces(end) + 1
    return "{" + ",".join(members) + "}"
