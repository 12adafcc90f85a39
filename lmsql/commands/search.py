"""Counting a pattern's matches, and the words near them."""

from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.analysis.search.concordance import Neighbours
from lmsql.analysis.search.phrases import drops_marks
from lmsql.analysis.search.queries import Query, check_pos
from lmsql.commands.declaration import command
from lmsql.commands.shared import Cql, Marks, MinCount, Sought, Stopwords, TextName, TokenUnit, Top
from lmsql.core.choices import Association, Punctuation, Side, TokenSelection, choose
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Option
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session

# Overlapping matches can have many times the tokens of their text. The larger limit applies.
_MOST_TOKENS, _MOST_TIMES_THE_TEXT = 10_000_000, 20


@command()
def count(
    session: Session,
    text: TextName,
    pattern: Sought,
    *,
    cql: Cql = False,
    top: Top = 20,
    min_count: MinCount = 1,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Count what a pattern's matches are, or what fills its label.

    >>> db.count("frankenstein", '"my" x:[] "friend|cousin"', cql=True)
    """
    selection = TokenSelection.of(unit, punctuation)
    source = open_text(session, text, options)
    query = Query.of(source, pattern, selection, cql=cql)
    matches = session.reused(query.search.matches())
    is_labelled = bool(query.search.compiled.labels)
    listed = relation("analysis/patterns/listed_size", matches=matches, is_labelled=is_labelled)
    tokens = session.duckdb.row(listed)["tokens"]
    if tokens > max(_MOST_TOKENS, _MOST_TIMES_THE_TEXT * source.sizes.tokens):
        raise LmsqlError(
            f"The matches overlap, and have {tokens:,} tokens in all: too many to list. Shorten "
            'the pattern, or label the part to count, as in "the" x:[] []{0,50}.'
        )
    counts = relation(
        "analysis/patterns/counts",
        valued=query.search.values(selection.unit, matches),
        sentences=source.table("sentences"),
        size=source.sizes.tokens
        if selection.punctuation is Punctuation.KEEP
        else source.sizes.words,
        min_count=min_count,
    )
    table = session.answer_ranked(counts, "count desc, value", top)
    total = query.report(matches)
    if table["value"].has_nulls():
        notice("The row with no value counts the matches in which no token fills the label.")
    if total > table["count"].sum():
        notice(f"There are {total:,} matches in all.")
    return table


@command()
def collocates(
    session: Session,
    text: TextName,
    word: Sought,
    *,
    cql: Cql = False,
    pos: Annotated[str | None, Option("Keep one part of speech, such as ADJ.", "TAG")] = None,
    window: Annotated[
        int, Option("How many words to each side, within the sentence.", least=1, most=50)
    ] = 5,
    side: Annotated[str, Option("Where to look.", choices=Side)] = "both",
    measure: Annotated[str, Option("What to rank by.", choices=Association)] = "log_dice",
    top: Top = 20,
    min_count: Annotated[int, Option("Leave out words seen less often there.", least=1)] = 1,
    stopwords: Stopwords = None,
    unit: TokenUnit = "word",
    punctuation: Marks = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words that are unusually common near a pattern.

    >>> db.collocates("frankenstein", "cottage", window=3, stopwords="en")
    """
    way, ranking = choose(Side, side), choose(Association, measure)
    selection = TokenSelection.of(unit, punctuation)
    source = open_text(session, text, options)
    # A pattern, or a word such as C++, names its marks itself. Only the windows pass over them.
    node = replace(selection, punctuation=Punctuation.KEEP) if cql else selection
    if drops_marks(source, node, word):
        node = replace(selection, punctuation=Punctuation.BREAK)
    query = Query.of(source, word, node, cql=cql)
    pos = pos and check_pos(source, pos)
    neighbours = Neighbours(source, selection, by_pos=bool(pos))
    matches = found = session.reused(query.search.matches())
    if selection.punctuation is not Punctuation.KEEP and node.punctuation is not Punctuation.DROP:
        tokens = source.tokens()
        matches = relation(
            "analysis/collocates/word_ends",
            matches=found,
            tokens=tokens.stream,
            spellings=tokens.spellings,
        )

    def windows() -> Relation:
        rows = neighbours.rows(window, window)
        return relation("analysis/collocates/windows", neighbours=rows, window=window)

    sides = relation(
        "analysis/collocates/sides", windows=windows(), matches=matches, side=way, window=window
    )
    measures = relation(
        "analysis/collocates/measures",
        pairs=session.reused(relation("analysis/collocates/pairs", sides=sides)),
        margins=relation("analysis/collocates/margins", windows=windows(), side=way),
        matches=matches,
        alphabet=neighbours.alphabet,
        pos=pos,
        min_count=min_count,
        stopwords=stop_list(stopwords, [source], selection) if stopwords else None,
    )
    table = session.answer_ranked(measures, f"round({ranking}, 9) desc, count desc, word", top)
    if query.report(found) and table.is_empty():
        notice(
            f"'{word}' has no collocates here. Try a wider {option('window')}, or fewer filters."
        )
    return table
