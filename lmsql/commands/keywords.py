"""The words that are typical of a text."""

from typing import Annotated, Unpack

from lmsql.analysis.keywords import LEVEL, keywords_of_groups, keywords_of_pair
from lmsql.analysis.sides import groups_of, open_sides, warn_if_overlapping
from lmsql.commands.declaration import command
from lmsql.commands.shared import TEXT_HELP, GroupBy, Marks, Stopwords, TokenUnit
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored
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
    group_by: GroupBy = None,
    top: Annotated[
        int, Option("How many rows, half from each side; 0 is all, and implies `all`.", least=0)
    ] = 20,
    all: Annotated[
        bool, Option("Include words that are not significant (a q_value of 0.05 or more).")
    ] = False,
    min_count: Annotated[
        int, Option("Leave out what is seen less often in both texts together.", least=1)
    ] = 1,
    stopwords: Stopwords = None,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words typical of each of two texts.

    Those of the first are positive, and those of the second negative. With `group_by`, each group
    of one text is set against the rest.

    >>> db.keywords("frankenstein", "monte-cristo", top=10)
    """
    selection = TokenSelection.of(unit, punctuation)
    require(
        (b is None) != (group_by is None),
        f"Name two texts to set against each other, or one with {option('group_by')}.",
    )
    if b is None:
        texts = [open_text(session, a, options)]
    else:
        texts = list(open_sides(session, [a, b], None, options).values())
    keeps_marks = selection.punctuation is Punctuation.KEEP
    for text in texts:
        if not (text.sizes.tokens if keeps_marks else text.sizes.words):
            raise LmsqlError(
                f"'{text.label}' has no words. For marks, use {option('punctuation', 'keep')}."
            )
    warn_if_overlapping(texts)
    stopped = stop_list(stopwords, texts, selection) if stopwords else None
    counting = Counting(n, selection, stopwords=stopped, min_count=min_count)
    level = LEVEL if top and not all else None
    if group_by is None:
        return keywords_of_pair(texts, counting, level, top)
    groups = groups_of(texts[0], group_by, MOST_GROUPS, "keywords")
    return keywords_of_groups(groups, counting, level, top)
