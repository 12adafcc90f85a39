"""Finding copied text, within a text or in another."""

import os
from typing import Annotated, Unpack

from lmsql.analysis.copies import minhash
from lmsql.analysis.copies.overlap import (
    check_settings,
    paired,
    quoted_runs,
    runs,
    shared_counts,
)
from lmsql.analysis.sides import shared_sentences
from lmsql.commands.choosing import AgainstWhere, Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace, Seed, TextName, TokenUnit
from lmsql.core.choices import OverlapUnit, Punctuation, TokenSelection, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Input, Option, Stored
from lmsql.corpus.opening import open_pair, open_text
from lmsql.corpus.parts import check_parts_free, commit_parts, write_part
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.columns import NoColumnError
from lmsql.storage.entries import Json


@command(on_spark=True)
def dedup(
    session: Session,
    text: TextName,
    *,
    where: Where = None,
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
    source = chosen(open_text(session, text, options), where)
    part = _claim_part(source, save, replace)
    minhash.warn_if_unsuited(source, threshold)
    pairs = minhash.similar_pairs(source, float(threshold), seed)
    result = session.answer(
        relation("analysis/copies/duplicates", confirmed=pairs, documents=source.table("documents"))
    )
    notice(
        f"Found {counted(result.height, 'copy', 'copies')} among "
        f"{counted(source.sizes.documents, 'document')}."
    )
    if part is not None:
        _save_part(source, part, replace, pairs, {"threshold": threshold, "seed": seed})
    return result


@command()
def overlap(
    session: Session,
    text: TextName,
    *,
    against: Annotated[Input, Option("The text to look in.", "TEXT", stored=Stored.TEXT)],
    where: Where = None,
    against_where: AgainstWhere = None,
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
        str, Option("Whether marks must match too.", "keep|drop", choices=Punctuation, is_open=True)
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
    ours, theirs = chosen(ours, where), chosen(theirs, against_where, "against_where")
    part = _claim_part(ours, save, replace)
    is_one_source = text is against or _are_one(text, against, ours, theirs)
    column = options.get("text_column") or "text"
    is_self = is_one_source and (against_column or column).casefold() == column.casefold()
    if is_self and where != against_where:
        is_self = False
        if shared := shared_sentences(ours, theirs):
            warn(
                f"Both sides have the same {counted(shared, 'sentence')}, which match themselves. "
                f"Give {option('where')} and {option('against_where')} conditions that no document "
                "meets both of, or the same one."
            )
    pair = paired(ours, None if is_self else theirs, selection, n)
    found = runs(pair) if breakdown is OverlapUnit.SPAN else None
    result = session.answer(quoted_runs(pair, found) if found else shared_counts(pair, breakdown))
    if part is not None:
        _save_part(
            ours,
            part,
            replace,
            found or runs(pair),
            {"against": theirs.label, "n": n}
            | ({"against_where": against_where} if against_where else {}),
        )
    return result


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


def _claim_part(text: Text, name: str | None, replace: bool) -> str | None:
    """The part's own name. One that could not be stored is refused before the work."""
    if name is None:
        return None
    require(
        text.is_stored,
        f"{option('save')} makes a part of a corpus, and '{text.label}' is not stored. Load it "
        "with `lmsql add` first.",
    )
    require(not text.voice, f"{option('save')} keeps whole documents. Leave @{text.voice} out.")
    name = name.removeprefix(f"{text.corpus.name}:")
    check_parts_free(text.corpus, [name], text.session.may_replace(replace))
    return name


def _save_part(text: Text, name: str, replace: bool, left_out: Source, options: Json) -> None:
    """Store the text without the documents that `left_out` names."""
    sentences = relation("analysis/copies/remaining", sentences=text.sentences, left_out=left_out)
    # As with `subset`, what is left of a test part is still refused to train.
    role = text.part.role if text.part else None
    options = {"source": text.label, **options} | (
        {"where": text.condition} if text.condition else {}
    )
    part = write_part(text, text.session.new_folder(), name, role, sentences, options)
    if not part.sizes.sentences:
        raise LmsqlError(
            f"Every document of '{text.label}' has copied text, so no part was made. Leave "
            f"{option('save')} out to see it, or raise {option('n')}."
        )
    commit_parts(text, [part], [name], replace)
    notice(
        f"Saved '{text.corpus.name}:{name}', with {part.sizes.documents:,} of "
        f"{counted(text.sizes.documents, 'document')}."
    )
