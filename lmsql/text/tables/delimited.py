"""CSV and TSV. The standard library parses them, since it alone tells each row's line."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from lmsql.core.errors import LmsqlError
from lmsql.text.sources.lines import MAX_LINE_CHARACTERS, split_lines
from lmsql.text.tables.grids import OPENING_ROWS, Row, filled, grid_frames, header_index
from lmsql.text.tables.table import Table

_SAMPLE_CHARACTERS = 1_000_000
# Excel's way to name the separator.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*+\s*', re.IGNORECASE)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False

    def rows(self, lines: Iterable[str], skipped: int = 0) -> Iterator[Row]:
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        line = skipped + 1
        try:
            for cells in reader:
                yield line, cells
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise _BadQuotesError(line, str(error)) from error


@dataclass
class _BadQuotesError(Exception):
    line: int
    complaint: str  # The csv module's, which has one class of error.

    @property
    def unclosed(self) -> bool:
        return "expected after" not in self.complaint


def delimited_frames(blocks: Iterable[str], name: str, usual: str) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = split_lines(blocks, name)
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS and len(sample) > 2:
            break
    declared = _DECLARATION.fullmatch(sample[0]) if sample else None
    skipped = int(bool(declared))
    separators = declared[1] if declared else dict.fromkeys(usual + "\t;,|")
    dialect = _dialect(sample[skipped:], separators, whole=size <= _SAMPLE_CHARACTERS)
    rows = dialect.rows(chain(sample[skipped:], lines), skipped)
    try:
        for frame in grid_frames(rows, name, "line"):
            yield replace(frame, semicolons=dialect.separator == ";")
    except _BadQuotesError as error:
        fault = "is never closed" if error.unclosed else "closes in the middle of a cell"
        if "field limit" in error.complaint:
            fault += f", or opens a cell longer than {MAX_LINE_CHARACTERS:,} characters"
        raise LmsqlError(
            f"Cannot read {name}: a quotation mark in the row on line {error.line:,} {fault}. "
            'Put double quotes around the whole cell, and write each one inside it as "".'
        ) from error


def _dialect(sample: list[str], separators: Iterable[str], whole: bool) -> _Dialect:
    dialects = [_Dialect(separator) for separator in separators]
    for index, dialect in enumerate(dialects):
        # Many programs write tabs between cells and never quote one.
        if dialect.separator == "\t" and not _quotes_pair(dialect, sample, whole):
            dialects[index] = replace(dialect, quoted=False)
    best = max(dialects, key=lambda dialect: _fit(dialect, sample))
    header = next((line for line in sample if best.separator in line), "")
    padded = header.count(best.separator) == header.count(f"{best.separator} ") > 0
    return replace(best, padded=padded and any(f'{best.separator} "' in line for line in sample))


def _quotes_pair(dialect: _Dialect, sample: list[str], whole: bool) -> bool:
    try:
        list(dialect.rows(sample))
    except _BadQuotesError as error:
        return error.unclosed and not whole
    return True


def _fit(dialect: _Dialect, sample: list[str]) -> tuple[bool, int, float, int]:
    """Best is a header of several cells, near the top, with rows of as many cells under it."""
    rows = []
    with suppress(_BadQuotesError):
        for _, cells in dialect.rows(sample):
            if filled(cells):
                rows.append(cells)
            if len(rows) == OPENING_ROWS:
                break
    if not rows:
        return False, -OPENING_ROWS, 0, 0
    index = header_index(rows)
    width = len(rows[index])
    if width == 1:
        return False, 0, 0, 0
    named = any(cell.strip().lower() == "text" for cell in rows[index])
    return True, named, sum(len(row) == width for row in rows[index:]) / len(rows), width
