"""Loading on a cluster's executors.

Each task drafts its tables as if it were the whole corpus. Then the vocabularies are merged, and
each task rewrites its tables with the corpus's numbers.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl

from lmsql.core.errors import option
from lmsql.core.notices import notice, without_repeats
from lmsql.corpus.load.table_writing import SENTENCE_END, write_tables
from lmsql.engine.relations import Files, numbered, relation
from lmsql.engine.session import Session
from lmsql.readers.batches import Batch
from lmsql.readers.documents.languages import in_own_language
from lmsql.readers.documents.reading import Load
from lmsql.readers.options import Loading
from lmsql.readers.tasks import Task, divided, shared_files
from lmsql.storage.entries import Corpus, DataFile, Tables, in_shard
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.spaces import blank_line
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


@dataclass
class _Extent:
    """How much a task read. The last four describe a slice of a document."""

    documents: int = 0
    sentences: int = 0
    opens_paragraph: bool = False
    paragraphs: int = 0
    characters: int = 0
    tail: str = ""


def tables_in_tasks(
    session: Session,
    task_bytes: int,
    given: Sequence[object],
    loading: Loading,
    corpus: Corpus,
    folder: Folder,
) -> tuple[Tables, Tokenizer] | None:
    """The files to add to a corpus, and their tokenizer. None if only this process can read."""
    load = Load(loading)
    files = None if loading.options.get("metadata") else shared_files(given, load)
    if files is None:
        notice(
            "The text is read on this machine: executors read files, but not "
            f"{option('metadata')}, zip archives, gutenberg:N, frames or standard input."
        )
        return None
    distribute = session.engine.distribute
    tasks = divided(files, task_bytes, load, distribute)
    # The driver reads the opening for its language, and an executor reads it again.
    with without_repeats():
        stream = chain.from_iterable(task.anew(loading).items() for task in tasks)
        _, settled = in_own_language(stream, loading, given)
        numbered = list(enumerate(task.anew(settled) for task in tasks))
        done = distribute(partial(_read, session.store.scratch()), numbered, "Reading")
    for _, _, own in done:
        load.join(own)
    load.tell(given)

    drafts: list[Draft] = []
    documents, sentences = corpus.sizes.documents, corpus.sizes.sentences
    opening = paragraphs = characters = 0
    for task, (draft, extent, _) in zip(tasks, done, strict=True):
        own_tables = dict(draft.tables)
        if task.continues_a_document:
            documents, paragraphs = documents - 1, paragraphs - (not extent.opens_paragraph)
            for table in ("documents", "metadata"):
                own_tables.pop(table, None)
            drafts[opening] = replace(drafts[opening], tail=extent.tail)
        else:
            opening, paragraphs, characters = len(drafts), 0, 0
        drafts.append(Draft(own_tables, documents, sentences, paragraphs, characters))
        documents, sentences = documents + extent.documents, sentences + extent.sentences
        paragraphs, characters = paragraphs + extent.paragraphs, characters + extent.characters
    return merged(session, drafts, corpus, folder), settled.tokenizer


def _read(scratch: Folder, numbered: tuple[int, Task]) -> tuple[Draft, _Extent, Load]:
    number, task = numbered
    tokenizer, extent = task.load.loading.tokenizer, _Extent()

    def measured() -> Iterator[Batch]:
        for batch in task.batches():
            first, last = (batch.sentences.row(place, named=True) for place in (0, -1))
            if not extent.sentences:
                blank = blank_line(tokenizer.spaces)
                extent.opens_paragraph = re.search(blank, first["gap"]) is not None
            extent.documents += batch.documents.height
            extent.sentences, extent.paragraphs = last["sentence"], last["paragraph"]
            extent.characters = last["start_char"] - 1 + len(last["text"])
            if batch.documents.height:
                extent.tail = batch.documents["tail"][-1]
            yield batch

    return drafted(measured(), number, scratch, tokenizer), extent, task.load


def drafted(batches: Iterable[Batch], task: int, scratch: Folder, tokenizer: Tokenizer) -> Draft:
    folder = scratch.for_an_attempt()
    tables = dict(write_tables(batches, folder, Corpus.empty("draft", tokenizer), []))
    for file in tables.get("vocabulary", []):
        forms = _frame(file).with_columns(task=pl.lit(task, pl.Int32))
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
    listed = pl.concat(map(_frame, token_files)).sort("own_token")["token"]
    tokens = pl.concat([pl.Series("token", [SENTENCE_END], pl.Int32), listed])
    document, sentence = pl.col("document") + draft.documents, pl.col("sentence") + draft.sentences
    paragraph = pl.col("paragraph") + draft.paragraphs
    start = pl.col("start_char") + draft.characters
    tail = [] if draft.tail is None else [pl.lit(draft.tail).alias("tail")]
    changes = {
        "sentences": [document, sentence, paragraph, start],
        "tokens": [sentence, pl.lit(tokens).gather("token")],
        "layers": [sentence, pl.lit(tokens).gather("token")],
        "documents": [document, *tail],
        "metadata": [document],
        "records": [document],
        "conllu": [sentence],
        "spoken": [sentence],
    }
    return {
        name: [
            folder.write(_frame(file).with_columns(changes[name]), name, number)
            for number, file in enumerate(files)
        ]
        for name, files in draft.tables.items()
        if name in changes
    }


def _frame(file: DataFile) -> pl.DataFrame:
    return read_stored(Path(file.path))
