"""A list of phrases: an expression a line, and perhaps its canonical spelling; or a result."""

import csv
import html
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.readers.sources.decoding import read_text
from lmsql.tokenize.spaces import BLANK, HINTS, JOINERS

# The list is stored with every corpus and model that uses it.
MAX_PHRASES = 100_000
MAX_CHARACTERS = 200

_HEADINGS = {"phrase", "phrases", "expression", "expressions", "term", "terms"}
_HEADING_ROWS = 5
_TABLES = (".json", ".jsonl", ".parquet", ".xlsx")
# A heading with `phrase` and one of these is that of a result. Spaces align a table's columns.
_RESULT_COLUMNS = {"count", "score", "documents"}
_RESULT_SEPARATORS = "\t,;| "
_QUOTED = re.compile(r'"[^"]*"')
# Washington, D.C. and 20,000 Leagues may each be one expression or two columns.
_MAY_BE_PROSE = re.compile(r"[,;] +\S|\d,\d")
_SPACES = re.compile("[" + BLANK.replace(JOINERS, "") + "]+")
_HINTS = re.compile(f"[{HINTS}]")


def read_phrases(path: str | os.PathLike[str]) -> tuple[tuple[str, str | None], ...]:
    """Sorted, so that two files with the same phrases give equal settings."""
    name = os.fspath(path)
    listed: dict[str, tuple[str, str | None]] = {}
    for number, cells in _entries(name):
        if len(cells) > 2:
            raise _bad(name, number, "has more than two columns. Give a phrase and its spelling")
        if max(map(len, cells)) > MAX_CHARACTERS:
            raise _bad(name, number, f"is over {MAX_CHARACTERS} characters. Give a phrase a line")
        expression, canonical = cells[0], cells[1] if len(cells) == 2 else None
        _, earlier = listed.get(expression.lower(), (None, None))
        if earlier and canonical and earlier != canonical:
            raise _bad(name, number, f"gives {expression!r} a second spelling. Keep one")
        listed[expression.lower()] = expression, canonical or earlier
    if not listed:
        raise LmsqlError(f"{name} lists no phrases. Give one a line, such as San Francisco.")
    return tuple(listed[key] for key in sorted(listed))


def _entries(name: str) -> list[tuple[int, list[str]]]:
    """Each line's number and cells. Of a result, only the column `phrase` is read."""
    if Path(name).suffix.lower() in _TABLES:
        from lmsql.readers.tables.reading import read_table

        column = read_table(name).column("phrase").cast(str).fill_null("")
        return [(at, [_tidy(cell)]) for at, cell in _filled(name, column.to_list())]
    lines = _filled(name, read_text(name).splitlines())
    for (index, (_, line)), separator in product(
        enumerate(lines[:_HEADING_ROWS]), _RESULT_SEPARATORS
    ):
        heading = [cell.lower() for cell in _cells(line, separator)]
        if "phrase" in heading and _RESULT_COLUMNS.intersection(heading):
            return list(_of_result(lines[index + 1 :], heading, separator))
    return _below_heading(list(_rows(name, lines)))


def _filled(name: str, lines: list[str]) -> list[tuple[int, str]]:
    filled = [(at, line) for at, line in enumerate(lines, 1) if line.strip()]
    if len(filled) > MAX_PHRASES:
        raise LmsqlError(f"{name} has over {MAX_PHRASES:,} lines. Give a shorter list of phrases.")
    return filled


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        cells = re.split(" {2,}", line.strip())
    elif separator == "|":
        marked = re.split(r"(?<!\\)\|", line.strip())
        cells = [html.unescape(re.sub(r"\\(.)", r"\1", cell)) for cell in marked]
    else:
        # No heading or phrase is as long as the field that `csv` refuses.
        fitting = line[: csv.field_size_limit()]
        cells = next(csv.reader([fitting], delimiter=separator, skipinitialspace=True))
    return list(map(_tidy, cells))


def _of_result(
    lines: list[tuple[int, str]], heading: list[str], separator: str
) -> Iterator[tuple[int, list[str]]]:
    place = heading.index("phrase")
    for number, line in lines:
        row = _cells(line, separator)
        # A label may hold spaces, so aligned columns are counted from the right.
        row = row[-len(heading) :] if separator == " " else row
        # A rule stands under the heading, and perhaps a fence at the end.
        if place < len(row) and row[place].strip("-─:`"):
            yield number, [row[place]]


def _rows(name: str, lines: list[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    suffix = Path(name).suffix.lower()
    delimiter = _delimiter([_QUOTED.sub("", line) for _, line in lines], suffix)
    for number, line in lines:
        if line.strip().lower() == f"sep={delimiter}":
            continue
        doubt = _MAY_BE_PROSE.search(_QUOTED.sub("x", line))
        if doubt and delimiter in doubt[0] and suffix != ".csv":
            raise _bad(
                name,
                number,
                f"may be one phrase or two columns. Put a phrase with '{delimiter}' in double "
                "quotes, and a tab before a canonical spelling",
            )
        try:
            (row,) = csv.reader([line.rstrip() + "\n"], delimiter=delimiter, skipinitialspace=True)
        except csv.Error:
            raise _bad(name, number, "is not a phrase. Give a phrase a line") from None
        if row[-1].endswith("\n"):
            raise _bad(name, number, "does not close its quotation mark. Give a phrase a line")
        if cells := [cell for each in row if (cell := _tidy(each))]:
            yield number, cells


def _delimiter(unquoted: list[str], suffix: str) -> str:
    lines_with = {each: sum(each in line for line in unquoted) for each in "\t;,"}
    if suffix == ".csv":
        return max(lines_with, key=lines_with.__getitem__)
    return next((each for each in lines_with if lines_with[each] and suffix != ".tsv"), "\t")


def _below_heading(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    for index, (_, cells) in enumerate(rows[:_HEADING_ROWS]):
        if cells[0].lower() in _HEADINGS:
            return rows[index + 1 :]
        if cells[0].lower() == "canonical" and cells[-1].lower() in _HEADINGS:
            return [(number, each[::-1]) for number, each in rows[index + 1 :]]
    return rows


def _tidy(cell: str) -> str:
    return _SPACES.sub(" ", unicodedata.normalize("NFC", _HINTS.sub("", cell))).strip()


def _bad(name: str, line: int, problem: str) -> LmsqlError:
    return LmsqlError(f"Line {line:,} of {name} {problem}.")
