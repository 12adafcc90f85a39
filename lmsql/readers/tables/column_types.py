"""The type of a column of text cells: the narrowest that fits every one of them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lmsql.readers.sources.remarks import SIDE_FILE, Remarks
from lmsql.readers.tables.numbers import NUMBER, WHOLE, Ambiguity, present, to_numbers
from lmsql.readers.tables.table import AMBIGUOUS_NUMBER, Table

# Leading zeros, a telephone's plus, or more digits than an integer holds.
_CODE = r"^-?0[0-9]|^\+[0-9 ]{7,}$|^[-+]?[0-9]{19}"
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
# Any other zone leaves a time as text, since in UTC it may fall on another day.
_UTC = r"(?: ?(?:Z|UTC|\+00(?::?00)?))?$"
# A timestamp with its zone, or a web address.
_STAMP = rf"^\s*(?:{_DAY}[T ][0-9:.]+ ?(?:Z|UTC|[-+][0-9:]+)?|https?://\S+)?\s*$"
# Nested JSON that is deeper or wider than this stays JSON text.
_MAX_DEPTH, _MAX_FIELDS = 8, 100
_SCALARS = {bool: pl.Boolean, int: pl.Int64, float: pl.Float64, str: pl.String}


def _timestamps(values: pl.Series) -> pl.Series:
    spaced = values.str.replace(_UTC, "").str.replace("T", " ")
    spaced = spaced.str.replace(f"^({_DAY})$", "$1 00:00:00")
    return spaced.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)


def _whole(values: pl.Series) -> pl.Series:
    digits = values.str.replace("−", "-").str.replace_all("[^-0-9]", "")
    return digits.cast(pl.Int64, strict=False)


# Narrowest first: the pattern of a value, and its conversion, which gives null where it fails.
_KINDS: dict[str, tuple[str, Callable[[pl.Series], pl.Series]]] = {
    "integer": ("^[-+]?[0-9]+$", lambda values: values.cast(pl.Int64)),
    "whole point": (WHOLE["."], _whole),
    "whole comma": (WHOLE[","], _whole),
    "plain": (
        r"^[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?$",
        lambda values: to_numbers(values, "."),
    ),
    "point": (NUMBER["."], lambda values: to_numbers(values, ".")),
    "comma": (NUMBER[","], lambda values: to_numbers(values, ",")),
    "boolean": ("^(?i:true|false)$", lambda values: values.str.to_lowercase() == "true"),
    "date": (f"^{_DAY}$", lambda values: values.str.to_date("%Y-%m-%d", strict=False)),
    "timestamp": (f"^{_DAY}(?:$|[T ][0-9:.]+{_UTC})", _timestamps),
}
_BY_DECIMAL_MARK = {".": ("whole point", "plain", "point"), ",": ("whole comma", "comma")}


@dataclass
class ColumnType:
    """What the cells seen so far allow one column to be."""

    fitting: list[str] = field(default_factory=lambda: list(_KINDS))
    has_values: bool = False
    has_words: bool = False  # Some cell is more than digits and signs.
    only_stamps: bool = True  # No cell is more than a time or a web address.
    shape: Any = None  # Of nested JSON: one value that has every field, each of its widest type.
    regular: bool = True
    verbatim: bool = False  # Its format declares it text, so its padding is kept.
    ambiguity: Ambiguity = field(default_factory=Ambiguity)

    def learn(self, frame: Table, column: str) -> None:
        cells = frame.cells[column].drop_nulls()
        if cells.dtype != pl.String or cells.is_empty():
            return
        if column in frame.nested and column not in frame.textual:
            self.fitting = []
            self._learn_shape(cells)
            return
        self.regular = False
        if column in frame.textual:
            self.fitting, self.verbatim = [], True
        if self.fitting:
            values = present(cells.unique(maintain_order=True)).drop_nulls()
            self.has_values |= not values.is_empty()
            is_code = values.str.contains(_CODE).any()
            self.fitting = [
                kind
                for kind in self.fitting
                if not is_code
                and values.str.contains(_KINDS[kind][0]).all()
                and not _KINDS[kind][1](values).has_nulls()
            ]
            if self._fits_either_mark:
                self.ambiguity.learn(values, frame.cells, frame.separator)
        self.has_words = self.has_words or bool(cells.str.contains(r"\p{L}").any())
        self.only_stamps = self.only_stamps and bool(cells.str.contains(_STAMP).all())

    @property
    def _fits_either_mark(self) -> bool:
        return "point" in self.fitting and "comma" in self.fitting

    def settle(self, column: str, table: str, remarks: Remarks) -> None:
        """Choose the decimal mark, once all of one table's cells are seen."""
        if self._fits_either_mark and self.ambiguity.examples:
            allowed = _BY_DECIMAL_MARK.get(self.ambiguity.decimal_mark or "", ())
            self.fitting = [kind for kind in self.fitting if kind in allowed]
            if guess := self.ambiguity.guess:
                remarks.add(AMBIGUOUS_NUMBER, table, f"read {guess} in '{column}'")

    def join(self, other: "ColumnType") -> None:
        """Allow only what the same column of another table allows too."""
        self.fitting = [kind for kind in self.fitting if kind in other.fitting]
        self.has_values |= other.has_values
        if other.ambiguity.examples:
            self.ambiguity = other.ambiguity
        self.has_words |= other.has_words
        self.only_stamps &= other.only_stamps
        self.verbatim |= other.verbatim
        self.regular &= other.regular
        if self.regular:
            try:
                self.shape = _widened(self.shape, other.shape, _MAX_DEPTH)
            except ValueError:
                self.regular = False

    @property
    def is_nested(self) -> bool:
        return self.shape is not None

    @property
    def may_be_prose(self) -> bool:
        return self.has_words and not self.fitting

    def typed(self, cells: pl.Series) -> pl.Series:
        if cells.dtype != pl.String:
            return cells
        if self.regular and self.shape is not None and (dtype := _dtype(self.shape)) is not None:
            return cells.str.json_decode(dtype)
        if self.has_values and self.fitting:
            return _KINDS[self.fitting[0]][1](present(cells))
        return cells if self.verbatim else cells.str.strip_chars()

    def _learn_shape(self, cells: pl.Series) -> None:
        try:
            for cell in cells.unique(maintain_order=True) if self.regular else []:
                self.shape = _widened(self.shape, json.loads(cell), _MAX_DEPTH)
        except (ValueError, RecursionError):
            self.regular = False


def typed_cells(table: Table) -> pl.DataFrame:
    """A whole table's cells, each column with its type."""
    columns = []
    for cells in table.cells:
        kind = ColumnType()
        kind.learn(table, cells.name)
        kind.settle(cells.name, table.name, SIDE_FILE)
        columns.append(kind.typed(cells))
    return pl.DataFrame(columns)


def _widened(shape: Any, value: Any, depth: int) -> Any:
    """The shape that also holds this value. Raises ValueError if there is none."""
    if value is None:
        return shape
    if depth and isinstance(value, list) and isinstance(shape, list | None):
        item = shape[0] if shape else None
        for each in value:
            item = _widened(item, each, depth - 1)
        return [item]
    if depth and isinstance(value, dict) and isinstance(shape, dict | None):
        fields = shape or {}
        for key, each in value.items():
            fields[key] = _widened(fields.get(key), each, depth - 1)
        if len(fields) <= _MAX_FIELDS:
            return fields
    elif type(value) in _SCALARS and not (type(value) is int and abs(value) >= 2**63):
        if shape is None or type(shape) is type(value):
            return type(value)()
        if {type(shape), type(value)} == {int, float}:
            return 0.0
    raise ValueError


def _dtype(shape: Any) -> pl.DataType | None:
    """None where SQL has no such type: a struct needs fields, which differ by more than case."""
    if isinstance(shape, list):
        item = _dtype(shape[0])
        return None if item is None else pl.List(item)
    if isinstance(shape, dict):
        fields = {key: dtype for key in shape if key and (dtype := _dtype(shape[key])) is not None}
        whole = len({key.lower() for key in fields}) == len(shape) > 0
        return pl.Struct(fields) if whole else None
    return _SCALARS.get(type(shape), pl.String)()
