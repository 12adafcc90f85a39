"""Words that are used alike, and words whose use differs between two texts."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Unpack

from lmsql.analysis.sides import groups_of, warn_if_overlapping
from lmsql.commands.choosing import AgainstWhere, Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, SampleBy, TextName, TokenUnit, Top
from lmsql.core.choices import Unit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, some
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored
from lmsql.corpus.opening import open_pair, open_text
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.samples import Samples
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation, stacked
from lmsql.engine.session import Session, ranked

if TYPE_CHECKING:
    from lmsql.analysis.similar import Vectors
    from lmsql.engine.relations import Source

MOST_GROUPS = 50
LEVEL = 0.05
_BY_SIMILARITY = "similarity desc, word"


@command()
def similar(
    session: Session,
    text: TextName,
    word: Annotated[
        str | None, Argument("One word.", "WORD", unset="the words whose use differs most")
    ] = None,
    *,
    against: Annotated[
        Input | None, Option("A text to set it against.", "TEXT", stored=Stored.TEXT)
    ] = None,
    top: Top = 20,
    all: Annotated[
        bool, Option("Include changes that are not significant, as a `top` of 0 does.")
    ] = False,
    min_count: Annotated[
        int, Option("Leave out the words that a text uses less often.", least=10)
    ] = 10,
    unit: TokenUnit = "word",
    where: Where = None,
    against_where: AgainstWhere = None,
    group_by: GroupBy = None,
    sample_by: SampleBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words that are used as a word is.

    `against` gives them in two texts. With no word, it ranks the words whose use differs most.
    With `against_where` alone, both sides are of the one text.

    >>> db.similar("monte-cristo", "ship", top=5)
    """
    counted_as, is_pair = choose(Unit, unit), (against, against_where) != (None, None)
    require(
        word is not None or is_pair,
        f"Name a word, or find those whose use differs with {option('against')}.",
    )
    require(
        not (is_pair and group_by is not None),
        f"{option('group_by')} gives a word's list in each group. Leave {option('against')} out.",
    )
    require(
        word is None or not (all or sample_by),
        f"{option('all', True)} and {option('sample_by')} are for the words whose use differs. "
        "Name no word.",
    )
    from lmsql.analysis.similar import Vectors

    if against is None:
        texts = [open_text(session, text, options)] * (1 + is_pair)
    else:
        texts = list(open_pair(session, text, against, options))
    conditions = zip(texts, (where, against_where), ("where", "against_where"), strict=False)
    texts = [_narrowed(*each) for each in conditions]
    sides = [Vectors(each, counted_as) for each in texts]
    warn_if_overlapping(texts)
    if word is None:
        return _changed(sides, Samples(texts, sample_by), min_count, top, all or not top)
    typed = typed_words(word, texts[0].tokenizer, sides[0].selection)
    require(
        len(typed) == 1,
        f"'{word}' is {counted(len(typed), 'word')}, and a vector is of one. To make one of a "
        f"phrase, add the text with {option('phrases')}.",
    )
    sought = str(typed[0])
    if group_by is not None:
        return _in_groups(sides[0], group_by, sought, min_count, top)
    if reason := next(filter(None, (side.lacks(sought) for side in sides)), None):
        raise LmsqlError(reason)
    lists = [side.nearest(sought, min_count) for side in sides]
    if not is_pair:
        return _first(session, lists[0], _BY_SIMILARITY, top)
    if top:
        notice(f"Showing the top {top:,} of each text. {option('top', 0)} shows them all.")
    return session.duckdb.frame(
        relation("analysis/similar/both_lists", nearest=lists[0], nearest_against=lists[1], top=top)
    )


def _narrowed(text: Text, where: str | None, parameter: str) -> Text:
    """Messages must tell two sides of one text apart."""
    if where is None:
        return text
    return replace(chosen(text, where, parameter), label=f"{text.label} where {where}")


def _first(
    session: Session, rows: "Source", order_by: str, top: int, by_label: bool = False
) -> DataFrame:
    """The SQL to show is all that ran, since the last query reads what only this command has."""
    if session.is_dry_run:
        return session.duckdb.frame(ranked(rows, order_by, top, by_label))
    return session.answer_ranked(rows, order_by, top, by_label=by_label)


def _in_groups(whole: "Vectors", group_by: str, word: str, min_count: int, top: int) -> DataFrame:
    from lmsql.analysis.similar import FEWEST_USES, FEWEST_WORDS

    if reason := whole.lacks(word):
        raise LmsqlError(reason)
    groups, lists, lacking = groups_of(whole.text, group_by, MOST_GROUPS, "similar"), [], []
    for label in groups.in_order:
        text = replace(groups.text_of(label), label=label)
        if text.sizes.words < FEWEST_WORDS or (own := replace(whole, text=text)).lacks(word):
            lacking.append(label)
        else:
            lists.append(own.nearest(word, min_count, label))
    needs = f"{FEWEST_WORDS:,} words and {FEWEST_USES} uses of '{word}'"
    if not lists:
        raise LmsqlError(f"No group has {needs}, which a vector needs. Make the groups larger.")
    if lacking:
        notice(f"Left out {counted(len(lacking), 'group')} without {needs}: {some(lacking)}.")
    return _first(whole.text.session, stacked("lists", lists), _BY_SIMILARITY, top, True)


def _changed(
    sides: "list[Vectors]", samples: Samples, min_count: int, top: int, shows_all: bool
) -> DataFrame:
    import polars as pl

    from lmsql.analysis.similar import changes

    session = sides[0].text.session
    tested = session.duckdb.frame(changes(sides, samples, min_count)).drop("p_value")
    samples.mention([side.text.label for side in sides])
    significant = tested.filter(pl.col("q_value") < LEVEL)
    said = f"Of {counted(tested.height, 'word')} that both use {min_count} times or more, "
    said += f"{significant.height or 'none'} changed beyond chance."
    if not shows_all and significant.height < min(top, tested.height):
        said += f" {option('all', True)} lists the others too."
    rows = (tested if shows_all else significant).sort(-pl.col("change"), "q_value", "word")
    if top and rows.height > top:
        said += f" Showing the top {top:,}; {option('top', 0)} shows them all."
    notice(said)
    rows = rows.head(top or rows.height)
    own, other = (side.neighbours(rows["word"].to_list(), min_count) for side in sides)
    return rows.select(
        "word",
        "change",
        pl.Series("neighbours", own, pl.String),
        pl.Series("neighbours_against", other, pl.String),
        pl.exclude("word", "change"),
    )
