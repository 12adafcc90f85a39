"""Showing a text as it was written: around a pattern's matches, or from a place on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.analysis.search.concordance import TOP, Neighbours
from lmsql.analysis.search.phrases import unbroken
from lmsql.analysis.search.queries import Query
from lmsql.analysis.search.quoting import quoted_lines, written_spans
from lmsql.commands.declaration import command
from lmsql.commands.shared import Cql, Marks, Seed, Sought, TextName, TokenUnit, Top
from lmsql.core.choices import Sort, TokenSelection
from lmsql.core.errors import DamageError, LmsqlError, UsageError, option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Option
from lmsql.corpus.citations import citations, sentence_citations
from lmsql.corpus.document_columns import columns_of, document_values, require_column, sort_values
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation
from lmsql.engine.session import Session, ranked

SORT_WORDS = 3
_READING_ORDER = "sentence, opens"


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
            "position, left or right for the words to one side, or a column of the documents.",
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
        str | None, Option("Search only the documents with a value.", "COLUMN=VALUE")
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
        source = _only(source, only)
    named = columns.split(",") if isinstance(columns, str) else columns or []
    added = [require_column(source, name) for name in named if name.strip()]
    query = Query.of(source, phrase, selection, cql=cql, across=across)
    drawn = matches = session.reused(query.search.matches())
    if sample:
        drawn = relation("analysis/concordance/sample", matches=matches, size=sample, seed=seed)
    keyed, order_by = _sorted(source, drawn, sort, selection)
    # The default of `top` must not cut a larger sample short.
    most = sample if sample and top == TOP else top
    first = ranked(keyed, order_by, most and most + skip)
    shown = relation("analysis/concordance/first_matches", ranked=first, order_by=order_by)
    if skip:
        shown = relation("analysis/concordance/later_lines", shown=shown, skip=skip)
    among = matches if numbered else None
    lines = session.answer(
        quoted_lines(source, shown, width, columns=added, across=across, among=among)
    )
    if (total := query.report(matches)) > lines.height:
        showing = f"{lines.height:,} of {total:,} matches"
        notice(
            f"Showing {showing}, drawn with {option('seed', seed)}."
            if sample
            else f"Showing {showing}. {option('top', 0)} shows them all."
        )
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
        str | None, Option("Add the characters that each match spans.", "PATTERN")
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
    onward = session.reused(
        relation(
            "analysis/concordance/onward",
            sentences=source.sentences,
            column=column,
            start=start,
            top=top,
        )
    )
    spans = None
    if mark is not None:
        passage = replace(source, part=None, subset=onward)
        matches = Query.of(passage, mark, selection, cql=cql).search.matches()
        shown = relation(
            "analysis/concordance/first_matches", ranked=matches, order_by="sentence, opens"
        )
        spans, _ = written_spans(source, shown)
    has_headings = "heading" in columns_of(source)
    table = session.answer(
        relation(
            "analysis/concordance/reading",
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


def _only(text: Text, only: str) -> Text:
    name, equals, value = only.partition("=")
    require(
        bool(equals), f"{option('only')} takes COLUMN=VALUE, as in author=madison, not '{only}'."
    )
    column, values = document_values(text, require_column(text, name))
    # `trends --by heading` names a repeated heading by its citation.
    cited = citations(text, values) if column == "heading" else None
    sentences = relation(
        "analysis/concordance/chosen_sentences",
        sentences=text.sentences,
        values=values,
        citations=cited,
        value=value.strip(),
    )
    if not text.session.engine.row(relation("engine/row_count", rows=sentences))["row_count"]:
        raise LmsqlError(f"No document of '{text.label}' has the {column} '{value}'.")
    return replace(text, label=f"{text.label} where {only}", part=None, subset=sentences)


def _sorted(
    text: Text, matches: Source, sort: str, selection: TokenSelection
) -> tuple[Source, str]:
    """The matches with keys to sort by, and their order."""
    if sort == Sort.POSITION:
        return matches, _READING_ORDER
    if sort in list(Sort):
        is_left = sort == Sort.LEFT
        neighbours = Neighbours(text, unbroken(selection)).rows(
            SORT_WORDS * is_left, SORT_WORDS * (not is_left)
        )
        keyed = relation(
            "analysis/concordance/by_words",
            matches=matches,
            neighbours=neighbours,
            is_left=is_left,
            n=SORT_WORDS,
        )
    else:
        try:
            column = require_column(text, sort, tuple(Sort))
        except DamageError:
            raise
        except LmsqlError as error:
            raise UsageError(error.message) from None
        keyed = relation(
            "analysis/concordance/by_column",
            matches=matches,
            sentences=text.table("sentences"),
            values=sort_values(text, column),
        )
    return keyed, f"sort_key nulls last, {_READING_ORDER}"
