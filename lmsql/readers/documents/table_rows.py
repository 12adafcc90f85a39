"""Tables as documents, one a row.

A column's type, and which column is the text, depend on every row. So the tables are first read
to their end into a temporary file, and their documents come from that.
"""

import hashlib
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

import polars as pl

from lmsql.readers.documents.stream import METADATA, RECORDS, Piece, Rows, pieces
from lmsql.readers.options import Loading
from lmsql.readers.sources import decoding
from lmsql.readers.sources.finding import Source, printable
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.column_types import ColumnType
from lmsql.readers.tables.columnar import memory_frames
from lmsql.readers.tables.columns import Columns, Survey, has_text, with_named_columns
from lmsql.readers.tables.entities import decoded
from lmsql.readers.tables.reading import stream_table
from lmsql.readers.tables.table import Table, as_text

# A text of more blocks than this is read in pieces, as a file is.
_LONG_BLOCKS = 2


class Frame(NamedTuple):
    """Some rows of a table. If they are kept as they came, `packed` has them, in that format."""

    cells: pl.DataFrame
    format: str = ""
    packed: bytes = b""

    @classmethod
    def of(cls, rows: Table, loading: Loading) -> "Frame":
        if not (loading.keeps_records and rows.original):
            return cls(rows.cells)
        original = rows.original()
        return cls(rows.cells, original.format, original.packed())

    def record_columns(self, is_kept: pl.Series) -> list[pl.Series]:
        """The first document carries the block, and each knows its row in it."""
        rows = is_kept.arg_true().cast(pl.Int32)
        if not self.packed or rows.is_empty():
            return []
        once = pl.DataFrame({RECORDS + "format": [self.format], RECORDS + "block": [self.packed]})
        filled = (column.extend_constant(None, len(rows) - 1) for column in once)
        return [rows.alias(RECORDS + "row"), *filled]


@dataclass(frozen=True)
class Surveyed:
    """A table or a slice of one, whose columns are settled. `first` numbers its first row."""

    source: str
    checksum: str | None
    columns: Columns
    first: int = 1
    is_chat: bool = False  # If so, its rows are speech.

    def documents(self, frames: Iterable[Frame], loading: Loading) -> Iterator[Piece | Rows]:
        first = self.first
        for frame in frames:
            if self.columns.text in frame.cells:
                yield from self._rows(frame, first, loading)
            first += frame.cells.height

    def _rows(self, frame: Frame, first: int, loading: Loading) -> Iterator[Piece | Rows]:
        cells, columns, spaces = frame.cells, self.columns, loading.tokenizer.spaces
        is_kept = has_text(cells[columns.text], loading)
        numbers = (is_kept.arg_true().cast(pl.Int64) + first).cast(pl.String)
        cells = cells.filter(is_kept)

        def written(header: str | None) -> pl.Expr:
            return pl.lit(as_text(cells[header]) if header and header in cells else None, pl.String)

        whole = pl.col("whole")
        texts = decoded(cells[columns.text], loading)[0].to_frame("whole")
        bodies = texts.select(
            offset=pl.lit(0, pl.Int64),
            gap=whole.str.strip_suffix(whole.str.strip_chars_start(spaces)),
            text=whole.str.strip_chars(spaces),
        )
        if self.is_chat:
            bodies = bodies.with_columns(is_spoken=True)
        documents = texts.select(
            id=written(columns.id).fill_null(numbers) if columns.id in cells.columns else numbers,
            source=pl.lit(self.source),
            title=written(columns.title),
            chapter=pl.lit(None, pl.Int64),
            checksum=pl.lit(self.checksum, pl.String),
            tail=whole.str.strip_prefix(whole.str.strip_chars_end(spaces)),
        )
        metadata = [
            columns.kinds[name].typed(cells[header]).alias(METADATA + name)
            for header, name in columns.metadata.items()
            if header in cells
        ]
        rows = Rows(bodies, documents.hstack(metadata + frame.record_columns(is_kept)))
        block, start = decoding.BLOCK_BYTES, 0
        for row in (texts["whole"].str.len_bytes() > _LONG_BLOCKS * block).arg_true():
            yield rows.slice(start, row - start)
            text = texts["whole"][row]
            blocks = (text[place : place + block] for place in range(0, len(text), block))
            for piece in pieces(blocks, self.source, loading.tokenizer):
                yield replace(piece, is_spoken=self.is_chat)
            yield Rows(bodies.clear(), rows.endings.slice(row, 1))
            start = row + 1
        yield rows.slice(start, cells.height - start)


class TableDocuments:
    """Tables that are read together, and whose columns of one name get one type."""

    def __init__(self, spool: IO[bytes], loading: Loading, remarks: Remarks) -> None:
        self._spool, self._loading, self._remarks = spool, loading, remarks
        # Each with where its frames start in the spool, and for each frame the size of its cells,
        # and the format and size of its records.
        self._tables: list[tuple[Surveyed, int, list[tuple[int, str, int]]]] = []
        self._kinds: dict[str, ColumnType] = {}

    def hold(self, source: object, first: int) -> int:
        """Read a `Source` or a frame to its end, and count its rows, which number from `first`.

        NoTextError leaves the other tables as they were.
        """
        digest, survey = hashlib.sha256(), Survey()
        if isinstance(source, Source):
            path, name = printable(source.path), source.name
            frames = stream_table(source, self._loading.options, digest.update)
        else:
            path, name = "table", "the table"
            frames = memory_frames(source, name)
        start, sizes = self._spool.tell(), []
        for frame in (
            with_named_columns(each, self._loading) for each in frames if each.cells.height
        ):
            survey.learn(frame, self._loading)
            written = io.BytesIO()
            frame.cells.write_ipc_stream(written, compression="lz4")
            if not isinstance(source, Source):
                digest.update(written.getvalue())
            _, format_, packed = Frame.of(frame, self._loading)
            sizes.append(
                (self._spool.write(written.getvalue()), format_, self._spool.write(packed))
            )
        columns = Columns.of(survey, name, self._loading, self._kinds, self._remarks)
        is_chat = isinstance(source, Source) and source.suffix == ".whatsapp"
        table = Surveyed(path, digest.hexdigest(), columns, first, is_chat)
        self._tables.append((table, start, sizes))
        return survey.rows

    def documents(self) -> Iterator[Piece | Rows]:
        for table, start, sizes in self._tables:
            self._spool.seek(start)
            read = self._spool.read
            frames = (
                Frame(pl.read_ipc_stream(read(cells)), format_, read(packed))
                for cells, format_, packed in sizes
            )
            yield from table.documents(frames, self._loading)
