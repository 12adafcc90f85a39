"""Searching a text: a pattern's counts, collocates and concordance, and reading on from a place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.analysis.search.chosen_matches import Counted, sampled
from lmsql.analysis.search.collocation import Collocation
from lmsql.analysis.search.concordance import (
    TOP,
    in_lines,
    quoted_lines,
    with_sort_keys,
    written_spans,
)
from lmsql.analysis.search.lists import listed_uses
from lmsql.analysis.search.queries import Query
from lmsql.commands.choosing import AgainstWhere, Where, both_sides, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import (
    PATTERN_HELP,
    Bin,
    Bins,
    Cql,
    GroupBy,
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
from lmsql.core.parameters import Argument, DataFrame, Input, Location, Option, Stored
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.document_columns import columns_of, require_column
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import Sql, relation
from lmsql.engine.session import Session, ranked

# Overlapping matches can have many times the tokens of their text. The larger limit applies.
_MOST_TOKENS, _MOST_TIMES_THE_TEXT = 10_000_000, 20


@command()
def count(
    session: Session,
    text: TextName,
    pattern: Annotated[str | None, Argument(PATTERN_HELP, "PATTERN")] = None,
    *,
    list: Annotated[
        Location | None, Option("Count each line of a file, in place of a pattern.", "FILE")
    ] = None,
    cql: Cql = False,
    top: Top = 20,
    min_count: MinCount = 1,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    where: Where = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Count a pattern's different matches, what fills its label, or each line of a list.

    >>> db.count("frankenstein", '"my" x:[] "friend|cousin"', cql=True)
    """
    require(
        (pattern is None) != (list is None),
        f"Give one thing to count: a pattern, or a file of them with {option('list')}.",
    )
    selection = TokenSelection.of(unit, punctuation)
    source = chosen(open_text(session, text, options), where)
    groups = grouped(source, group_by)
    base = "tokens" if selection.punctuation is Punctuation.KEEP else "words"
    rates = {
        "size": Sql(f"sizes.{base}") if groups else getattr(source.sizes, base),
        "labels": groups and groups.rows,
        "group_sizes": groups and groups.sizes,
    }
    if pattern is None:
        assert list is not None
        lines, uses = listed_uses(source, list, selection, cql)
        # A line that never occurs keeps its row, unless rare ones are to be left out.
        rows = {"lines": lines, "uses": uses, "min_count": min_count if min_count > 1 else 0}
        return session.answer(relation("analysis/search/list_counts", None, **rows, **rates))
    query = Query.of(source, pattern, selection, cql=cql)
    matches = session.reused(query.search.matches())
    tokens = query.search.tally(matches)["tokens"]
    if tokens > max(_MOST_TOKENS, _MOST_TIMES_THE_TEXT * source.sizes.tokens):
        raise LmsqlError(
            f"The matches overlap, and have {tokens:,} tokens in all: too many to list. Shorten "
            'the pattern, or label the part to count, as in "the" x:[] []{0,50}.'
        )
    counts = relation(
        "analysis/search/match_counts",
        None,
        valued=query.search.values(selection.unit, matches),
        sentences=query.search.excerpt.sentences,
        min_count=min_count,
        **rates,
    )
    table = session.answer_ranked(counts, "count desc, value", top, by_label=bool(groups))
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
    where: Where = None,
    group_by: GroupBy = None,
    against: Annotated[
        Input | None,
        Option("Set another text's collocates beside them.", "TEXT", stored=Stored.TEXT),
    ] = None,
    against_where: AgainstWhere = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words that are unusually common near a pattern.

    >>> db.collocates("frankenstein", "cottage", window=3, stopwords="en")
    """
    selection, ranking = TokenSelection.of(unit, punctuation), choose(Association, measure)
    collocation = Collocation(selection, window, choose(Side, side), pos)
    texts = both_sides(session, options, (text, where), (against, against_where), group_by)
    groups = grouped(texts[0], group_by)
    stopped = stop_list(stopwords, texts, selection) if stopwords else None
    queries = [collocation.node(each, word, cql) for each in texts]
    found = [session.reused(query.search.matches()) for query in queries]
    measures, *others = (
        collocation.measures(each, matches, groups.rows if groups else None, stopped)
        for each, matches in zip(texts, found, strict=True)
    )
    rows = relation(
        "analysis/search/collocates",
        measures=measures,
        against=others[0] if others else None,
        measure=ranking,
        min_count=min_count,
    )
    order_by = f"round({'strength' if others else ranking}, 9) desc, count desc, word"
    table = session.answer_ranked(rows, order_by, top, by_label=bool(groups))
    if sum(map(Query.report, queries, found)) and table.is_empty():
        notice(
            f"'{word}' has no collocates here. Try a wider {option('window')}, or fewer filters."
        )
    return table.drop("strength", strict=False)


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
    value: Annotated[
        str | None, Option("Only the matches that `count` lists as this.", "WORDS")
    ] = None,
    near: Annotated[
        str | None, Option("A line for each time that this collocate is near a match.", "WORD")
    ] = None,
    window: Annotated[
        int | None, Option("How near, in words.", least=1, most=50, unset="5")
    ] = None,
    relation: Annotated[
        str | None, Option("In place of a window, a relation of the word's sketch.", "NAME")
    ] = None,
    period: Annotated[
        str | float | None, Option("Only the matches in this period of a trend.", "PERIOD")
    ] = None,
    by: Annotated[str, Option("What that trend is by.", "position|COLUMN")] = "position",
    bins: Bins = None,
    bin: Bin = None,
    skip: Annotated[int, Option("Leave out the first lines.", least=0)] = 0,
    numbered: Annotated[bool, Option("Add each line's number, and the count of matches.")] = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    where: Where = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Show a phrase or pattern in its original context.

    >>> db.concordance("frankenstein", "the cottage", sort="right")
    """
    selection = TokenSelection.of(unit, punctuation)
    counted = Counted(value, near, window, relation, period, by, bin, bins)
    counted.check(across)
    whole = chosen(open_text(session, text, options), where)
    found = counted.find(whole, only, phrase, selection, cql=cql, across=across)
    search, source = found.search, found.search.text
    groups = grouped(source, group_by)
    named = columns.split(",") if isinstance(columns, str) else columns or []
    added = [require_column(source, name) for name in named if name.strip()]
    by_label, has_labels = bool(groups), bool(search.compiled.labels) and not found.are_pairs
    matches = session.reused((found.in_groups(groups.rows) if groups else found).matches)
    drawn = sampled(matches, sample, seed, by_label) if sample else matches
    keyed, order_by = with_sort_keys(search, drawn, sort, selection)
    # The default of `top` must not shorten a larger sample.
    most = sample if sample and top == TOP else top
    kept = ["label"] * by_label + ["of_labels"] * has_labels
    shown = in_lines(ranked(keyed, order_by, most and most + skip, by_label), order_by, skip, kept)
    quoted = quoted_lines(
        source,
        shown,
        width,
        columns=added,
        across=across,
        among=matches if numbered else None,
        by_label=by_label,
        search=search if has_labels else None,
    )
    lines = session.answer(quoted)
    if (total := found.report(matches)) > lines.height:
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
    where: Where = None,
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
    selection = TokenSelection.of(unit, punctuation)
    source = chosen(open_text(session, text, options), where)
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
            documents=source.documents(with_text=False)
            if has_headings
            else source.table("documents"),
            has_headings=has_headings,
            onward=onward,
            citations=sentence_citations(source, onward),
            spans=spans,
        )
    )
    if table.is_empty():
        raise LmsqlError(f"'{source.label}' ends before {column} {start:,}. Start earlier.")
    return table
