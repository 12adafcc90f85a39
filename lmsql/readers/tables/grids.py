"""Rows of cells from CSV and XLSX as tables: finding the header, and leaving out totals."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, zip_longest

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables import records
from lmsql.readers.tables.names import headers_of, listed
from lmsql.readers.tables.numbers import NUMBER, numbers_in
from lmsql.readers.tables.records import Grid, Row, Style, batched, sound_rows
from lmsql.readers.tables.table import Table, check_width

_LABEL = re.compile(
    r"(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum|average|mean|avg)(?: g[eé]n[eé]ral| geral)?"
    r"|totaa?l[et]?|totales|gesamt(?:summe|ergebnis)?|insgesamt|summ[ae]|somm[ae]|s[ou]ma|razem"
    r"|mittelwert|durchschnitt|moyenne|promedio|итого|всего|[合总總][计計]",
    re.IGNORECASE,
)
# The unit of a total: $5, 100%.
_UNITS = " $€£¥%"

# The header is sought among this many rows that are not empty.
OPENING_ROWS = 40
_TITLE_ROWS = _TOTAL_ROWS = 4
_PLAIN = Style()

_NUMBER = re.compile(r"\s*-?[\d.,]+\s*")
_LOWER_HEADER = Remark(
    "Guessed the header of {files}, and skipped what is above it",
    f"{option('header_row')} names another row, or 0 for none.",
    "If that is wrong, put the header first.",
)
_RELABEL, _DELETE = (
    "If it is data, give the rows a column `id`.",
    "If it is a row of totals, delete it.",
)
_TOTAL = Remark("Left out a row of totals in {files}", _RELABEL, _RELABEL)
_NO_TOTAL = Remark("Kept a row of {files} that does not sum up those above it", _DELETE, _DELETE)


def filled(cells: Sequence[str]) -> list[int]:
    """The places of the cells that are not empty."""
    return [place for place, cell in enumerate(cells) if cell and not cell.isspace()]


def too_wide(cells: Sequence[str], width: int) -> str | None:
    """The fault of a row that has cells beyond its header's."""
    is_wide = len(cells) > width and filled(cells[width:])
    return f"has {len(cells):,} cells, but the header has {width:,}" if is_wide else None


def header_index(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is as wide as the table. Titles and notes above it are narrower."""
    places = [filled(row) for row in rows]
    reach = sorted(each[-1] for each in places)[len(rows) * 3 // 4]
    for index, row in enumerate(rows):
        if any(cell.strip().lower() == "text" for cell in row):
            return index
        if not reach and index < _TITLE_ROWS and not row[0].strip().isidentifier():
            continue  # Over a single column, a title is as wide as the header.
        if not reach:
            return 0
        if places[index][-1] >= reach:
            is_data = any(_NUMBER.fullmatch(cell) for cell in row)
            return index - 1 if index and is_data and len(places[index - 1]) > 1 else index
    return 0


def headed(
    rows: Iterator[Row], source: Source, unit: str, header_row: int | None
) -> tuple[Sequence[str], Iterator[Row]]:
    """The header, which is empty if there are no rows at all, and the rows under it."""
    read: list[Row] = []
    opening: list[Row] = []
    size = 0
    for row in dropwhile(lambda row: row[0] < (header_row or 0), rows):
        places = filled(row[1])
        # A sheet may have a million empty rows.
        if places or (opening and row[1] and len(read) < records.BATCH_ROWS):
            read.append(row)
        if places:
            check_width(len(places), source.name)
            opening.append(row)
            size += sum(map(len, row[1]))
            if len(opening) == OPENING_ROWS or size > 4 * records.BATCH_CHARACTERS:
                break
    if not opening:
        return [], rows
    if header_row == 0:
        return [""] * max(len(row[1]) for row in opening), chain(read, rows)
    index = header_index([row[1] for row in opening]) if header_row is None else 0
    line, header, _, _ = opening[index]
    if index:
        titles = listed([header[place] for place in filled(header)[:3]])
        source.remarks.add(_LOWER_HEADER, source.name, f"{unit} {line:,} with {titles}")
    return header, chain((row for row in read if row[0] > line), rows)


def grid_frames(
    rows: Iterator[Row], source: Source, unit: str, header_row: int | None, style: Style = _PLAIN
) -> Iterator[Table]:
    """At least one frame, unless there is not even a header."""
    header, rows = headed(rows, source, unit, header_row)
    if not header:
        return
    if unit == "line":
        rows = sound_rows(rows, source, unit, lambda row: too_wide(row[1], len(header)))

    def framed(batch: Sequence[Row]) -> Table:
        by_line = {row[0]: row[1] for row in batch}
        frame = grid_frame(header, by_line, source.name, unit)

        def original() -> Grid:
            return Grid.of(header, [by_line[line] for line in frame.lines], style, header_row != 0)

        return replace(frame, assumes_header=header_row is None, original=original)

    def is_total(row: Row) -> bool:
        cells, label = framed([row]).cells, label_of(row[1]) or ""
        sums_up = totals.are_in(cells, label)
        if sums_up or cells.width > 1:
            remark = _TOTAL if sums_up else _NO_TOTAL
            source.remarks.add(remark, source.name, f"{label!r} on {unit} {row[0]:,}")
        return sums_up

    totals, batches = _Totals(), batched(rows)
    batch = next(batches, [])
    for following in chain(batches, [[]]):
        # Rows that may be totals wait until it is known whether the table ends with them.
        labelled = _pop_labelled(batch)
        frame = framed(batch)
        if labelled or following:
            totals.add(frame.cells)
        if not following and (kept := [row for row in labelled if not is_total(row)]):
            frame = framed(batch + kept)
        yield frame
        batch = labelled + following


def names_of(header: Sequence[str]) -> list[str]:
    titles = (" ".join(title.split()) for title in header)
    return headers_of(title or f"column_{place}" for place, title in enumerate(titles, 1))


def grid_frame(
    header: Sequence[str], rows: dict[int, Sequence[str]], name: str, unit: str
) -> Table:
    """`rows` has each row's cells by its line. Empty rows and columns are left out."""
    columns = list(zip_longest(header, *rows.values(), fillvalue=""))
    names = names_of([column[0] for column in columns])
    kept = [place for place, column in enumerate(columns) if any(map(str.strip, column))]
    kept = kept or [0]
    check_width(len(kept), name)
    if unit == "line" and kept[-1] >= len(header):
        line = next(line for line, cells in rows.items() if filled(cells[len(header) :]))
        raise LmsqlError(
            f"Cannot read {name}: line {line:,} {too_wide(rows[line], len(header))}. "
            "Put double quotes around a cell that holds the separator."
        )
    cells = pl.DataFrame(
        [pl.Series(names[place], columns[place][1:], pl.String) for place in kept]
    ).select(pl.when(pl.all().str.contains(r"\S")).then(pl.all()))
    has_cells = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    lines = pl.Series(list(rows), dtype=pl.Int64)
    return Table(name, cells.filter(has_cells), lines.filter(has_cells), unit)


def remark_once(source: Source) -> Callable[[Remark, str], None]:
    """A function that adds each remark on the source with only its first detail."""
    said = set()

    def add(remark: Remark, detail: str) -> None:
        if remark not in said:
            said.add(remark)
            source.remarks.add(remark, source.name, detail)

    return add


def _pop_labelled(batch: list[Row]) -> list[Row]:
    """Take off the last rows that have labels such as "Total", and empty ones among them."""
    labelled: list[Row] = []
    while batch and len(labelled) < _TOTAL_ROWS:
        if filled(cells := batch[-1][1]):
            if not label_of(cells):
                break
            labelled.insert(0, batch[-1])
        batch.pop()
    return labelled


def label_of(cells: Sequence[str]) -> str | None:
    """The row's label, such as "Total", if its other cells have no words."""
    words = [cell for cell in cells if any(map(str.isalpha, cell))]
    return (
        words[0].strip() if len(words) == 1 and _LABEL.fullmatch(words[0].strip(" :*.")) else None
    )


@dataclass
class _Column:
    """Its numbers, by one decimal mark."""

    count: int = 0
    not_zero: int = 0
    total: float = 0
    least: float = float("inf")
    most: float = float("-inf")


class _Totals:
    """What the columns of a table add up to, so far."""

    def __init__(self) -> None:
        self._rows = 0
        self._filled: Counter[str] = Counter()
        self._columns: dict[tuple[str, str], _Column] = defaultdict(_Column)

    def add(self, frame: pl.DataFrame) -> None:
        for cells in frame:
            self._filled[cells.name] += cells.count()
            for mark in NUMBER:
                column = self._columns[cells.name, mark]
                # A column that opens with many rows of words is not searched again.
                if (column.count or self._rows < 1000) and len(numbers := _numbers(cells, mark)):
                    column.count += len(numbers)
                    column.not_zero += int((numbers != 0).sum())
                    column.total += float(numbers.sum())
                    column.least = min(column.least, numbers[numbers.arg_min() or 0])
                    column.most = max(column.most, numbers[numbers.arg_max() or 0])
        self._rows += frame.height

    def are_in(self, row: pl.DataFrame, label: str) -> bool:
        """Whether a row with a label sums up the rows that were added."""
        filled = [cells for cells in row if cells[0] is not None]
        at = next(place for place, cells in enumerate(filled) if cells[0].strip() == label)
        if any(cells.name.lower() == "id" for cells in filled if cells is not filled[at]):
            return False
        # Rows that are numbered 1, 2, 3 add up by chance.
        beside = filled[at + 1 :] + (filled[:at] if self._rows > 2 else [])
        is_mean = re.search("(?i)mean|av|mittel|durch|moy|prom", label) is not None
        return any(self._sums_up(cells, mark, is_mean) for cells in beside for mark in NUMBER)

    def _sums_up(self, cell: pl.Series, mark: str, is_mean: bool) -> bool:
        if (numbers := _numbers(cell, mark)).is_empty():
            return False
        number, column = numbers[0], self._columns[cell.name, mark]
        if not any(self._columns[cell.name, each].count for each in NUMBER):
            return self._filled[cell.name] > 1  # A count, under a column of words.
        if column.not_zero < 2:
            return False
        decimals = len(re.sub(r"\D", "", cell[0].partition(mark)[2]))
        rounding = (0.51 * 10**-decimals if decimals else 0) + abs(number) * 1e-9
        if is_mean:
            return bool(abs(number - column.total / column.count) <= rounding)
        is_count = number == self._rows and not column.least <= number <= column.most
        return bool(is_count or abs(number - column.total) <= rounding)


def _numbers(cells: pl.Series, mark: str) -> pl.Series:
    return numbers_in(cells.str.strip_chars(_UNITS), mark)
