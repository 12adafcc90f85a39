"""The `overlap` command."""

import os
from typing import Unpack

from lmsql.core.choices import OverlapUnit
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice, warn
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.corpus.load.opening import Input
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.evaluation.overlap import spans
from lmsql.evaluation.overlap.clean_part import CleanPart
from lmsql.evaluation.overlap.findings import N, findings, totals
from lmsql.evaluation.overlap.pair import Pair
from lmsql.evaluation.text_pairs import open_pair
from lmsql.text.options import LoadOptions

LONGEST_NGRAM = 50


def overlap(
    session: Session,
    text: Input,
    *,
    against: Input,
    against_column: str | None = None,
    n: int = N,
    by: str = "text",
    save: str | None = None,
    replace: bool = False,
    unit: str = "word",
    punctuation: str = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Count the sentences and n-grams of a text that occur in another.

    By document or by sentence, the rows are those that share words, and say where in both texts.
    By span, they are the longest shared runs. `save` names a part for the documents with none.
    `against_column` names the second text's column, if that is not `text_column`.
    """
    breakdown, reading = choose(OverlapUnit, by), Reading.of(unit, punctuation)
    check_settings(reading, n)
    ours, theirs = _opened(session, text, against, against_column, options)
    clean = CleanPart.claim(ours, save, replace)
    is_one_source = text is against or _are_one(text, against, ours, theirs)
    column = options.get("text_column") or "text"
    is_self = is_one_source and (against_column or column).casefold() == column.casefold()
    pair = paired(ours, None if is_self else theirs, reading, n)
    if breakdown is OverlapUnit.SPAN:
        runs = spans.runs(pair)
        result = session.answer(spans.quoted_runs(pair, runs))
    else:
        runs, result = None, session.answer(_counted(pair, breakdown))
    if clean:
        clean.save(runs or spans.runs(pair), {"against": theirs.label, "n": n})
    return result


def check_settings(reading: Reading, n: int) -> None:
    require(2 <= n <= LONGEST_NGRAM, f"-n must be from 2 to {LONGEST_NGRAM}, not {n}.")
    require(
        reading.punctuation is not Punctuation.BREAK,
        "A copied passage runs on over its marks. Use --punctuation drop or keep.",
    )


def paired(text: Text, against: Text | None, reading: Reading, n: int) -> Pair:
    """As `Pair.of`, and says what it means to set a text against itself."""
    if against is None and text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, which is not matched with itself, so nothing can "
            "be found. Add it with --chapters, or compare two parts of it."
        )
    elif against is None:
        notice(f"'{text.label}' is set against itself, so each document is sought in the others.")
    return Pair.of(text, against, reading, n)


def _opened(
    session: Session, text: Input, against: Input, column: str | None, options: LoadOptions
) -> tuple[Text, Text]:
    from lmsql.text.tables.column_types import NoColumnError

    try:
        ours, theirs = open_pair(session, text, against, options, column)
    except NoColumnError as error:
        if column:
            raise
        raise LmsqlError(f"{error} For the text after --against, use --against-column.") from None
    require(
        not (column and theirs.is_stored),
        f"'{theirs.label}' is stored, so its column was chosen when it was added. "
        "Leave --against-column out, or give the file.",
    )
    return ours, theirs


def _are_one(text: Input, against: Input, ours: Text, theirs: Text) -> bool:
    """Whether two names are for one stored text, or for one file."""
    if ours.is_stored or theirs.is_stored:
        return ours.is_stored == theirs.is_stored and ours.label == theirs.label
    paths = [os.path.realpath(e) for e in (text, against) if isinstance(e, str | os.PathLike)]
    return len(paths) == 2 and paths[0] == paths[1]


def _counted(pair: Pair, breakdown: OverlapUnit) -> Relation:
    ours, theirs, found = pair.ours.text, pair.theirs.text, findings(pair)
    if breakdown is OverlapUnit.TEXT:
        return totals(found, by_document=False)
    located = relation(
        "overlap/located",
        findings=found,
        against_sentences=theirs.sentences,
        against_documents=theirs.table("documents"),
    )
    if breakdown is OverlapUnit.SENTENCE:
        return relation("overlap/by_sentence", located=located, sentences=ours.sentences)
    return relation(
        "overlap/by_document",
        located=located,
        totals=totals(found, by_document=True),
        source_counts=pair.source_counts(),
        documents=ours.table("documents"),
    )
