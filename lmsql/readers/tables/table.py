"""A table, or a batch of its rows, as Polars columns, with each row's place in its file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.remarks import AT_ONCE, Remark
from lmsql.readers.tables.names import find_column, listed
from lmsql.readers.tables.numbers import NUMBER, Ambiguity, present, to_numbers
from lmsql.readers.tables.records import Storable

MAX_COLUMNS = 2_000

_UNGROUP = "If that is wrong, save the numbers without thousands separators."
AMBIGUOUS_NUMBER = Remark(
    "A point or comma in {files} may mark decimals or thousands", _UNGROUP, _UNGROUP
)


@dataclass(frozen=True)
class Table:
    """Cells are text, null where empty, except that Parquet and frames keep their own types."""

    name: str
    cells: pl.DataFrame
    lines: pl.Series
    unit: str = "line"  # What `lines` counts: "line", "row" or "record".
    # Columns that the format itself declares to be text, and those that hold nested JSON.
    textual: frozenset[str] = frozenset()
    nested: frozenset[str] = frozenset()
    # Of CSV or TSV. Semicolons separate the cells where the comma is the decimal mark.
    separator: str = ""
    # The lists and dicts of nested columns, which `cells` has as JSON text.
    values: dict[str, list[Any]] = field(default_factory=dict)
    # Whether its first row was taken for the header, since `header_row` was not given.
    assumes_header: bool = False
    # Gives the same rows as they came, before any name or cell was tidied.
    original: Callable[[], Storable] | None = None

    def place(self, row: int) -> str:
        """'line 7 of a.csv', for a row counted from 0."""
        return f"{self.unit} {self.lines[row]:,} of {self.name}"

    def find(self, name: str) -> str | None:
        """The header of the column with this name in any case, if there is one."""
        return find_column(name, self.cells.columns)

    def column(self, name: str) -> pl.Series:
        """The column with this name in any case. The error lists those that exist."""
        if (header := self.find(name)) is None:
            columns = listed(self.cells.columns)
            raise LmsqlError(f"There is no column '{name}' in {self.name}. It has {columns}.")
        return self.cells[header]

    def numbers(self, name: str) -> pl.Series:
        """A column as floats, null where missing. One decimal mark must fit all of it."""
        cells = self.column(name)
        if cells.dtype.is_numeric():
            return cells.cast(pl.Float64).fill_nan(None)
        values = present(as_text(cells))
        misfits = {mark: ~values.str.contains(pattern) for mark, pattern in NUMBER.items()}
        marks = [mark for mark, misfit in misfits.items() if not misfit.any()]
        if not marks:
            neither = misfits["."] & misfits[","]
            if neither.any():
                raise self._bad(values, neither, "is not a number. Correct it or leave it empty")
            rarer = min(misfits.values(), key=lambda misfit: misfit.sum())
            raise self._bad(values, rarer, "has another decimal mark than the rest. Use only one")
        if len(marks) == 1:
            return to_numbers(values, marks[0])
        ambiguity = Ambiguity()
        ambiguity.learn(values, self.cells, self.separator)
        if (mark := ambiguity.decimal_mark) is None:
            raise self._bad(
                values,
                values == ambiguity.example,
                "may have a decimal mark or a thousands separator. Save it without "
                f"thousands separators, and with '{ambiguity.usual}' before decimals",
            )
        if guess := ambiguity.guess:
            AT_ONCE.add(AMBIGUOUS_NUMBER, self.name, f"read {guess} in '{cells.name}'")
        return to_numbers(values, mark)

    def _bad(self, values: pl.Series, faulty: pl.Series, fault: str) -> LmsqlError:
        row = faulty.arg_true()[0]
        return LmsqlError(
            f"On {self.place(row)}, {values[row][:40]!r} in the column '{values.name}' {fault}."
        )


def as_text(cells: pl.Series) -> pl.Series:
    """Cells of any type as text; nested ones as JSON."""
    if cells.dtype == pl.Binary:
        return cells.map_elements(_decoded, pl.String)
    if cells.dtype == pl.Duration:
        return cells.dt.to_string()
    if not cells.dtype.is_nested():
        return cells.cast(pl.String, strict=False)
    encoded = pl.struct(v=pl.first()).struct.json_encode().str.slice(len('{"v":')).str.head(-1)
    text = cells.to_frame().select(pl.when(pl.first().is_not_null()).then(encoded))
    return text.to_series().alias(cells.name)


def _decoded(cell: bytes) -> str:
    """Bytes are text that was not declared so, or else a key such as a UUID."""
    try:
        return cell.decode()
    except UnicodeDecodeError:
        return cell.hex()


def empty_table(name: str) -> NoTextError:
    return NoTextError(f"Cannot read {name}: it has no rows. Give a header and at least one row.")


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise LmsqlError(
            f"Cannot read {name}: it has more than {MAX_COLUMNS:,} columns. Keep those you need."
        )
