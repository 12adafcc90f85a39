"""CSV and TSV as records. Every cell keeps its text, and a bad row spoils only itself."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from lmsql.readers.records.batch import (
    BAD_BYTES,
    RecordBatch,
    RecordReading,
    decoded,
    has_bad_bytes,
    runs,
)
from lmsql.readers.records.blocks import Grid
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables.column_types import text_column_of
from lmsql.readers.tables.delimited import BadQuotesError, Delimited, delimited
from lmsql.readers.tables.grids import Row, filled, grid_frame, headed, names_of
from lmsql.readers.tables.names import find_column


class _Cells(list[str]):
    """A row's cells, with the text that they were read from, and why it is no row if it is not."""

    def __init__(self, cells: Iterable[str], text: str, fault: str | None = None) -> None:
        super().__init__(cells)
        self.text, self.fault = text, fault


def delimited_batches(source: Source, reading: RecordReading) -> Iterator[RecordBatch]:
    options = reading.loading.options
    file = delimited(decoded(source, options.get("encoding")), source, options)
    header, rows = headed(_rows(file), source, "line", options.get("header_row"))
    if not header:
        return
    replaced, names = reading.replaced(header, source.name), names_of(header)
    kept = [place for place, title in enumerate(header) if title not in replaced]
    column = find_column(options.get("text_column") or "text", names)
    # The first batch is empty, so that a file with no rows keeps its header.
    for run in chain([[]], runs((row for row in rows if filled(row[1])), _size)):
        good: list[Sequence[str]] = []
        broken = []
        for line, cells in run:
            assert isinstance(cells, _Cells)
            if fault := _fault(cells, len(header)):
                broken.append(reading.broken(source, line, fault, cells.text, len(good)))
            else:
                good.append(tuple(cells))
        grid = Grid.of(header, good, file.style, options.get("header_row") != 0)
        if good and not column:
            frame = grid_frame(
                header, grid.rows, pl.int_range(len(good), eager=True), source.name, "row"
            )
            column = text_column_of(frame, reading.loading, source.remarks)
        place = names.index(column) if column else 0
        texts = pl.Series([row[place] for row in grid.rows], dtype=pl.String)
        if replaced:
            first, *rest = ([row[place] for place in kept] for row in (header, *grid.rows))
            grid = replace(grid, header=first, rows=rest)
        yield RecordBatch(source.name, grid, texts, column, broken)


def _size(row: Row) -> int:
    return sum(map(len, row[1])) + len(row[1])


def _fault(cells: _Cells, width: int) -> str | None:
    if len(cells) > width and filled(cells[width:]):
        return f"has {len(cells):,} cells, but the header has {width:,}"
    return cells.fault or (BAD_BYTES if has_bad_bytes(cells.text) else None)


def _rows(file: Delimited) -> Iterator[Row]:
    """After a stray quotation mark, reading starts again at the next line."""
    # The lines that the parser has read, those that it must read again, and how many came before.
    read: list[str] = []
    again: deque[str] = deque()
    done = file.skipped

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(file.lines, ""):
            read.append(line)
            yield line

    while True:
        try:
            for line, cells in file.rows(lines(), done):
                # The parser may be a row ahead, so the cells tell how many lines are theirs.
                count = 1 + sum(map(_line_ends, cells)) if len(read) > 1 else 1
                yield line, _Cells(cells, "".join(read[:count]))
                del read[:count]
                done += count
            return
        except BadQuotesError as error:
            count = error.line - done
            fault = f"has a quotation mark that {error.fault}"
            text = "".join(read[:count])
            yield error.line, _Cells([text], text, fault)
            again.extendleft(reversed(read[count:]))
            read.clear()
            done += count


def _line_ends(cell: str) -> int:
    return cell.count("\n") + cell.count("\r") - cell.count("\r\n")
