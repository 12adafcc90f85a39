"""Numbers as spreadsheets write them."""

from dataclasses import dataclass, field

import polars as pl

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."]
_ERRORS = ["#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"]
_FULL_WIDTH = dict(zip("０１２３４５６７８９．，－＋", "0123456789.,-+", strict=True))
_SPACERS = " '’\xa0\u202f"
# By the decimal mark, the digits before it, which may have thousands separators.
_DIGITS = {
    mark: f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACERS}][0-9]{{3}})+)"
    for mark, thousands in (".,", ",.")
}
# By the decimal mark, the patterns of a whole number and of any number.
WHOLE = {mark: f"^[-+−]?{digits}$" for mark, digits in _DIGITS.items()}
NUMBER = {
    mark: f"^[-+−]?(?:{digits}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?$"
    for mark, digits in _DIGITS.items()
}
_LONGEST = 40


@dataclass
class Ambiguity:
    """Of a column that fits either decimal mark, as `1.250` and `1,250` do."""

    # The first cell with each mark, and whether any cell has neither.
    examples: dict[str, str] = field(default_factory=dict)
    has_whole_numbers: bool = False
    # The decimal mark that goes with the table's separator, and the one its other columns have.
    usual: str = "."
    shown: str | None = None

    def learn(self, values: pl.Series, table: pl.DataFrame, separator: str) -> None:
        """`separator` is empty if some cells were stored as numbers, whose mark is a point."""
        self.has_whole_numbers |= not values.str.contains("[.,]").all()
        for mark in NUMBER.keys() - self.examples.keys():
            if len(marked := values.filter(values.str.contains(mark, literal=True))):
                self.examples[mark] = marked[0]
                self.usual = "," if separator == ";" else "."
                self.shown = _mark_shown(table) if separator else None

    @property
    def decimal_mark(self) -> str | None:
        """None if nothing settles it."""
        mark = self.shown or self.usual
        if set(self.examples) <= {mark} or self.has_whole_numbers or self.shown == self.usual:
            return mark
        return "." if set(self.examples) == {"."} == {self.usual} else None

    @property
    def example(self) -> str:
        return self.examples.get("," if self.usual == "." else ".") or self.examples[self.usual]

    @property
    def guess(self) -> str | None:
        """How a cell is read, unless that is with the usual decimal mark."""
        mark = self.decimal_mark
        if not self.examples or (set(self.examples) == {mark} == {self.usual}):
            return None
        read = f"{to_numbers(pl.Series([self.example]), mark)[0]:g}" if mark else "text"
        return f"{self.example!r} as {read}"


def _mark_shown(table: pl.DataFrame) -> str | None:
    """The decimal mark of the columns that fit only one, if they agree."""
    marks = set()
    for cells in table:
        if not (cells.str.len_bytes() > _LONGEST).any():
            values = present(cells)
            fitting = [mark for mark in NUMBER if values.str.contains(NUMBER[mark]).all()]
            marks.update(fitting if len(fitting) == 1 else [])
    return marks.pop() if len(marks) == 1 else None


def numbers_in(cells: pl.Series, decimal: str) -> pl.Series:
    """Those of the cells that are numbers."""
    values = present(cells.filter(cells.str.len_bytes() <= _LONGEST))
    return to_numbers(values.filter(values.str.contains(NUMBER[decimal])), decimal)


def present(cells: pl.Series) -> pl.Series:
    """Cells without their padding, and null where they say that a value is missing."""
    cell = pl.first().str.strip_chars().str.replace_many(_FULL_WIDTH)
    return cells.to_frame().select(
        pl.when(~cell.str.to_lowercase().is_in(_MISSING + _ERRORS)).then(cell)
    )[:, 0]


def to_numbers(values: pl.Series, decimal: str) -> pl.Series:
    thousands = "," if decimal == "." else "."
    bare = values.str.replace_all(f"[{thousands}{_SPACERS}]", "")
    return bare.str.replace_many([decimal, "−"], [".", "-"]).cast(pl.Float64)
