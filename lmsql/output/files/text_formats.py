"""A table as exact data for other programs: CSV, TSV, JSON and JSON Lines, a batch at a time."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping

import polars as pl

from lmsql.core.escaping import printable
from lmsql.output.cells import cells, show_spaces
from lmsql.output.plain_values import is_simple, to_json, to_text, values

_BATCH_ROWS = 50_000
_FORMULA = r"^(\s*[=+\-@][\s\S])"

# An underscore inside a word is never emphasis, so `per_million` stays readable as it is.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w+-]+:)")


def delimited(frame: pl.DataFrame, separator: str) -> Iterator[str]:
    """Quoted as RFC 4180 says. Null is an empty field, and an empty text is `""`."""
    if not frame.width:
        return
    yield _flat(frame.clear()).write_csv(separator=separator)
    for batch in frame.iter_slices(_BATCH_ROWS):
        yield _flat(batch).write_csv(separator=separator, include_header=False)


def without_formulas(frame: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """CSV cannot say that a cell is text, so one that looks like a formula gets an apostrophe.

    Returns how many did, headings included.
    """
    columns: dict[str, pl.Series] = {}
    guarded = 0
    for column in frame:
        name, changes = re.subn(_FORMULA, r"'\1", column.name)
        while changes and (name in frame.columns or name in columns):
            name = f"'{name}"
        columns[name] = column
        if isinstance(column.dtype, pl.String | pl.Categorical | pl.Enum | pl.Binary):
            texts = column if is_simple(column.dtype) else _texts(column)
            if found := int(texts.str.contains(_FORMULA).sum()):
                columns[name] = texts.str.replace(_FORMULA, "'$1")
            changes += found
        guarded += changes
    return pl.DataFrame(columns), guarded


def json_lines(frame: pl.DataFrame) -> Iterator[str]:
    if not frame.width:
        return
    for batch in frame.iter_slices(_BATCH_ROWS):
        if all(map(is_simple, batch.dtypes)):
            yield batch.write_ndjson()
        else:
            names, rows = batch.columns, zip(*map(values, batch), strict=True)
            yield "".join(to_json(dict(zip(names, row, strict=True))) + "\n" for row in rows)


def json_array(frame: pl.DataFrame, indent: str = "") -> Iterator[str]:
    """An array with a row on each line, and no line end after it."""
    line_break = f"\n{indent}  "
    yield "["
    for index, lines in enumerate(json_lines(frame)):
        rows = lines.removesuffix("\n").replace("\n", "," + line_break)
        yield ("," if index else "") + line_break + rows
    yield "]" if frame.is_empty() else f"\n{indent}]"


def json_object(sections: Mapping[str, pl.DataFrame]) -> Iterator[str]:
    yield "{"
    for index, (name, frame) in enumerate(sections.items()):
        yield f"{',' if index else ''}\n  {to_json(name)}: "
        yield from json_array(frame, indent="  ")
    yield "\n}"


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        {column.name: column if is_simple(column.dtype) else _texts(column) for column in frame}
    )


def _texts(column: pl.Series) -> pl.Series:
    texts = [None if each is None else to_text(each) for each in values(column)]
    return pl.Series(texts, dtype=pl.String)


def markdown_lines(frame: pl.DataFrame) -> Iterator[str]:
    if not frame.width:
        return
    yield _row(map(escape, frame.columns))
    yield _row("---:" if dtype.is_numeric() else "---" for dtype in frame.dtypes)
    columns = [
        cells(column) if column.dtype.is_numeric() else map(escape, cells(column))
        for column in frame
    ]
    yield from map(_row, zip(*columns, strict=True))


def escape(text: str) -> str:
    if text.isalnum():
        return text
    visible = show_spaces(printable(text.replace("\r\n", "\n")))
    return html.escape(_MARKUP.sub(r"\\\g<0>", visible), quote=False).replace("\n", "<br>")


def _row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"
