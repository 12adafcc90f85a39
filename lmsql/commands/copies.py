"""Finding copied text, within a text or in another."""

import os
from typing import Annotated, Unpack

from lmsql.analysis.copies import minhash
from lmsql.analysis.copies import overlap as spans
from lmsql.analysis.copies.clean_part import CleanPart
from lmsql.analysis.copies.overlap import check_settings, findings, paired, totals
from lmsql.analysis.copies.pair import Pair
from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace, Seed, TextName, TokenUnit
from lmsql.core.choices import OverlapUnit, Punctuation, TokenSelection, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Input, Option, Stored
from lmsql.corpus.opening import open_pair, open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.columns import NoColumnError

_NOTABLE_CHANCE = 0.01


@command(on_spark=True)
def dedup(
    session: Session,
    text: TextName,
    *,
    threshold: Annotated[
        float, Option("How alike a copy must be: the Jaccard index of word 5-grams.")
    ] = 0.8,
    save: Annotated[str | None, Option("Keep the other documents, as a part.", "PART")] = None,
    replace: Replace = False,
    seed: Seed = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Find exact and near copies of earlier documents.

    >>> db.dedup("crawl", threshold=0.8, save="unique")
    """
    require(
        0 < threshold <= 1,
        f"{option('threshold')} must be above 0 and at most 1, such as 0.8, not {threshold:g}.",
    )
    source = open_text(session, text, options)
    clean = CleanPart.claim(source, save, replace)
    _warn_if_unsuited(source, threshold)
    pairs = minhash.similar_pairs(source, float(threshold), seed)
    result = session.answer(
        relation("analysis/dedup/duplicates", confirmed=pairs, documents=source.table("documents"))
    )
    notice(
        f"Found {counted(result.height, 'copy', 'copies')} among "
        f"{counted(source.sizes.documents, 'document')}."
    )
    if clean:
        clean.save(pairs, {"threshold": threshold, "seed": seed})
    return result


@command()
def overlap(
    session: Session,
    text: TextName,
    *,
    against: Annotated[Input, Option("The text to look in.", "TEXT", stored=Stored.TEXT)],
    against_column: Annotated[
        str | None, Option("Its column of text.", "COLUMN", unset="as `text_column`")
    ] = None,
    n: Annotated[int, Option("How many words in a row make a shared n-gram.")] = 8,
    by: Annotated[
        str, Option("One row in all, or one for each place that shares words.", choices=OverlapUnit)
    ] = "text",
    save: Annotated[
        str | None, Option("Keep the documents that share no run, as a part.", "PART")
    ] = None,
    replace: Replace = False,
    unit: TokenUnit = "word",
    punctuation: Annotated[
        str, Option("keep if marks must match too, else drop.", choices=Punctuation, is_open=True)
    ] = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Find a text's sentences and long n-grams in another.

    By document or by sentence, the rows say where in both texts. By span, they are the longest
    shared runs.

    >>> db.overlap("frankenstein:test", against="frankenstein:train")
    """
    breakdown, selection = choose(OverlapUnit, by), TokenSelection.of(unit, punctuation)
    check_settings(selection, n)
    ours, theirs = _opened(session, text, against, against_column, options)
    clean = CleanPart.claim(ours, save, replace)
    is_one_source = text is against or _are_one(text, against, ours, theirs)
    column = options.get("text_column") or "text"
    is_self = is_one_source and (against_column or column).casefold() == column.casefold()
    pair = paired(ours, None if is_self else theirs, selection, n)
    if breakdown is OverlapUnit.SPAN:
        runs = spans.runs(pair)
        result = session.answer(spans.quoted_runs(pair, runs))
    else:
        runs, result = None, session.answer(_counted(pair, breakdown))
    if clean:
        clean.save(runs or spans.runs(pair), {"against": theirs.label, "n": n})
    return result


def _warn_if_unsuited(text: Text, threshold: float) -> None:
    if text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, so it has no other to repeat. A document is a "
            f"file, a chapter under {option('chapters', True)}, or a row of a table such as JSON "
            "Lines."
        )
    if (kind := text.tokenizer.token_kind) != "word":
        warn(
            f"'{text.label}' is cut into {kind}s, so similarity is of {kind} 5-grams, which "
            "unlike texts share more often. For words, add it with "
            f"{option('tokenizer', 'words')}."
        )
    missed = minhash.chance_of_missing(threshold, minhash.bins_for(threshold))
    if missed > _NOTABLE_CHANCE:
        warn(f"MinHash may miss {missed:.0%} of the pairs that are only {threshold:g} alike.")


def _opened(
    session: Session, text: Input, against: Input, column: str | None, options: LoadOptions
) -> tuple[Text, Text]:

    try:
        ours, theirs = open_pair(session, text, against, options, column)
    except NoColumnError as error:
        if column:
            raise
        raise LmsqlError(
            f"{error.message} For the text of {option('against')}, use {option('against_column')}."
        ) from None
    require(
        not (column and theirs.is_stored),
        f"'{theirs.label}' is stored, so its column was chosen when it was added. Leave "
        f"{option('against_column')} out, or give the file.",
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
        "analysis/overlap/located",
        findings=found,
        against_sentences=theirs.sentences,
        against_documents=theirs.table("documents"),
    )
    if breakdown is OverlapUnit.SENTENCE:
        return relation("analysis/overlap/by_sentence", located=located, sentences=ours.sentences)
    return relation(
        "analysis/overlap/by_document",
        located=located,
        totals=totals(found, by_document=True),
        source_counts=pair.source_counts(),
        documents=ours.table("documents"),
    )
