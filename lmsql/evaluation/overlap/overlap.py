"""The `overlap` command."""

from typing import Unpack

from lmsql.core.choices import OverlapUnit
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.corpus.load.opening import Input
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.evaluation.overlap.findings import N, findings, totals
from lmsql.evaluation.text_pairs import open_pair
from lmsql.text.options import LoadOptions

LONGEST_NGRAM = 50


def overlap(
    session: Session,
    text: Input,
    *,
    against: Input,
    n: int = N,
    by: str = "text",
    unit: str = "word",
    punctuation: str = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Count the sentences and n-grams of a text that occur in another.

    By document or by sentence, the rows are those that share words, and say where in both texts.
    """
    breakdown, reading = choose(OverlapUnit, by), Reading.of(unit, punctuation)
    require(2 <= n <= LONGEST_NGRAM, f"-n must be from 2 to {LONGEST_NGRAM}, not {n}.")
    require(
        reading.punctuation is not Punctuation.BREAK,
        "A copied passage runs on over its marks. Use --punctuation drop or keep.",
    )
    ours, theirs = open_pair(session, text, against, options)
    found = findings(ours, theirs, reading, n)
    if breakdown is OverlapUnit.TEXT:
        return session.answer(totals(found, by_document=False))
    located = relation(
        "overlap/located",
        findings=found,
        against_sentences=theirs.sentences,
        against_documents=theirs.table("documents"),
    )
    if breakdown is OverlapUnit.SENTENCE:
        rows = relation("overlap/by_sentence", located=located, sentences=ours.sentences)
    else:
        rows = relation(
            "overlap/by_document",
            located=located,
            totals=totals(found, by_document=True),
            documents=ours.table("documents"),
        )
    return session.answer(rows)
