"""The columns of a text's documents, as a user names them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from lmsql.core.errors import LmsqlError, require, suggest
from lmsql.core.notices import guessed, notice
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, Sql, identifier, relation
from lmsql.engine.session import Session

# The table of a corpus that `measure` saves. No saved score can have this name.
MEASURES = "metadata-measures"
# Without their marks and in lower case.
_MISSING = ("", "na", "n a", "n d", "nd", "nan", "null", "none", "unknown", "undated")

_OF_YEARS = {"year", "decade", "century"}
_OF_DAYS = {"month", "monthname", "quarter", "week", "day", "dayname", "strftime", "date_trunc"}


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
    def is_named_as_dates(self) -> bool:
        return re.search(r"date|time|created|publ|utc|day|_at$|^ts$", self.name.lower()) is not None

    def as_dates(self) -> "TypedValues":
        """No longer numbers, if each is a date in figures, such as 19100303 or a Unix time."""
        is_stamps = self.found["stamps"] == self.found["given"]
        return replace(self, found={**self.found, "numbers": 0}) if is_stamps else self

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
        return (
            f"'{example}' in '{self.name}' is no number, nor a date with a year of four digits and "
            "its month in figures or in English."
        )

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


def saved_measures(text: Text) -> list[str]:
    """Those of its columns that `measure` saved."""
    if MEASURES not in text.corpus.tables:
        return []
    no_rows = relation("engine/no_rows", rows=text.table(MEASURES))
    return [name for name in text.session.engine.frame(no_rows).columns if name != "document"]


def columns_of(text: Text) -> list[str]:
    no_rows = relation("engine/no_rows", rows=text.documents(with_text=False))
    return [*text.session.duckdb.frame(no_rows).columns, "text"]


def has_url(text: Text) -> bool:
    """A crawl's ids are serial numbers or UUIDs, so a reader knows its pages by their URLs."""
    return "url" in columns_of(text)


def may_read_text(expression: str) -> bool:
    """Whether SQL on `documents` may need their text, which is slow to put together."""
    return re.search(r"(?i)\b(text|documents|columns)\b|[*#]", expression) is not None


def needs_catalog(expression: str) -> bool:
    """Whether SQL on `documents` may read a view or a saved table, or call a function of ours."""
    ours = r"(?i)\(\s*(select|from|with)\b|\b(tokenize|perplexity|log10_probability)\s*\("
    return re.search(ours, expression) is not None


def find_column(text: Text, name: str) -> str | None:
    """A column by its name in `documents`, in any case, or in the file that it came from."""
    from lmsql.readers.tables.names import column_name

    columns = columns_of(text)
    spellings = (name, column_name(name), name.strip().lower())
    return next((each for each in spellings if each in columns), None)


def require_column(text: Text, name: str, others: tuple[str, ...] = ()) -> str:
    """`others` are the further names that the option takes."""
    if (column := find_column(text, name)) is None:
        columns = [each for each in columns_of(text) if each not in ("corpus", "text")]
        besides = f" The option also takes {', '.join(others)}." if others else ""
        raise LmsqlError(
            f"'{text.label}' has no column '{name}'.{suggest(name, [*columns, *others])} "
            f"Its documents have: {', '.join(columns)}.{besides}"
        )
    return column


def document_values(text: Text, given: str) -> tuple[str, Source]:
    """The name of a column, or an SQL expression on the columns; and a row for each document of the
    text, with its `document`, `id`, `title` and `value`.
    """
    from lmsql.engine.user_sql import is_expression

    is_name = re.fullmatch(r"\s*\w*\s*", given)
    column = require_column(text, given) if is_name else find_column(text, given)
    require(
        column is not None or (is_expression(given) and "\n" not in given),
        f"{given} is no column, nor one SQL expression on one line, such as year(date) // 10.",
    )
    if column:
        return column, _values(text, identifier(column))
    is_costly = needs_catalog(given)
    runs_as = text.session.prepared(given, text.corpus.name) if is_costly else given
    expression = Sql(f"(\n{runs_as}\n)")

    def tried(values: Relation) -> Source:
        # The next expression may define the same views for another corpus.
        rows = text.session.reused(values) if is_costly else values
        text.session.engine.row(relation("engine/maximum", rows=rows, column="value"))
        return rows

    try:
        return given, tried(_values(text, expression))
    except LmsqlError as error:
        cause = str(error).splitlines()[0].partition(" You might")[0].removeprefix("Binder Error: ")
    # It may call a function of dates on a column that holds them as text.
    words = set(re.findall(r"\w+", given.lower()))
    named = [_typed(text, e).as_dates() for e in columns_of(text) if e in words - {"text"}]
    only_years = words & _OF_YEARS and not words & _OF_DAYS
    dates = {
        e.name: e.dates(only_years=bool(only_years))
        for e in named
        if e.are_dates and not e.are_numbers
    }
    with suppress(LmsqlError):
        return given, tried(_values(text, expression, dates))
    remedy = f"A document's columns are {', '.join(columns_of(text))}."
    raise LmsqlError(
        f"Cannot work out {given}: {cause}\n{next(filter(None, (e.fault for e in named)), remedy)}"
    )


def sort_values(text: Text, column: str) -> Relation:
    """A row for each document, with a `value` that orders typed dates as dates."""
    typed = _typed(text, column)
    if typed.are_dates and not typed.are_numbers:
        return typed.dates()
    if typed.fault:
        notice(f"{typed.fault} So the column is sorted as text.")
    return _values(text, identifier(column))


def _typed(text: Text, column: str) -> TypedValues:
    return TypedValues.of(text.session, column, _values(text, identifier(column)))


def _values(text: Text, value: Sql, dates: Mapping[str, Relation] | None = None) -> Relation:
    return relation(
        "corpus/document_values",
        documents=text.documents(with_text=may_read_text(value)),
        outline=text.outline,
        value=value,
        dates=[(identifier(name), rows) for name, rows in (dates or {}).items()],
    )
