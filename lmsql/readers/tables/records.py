"""Raw records: the rows that a format's parser gives, and batches of them as they came.

Every parser of text gives `Row`s. `add` makes typed tables of them, and `filter` writes them
again. Each class of `Records` is one format, whose suffix is its `format`. `take` selects records,
`with_fields` appends a frame's columns, `arrow` leads to another format, and `packed` is what a
corpus stores (see warehouse/README.md).
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.rejects import BAD_BYTES, has_surrogates

if TYPE_CHECKING:
    import pyarrow as pa

JSON_LINES, CSV, TSV, PARQUET, TEXT = ".jsonl", ".csv", ".tsv", ".parquet", ".txt"
# A batch closes at either of these.
BATCH_ROWS = 25_000
BATCH_CHARACTERS = 2_000_000

# The number of its first line, its cells or JSON value, the text that they were parsed from, and
# its fault if it is broken, which completes "line 7 of a.csv …". A plain tuple, for speed.
Row = tuple[int, Any, str, str | None]


def sound_rows(
    rows: Iterable[Row],
    source: Source,
    unit: str = "line",
    fault_of: Callable[[Row], str | None] = lambda _: None,
) -> Iterator[Row]:
    """The rows, less the broken ones if the source sets those aside."""
    if not source.rejects:
        yield from rows
        return
    for row in rows:
        place, _, text, fault = row
        if fault := BAD_BYTES if has_surrogates(text) else fault or fault_of(row):
            source.rejects.add(f"{unit.title()} {place:,} of {source.name} {fault}", text)
        else:
            yield row


def batched(rows: Iterable[Row], extra: int = 0) -> Iterator[list[Row]]:
    """A row's size is the length of its text, plus `extra`."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row[2]) + extra
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_ROWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class JsonLines:
    """Each object's own text, so that no number, escape or repeated key can change."""

    lines: Sequence[str]
    format = JSON_LINES

    def take(self, rows: Sequence[int]) -> Self:
        return replace(self, lines=[self.lines[row] for row in rows])

    def with_fields(self, fields: pl.DataFrame) -> Self:
        added = zip(self.lines, fields.write_ndjson().split("\n"), strict=False)
        return replace(
            self, lines=[more if x == "{}" else f"{x[:-1]},{more[1:]}" for x, more in added]
        )

    def arrow(self) -> pa.Table:
        import pyarrow as pa

        objects = [json.loads(line) for line in self.lines]
        names = dict.fromkeys(name for each in objects for name in each)
        return pa.table({name: [each.get(name) for each in objects] for name in names})

    def packed(self) -> bytes:
        return "\n".join(self.lines).encode(errors="backslashreplace")


@dataclass(frozen=True)
class Style:
    """How a CSV or TSV file is written."""

    separator: str = ","
    quoted: bool = True
    line_end: str = "\n"


@dataclass(frozen=True)
class Grid:
    """Rows of text cells, all of one width. The header is None if the file has none."""

    header: Sequence[str] | None
    rows: Sequence[Sequence[str]]
    style: Style

    @classmethod
    def of(
        cls, header: Sequence[str], rows: Sequence[Sequence[str]], style: Style, has_header: bool
    ) -> Grid:
        """Short rows are padded, and empty cells beyond the header are left off."""
        wide = (row for row in rows if any(map(str.strip, row[len(header) :])))
        width = max(map(len, wide), default=len(header))
        first, *rest = (
            row if len(row) == width else [*row, *[""] * width][:width] for row in (header, *rows)
        )
        return cls(first if has_header else None, rest, style)

    @property
    def format(self) -> str:
        return TSV if self.style.separator == "\t" else CSV

    def take(self, rows: Sequence[int]) -> Self:
        return replace(self, rows=[self.rows[row] for row in rows])

    def with_fields(self, fields: pl.DataFrame) -> Self:
        rows = [(*row, *more) for row, more in zip(self.rows, _cells(fields), strict=True)]
        return replace(self, header=self.header and [*self.header, *fields.columns], rows=rows)

    def arrow(self) -> pa.Table:
        import pyarrow as pa

        titles = self.header or [""] * max(map(len, self.rows), default=0)
        columns = [pa.array([row[n] for row in self.rows], pa.string()) for n in range(len(titles))]
        return pa.table(columns, [each or f"column_{n}" for n, each in enumerate(titles, 1)])

    def packed(self) -> bytes:
        return json.dumps([self.header, self.rows, astuple(self.style)]).encode()


@dataclass(frozen=True)
class TypedRows:
    """Those of Parquet, Arrow or a frame. Polars would change some of their types."""

    table: pa.Table
    format = PARQUET

    def take(self, rows: Sequence[int]) -> Self:
        import pyarrow as pa

        if len(rows) == self.table.num_rows:
            return self
        # Arrow's own `take` lacks some types, such as the strings that Polars writes.
        runs = [list(run) for _, run in groupby(enumerate(rows), lambda each: each[1] - each[0])]
        slices = [self.table.slice(run[0][1], len(run)) for run in runs]
        table = pa.concat_tables(slices) if slices else self.table.schema.empty_table()
        return replace(self, table=table.combine_chunks())

    def with_fields(self, fields: pl.DataFrame) -> Self:
        import pyarrow as pa

        table = self.table
        for each in fields:
            kind = pa.string() if each.dtype == pl.String else pa.float64()
            table = table.append_column(each.name, each.to_arrow().cast(kind))
        return replace(self, table=table)

    def arrow(self) -> pa.Table:
        return self.table

    def packed(self) -> bytes:
        import pyarrow as pa

        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.table.schema) as stream:
            stream.write_table(self.table)
        return bytes(sink.getvalue())


@dataclass(frozen=True)
class TextLines:
    """Lines with their ends. Added fields follow the text, each after a tab."""

    lines: Sequence[str]
    format = TEXT

    def take(self, rows: Sequence[int]) -> Self:
        return replace(self, lines=[self.lines[row] for row in rows])

    def with_fields(self, fields: pl.DataFrame) -> Self:
        lines = [
            "\t".join([text := line.rstrip("\r\n"), *more]) + line[len(text) :]
            for line, more in zip(self.lines, _cells(fields), strict=True)
        ]
        return replace(self, lines=lines)

    def arrow(self) -> pa.Table:
        import pyarrow as pa

        return pa.table({"text": pa.array([x.rstrip("\r\n") for x in self.lines], pa.string())})


Storable = JsonLines | Grid | TypedRows
Records = Storable | TextLines


def unpacked(format_: str, packed: bytes) -> Storable:
    if format_ == JSON_LINES:
        return JsonLines(packed.decode().split("\n"))
    if format_ == PARQUET:
        import pyarrow as pa

        return TypedRows(pa.ipc.open_stream(packed).read_all())
    header, rows, style = json.loads(packed)
    return Grid(header, rows, Style(*style))


def _cells(fields: pl.DataFrame) -> list[tuple[str, ...]]:
    return fields.cast(pl.String).fill_null("").rows()
