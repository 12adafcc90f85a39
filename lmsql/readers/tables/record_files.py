"""A file of many records as a table, whose rows are written again as JSON Lines."""

from collections.abc import Iterable, Iterator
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
from lmsql.readers.tables.records import JsonLines, Row, batched
from lmsql.readers.tables.table import Table, check_width


def record_rows(file: RecordFile) -> Iterator[Row]:
    """The value of each is its fields, the text among them. A fault names the record's place."""
    read = resolve_name(f"lmsql.readers.formats.{RECORD_READERS[file.source.suffix]}")
    for place, text, fields, fault, unit in read(file):
        if file.source.rejects and not fault:
            written = "".join(each for each in (text, *fields.values()) if isinstance(each, str))
            fault = BAD_BYTES if has_surrogates(written) else None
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


def cells_of(objects: list[dict[str, object]], keys: Iterable[str] = ()) -> pl.DataFrame:
    """It has a column for each of `keys` at least."""
    names = list(dict.fromkeys(chain(keys, chain.from_iterable(objects))))
    return pl.DataFrame(
        pl.Series(name, [each.get(name) for each in objects], strict=False) for name in names
    )


def as_json_lines(cells: pl.DataFrame) -> JsonLines:
    in_iso = cells.with_columns(pl.selectors.datetime().dt.to_string("%Y-%m-%dT%H:%M:%S%.f"))
    return JsonLines(in_iso.write_ndjson().split("\n")[:-1])


def record_frames(file: RecordFile) -> Iterator[Table]:
    cells = pl.DataFrame()
    for batch in batched(_sound(record_rows(file), file.source)):
        cells = cells_of([row[1] for row in batch], cells.columns)
        check_width(cells.width, file.source.name)
        places, original = pl.Series([row[0] for row in batch]), partial(as_json_lines, cells)
        textual = frozenset(cells.columns)
        yield Table(file.source.name, cells, places, textual=textual, original=original)
