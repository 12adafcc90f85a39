"""JSON and JSON Lines, an object a row."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.records.blocks import JsonLines
from lmsql.readers.sources.decoding import split_lines
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables import table
from lmsql.readers.tables.names import find_column, headers_of, listed
from lmsql.readers.tables.table import Table, check_width

MAX_JSON_CHARACTERS = 200_000_000

# A row's place, its size in characters, its value, and its own text if it had a line to itself.
_Record = tuple[int, int, Any, str | None]
DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_encode = json.JSONEncoder(ensure_ascii=False).encode
_ONE_LIST = Remark("Read only the list of objects in {files}, each as a row")


def json_lines_frames(blocks: Iterable[str], name: str) -> Iterator[Table]:
    return _frames(_line_records(split_lines(blocks, name), name), name, "line")


def json_frames(blocks: Iterator[str], source: Source, text_column: str | None) -> Iterator[Table]:
    """A list of objects, an object that holds one, or JSON Lines under the wrong suffix."""
    name, held, size = source.name, [], 0
    for block in blocks:
        held.append(block)
        if (size := size + len(block)) > MAX_JSON_CHARACTERS:
            raise LmsqlError(
                f"Cannot read {name}: JSON is read whole, and it is longer than "
                f"{MAX_JSON_CHARACTERS:,} characters. Save it as JSON Lines (.jsonl)."
            )
    text = "".join(held)
    if not text or text.isspace():
        return iter([])
    try:
        value = DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data" and text.lstrip().startswith("{"):
            return json_lines_frames(held, name)
        raise _malformed(name, getattr(error, "lineno", 1), error) from error
    rows = _rows_of(value, source, text_column)
    return object_frames(rows, name, len(text) // max(len(rows), 1))


def object_frames(rows: Iterable[Any], name: str, mean_size: int = 0) -> Iterator[Table]:
    return _frames(((n, mean_size, row, None) for n, row in enumerate(rows, 1)), name, "record")


def _rows_of(value: Any, source: Source, text_column: str | None) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
        return [value]
    lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
    if len(tables := [key for key in lists if isinstance(lists[key][0], dict)]) == 1:
        rows = lists[tables[0]]
        # The text may be named from the top of the file, which is then one row.
        if _leads_into(text_column, value) and not any(_leads_into(text_column, r) for r in rows):
            return [value]
        if others := [key for key in value if key != tables[0]]:
            source.remarks.add(_ONE_LIST, source.name, f"{listed(tables)} and not {listed(others)}")
        return rows
    # pandas and R can write an object of columns.
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    columns = list(value.values())
    if columns and all(isinstance(each, dict) and "0" in each for each in columns):
        return [{key: value[key].get(row) for key in value} for row in columns[0]]
    return [value]


def _leads_into(path: str | None, fields: Any) -> bool:
    if not path or not isinstance(fields, dict):
        return False
    return any(find_column(key, fields) for key in (path, path.partition(".")[0]))


def _line_records(lines: Iterable[str], name: str) -> Iterator[_Record]:
    for number, line in enumerate(lines, 1):
        if line := line.strip():
            if number == 1 and line.startswith("["):
                raise LmsqlError(
                    f"Cannot read {name}: line 1 opens a list, where an object is due. If the "
                    "whole file is one list, name it .json or give "
                    f"{option('input_format', 'json')}."
                )
            try:
                value = parsed(line)
            except (ValueError, RecursionError) as error:
                raise _malformed(name, number, error) from error
            yield number, len(line), value, line


def parsed(line: str) -> Any:
    """The value of a line that has no spaces around it."""
    value, end = DECODER.raw_decode(line)
    if end < len(line):
        raise json.JSONDecodeError("Extra data", line, end)
    return value


def json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at').lower()} at character {error.colno:,}"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _malformed(name: str, line: int, error: Exception) -> LmsqlError:
    return LmsqlError(
        f"Cannot read {name}: line {line:,} is not valid JSON ({json_fault(error)}). "
        "Correct or remove it."
    )


def _frames(records: Iterator[_Record], name: str, unit: str) -> Iterator[Table]:
    headers: dict[str, str] = {}
    while True:
        places, rows, lines, size = [], [], [], 0
        for place, length, row, line in islice(records, table.FRAME_ROWS):
            if type(row) is not dict:
                if row is not None and not isinstance(row, str):
                    raise LmsqlError(
                        f"Cannot read {name}: {unit} {place:,} is not an object. "
                        'Write each as {"text": "…"}.'
                    )
                row, line = {"text": row}, None
            places.append(place)
            rows.append(row)
            lines.append(line)
            if (size := size + length) >= table.FRAME_CHARACTERS:
                break
        if not rows:
            return
        keys = list(dict.fromkeys(chain(headers, chain.from_iterable(rows)))) or ["text"]
        check_width(len(keys), name)
        titles = (key.encode(errors="replace").decode() for key in keys)
        headers = dict(zip(keys, headers_of(titles), strict=True))
        original = partial(_as_lines, rows, lines)
        empty = Table(name, pl.DataFrame(), pl.Series(places), unit, original=original)
        yield _frame(rows, headers, empty)


def _as_lines(rows: list[dict[str, Any]], lines: list[str | None]) -> JsonLines:
    return JsonLines([line or _encode(row) for row, line in zip(rows, lines, strict=True)])


def _frame(rows: list[dict[str, Any]], headers: dict[str, str], places: Table) -> Table:
    columns, textual, nested = [], set(), {}
    for key, header in headers.items():
        values = [row.get(key) for row in rows]
        kinds = set(map(type, values)) - {type(None)}
        if kinds & {list, dict}:
            nested[header] = values
        if str in kinds and any(type(value) is str and value for value in values):
            textual.add(header)
        if kinds - {str}:
            spell = repr if kinds <= {int, float} else _encode
            values = [each if each is None or type(each) is str else spell(each) for each in values]
        try:
            columns.append(pl.Series(header, values, pl.String))
        except (UnicodeError, TypeError) as error:
            row = next(
                n for n, each in enumerate(values) if re.search("[\ud800-\udfff]", each or "")
            )
            raise LmsqlError(
                f"Cannot read {places.place(row)}: it has half of a surrogate pair, such as "
                "\\ud83d, which is no character. Correct or remove it."
            ) from error
    cells = pl.DataFrame(columns)
    return replace(
        places, cells=cells, textual=frozenset(textual), nested=frozenset(nested), values=nested
    )
