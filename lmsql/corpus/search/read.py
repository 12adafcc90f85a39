"""The `read` command: a text's sentences from some place on."""

from dataclasses import replace
from typing import Unpack

from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.settings import Reading
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.document_columns import columns_of
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.search.queries import Query
from lmsql.corpus.search.quoting import written_spans
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, check_top
from lmsql.text.options import LoadOptions


def read(
    session: Session,
    text: Input,
    *,
    sentence: int = 1,
    document: int | None = None,
    top: int = 20,
    mark: str | None = None,
    cql: bool = False,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """`top` sentences as they were written, from a `sentence` or the start of a `document`.

    `mark`, a phrase or with `cql` a pattern, adds `marks`: each match as a slice of `text`.
    """
    check_top(top)
    require(document is None or sentence == 1, "Give --sentence or --document, not both.")
    column, start = ("sentence", sentence) if document is None else ("document", document)
    require(1 <= start < 2**62, f"--{column} counts from 1, so it cannot be {start}.")
    reading, source = Reading.of(unit, punctuation), open_text(session, text, options)
    onward = session.reused(
        relation(
            "concordance/onward", sentences=source.sentences, column=column, start=start, top=top
        )
    )
    spans = None
    if mark is not None:
        passage = replace(source, part=None, selection=onward)
        matches = Query.of(passage, mark, reading, cql=cql).search.matches()
        shown = relation("concordance/first_matches", ranked=matches, order_by="sentence, opens")
        spans, _ = written_spans(source, shown)
    has_headings = "heading" in columns_of(source)
    table = session.answer(
        relation(
            "concordance/reading",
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
