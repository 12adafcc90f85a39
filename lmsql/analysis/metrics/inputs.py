"""A user's table or lines, checked, and put where SQL can read them."""

import os
from collections.abc import Sequence

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, guessed
from lmsql.core.options import TableOptions
from lmsql.engine.relations import Files
from lmsql.engine.session import Session
from lmsql.readers.options import checked
from lmsql.readers.sources.decoding import decode_source, segment_lines
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables.reading import read_table, table_of
from lmsql.readers.tables.table import Table, as_text


def format_of(source: object, options: TableOptions) -> str | None:
    """A file's suffix, or the one that `input_format` gives it. None for a table in memory."""
    if not isinstance(source, str | os.PathLike):
        return None
    return Source(os.fspath(source), "", read_as=checked(options).get("input_format")).suffix


def open_table(source: object, options: TableOptions) -> Table:
    given = checked(options)
    if isinstance(source, str | os.PathLike):
        return read_table(source, given)
    return table_of(source)


def open_lines(path: str | os.PathLike[str], options: TableOptions) -> Table:
    """One column, `text`: every line without its padding, blank ones included."""
    source = Source(os.fspath(path), "")
    blocks = decode_source(source, checked(options).get("encoding"))
    return numbered(source.name, segment_lines(blocks, source.name))


def numbered(name: str, lines: Sequence[str] | pl.Series) -> Table:
    text = pl.Series("text", lines, pl.String, strict=False).fill_null("").str.strip_chars()
    return Table(name, text.to_frame(), pl.int_range(1, len(text) + 1, eager=True))


def trimmed(cells: pl.Series) -> pl.Series:
    """Cells as text without their padding, and null where nothing is left."""
    return as_text(cells).str.strip_chars().replace("", None)


def finite_numbers(table: Table, column: str) -> pl.Series:
    numbers = table.numbers(column)
    refuse_first(table, numbers.is_infinite(), table.column(column), "is not finite. Correct it")
    return numbers


def refuse_first(table: Table, faulty: pl.Series, cells: pl.Series, fault: str) -> None:
    if faulty.any():
        row = faulty.arg_true()[0]
        raise LmsqlError(
            f"On {table.place(row)}, {str(cells[row])[:40]!r} in the column '{cells.name}' {fault}."
        )


def complete_rows(table: Table, columns: Sequence[pl.Series]) -> pl.Series:
    """Which rows have a value in all of these columns. A notice counts the others."""
    missing = pl.select(pl.any_horizontal(each.is_null() for each in columns)).to_series()
    names = " or ".join(dict.fromkeys(f"'{each.name}'" for each in columns if each.has_nulls()))
    if missing.all():
        raise LmsqlError(
            f"Every row of {table.name} lacks a value in {names}. Fill it in, or use other columns."
        )
    if missing.any():
        guessed(
            f"Dropped {counted(int(missing.sum()), 'row')} of {len(missing):,} with a missing "
            f"value in {names}, the first on {table.place(missing.arg_true()[0])}."
        )
    return ~missing


def scratch_table(session: Session, rows: pl.DataFrame) -> Files:
    path = session.store.scratch().file("rows", 0)
    with path.open("wb") as file:
        rows.write_parquet(file, compression="lz4")
    return Files([path])
