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
from lmsql.readers.tables.names import headers_of
from lmsql.readers.tables.records import JsonLines, Row, batched
from lmsql.readers.tables.table import Table, check_width

_encode = json.JSONEncoder(ensure_ascii=False, default=lambda date: date.isoformat()).encode


def record_rows(file: RecordFile) -> Iterator[Row]:
    """The value of each is its fields, the text among them."""
    read = resolve_name(f"lmsql.readers.formats.{RECORD_READERS[file.source.suffix]}")
    for place, text, fields, fault in read(file):
        yield place, {**fields, "text": text}, text, fault


def as_json_lines(objects: list[dict[str, object]]) -> JsonLines:
    return JsonLines([_encode(each) for each in objects])


def record_frames(file: RecordFile) -> Iterator[Table]:
    name, keys = file.source.name, list[str]()
    for batch in batched(record_rows(file)):
        for place, _, _, fault in batch:
            if fault:
                raise LmsqlError(f"Cannot read {name}: line {place:,} {fault}.")
        objects = [row[1] for row in batch]
        keys = list(dict.fromkeys(chain(keys, chain.from_iterable(objects))))
        check_width(len(keys), name)
        cells = pl.DataFrame(
            pl.Series(header, [each.get(key) for each in objects], strict=False)
            for key, header in zip(keys, headers_of(keys), strict=True)
        )
        places, original = pl.Series([row[0] for row in batch]), partial(as_json_lines, objects)
        yield Table(name, cells, places, textual=frozenset(cells.columns), original=original)
