"""Scoring each sentence, token, document or type of a text."""

from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.commands.choosing import Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import TEXT_HELP, ModelName, Replace
from lmsql.core.choices import ScoreUnit, choose
from lmsql.core.errors import LmsqlError, UsageError, invocation, option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Keyword, Option, Stored
from lmsql.corpus.opening import open_text, typed_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, identifier, relation
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring import (
    explain_zeros,
    in_words,
    require_engine_for,
    require_probabilities,
    scorable,
    totals,
    unknown_word_bits,
    warn_if_junk_is_cheap,
    with_tokens,
)
from lmsql.readers.options import Loading
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest

_TOP = 20
# Rounded, since the order of a sum's terms must not break a tie.
_COSTLIEST_FIRST = "round(bits, 6) desc, count desc, word, is_oov"


@command(on_spark=True)
def score(
    session: Session,
    model: ModelName,
    source: Annotated[Input | None, Argument(TEXT_HELP, "TEXT", stored=Stored.TEXT)] = None,
    *,
    text: Annotated[str | None, Option("Score these words.", "WORDS")] = None,
    where: Where = None,
    by: Annotated[str, Option("What a row is.", choices=ScoreUnit)] = "sentence",
    against: Annotated[
        str | None,
        Option("Add the cross-entropy difference from this one.", "MODEL", stored=Stored.MODEL),
    ] = None,
    save: Annotated[
        str | None, Option("Keep each document's perplexity, or difference, as metadata.", "COLUMN")
    ] = None,
    replace: Replace = False,
    top: Annotated[
        int | None,
        Option(
            "Show only the costliest types, or the best documents; 0 is all.",
            least=0,
            unset="20 by type, else all",
        ),
    ] = None,
    factors: Annotated[
        int, Keyword("List each token's probability, in so many of the first sentences.", least=0)
    ] = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Score text with a model.

    On a terminal, sentences are also shaded by surprise.

    >>> db.score("kn3", text="I beheld the wretch.", by="token")
    """
    unit = choose(ScoreUnit, by)
    _check_options(unit, against, save, top, factors)
    scorer = open_model(session, model)
    rival = None if against is None else open_model(session, against)
    for each in filter(None, (scorer, rival)):
        require_engine_for(each)
        if rival or save or (top and unit is ScoreUnit.DOCUMENT):
            require_probabilities(each)
    if source is not None and text is None:
        subject = scorable(
            scorer, chosen(open_text(session, source, options, scorer.entry.tokenizer), where)
        )
    elif text is not None and source is None:
        require(
            where is None, f"{option('where')} chooses among the documents of a corpus or file."
        )
        tokenizer = Loading.of(options, scorer.entry.tokenizer).tokenizer
        subject = typed_text(session, text, tokenizer, scorer.entry.selection.unit)
    else:
        raise UsageError(
            f"Give one thing to score: a corpus or file, or {option('text', 'a sentence')}."
        )
    if save is not None:
        _check_column(subject, save, session.may_replace(replace))

    predictions = scorer.scores(subject)
    rows = _rows(unit, predictions, scorer, subject, factors)
    if rival:
        other = _totals(unit, rival.scores(scorable(rival, subject)), subject)
        bits = unknown_word_bits(scorer, rival)
        rows = relation(
            "models/evaluation/against", rows=rows, against=other, key=unit, unknown_word_bits=bits
        )
    kept = "cross_entropy_difference" if rival else "perplexity"
    if unit is ScoreUnit.TYPE:
        result = session.answer_ranked(rows, _COSTLIEST_FIRST, _TOP if top is None else top)
    elif top:
        result = session.answer_ranked(rows, f"round({kept}, 6), document", top)
    else:
        result = session.answer(rows)
    if save is not None:
        _save_scores(subject, rows, kept, save, replace)
        notice(f"Saved each document's {kept} as the column '{save}' of `documents`.")
    whole = session.engine.row(totals(predictions))
    if whole["zeros"]:
        explain_zeros(predictions, scorer, subject, whole["zeros"])
    if whole["oov"] and unit is ScoreUnit.DOCUMENT and not rival:
        warn_if_junk_is_cheap(scorer)
    return result


def _check_options(
    unit: ScoreUnit, against: str | None, save: str | None, top: int | None, factors: int
) -> None:
    require(
        top is None or unit in (ScoreUnit.TYPE, ScoreUnit.DOCUMENT),
        f"{option('top')} shortens a ranked list, and rows by {unit} are in reading order. Add "
        f"{option('by', 'type')} or {option('by', 'document')}.",
    )
    require(
        not factors or unit is ScoreUnit.SENTENCE,
        f"{option('factors')} goes with {option('by', 'sentence')}.",
    )
    require(
        against is None or unit in (ScoreUnit.SENTENCE, ScoreUnit.DOCUMENT),
        f"{option('against')} compares whole sentences or documents. Use "
        f"{option('by', 'sentence')} or {option('by', 'document')}.",
    )
    require(
        save is None or unit is ScoreUnit.DOCUMENT,
        f"{option('save')} keeps a score for each document. Add {option('by', 'document')}.",
    )


def _totals(unit: ScoreUnit, predictions: Source, text: Text) -> Relation:
    if unit is ScoreUnit.DOCUMENT:
        predictions = relation(
            "models/evaluation/in_documents", scored=predictions, sentences=text.sentences
        )
    return totals(predictions, unit)


def _rows(
    unit: ScoreUnit, predictions: Source, model: LanguageModel, text: Text, factors: int
) -> Relation:
    if not model.is_probability:
        notice(
            f"'{model.name}' uses {model.entry.smoothing}, whose scores rank but are not "
            "probabilities, so there is no perplexity."
        )
    sources = with_tokens(predictions, model, text)
    if unit is ScoreUnit.TYPE:
        return relation("models/scoring/by_type", **sources)
    if unit is ScoreUnit.TOKEN:
        return relation("models/scoring/by_token", predictions=in_words(predictions, model, text))
    rows = relation(
        f"models/scoring/by_{unit}",
        totals=_totals(unit, predictions, text),
        sentences=text.sentences,
        documents=text.table("documents"),
        is_probability=model.is_probability,
    )
    if factors:
        return relation("models/explaining/with_factors", sentences=rows, first=factors, **sources)
    return rows


def _check_column(text: Text, column: str, replacing: bool) -> None:
    from lmsql.readers.tables.names import column_name

    require(
        text.is_stored,
        f"{option('save')} needs a stored corpus. First: {invocation('add', 'NAME', text.label)}",
    )
    require(
        column_name(column) == column,
        f"{option('save')} '{column}' is built in or would need quoting. Try "
        f"'{column_name(column)}'.",
    )
    _check_unsaved(text.corpus, column, replacing)
    columns = text.session.duckdb.frame(relation("engine/no_rows", rows=text.documents())).columns
    if column in columns and _layer(column) not in text.corpus.tables:
        raise LmsqlError(f"'{text.corpus.name}' came with a column '{column}'. Use another name.")


def _save_scores(text: Text, rows: Source, score: str, column: str, replacing: bool) -> None:
    session = text.session
    saved = relation(
        "models/evaluation/saved_scores", rows=rows, score=score, column=identifier(column)
    )
    files = session.write(saved, session.new_folder(), "scores")

    def change(manifest: Manifest) -> Manifest:
        corpus = manifest.require_unchanged(text.corpus)
        _check_unsaved(corpus, column, replacing)
        tables = {**corpus.tables, _layer(column): files}
        return manifest.with_entry(replace(corpus, tables=tables), replace=True)

    session.commit(change)


def _layer(column: str) -> str:
    return f"metadata_{column}"


def _check_unsaved(corpus: Corpus, column: str, replacing: bool) -> None:
    if _layer(column) in corpus.tables and not replacing:
        raise LmsqlError(
            f"'{corpus.name}' already has the scores '{column}'. Use another name, or "
            f"{option('replace', True)}."
        )
