"""Encoding a text in tasks. Each drafts its tables as if it were the whole corpus; then the
vocabularies are merged, and each rewrites its own with the corpus's numbers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from lmsql.corpus.load.table_writing import SENTENCE_END, write_tables
from lmsql.engine.relations import Files, numbered, relation
from lmsql.engine.session import Session
from lmsql.readers.batches import Batch
from lmsql.storage.entries import Corpus, DataFile, Tables, in_shard
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.tokenizer import Tokenizer


@dataclass(frozen=True)
class Draft:
    """One task's tables in scratch files, and what to add to their numbers."""

    tables: Tables
    documents: int = 0
    sentences: int = 0
    # For a slice of a document, what came before it in that document.
    paragraphs: int = 0
    characters: int = 0
    # For the slice that opens a document, the spaces after the last slice.
    tail: str | None = None


def drafted(batches: Iterable[Batch], task: int, scratch: Folder, tokenizer: Tokenizer) -> Draft:
    folder = scratch.for_an_attempt()
    tables = dict(write_tables(batches, folder, Corpus.empty("draft", tokenizer), []))
    for file in tables.get("vocabulary", []):
        forms = _read(file).with_columns(task=pl.lit(task, pl.Int32))
        tables["vocabulary"] = [folder.write(forms, "forms", task)]
    return Draft(tables)


def merged(session: Session, drafts: Sequence[Draft], corpus: Corpus, folder: Folder) -> Tables:
    """The files to add to a corpus, with the rows that `write_tables` would give."""
    own = [file for each in drafts for file in each.tables.get("vocabulary", [])]
    forms, known = session.files(corpus.name, own), corpus.tables.get("vocabulary", [])
    tables = {"vocabulary": _new_vocabulary(session, forms, corpus, folder)}
    vocabulary = session.files(corpus.name, known + tables["vocabulary"])
    tokens = relation("corpus/final_tokens", drafted=forms, vocabulary=vocabulary)
    by_task = session.engine.store_shards(tokens, session.store.scratch(), "tokens", len(drafts))
    work = [(draft, in_shard(by_task, task)) for task, draft in enumerate(drafts)]
    for written in session.engine.distribute(partial(_final, folder.portable()), work, "Storing"):
        for name, files in written.items():
            tables.setdefault(name, []).extend(files)
    return tables


def _new_vocabulary(
    session: Session, forms: Files, corpus: Corpus, folder: Folder
) -> list[DataFile]:
    known, last = None, 0
    if "vocabulary" in corpus.tables:
        known = session.files(corpus.name, corpus.tables["vocabulary"])
        last = session.engine.row(relation("engine/maximum", rows=known, column="token"))["maximum"]
    new = numbered(relation("corpus/new_forms", drafted=forms, known=known), "first_use", "place")
    rows = relation("corpus/new_vocabulary", forms=new, last=last)
    return session.write(rows, folder, "vocabulary")


def _final(shared: Folder, work: tuple[Draft, Sequence[DataFile]]) -> Tables:
    draft, token_files = work
    folder = shared.for_an_attempt()
    listed = pl.concat(map(_read, token_files)).sort("own_token")["token"]
    tokens = pl.concat([pl.Series("token", [SENTENCE_END], pl.Int32), listed])
    document, sentence = pl.col("document") + draft.documents, pl.col("sentence") + draft.sentences
    paragraph, start = (
        pl.col("paragraph") + draft.paragraphs,
        pl.col("start_char") + draft.characters,
    )
    changes = {
        "sentences": [document, sentence, paragraph, start],
        "tokens": [sentence, pl.lit(tokens).gather("token")],
        "layers": [sentence, pl.lit(tokens).gather("token")],
        "documents": [document]
        if draft.tail is None
        else [document, pl.lit(draft.tail).alias("tail")],
        "metadata": [document],
        "records": [document],
        "conllu": [sentence],
    }
    return {
        name: [
            folder.write(_read(file).with_columns(changes[name]), name, number)
            for number, file in enumerate(files)
        ]
        for name, files in draft.tables.items()
        if name in changes
    }


def without_documents(draft: Draft) -> Draft:
    kept = {
        name: files for name, files in draft.tables.items() if name not in ("documents", "metadata")
    }
    return replace(draft, tables=kept)


def _read(file: DataFile) -> pl.DataFrame:
    return read_stored(Path(file.path))
