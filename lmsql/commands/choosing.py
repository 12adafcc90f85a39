"""`where` and `group_by`: which documents of a text a command reads, and in what groups."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from lmsql.core.choices import SubsetUnit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.parameters import Option
from lmsql.corpus.texts import Text

if TYPE_CHECKING:
    from lmsql.analysis.sides import Labelling

Where = Annotated[
    str | None, Option("""Only the documents that meet a condition, as "year > 1900".""", "SQL")
]
AgainstWhere = Annotated[str | None, Option("As `where`, for the text of `against`.", "SQL")]


def chosen(text: Text, where: str | None, parameter: str = "where") -> Text:
    """The text's documents that meet a condition, which the `parameter` gave. Nothing is stored."""
    if where is None:
        return text
    from lmsql.catalog.conditions import meeting, worked_out

    session = text.session
    picked = meeting(text, where, SubsetUnit.DOCUMENT, parameter)
    table = worked_out(text, picked, parameter)
    narrowed = text.only(table if session.duckdb.takes_local_rows else picked)
    if not narrowed.sizes.sentences:
        raise LmsqlError(
            f"No document of '{text.label}' meets {option(parameter, where)}. The view "
            "`documents` has their values."
        )
    return replace(narrowed, condition=where)


def grouped(text: Text, group_by: str | None) -> "Labelling | None":
    """The text's documents by their label. Those that have none are to be left out."""
    if group_by is None:
        return None
    from lmsql.analysis.sides import Labelling

    groups = Labelling.of(text, group_by, text.session.reused)
    if not groups.labels:
        raise LmsqlError(f"No document of '{text.label}' has a value in '{groups.column}'.")
    groups.mention_unlabelled()
    return groups
