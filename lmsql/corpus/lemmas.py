"""A corpus's lemmas and stems: derived on first use, then stored so that they never change."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.engine.relations import Files
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, DataFile
from lmsql.storage.folders import Folder, read_stored
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import Store
from lmsql.tokenize.tokenizer import Tokenizer


def lemma_table(session: Session, corpus: Corpus) -> Files:
    """One row per form: token, lemma and stem. It has a file for each file of the vocabulary."""
    store_lemmas(session, [corpus])
    if corpus.id not in session.derived:
        files = corpus.tables.get("lemmas", [])
        if _lacks_some(corpus):
            files = _completed(session, corpus, session.store.scratch())
        session.derived[corpus.id] = session.files(corpus.name, files)
    return session.derived[corpus.id]


def store_lemmas(session: Session, corpora: Sequence[Corpus]) -> None:
    """Store what the corpora lack, in one commit of its own, unless the warehouse is read-only."""
    lacking = {
        corpus.id: corpus
        for corpus in corpora
        if corpus.id not in session.derived
        and _lacks_some(corpus)
        and session.manifest.holds(corpus)
    }
    if not (lacking and session.stores_lemmas):
        return
    with suppress(LmsqlError, OSError), closing(Store(session.store.root)) as store:
        folder = store.stage()
        files = {key: _completed(session, corpus, folder) for key, corpus in lacking.items()}

        def is_as_read(current: Corpus) -> bool:
            """An append may meanwhile have merged the files of the vocabulary."""
            read = lacking[current.id].tables["vocabulary"] if current.id in lacking else None
            return read is not None and current.tables["vocabulary"][: len(read)] == read

        def completed(current: Corpus) -> Corpus:
            # If another command stored lemmas first, those are kept.
            stored = current.tables.get("lemmas", [])
            lemmas = stored + files[current.id][len(stored) :]
            return replace(current, tables={**current.tables, "lemmas": lemmas})

        def change(manifest: Manifest) -> Manifest:
            every = [completed(each) if is_as_read(each) else each for each in manifest.corpora]
            return replace(manifest, corpora=every)

        store.commit(change)
        for corpus in filter(is_as_read, store.manifest.corpora):
            kept = corpus.tables["lemmas"][: len(files[corpus.id])]
            session.derived[corpus.id] = session.files(corpus.name, kept)


def _lacks_some(corpus: Corpus) -> bool:
    return len(corpus.tables.get("lemmas", [])) < len(corpus.tables["vocabulary"])


def _completed(session: Session, corpus: Corpus, folder: Folder) -> list[DataFile]:
    files = corpus.tables.get("lemmas", [])
    paths = session.files(corpus.name, corpus.tables["vocabulary"]).paths[len(files) :]
    work = partial(_derived, folder.portable(), corpus.tokenizer)
    return files + session.engine.distribute(work, paths, "Finding lemmas")


def _derived(folder: Folder, tokenizer: Tokenizer, vocabulary: Path) -> DataFile:
    import polars as pl

    from lmsql.tokenize.vocabulary import derive, describe

    forms = read_stored(vocabulary)
    given = describe(forms["given_lemma"], tokenizer)["word"]
    derived = derive(forms.select("form", "word", "is_punctuation"), tokenizer)
    table = derived.select(forms["token"], pl.coalesce(given, "lemma").alias("lemma"), "stem")
    return folder.for_an_attempt().write(table, "lemmas", 0)
