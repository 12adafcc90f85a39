"""Finding copied text, within a text or in another."""

import os
from functools import cache, partial
from typing import Annotated, Unpack

from lmsql.analysis.copies import minhash
from lmsql.analysis.copies.echoes import Echoes
from lmsql.analysis.copies.overlap import (
    N,
    Pair,
    check_settings,
    findings,
    paired,
    quoted_runs,
    runs,
    shared_counts,
)
from lmsql.analysis.sides import shared_sentences
from lmsql.commands.choosing import AgainstWhere, Where, chosen, each_group
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Replace, Seed, TextName, TokenUnit
from lmsql.core.choices import OverlapUnit, Punctuation, TokenSelection, choose
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Input, Option, Stored
from lmsql.corpus.document_columns import has_url
from lmsql.corpus.opening import open_pair, open_text
from lmsql.corpus.parts import check_parts_free, commit_parts, write_part
from lmsql.corpus.texts import Text, of_documents
from lmsql.engine.relations import Source, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.columns import NoColumnError
from lmsql.storage.entries import Json

THRESHOLD = 0.8

AgainstColumn = Annotated[
    str | None, Option("Its column of text.", "COLUMN", unset="as `text_column`")
]
MinShare = Annotated[
    float | None,
    Option(
        "Count a document as copied only if this share of its words is, perhaps lightly rewritten.",
        "SHARE",
    ),
]


@command(on_spark=True)
def dedup(
    session: Session,
    text: TextName,
    *,
    against: Annotated[
        Input | None, Option("Find copies of this text's documents.", "TEXT", stored=Stored.TEXT)
    ] = None,
    where: Where = None,
    against_where: AgainstWhere = None,
    against_column: AgainstColumn = None,
    group_by: GroupBy = None,
    threshold: Annotated[
        float, Option("How alike a copy must be: the Jaccard index of word 5-grams.")
    ] = THRESHOLD,
    min_share: MinShare = None,
    save: Annotated[str | None, Option("Keep the other documents, as a part.", "PART")] = None,
    replace: Replace = False,
    seed: Seed = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Find exact and near copies of earlier documents, or of another text's.

    >>> db.dedup("crawl", threshold=0.8, save="unique")
    """
    _check_share("threshold", threshold)
    _check_share("min_share", min_share)
    require(
        min_share is None or threshold == THRESHOLD,
        f"{option('threshold')} and {option('min_share')} are two measures of a copy. Give one.",
    )
    if against is None:
        source, other = chosen(open_text(session, text, options), where), None
    else:
        source, other = _opened(
            session, text, against, where, against_where, against_column, options
        )
    require(
        other is not None
        or not (min_share or (against is None and (against_where or against_column))),
        f"{option('min_share')}, {option('against_where')} and {option('against_column')} need "
        f"another text to look in. Give one with {option('against')}.",
    )
    part = _claim_part(source, save, replace, group_by)

    def copies_in(source: Text) -> DataFrame:
        if min_share:
            require(
                session.engine.keeps_row_order,
                f"Spark cannot run {option('min_share')}. Use {option('engine', 'duckdb')}.",
            )
            pairs = Echoes(
                Pair.of(source, other, TokenSelection.of("word", "drop"), N), min_share
            ).copied
            made_by: dict[str, object] = {"min_share": min_share}
        else:
            minhash.warn_if_unsuited(source, threshold, is_alone=other is None)
            pairs = minhash.similar_pairs(source, float(threshold), seed, other)
            made_by = {"threshold": threshold, "seed": seed}
        listed = relation(
            "analysis/copies/duplicates",
            confirmed=pairs,
            documents=source.documents(with_text=False),
            has_url=has_url(source),
            against_documents=(other or source).documents(with_text=False),
            against_has_url=has_url(other or source),
        )
        session.explain(listed)
        # Spark cannot read metadata whose files differ in their columns, as an append's may.
        result = session.duckdb.frame(listed)
        notice(
            f"Found {counted(result.height, 'copy', 'copies')} among "
            f"{counted(source.sizes.documents, 'document')}."
        )
        if part is not None:
            made_by |= {"against": other.label if other else None, "against_where": against_where}
            _save_part(source, part, replace, pairs, made_by)
        return result

    return each_group(source, group_by, copies_in)


@command()
def overlap(
    session: Session,
    text: TextName,
    *,
    against: Annotated[Input, Option("The text to look in.", "TEXT", stored=Stored.TEXT)],
    where: Where = None,
    against_where: AgainstWhere = None,
    against_column: AgainstColumn = None,
    group_by: GroupBy = None,
    n: Annotated[int, Option("How many words make a shared n-gram, or an echo.")] = N,
    by: Annotated[
        str, Option("One row in all, or one for each place that shares words.", choices=OverlapUnit)
    ] = "text",
    top: Annotated[int, Option("How many passages to show; 0 is all.", least=0)] = 100,
    min_share: MinShare = None,
    save: Annotated[
        str | None, Option("Keep the documents that are not copied, as a part.", "PART")
    ] = None,
    replace: Replace = False,
    unit: TokenUnit = "word",
    punctuation: Annotated[
        str, Option("Whether marks must match too.", "keep|drop", choices=Punctuation, is_open=True)
    ] = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Find a text's sentences, long n-grams and echoes in another.

    By document or by sentence, the rows say where in both texts. By span, they are the longest
    shared runs. By passage, they are echoes, which may have changed words, the rarest first.

    >>> db.overlap("frankenstein:test", against="frankenstein:train")
    """
    breakdown, selection = choose(OverlapUnit, by), TokenSelection.of(unit, punctuation)
    check_settings(selection, n)
    _check_share("min_share", min_share)
    ours, theirs = _opened(session, text, against, where, against_where, against_column, options)
    part = _claim_part(ours, save, replace, group_by)

    def overlap_of(ours: Text) -> DataFrame:
        pair = paired(ours, theirs, selection, n)
        echoes, spans = Echoes(pair, min_share), cache(partial(runs, pair))
        if breakdown is OverlapUnit.PASSAGE:
            result = echoes.strongest(top)
        elif breakdown is OverlapUnit.SPAN:
            listed = of_documents(spans(), echoes.copied) if min_share else spans()
            result = session.answer(quoted_runs(pair, listed))
        elif min_share:
            result = session.answer(
                shared_counts(pair, breakdown, echoes.findings, echoes.shared_words)
            )
        else:
            result = session.answer(shared_counts(pair, breakdown, findings(pair)))
        if min_share:
            (copied,) = session.engine.row(
                relation("engine/row_count", rows=echoes.copied)
            ).values()
            notice(
                f"Copied, in {100 * min_share:g}% of their words or more: {copied:,} of "
                f"{counted(ours.sizes.documents, 'document')}."
            )
        if part is not None:
            made_by = {"against": pair.theirs.text.label, "n": n}
            made_by |= {"against_where": against_where, "min_share": min_share}
            _save_part(ours, part, replace, echoes.copied if min_share else spans(), made_by)
        return result

    return each_group(ours, group_by, overlap_of)


def _check_share(name: str, share: float | None) -> None:
    if share is not None:
        require(
            0 < share <= 1,
            f"{option(name)} must be above 0 and at most 1, such as 0.8, not {share:g}.",
        )


def _opened(
    session: Session,
    text: Input,
    against: Input,
    where: str | None,
    against_where: str | None,
    column: str | None,
    options: LoadOptions,
) -> tuple[Text, Text | None]:
    """The chosen documents of both texts. The second is None if they are the same ones."""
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
    ours, theirs = chosen(ours, where), chosen(theirs, against_where, "against_where")
    is_one_source = text is against or _are_one(text, against, ours, theirs)
    own_column = options.get("text_column") or "text"
    if not is_one_source or (column or own_column).casefold() != own_column.casefold():
        return ours, theirs
    if where == against_where:
        return ours, None
    if shared := shared_sentences(ours, theirs):
        warn(
            f"Both sides have the same {counted(shared, 'sentence')}, which match themselves. "
            f"Give {option('where')} and {option('against_where')} conditions that no document "
            "meets both of, or the same one."
        )
    return ours, theirs


def _are_one(text: Input, against: Input, ours: Text, theirs: Text) -> bool:
    """Whether two names are for one stored text, or for one file."""
    if ours.is_stored or theirs.is_stored:
        return ours.is_stored == theirs.is_stored and ours.label == theirs.label
    paths = [os.path.realpath(e) for e in (text, against) if isinstance(e, str | os.PathLike)]
    return len(paths) == 2 and paths[0] == paths[1]


def _claim_part(text: Text, name: str | None, replace: bool, group_by: str | None) -> str | None:
    """The part's own name. One that could not be stored is refused before the work."""
    if name is None:
        return None
    require(group_by is None, f"{option('save')} makes one part. Leave {option('group_by')} out.")
    require(
        text.is_stored,
        f"{option('save')} makes a part of a corpus, and '{text.label}' is not stored. Load it "
        f"with {invocation('add')} first.",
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
    given = {"source": text.label, **options, "where": text.condition}
    options = {key: value for key, value in given.items() if value is not None}
    part = write_part(text, text.session.new_folder(), name, role, sentences, options)
    if not part.sizes.sentences:
        stricter = next(each for each in ("min_share", "threshold", "n") if each in options)
        raise LmsqlError(
            f"Every document of '{text.label}' has copied text, so no part was made. Leave "
            f"{option('save')} out to see it, or raise {option(stricter)}."
        )
    commit_parts(text, [part], [name], replace)
    notice(
        f"Saved '{text.corpus.name}:{name}', with {part.sizes.documents:,} of "
        f"{counted(text.sizes.documents, 'document')}."
    )
