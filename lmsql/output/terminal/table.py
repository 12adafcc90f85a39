"""A table in aligned columns.

Rich measures the characters, but its own table is too slow for a long word list. Off a terminal
a row is one line, however long. On one, text wraps, and columns that still do not fit continue in a
further panel below: a number or a column's name is never truncated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile, zip_longest

import polars as pl

from lmsql.core.escaping import one_line, printable
from lmsql.output.cells import cells, show_spaces
from lmsql.output.formats import Screen

_GAP = "  "
_NARROWEST_TEXT = 20
_WORD = re.compile(r" *[^ ]+")
# Latin, Greek and Cyrillic letters, dashes and curly quotes take a cell each: no need to measure.
_NARROW = re.compile(r"[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027]*")


@dataclass(frozen=True)
class _Column:
    name: str
    cells: list[str]
    is_number: bool
    full_width: int

    @classmethod
    def of(cls, column: pl.Series, screen: Screen | None) -> "_Column":
        name, texts, is_number = one_line(column.name), cells(column), column.dtype.is_numeric()
        if not is_number:
            escape = _several_lines if screen else one_line
            texts = [show_spaces(text if text.isprintable() else escape(text)) for text in texts]
        lines = "\n".join([name, *texts]).split("\n")
        return cls(name, texts, is_number, max(1, *map(_width, lines)))

    @property
    def least_width(self) -> int:
        if self.is_number:
            return self.full_width
        return max(_width(self.name), min(self.full_width, _NARROWEST_TEXT))

    def pad(self, text: str, width: int) -> str:
        padding = " " * (width - _width(text))
        return padding + text if self.is_number else text + padding


def table_lines(frame: pl.DataFrame, screen: Screen | None) -> Iterator[str]:
    columns = [_Column.of(column, screen) for column in frame]
    if not columns:
        return
    if screen is None:
        widths = [column.full_width for column in columns]
        yield from _heading(columns, widths)
        rows = zip(*(column.cells for column in columns), strict=True)
        yield from (_line(columns, widths, row) for row in rows)
        return
    for index, panel in enumerate(_panels(columns, screen.width)):
        if index:
            yield ""
        widths = _share(panel, screen.width)
        names, rule = _heading(panel, widths)
        yield from (screen.bold(names), screen.dim(rule))
        yield from _wrapped_rows(panel, widths)


def _heading(columns: list[_Column], widths: list[int]) -> tuple[str, str]:
    names = _line(columns, widths, tuple(column.name for column in columns))
    return names, _GAP.join("─" * width for width in widths)


def _wrapped_rows(columns: list[_Column], widths: list[int]) -> Iterator[str]:
    for row in zip(*(column.cells for column in columns), strict=True):
        for texts in zip_longest(*map(_wrap, row, widths), fillvalue=""):
            yield _line(columns, widths, texts)


def _line(columns: list[_Column], widths: list[int], texts: tuple[str, ...]) -> str:
    return _GAP.join(map(_Column.pad, columns, texts, widths)).rstrip(" ")


def _panels(columns: list[_Column], room: int) -> list[list[_Column]]:
    """Runs of columns that fit. The leading text says which row is which, so each repeats it."""
    labels = list(takewhile(lambda column: not column.is_number, columns)) or columns[:1]
    while labels and _least_room(labels) > room // 2:
        labels.pop()
    panels = [columns[: len(labels) + 1]]
    for column in columns[len(labels) + 1 :]:
        if _least_room([*panels[-1], column]) <= room:
            panels[-1].append(column)
        else:
            panels.append([*labels, column])
    return panels


def _least_room(columns: list[_Column]) -> int:
    return sum(column.least_width + len(_GAP) for column in columns) - len(_GAP)


def _share(columns: list[_Column], room: int) -> list[int]:
    """The columns' widths: spare room goes to the narrowest of those that wrap."""
    widths = [column.least_width for column in columns]
    for _ in range(room - _least_room(columns)):
        wrapping = [at for at, column in enumerate(columns) if widths[at] < column.full_width]
        if not wrapping:
            break
        widths[min(wrapping, key=widths.__getitem__)] += 1
    return widths


def _several_lines(text: str) -> str:
    return one_line(text) if text.isspace() else printable(text.replace("\r\n", "\n"))


def _wrap(cell: str, width: int) -> list[str]:
    if "\n" in cell:
        return [line for part in cell.split("\n") for line in _wrap(part, width)]
    if _width(cell) <= width:
        return [cell]

    from rich.cells import chop_cells

    lines = [""]
    for word in _WORD.findall(cell):
        if _width(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word.lstrip(" "), width)
    return lines if lines[0] else lines[1:] or [""]


def _width(text: str) -> int:
    """The terminal cells that the text takes: two for 北, none for a combining accent."""
    if text.isascii() or _NARROW.fullmatch(text):
        return len(text)

    from rich.cells import cell_len

    return cell_len(text)
