"""Loading files on a cluster's executors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from lmsql.core.errors import option
from lmsql.core.notices import notice, without_repeats
from lmsql.corpus.load.task_tables import Draft, drafted, merged, without_documents
from lmsql.engine.session import Session
from lmsql.readers.batches import Batch
from lmsql.readers.documents.languages import in_own_language
from lmsql.readers.documents.reading import Load
from lmsql.readers.options import Loading
from lmsql.readers.tasks import Task, divided, shared_files
from lmsql.storage.entries import Corpus, Tables
from lmsql.storage.folders import Folder
from lmsql.tokenize.spaces import blank_line
from lmsql.tokenize.tokenizer import Tokenizer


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
            f"{option('metadata')}, zip archives, downloads, frames or standard input."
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
        if task.continues_a_document:
            documents, paragraphs = documents - 1, paragraphs - (not extent.opens_paragraph)
            draft = without_documents(draft)
            drafts[opening] = replace(drafts[opening], tail=extent.tail)
        else:
            opening, paragraphs, characters = len(drafts), 0, 0
        drafts.append(Draft(draft.tables, documents, sentences, paragraphs, characters))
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
