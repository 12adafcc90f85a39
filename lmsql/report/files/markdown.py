"""A table in GitHub-flavoured Markdown, whose cells render as the text that they hold."""

import html
import re
from collections.abc import Iterable, Iterator

import polars as pl

from lmsql.core.escaping import printable
from lmsql.report.cells import cells, show_spaces

# An underscore inside a word is never emphasis, so `per_million` stays readable as it is.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w+-]+:)")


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
