"""The columns of a text's documents, as a user names them."""

import re
from collections.abc import Mapping
from contextlib import suppress

from lmsql.core.errors import LmsqlError, require, suggest
from lmsql.core.notices import notice
from lmsql.corpus.texts import Text
from lmsql.corpus.typed_values import TypedValues
from lmsql.engine.relations import Relation, Sql, identifier, relation

_OF_YEARS = {"year", "decade", "century"}
_OF_DAYS = {"month", "monthname", "quarter", "week", "day", "dayname", "strftime", "date_trunc"}


def columns_of(text: Text) -> list[str]:
    return text.session.engine.frame(relation("common/no_rows", rows=text.documents())).columns


def find_column(text: Text, name: str) -> str | None:
    """A column by its name in `documents`, in any case, or in the file that it came from."""
    from lmsql.text.tables.names import column_name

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


def document_values(text: Text, given: str) -> tuple[str, Relation]:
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
    expression = Sql(f"(\n{given}\n)")
    try:
        return given, _tried(text, _values(text, expression))
    except LmsqlError as error:
        cause = str(error).splitlines()[0].partition(" You might")[0].removeprefix("Binder Error: ")
    # It may call a function of dates on a column that holds them as text.
    words = set(re.findall(r"\w+", given.lower()))
    named = [_typed(text, each) for each in columns_of(text) if each in words - {"text"}]
    only_years = words & _OF_YEARS and not words & _OF_DAYS
    dates = {
        e.name: e.dates(only_years=bool(only_years))
        for e in named
        if e.are_dates and not e.are_numbers
    }
    with suppress(LmsqlError):
        return given, _tried(text, _values(text, expression, dates))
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
        documents=text.documents(),
        sentences=text.sentences,
        value=value,
        dates=[(identifier(name), rows) for name, rows in (dates or {}).items()],
    )


def _tried(text: Text, values: Relation) -> Relation:
    text.session.engine.row(relation("common/maximum", rows=values, column="value"))
    return values
