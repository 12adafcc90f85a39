"""Text inside lists and objects, named by a path such as `messages.content`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from lmsql.readers.tables.names import headers_of
from lmsql.readers.tables.table import Table, as_text

# Each text of a list is a paragraph.
_BETWEEN = "\n\n"
# Paths are suggested from this many rows and items of a list, down to this depth.
_SAMPLED = 8


def with_column_at(frame: Table, path: str) -> Table:
    """The frame with a column of the texts at this path, if it leads into a nested column."""
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        if header := frame.find(".".join(parts[:length])):
            break
    else:
        return frame
    keys, values = parts[length:], _values(frame, header)
    if values is None:
        is_bytes = not keys and frame.cells[header].dtype == pl.Binary
        return _with(frame, as_text(frame.cells[header])) if is_bytes else frame
    texts = [text_at(value, keys) for value in values]
    if keys and not any(texts):
        return frame
    column = pl.Series(headers_of([path])[0] if keys else header, texts, pl.String)
    return replace(_with(frame, column), values={**frame.values, header: values})


def text_at(value: Any, keys: list[str]) -> str | None:
    return _BETWEEN.join(_texts(value, keys)) or None


def text_paths(frame: Table) -> list[str]:
    """Paths that lead to text in the first rows."""
    paths = (
        path
        for header in frame.cells.columns
        for path in _paths(_values(frame, header, _SAMPLED), header, _SAMPLED)
    )
    return list(dict.fromkeys(paths))


def _with(frame: Table, column: pl.Series) -> Table:
    return replace(
        frame,
        cells=frame.cells.with_columns(column),
        textual=frame.textual | {column.name},
        nested=frame.nested - {column.name},
    )


def _values(frame: Table, header: str, rows: int | None = None) -> list[Any] | None:
    """A nested column as Python's lists and dicts."""
    if header in frame.values:
        return frame.values[header][:rows]
    cells = frame.cells[header]
    return cells[:rows].to_list() if cells.dtype.is_nested() else None


def _texts(value: Any, keys: list[str]) -> Iterator[str]:
    """A list gives each of its items, or the one that a number names, counting from 0."""
    pending = [(value, 0)]
    while pending:
        value, depth = pending.pop()
        key = keys[depth] if depth < len(keys) else None
        if isinstance(value, list) and key and key.isdecimal():
            pending += [(item, depth + 1) for item in value[int(key) :][:1]]
        elif isinstance(value, list):
            pending += [(item, depth) for item in reversed(value)]
        elif isinstance(value, dict):
            # Chat formats wrap a text as {"type": "text", "text": …}.
            pending.append((_field(value, key or "text"), depth + 1))
        elif key is None and value is not None and value != "":
            yield str(value)


def _field(fields: dict[str, Any], key: str) -> Any:
    if key in fields:
        return fields[key]
    return next((fields[each] for each in fields if each.casefold() == key.casefold()), None)


def _paths(value: Any, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif depth and isinstance(value, list):
        for item in value[:_SAMPLED]:
            yield from _paths(item, path, depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}", depth - 1)
