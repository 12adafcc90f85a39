"""Searching a text: a pattern's counts, collocates and concordance, and reading on from a place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.analysis.search.concordance import (
    TOP,
    Neighbours,
    in_lines,
    only_documents,
    quoted_lines,
    with_sort_keys,
    written_spans,
)
from lmsql.analysis.search.phrases import drops_marks
from lmsql.analysis.search.queries import Query, check_pos
from lmsql.commands.declaration import command
from lmsql.commands.shared import (
    Cql,
    Marks,
    MinCount,
    Seed,
    Sought,
    Stopwords,
    TextName,
    TokenUnit,
    Top,
)
from lmsql.core.choices import Association, Punctuation, Side, Sort, TokenSelection, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Option
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.document_columns import columns_of, require_column
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, ranked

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
    """Count a pattern's different matches, or what fills its label.

    >>> db.count("frankenstein", '"my" x:[] "friend|cousin"', cql=True)
    """
    selection = TokenSelection.of(unit, punctuation)
    source = open_text(session, text, options)
    query = Query.of(source, pattern, selection, cql=cql)
    matches = session.reused(query.search.matches())
    tokens = query.search.tally(matches)["tokens"]
    if tokens > max(_MOST_TOKENS, _MOST_TIMES_THE_TEXT * source.sizes.tokens):
        raise LmsqlError(
            f"The matches overlap, and have {tokens:,} tokens in all: too many to list. Shorten "
            'the pattern, or label the part to count, as in "the" x:[] []{0,50}.'
        )
    keeps_marks = selection.punctuation is Punctuation.KEEP
    counts = relation(
        "analysis/search/match_counts",
        valued=query.search.values(selection.unit, matches),
        sentences=source.table("sentences"),
        size=source.sizes.tokens if keeps_marks else source.sizes.words,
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
    min_count: Annotated[
        int, Option("Leave out words seen less often in the window.", least=1)
    ] = 1,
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
        sources = {"tokens": tokens.stream, "spellings": tokens.spellings}
        matches = relation("analysis/search/word_ends", matches=found, **sources)
    near = {"matches": matches, "side": way, "window": window}
    pairs = relation("analysis/search/collocate_counts", windows=neighbours.windows(window), **near)
    measures = relation(
        "analysis/search/association_measures",
        pairs=session.reused(pairs),
        windows=neighbours.windows(window),
        alphabet=neighbours.alphabet,
        pos=pos,
        min_count=min_count,
        stopwords=stop_list(stopwords, [source], selection) if stopwords else None,
        **near,
    )
    table = session.answer_ranked(measures, f"round({ranking}, 9) desc, count desc, word", top)
    if query.report(found) and table.is_empty():
        notice(
            f"'{word}' has no collocates here. Try a wider {option('window')}, or fewer filters."
        )
    return table


@command()
def concordance(
    session: Session,
    text: TextName,
    phrase: Sought,
    *,
    cql: Cql = False,
    sort: Annotated[
        str,
        Option(
            "In reading order, by the words to one side, or by a column of the documents.",
            "position|left|right|COLUMN",
            choices=Sort,
            is_open=True,
        ),
    ] = "position",
    width: Annotated[
        int, Option("Characters on each side; 0 is the whole sentence.", least=0, most=10**6)
    ] = 60,
    top: Top = 50,
    columns: Annotated[
        str | Sequence[str] | None,
        Option("Add columns of the documents, such as title,heading.", "NAME,..."),
    ] = None,
    sample: Annotated[int | None, Option("Draw this many at random.", least=1)] = None,
    seed: Seed = 0,
    across: Annotated[bool, Option("Let the context and a phrase pass a sentence's end.")] = False,
    only: Annotated[
        str | None, Option("Search only the documents with this value in a column.", "COLUMN=VALUE")
    ] = None,
    skip: Annotated[int, Option("Leave out the first lines.", least=0)] = 0,
    numbered: Annotated[bool, Option("Add each line's number, and the count of matches.")] = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Show a phrase or pattern in its original context.

    >>> db.concordance("frankenstein", "the cottage", sort="right")
    """
    selection, source = TokenSelection.of(unit, punctuation), open_text(session, text, options)
    if only is not None:
        source = only_documents(source, only)
    named = columns.split(",") if isinstance(columns, str) else columns or []
    added = [require_column(source, name) for name in named if name.strip()]
    query = Query.of(source, phrase, selection, cql=cql, across=across)
    drawn = matches = session.reused(query.search.matches())
    if sample:
        drawn = relation("analysis/search/sample", matches=matches, size=sample, seed=seed)
    keyed, order_by = with_sort_keys(source, drawn, sort, selection)
    # The default of `top` must not shorten a larger sample.
    most = sample if sample and top == TOP else top
    shown = in_lines(ranked(keyed, order_by, most and most + skip), order_by, skip)
    among = matches if numbered else None
    quoted = quoted_lines(source, shown, width, columns=added, across=across, among=among)
    lines = session.answer(quoted)
    if (total := query.report(matches)) > lines.height:
        rest = (
            f", drawn with {option('seed', seed)}"
            if sample
            else f". {option('top', 0)} shows them all"
        )
        notice(f"Showing {lines.height:,} of {total:,} matches{rest}.")
    return lines


@command()
def read(
    session: Session,
    text: TextName,
    *,
    sentence: Annotated[int, Option("Start at this sentence.", least=1)] = 1,
    document: Annotated[int | None, Option("Start at this document instead.", least=1)] = None,
    top: Top = 20,
    mark: Annotated[
        str | None, Option("Add where this pattern matches, in characters.", "PATTERN")
    ] = None,
    cql: Cql = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Read on from a sentence, such as one that a concordance names.

    >>> db.read("frankenstein", sentence=700, top=5)
    """
    require(
        document is None or sentence == 1,
        f"Give {option('sentence')} or {option('document')}, not both.",
    )
    column, start = ("sentence", sentence) if document is None else ("document", document)
    selection, source = TokenSelection.of(unit, punctuation), open_text(session, text, options)
    place = {"column": column, "start": start, "top": top}
    onward = session.reused(relation("analysis/search/onward", sentences=source.sentences, **place))
    spans = None
    if mark is not None:
        passage = replace(source, part=None, subset=onward)
        matches = Query.of(passage, mark, selection, cql=cql).search.matches()
        spans, _ = written_spans(source, in_lines(matches))
    has_headings = "heading" in columns_of(source)
    table = session.answer(
        relation(
            "analysis/search/reading",
            sentences=source.table("sentences"),
            documents=source.documents() if has_headings else source.table("documents"),
            has_headings=has_headings,
            onward=onward,
            citations=sentence_citations(source, onward),
            spans=spans,
        )
    )
    if table.is_empty():
        raise LmsqlError(f"'{source.label}' ends before {column} {start:,}. Start earlier.")
    return table
