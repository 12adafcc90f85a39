"""A file of many records as a table, whose rows are written again as JSON Lines."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pkgutil import resolve_name

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.detection import RECORD_READERS
from lmsql.readers.formats.record import RecordFile
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.rejects import BAD_BYTES, SET_ASIDE, has_surrogates
from lmsql.readers.tables.names import headers_of
from lmsql.readers.tables.records import JsonLines, Row, batched
from lmsql.readers.tables.table import Table, check_width

_encode = json.JSONEncoder(ensure_ascii=False, default=lambda date: date.isoformat()).encode


def record_rows(file: RecordFile) -> Iterator[Row]:
    """The value of each is its fields, the text among them. A fault names the record's place."""
    read = resolve_name(f"lmsql.readers.formats.{RECORD_READERS[file.source.suffix]}")
    for place, text, fields, fault, unit in read(file):
        written = (each for each in (text, *fields.values()) if isinstance(each, str))
        if file.source.rejects and not fault and any(map(has_surrogates, written)):
            fault = BAD_BYTES
        fault = fault and f"{unit.title()} {place:,} of {file.source.name} {fault}"
        yield place, {**fields, "text": text}, text, fault


def _sound(rows: Iterator[Row], source: Source) -> Iterator[Row]:
    has_rows = False
    for row in rows:
        if not (fault := row[3]):
            has_rows = True
            yield row
        elif source.rejects:
            source.rejects.add(fault, row[2])
        else:
            raise LmsqlError(f"{fault}. Download or save the file again. {SET_ASIDE}")
    if not has_rows:
        raise NoTextError(f"Cannot read {source.name}: it has no whole record with text.")


def as_json_lines(objects: list[dict[str, object]]) -> JsonLines:
    return JsonLines([_encode(each) for each in objects])


def record_frames(file: RecordFile) -> Iterator[Table]:
    name, keys = file.source.name, list[str]()
    for batch in batched(_sound(record_rows(file), file.source)):
        objects = [row[1] for row in batch]
        keys = list(dict.fromkeys(chain(keys, chain.from_iterable(objects))))
        check_width(len(keys), name)
        cells = pl.DataFrame(
            pl.Series(header, [each.get(key) for each in objects], strict=False)
            for key, header in zip(keys, headers_of(keys), strict=True)
        )
        places, original = pl.Series([row[0] for row in batch]), partial(as_json_lines, objects)
        yield Table(name, cells, places, textual=frozenset(cells.columns), original=original)
