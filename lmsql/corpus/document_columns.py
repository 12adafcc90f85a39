"""The columns of a text's documents, as a user names them."""

from lmsql.core.errors import LmsqlError, suggest
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation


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
