"""The words that are typical of a text."""

from functools import partial
from typing import Annotated, Unpack

from lmsql.analysis.keywords import keywords_of_groups, keywords_of_pair
from lmsql.analysis.sides import groups_of, open_sides
from lmsql.commands.choosing import SecondWhere, SideNames, Where, chosen, chosen_sides
from lmsql.commands.declaration import command
from lmsql.commands.shared import TEXT_HELP, GroupBy, Marks, SampleBy, Stopwords, TokenUnit
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Keyword, Option, Stored
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session

MOST_GROUPS = 1000


@command()
def keywords(
    session: Session,
    a: Annotated[Input, Argument(TEXT_HELP, stored=Stored.TEXT)],
    b: Annotated[Input | None, Argument("The text to set it against.", stored=Stored.TEXT)] = None,
    n: Annotated[int, Option("How many words in a row.")] = 1,
    *,
    where: Where = None,
    against_where: SecondWhere = None,
    group_by: GroupBy = None,
    sample_by: SampleBy = None,
    top: Annotated[
        int, Option("How many rows, half from each side; 0 is all, and implies `all`.", least=0)
    ] = 20,
    all: Annotated[
        bool, Option("List the strongest words, whether or not they are significant.")
    ] = False,
    min_count: Annotated[
        int, Option("Leave out what is seen less often in both texts together.", least=1)
    ] = 1,
    stopwords: Stopwords = None,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    names: SideNames = None,
    merged: Annotated[
        bool, Keyword("Add a column of the words that are counted as if they had no stop.")
    ] = False,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words typical of each of two texts.

    Those of the first are positive, and those of the second negative. With `group_by`, each group
    of one text is set against the rest.

    >>> db.keywords("frankenstein", "monte-cristo", top=10)
    """
    selection = TokenSelection.of(unit, punctuation)
    require(
        (b is None and against_where is None) != (group_by is None),
        f"Name two texts to set against each other, or one with {option('group_by')} or "
        f"{option('against_where')}.",
    )
    if group_by is not None:
        texts = [chosen(open_text(session, a, options), where)]
    else:
        choose = partial(chosen_sides, where=where, against_where=against_where, names=names)
        sides = open_sides(session, [a] if b is None else [a, b], None, options, choose, sample_by)
        texts = list(sides.texts.values())
    keeps_marks = selection.punctuation is Punctuation.KEEP
    for text in texts:
        if not (text.sizes.tokens if keeps_marks else text.sizes.words):
            raise LmsqlError(
                f"'{text.label}' has no words. For marks, use {option('punctuation', 'keep')}."
            )
    stopped = stop_list(stopwords, texts, selection) if stopwords else None
    counting = Counting(n, selection, stopwords=stopped, min_count=min_count)
    prefers_significant = bool(top) and not all
    if group_by is None:
        listing, samples, labels = keywords_of_pair, sides.samples, list(sides.texts)
    else:
        groups = groups_of(texts[0], group_by, MOST_GROUPS, "keywords")
        listing, samples, labels = keywords_of_groups, groups.samples(sample_by), groups.in_order
    table, stopped_words = listing(samples, labels, counting, top, prefers_significant)
    if not merged:
        return table
    import polars as pl

    return table.with_columns(merged=pl.lit(stopped_words, pl.List(pl.String)))
