"""JSON and JSON Lines, an object a row."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.sources.decoding import split_lines
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.rejects import SET_ASIDE, has_surrogates
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables.names import find_column, headers_of, listed
from lmsql.readers.tables.records import JsonLines, Row, batched, sound_rows
from lmsql.readers.tables.table import Table, check_width

MAX_JSON_CHARACTERS = 200_000_000

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_SPACES = re.compile(r"[ \t\r\n]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_encode = json.JSONEncoder(ensure_ascii=False).encode
_ONE_LIST = Remark("Read only the list of objects in {files}, each as a row")


def json_lines_frames(blocks: Iterable[str], source: Source) -> Iterator[Table]:
    rows = json_rows(split_lines(blocks, source.name))
    return _frames(sound_rows(rows, source, "line", _unfit), source.name, "line")


def json_rows(lines: Iterable[str], first: int = 1) -> Iterator[Row]:
    """The value of each line that is not blank. They are numbered from `first`."""
    for number, text in enumerate(lines, first):
        if line := text.strip():
            try:
                value, end = _DECODER.raw_decode(line)
                if end < len(line):
                    raise json.JSONDecodeError("Extra data", line, end)
            except (ValueError, RecursionError) as error:
                yield number, None, text, _fault_of(error)
            else:
                yield number, value, text, None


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
        value = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data" and text.lstrip().startswith("{"):
            return json_lines_frames(held, source)
        raise _malformed(name, getattr(error, "lineno", 1), _fault_of(error)) from error
    rows = _rows_of(value, source, text_column)
    if source.rejects:
        written = ((number, row, json.dumps(row), None) for number, row in enumerate(rows, 1))
        rows = [row[1] for row in sound_rows(written, source, "record", _unfit)]
    return object_frames(rows, name, len(text) // max(len(rows), 1))


def object_frames(rows: Iterable[Any], name: str, mean_size: int = 0) -> Iterator[Table]:
    numbered = ((number, row, "", None) for number, row in enumerate(rows, 1))
    return _frames(numbered, name, "record", mean_size)


def without_keys(line: str, names: Collection[str]) -> str:
    """A valid object less some of its members. The others stay as they were written."""

    def after_spaces(place: int) -> int:
        spaces = _SPACES.match(line, place)
        return spaces.end() if spaces else place

    members, start = [], 1
    while start < len(line):
        key, end = _DECODER.raw_decode(line, after_spaces(start))
        _, end = _DECODER.raw_decode(line, after_spaces(after_spaces(end) + 1))
        if key not in names:
            members.append(line[start:end])
        start = after_spaces(end) + 1
    return "{" + ",".join(members) + "}"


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


def _fault_of(error: Exception) -> str:
    cause = "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at').lower()} at character {error.colno:,}"
    return f"is not valid JSON ({cause})"


def _unfit(row: Row) -> str | None:
    """Why a valid value can be no row."""
    _, value, text, _ = row
    if not isinstance(value, dict | str | None):
        return "is not an object"
    is_split = _SURROGATE.search(text) and has_surrogates(_encode(value))
    return "has half of a surrogate pair, such as \\ud83d" if is_split else None


def _malformed(name: str, line: int, fault: str, remedy: str = "") -> LmsqlError:
    return LmsqlError(f"Cannot read {name}: line {line:,} {fault}. Correct or remove it.{remedy}")


def _frames(rows: Iterable[Row], name: str, unit: str, mean_size: int = 0) -> Iterator[Table]:
    headers: dict[str, str] = {}
    for batch in batched(rows, mean_size):
        objects = [row[1] if type(row[1]) is dict else _as_object(row, name, unit) for row in batch]
        keys = list(dict.fromkeys(chain(headers, chain.from_iterable(objects)))) or ["text"]
        check_width(len(keys), name)
        titles = (key.encode(errors="replace").decode() for key in keys)
        headers = dict(zip(keys, headers_of(titles), strict=True))
        places, original = pl.Series([row[0] for row in batch]), partial(_as_lines, batch, objects)
        yield _frame(objects, headers, Table(name, pl.DataFrame(), places, unit, original=original))


def _as_object(row: Row, name: str, unit: str) -> dict[str, Any]:
    """A bare string or null is a text. Anything else that is no object is refused."""
    place, value, text, fault = row
    if place == 1 and text.lstrip().startswith("["):
        raise LmsqlError(
            f"Cannot read {name}: line 1 opens a list, where an object is due. If the whole file "
            f"is one list, name it .json or give {option('input_format', 'json')}."
        )
    if fault:
        raise _malformed(name, place, fault, f" {SET_ASIDE}")
    if value is not None and not isinstance(value, str):
        raise LmsqlError(
            f'Cannot read {name}: {unit} {place:,} is not an object. Write each as {{"text": "…"}}.'
        )
    return {"text": value}


def _as_lines(batch: list[Row], objects: list[dict[str, Any]]) -> JsonLines:
    own = (text.strip() if type(value) is dict else "" for _, value, text, _ in batch)
    return JsonLines([line or _encode(each) for line, each in zip(own, objects, strict=True)])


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
            write = repr if kinds <= {int, float} else _encode
            values = [each if each is None or type(each) is str else write(each) for each in values]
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
