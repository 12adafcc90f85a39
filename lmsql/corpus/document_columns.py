"""The columns of a text's documents, as a user names them."""

import re

from lmsql.core.errors import LmsqlError, require, suggest
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, identifier, relation


def columns_of(text: Text) -> list[str]:
    return text.session.engine.frame(relation("common/no_rows", rows=text.documents())).columns


def find_column(text: Text, name: str) -> str | None:
    """A column by its name in `documents`, in any case, or in the file that it came from."""
    from lmsql.text.tables import column_name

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
    rows = relation(
        "corpus/document_values",
        documents=text.documents(),
        sentences=text.sentences,
        value=identifier(column) if column else Sql(f"(\n{given}\n)"),
    )
    if column is None:
        try:
            text.session.engine.row(relation("common/maximum", rows=rows, column="value"))
        except LmsqlError as error:
            raise LmsqlError(
                f"Cannot work out {given}: {str(error).splitlines()[0]}\n"
                f"A document's columns are {', '.join(columns_of(text))}."
            ) from error
    return column or given, rows
