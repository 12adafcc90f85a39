"""The `count` command: what a pattern's matches are."""

from typing import Unpack

from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.search.queries import Query
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, check_top
from lmsql.text.options import LoadOptions

# Overlapping matches can have many times the tokens of their text. The larger limit applies.
_MOST_TOKENS, _MOST_TIMES_THE_TEXT = 10_000_000, 20


def count(
    session: Session,
    text: Input,
    pattern: str,
    *,
    cql: bool = False,
    top: int = 20,
    min_count: int = 1,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """The commonest matches of a phrase, or with `cql` of a pattern, spelt in the `unit`.

    Where a pattern has labels, as in `"the" x:[] "of"`, the value is what fills them.
    """
    check_top(top)
    require(min_count >= 1, f"--min-count must be 1 or more, not {min_count}.")
    reading = Reading.of(unit, punctuation)
    source = open_text(session, text, options)
    query = Query.of(source, pattern, reading, cql=cql)
    matches = session.reused(query.search.matches())
    is_labelled = bool(query.search.compiled.labels)
    listed = relation("patterns/listed_size", matches=matches, is_labelled=is_labelled)
    tokens = session.duckdb.row(listed)["tokens"]
    if tokens > max(_MOST_TOKENS, _MOST_TIMES_THE_TEXT * source.sizes.tokens):
        raise LmsqlError(
            f"The matches overlap, and have {tokens:,} tokens in all: too many to list. Shorten "
            'the pattern, or label the part to count, as in "the" x:[] []{0,50}.'
        )
    counts = relation(
        "patterns/counts",
        valued=query.search.values(reading.unit, matches),
        sentences=source.table("sentences"),
        size=source.sizes.tokens if reading.punctuation is Punctuation.KEEP else source.sizes.words,
        min_count=min_count,
    )
    table = session.answer_ranked(counts, "count desc, value", top)
    total = query.report(matches)
    if table["value"].has_nulls():
        notice("The row with no value counts the matches in which no token fills the label.")
    if total > table["count"].sum():
        notice(f"There are {total:,} matches in all.")
    return table
