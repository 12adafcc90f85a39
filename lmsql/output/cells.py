"""A column of any type as plain values, as exact text, and as cells for people to read.

Numbers get no thousands separators: nothing tells a count from a year or an id in a user's query.
"""

import json
import math
from decimal import Decimal
from itertools import islice
from typing import TypeAlias

import polars as pl

Value: TypeAlias = "bool | int | float | Decimal | str | list[Value] | dict[str, Value] | None"

# Polars panics on a date further than about 262,000 years away, such as SQL's 'infinity'.
_FURTHEST_DAY = 95_000_000
_TICKS_A_DAY = {"ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}
_INFINITE_TICKS = 2**63 - 1

_encode = json.JSONEncoder(ensure_ascii=False).encode


_DIGITS = 7
# A value below 1 keeps the decimals that 1.234567 has, or this many digits if that is more.
_FEWEST_DIGITS = 4
# Outside this range a number is easier to read with an exponent.
_SMALLEST, _LARGEST = 1e-4, 1e12

_GRID_LABELS = 30
# The trailing space keeps this apart from any label, since labels are trimmed.
_CORNER = "gold \\ predicted "


def cells(column: pl.Series) -> list[str]:
    """The text of each cell, not yet escaped. Null is blank."""
    column = column.alias("")  # Polars would read a name such as ^a.*$ as a pattern.
    if column.dtype.is_float():
        return _rounded([each if isinstance(each, float) else None for each in values(column)])
    if column.dtype == pl.List(pl.Float64):
        return ["" if each is None else f"[{', '.join(cells(each))}]" for each in column]
    if is_simple(column.dtype):
        return column.cast(pl.String).fill_null("").to_list()
    return [to_text(each) for each in values(column)]


def show_spaces(cell: str) -> str:
    """A character model predicts spaces; such a cell must not look empty."""
    return cell if cell.strip(" ") else "␣" * len(cell)


def is_simple(dtype: pl.DataType) -> bool:
    """Whether Polars' own CSV and JSON writers format this type as the other formats do."""
    return dtype.is_integer() or dtype in (pl.Float64, pl.String, pl.Boolean)


def values(column: pl.Series) -> list[Value]:
    """Dates, times and durations become ISO 8601 text, and bytes become escaped text."""
    match column.dtype:
        case pl.List():
            return _lists(column)
        case pl.Array():
            return _lists(column.arr.to_list())
        case pl.Struct():
            return _structs(column)
        case pl.Map():
            return _maps(column)
        case pl.BaseExtension():
            return values(column.ext.storage())
        case pl.Date() | pl.Datetime():
            return _moments(column)
        case pl.Time() | pl.Duration():
            return column.dt.to_string("iso").to_list()
        case pl.Binary():
            return [None if each is None else _escaped(each) for each in column]
        case pl.Float32():
            # Widened directly, 0.1 would read 0.10000000149011612.
            return column.cast(pl.String).cast(pl.Float64).to_list()
        case _:
            return column.to_list()


def to_text(value: Value) -> str:
    """A value in one cell, at full precision. Lists and dictionaries read as JSON does."""
    if value is None:
        return ""
    return value if isinstance(value, str) else to_json(value, strict=False)


def to_json(value: Value, *, strict: bool = True) -> str:
    """JSON, with every digit of a decimal. Strict JSON has null for what is not finite."""
    match value:
        case float() if not math.isfinite(value):
            return "null" if strict else "NaN" if math.isnan(value) else str(value)
        case Decimal():
            return f"{value:f}"
        case list():
            return "[" + ",".join(to_json(each, strict=strict) for each in value) + "]"
        case dict():
            pairs = (f"{_encode(key)}:{to_json(value[key], strict=strict)}" for key in value)
            return "{" + ",".join(pairs) + "}"
        case _:
            return _encode(value)


def confusion_grid(counts: pl.DataFrame) -> pl.DataFrame:
    """A row for each gold label and a column for each predicted one, if they are few enough."""
    labels = pl.concat([counts["gold"], counts["predicted"]]).unique(maintain_order=True)
    if len(labels) > _GRID_LABELS:
        return counts
    cells = {(gold, predicted): count for gold, predicted, count in counts.rows()}
    columns = {column: [cells.get((row, column), 0) for row in labels] for column in labels}
    return pl.DataFrame({_CORNER: labels, **columns})


def _lists(column: pl.Series) -> list[Value]:
    items = iter(values(column.explode(empty_as_null=False, keep_nulls=False)))
    return [None if size is None else list(islice(items, size)) for size in column.list.len()]


def _structs(column: pl.Series) -> list[Value]:
    fields = {field.name: values(field) for field in column.struct.unnest()}
    return [
        None if is_null else {name: field[row] for name, field in fields.items()}
        for row, is_null in enumerate(column.is_null())
    ]


def _maps(column: pl.Series) -> list[Value]:
    return [
        dict(zip(map(to_text, keys), items, strict=True))
        if isinstance(keys, list) and isinstance(items, list)
        else None
        for keys, items in zip(_lists(column.map.keys()), _lists(column.map.values()), strict=True)
    ]


def _moments(column: pl.Series) -> list[Value]:
    ticks_a_day = (
        _TICKS_A_DAY[column.dtype.time_unit] if isinstance(column.dtype, pl.Datetime) else 1
    )
    furthest = min(_FURTHEST_DAY * ticks_a_day, _INFINITE_TICKS - 1)
    ticks = column.to_physical()
    too_far = ~ticks.is_between(-furthest, furthest).fill_null(True)
    texts = column.clone().scatter(too_far.arg_true(), None).cast(pl.String)
    return [
        ("infinity" if tick > 0 else "-infinity") if is_far else text
        for text, tick, is_far in zip(texts, ticks, too_far, strict=True)
    ]


def _escaped(data: bytes) -> str:
    """Bytes as DuckDB prints a blob, so that casting the text back gives the same bytes."""
    return "".join(
        chr(byte) if 0x20 <= byte < 0x7F and byte != ord("\\") else f"\\x{byte:02X}"
        for byte in data
    )


def _rounded(numbers: list[float | None]) -> list[str]:
    """All get as many decimals as any needs, so that their points line up."""
    ordinary = {abs(each) for each in numbers if each and _SMALLEST <= abs(each) < _LARGEST}
    decimals = max(map(_decimals_needed, ordinary), default=0)
    return [_formatted(each, decimals) for each in numbers]


def _decimals_needed(size: float) -> int:
    exponent = math.floor(math.log10(size))
    if exponent >= 0:
        decimals = max(_DIGITS - 1 - exponent, 0)
    else:
        decimals = max(_DIGITS - 1, _FEWEST_DIGITS - 1 - exponent)
    return len(f"{size:.{decimals}f}".partition(".")[2].rstrip("0"))


def _formatted(number: float | None, decimals: int) -> str:
    if number is None or not math.isfinite(number):
        return to_text(number)
    if abs(number) >= _LARGEST:
        return f"{number:.{_DIGITS - 1}e}"
    if 0 < abs(number) < _SMALLEST:
        return f"{number:.{_FEWEST_DIGITS - 1}e}"
    return f"{number:z.{decimals}f}"
