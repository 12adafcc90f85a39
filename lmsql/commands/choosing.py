"""`where` and `group_by`: which documents of a text a command reads, and in what groups."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from lmsql.core.choices import SubsetUnit
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Input, Keyword, Option
from lmsql.corpus.opening import open_text, short_label, warn_of_languages
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session

if TYPE_CHECKING:
    from lmsql.analysis.sides import Labelling

MOST_IN_TURN = 100

Where = Annotated[
    str | None, Option("""Only the documents that meet a condition, as "year > 1900".""", "SQL")
]
AgainstWhere = Annotated[str | None, Option("As `where`, for the text of `against`.", "SQL")]
SecondWhere = Annotated[
    str | None,
    Option("As `where`, for the second side, which may be of the same text.", "SQL"),
]
SideNames = Annotated[Sequence[str] | None, Keyword("What to call each text or side.")]
# The condition of a side that has all its documents.
EVERY = "true"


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


def both_sides(
    session: Session,
    options: LoadOptions,
    ours: tuple[Input, str | None],
    theirs: tuple[Input | None, str | None],
    group_by: str | None,
) -> list[Text]:
    """A text with its condition, and any to set against it. A condition alone is on the first."""
    (text, where), (against, against_where) = ours, theirs
    has_other = against is not None or against_where is not None
    require(
        not has_other or group_by is None,
        f"Give {option('group_by')} or {option('against')}, not both.",
    )
    first = open_text(session, text, options)
    if not has_other:
        return [chosen(first, where)]
    second = first if against is None else open_text(session, against, options)
    warn_of_languages([first, second])
    return [chosen(first, where), chosen(second, against_where, "against_where")]


def chosen_sides(
    opened: Mapping[str, Text],
    where: str | None,
    against_where: str | None,
    names: Sequence[str] | None,
) -> dict[str, Text]:
    """Texts by their labels. `where` is for them all, unless the second has its own condition."""
    if against_where is None:
        labels, texts = list(opened), [chosen(text, where) for text in opened.values()]
    else:
        require(len(opened) <= 2, f"{option('against_where')} takes one text or two, not more.")
        first, second = (list(opened.values())[place] for place in (0, -1))
        texts = [chosen(first, where), chosen(second, against_where, "against_where")]
        labels = [
            short_label(e) + (f" ({e.condition})" if e.condition not in (None, EVERY) else "")
            for e in texts
        ]
    require(not names or len(names) == len(texts), f"{option('names')} needs a name for each side.")
    labels = list(names or labels)
    require(len(set(labels)) == len(labels), f"Both sides are {labels[0]}. Choose them apart.")
    if names or against_where is not None:
        texts = [replace(text, label=label) for label, text in zip(labels, texts, strict=True)]
    return dict(zip(labels, texts, strict=True))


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


def each_group(text: Text, group_by: str | None, answer: Callable[[Text], DataFrame]) -> DataFrame:
    """The answer for the text, or that for each group in turn, after a column `label`."""
    if (groups := grouped(text, group_by)) is None:
        return answer(text)
    import polars as pl

    require(
        len(groups.labels) <= MOST_IN_TURN,
        f"'{groups.column}' has {len(groups.labels):,} values, and this takes up to "
        f"{MOST_IN_TURN} groups. Choose some with {option('where')}.",
    )
    tables = []
    with text.session.iterating():
        for label in groups.in_order:
            table = answer(replace(groups.text_of(label), label=label))
            tables.append(table.select(pl.repeat(label, pl.len()).alias("label"), pl.all()))
    return pl.concat(tables, how="vertical_relaxed")
