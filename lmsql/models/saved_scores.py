"""Keeping documents' scores as metadata."""

from dataclasses import replace

from lmsql.core.errors import LmsqlError, option, require
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, identifier, relation
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest


def check_column(text: Text, column: str, replacing: bool) -> None:
    from lmsql.text.tables.names import column_name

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
    columns = text.session.duckdb.frame(relation("common/no_rows", rows=text.documents())).columns
    if column in columns and _layer(column) not in text.corpus.tables:
        raise LmsqlError(f"'{text.corpus.name}' came with a column '{column}'. Use another name.")


def save_scores(text: Text, rows: Source, score: str, column: str, replacing: bool) -> None:
    session = text.session
    saved = relation("evaluation/saved_scores", rows=rows, score=score, column=identifier(column))
    files = session.write(saved, session.new_folder(), "scores")

    def change(manifest: Manifest) -> Manifest:
        corpus = manifest.still(text.corpus)
        _check_unsaved(corpus, column, replacing)
        tables = {**corpus.tables, _layer(column): files}
        return manifest.holding(replace(corpus, tables=tables), replace=True)

    session.commit(change)


def _layer(column: str) -> str:
    return f"metadata_{column}"


def _check_unsaved(corpus: Corpus, column: str, replacing: bool) -> None:
    if _layer(column) in corpus.tables and not replacing:
        raise LmsqlError(
            f"'{corpus.name}' already has the scores '{column}'. Use another name, or "
            f"{option('replace', True)}."
        )
