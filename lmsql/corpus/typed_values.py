"""A column of the documents as people type it: numbers, dates in any spelling, or neither."""

from dataclasses import dataclass

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import guessed
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session

# Without their marks and in lower case.
_MISSING = ("", "na", "n a", "n d", "nd", "nan", "null", "none", "unknown", "undated")


@dataclass(frozen=True)
class TypedValues:
    """`found` says how many of the `rows` can be read in each way."""

    name: str
    rows: Source
    found: Row

    @classmethod
    def of(cls, session: Session, name: str, values: Source) -> "TypedValues":
        rows = session.reused(relation("corpus/typed_values", values=values, missing=_MISSING))
        return cls(name, rows, session.engine.row(relation("corpus/value_readings", values=rows)))

    @property
    def are_numbers(self) -> bool:
        return bool(self.found["numbers"] == self.found["given"] > 0)

    @property
    def are_dates(self) -> bool:
        return bool(self.found["dates"] == self.found["given"] > 0)

    @property
    def fault(self) -> str | None:
        """What is wrong, if most values look like numbers or dates and some cannot be read so."""
        found = self.found
        alike = max(found["numbers"], found["dates"] + found["short_dates"])
        if self.are_numbers or self.are_dates or 2 * alike <= found["given"]:
            return None
        return self.misfit

    @property
    def misfit(self) -> str:
        found = self.found
        example = found["no_number" if found["numbers"] > found["dates"] else "no_date"]
        return f"'{example}' in '{self.name}' is no number, nor a date with a year of four digits."

    def dates(self, *, only_years: bool = False) -> Relation:
        """One row per document: `document` and `value`. A year is the same in either order."""
        name, found = self.name, self.found
        day_first, month_first = found["must_be_day_first"], found["must_be_month_first"]
        if found["either_way"] and not only_years:
            if day_first and month_first:
                raise LmsqlError(
                    f"In '{name}', '{day_first}' has the day first and '{month_first}' the month. "
                    "Write them alike, or use only their years."
                )
            if not (day_first or month_first):
                raise LmsqlError(
                    f"'{found['either_way']}' in '{name}' may have the day or the month first. Use "
                    f"only the years, or say which, as in \"strptime({name}, '%d/%m/%Y')\"."
                )
            which, example = ("day", day_first) if day_first else ("month", month_first)
            guessed(f"Read '{name}' with the {which} first, as '{example}' must be.")
        return relation("corpus/dates", values=self.rows, day_first=bool(day_first))
