"""The rows of totals and averages that close a sheet.

A label alone is no proof, since a document may say "Total". A number beside it must add up too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lmsql.text.tables.numbers import NUMBER, numbers_in

_LABEL = re.compile(
    r"(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum|average|mean|avg)(?: g[eé]n[eé]ral| geral)?"
    r"|totaa?l[et]?|totales|gesamt(?:summe|ergebnis)?|insgesamt|summ[ae]|somm[ae]|s[ou]ma|razem"
    r"|mittelwert|durchschnitt|moyenne|promedio|итого|всего|[合总總][计計]",
    re.IGNORECASE,
)
# The unit of a total: $5, 100%.
_UNITS = " $€£¥%"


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


class Totals:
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
