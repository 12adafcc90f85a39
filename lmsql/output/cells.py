"""A column as people read it, for the terminal and Markdown.

Numbers get no thousands separators: nothing tells a count from a year or an id in a user's query.
"""

import math

import polars as pl

from lmsql.output.plain_values import is_simple, to_text, values

_DIGITS = 7
# A value below 1 keeps the decimals that 1.234567 has, or this many digits if that is more.
_FEWEST_DIGITS = 4
# Outside this range a number is easier to read with an exponent.
_SMALLEST, _LARGEST = 1e-4, 1e12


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
