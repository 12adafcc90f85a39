"""A model's scores of a text: in words, in total, and where they are 0."""

from dataclasses import replace

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.load.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, identifier, relation
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.scoring_checks import scorable
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest


def text_for(session: Session, model: LanguageModel, name: Input, options: LoadOptions) -> Text:
    """A text to score. A file is tokenized as the model's own text was."""
    return scorable(model, open_text(session, name, options, model.entry.tokenizer))


def in_words(predictions: Source, model: LanguageModel, text: Text) -> Relation:
    return relation(
        "models/scoring/scored_words",
        scored=predictions,
        tokens=text.tokens(model.entry.selection.unit).stream,
        spellings=text.spellings(model.entry.selection.unit),
        sentences=text.sentences,
    )


def totals(predictions: Source, *keys: str) -> Relation:
    return relation("models/scoring/totals", scored=predictions, keys=keys)


def explain_zeros(predictions: Source, model: LanguageModel, text: Text, zeros: int) -> None:
    impossible = relation(
        "models/scoring/impossible",
        scored=predictions,
        tokens=text.tokens(model.entry.selection.unit).stream,
        spellings=text.spellings(model.entry.selection.unit),
        boundaries=model.entry.boundaries,
        n=max(model.entry.order, 1),
        top=3,
    )
    first = ", ".join(f'"{row["ngram"]}"' for row in text.session.engine.rows(impossible))
    warn(
        f"'{model.name}' gives probability 0 to {zeros:,} of the predictions in {text.label}, "
        f"so the perplexity is infinite. First: {first}. {model.remedy_for_zeros}"
    )


def check_column(text: Text, column: str, replacing: bool) -> None:
    from lmsql.readers.tables.names import column_name

    require(
        text.is_stored,
        f"{option('save')} needs a stored corpus. First: lmsql add NAME {text.label}",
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


def save_scores(text: Text, rows: Source, score: str, column: str, replacing: bool) -> None:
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
