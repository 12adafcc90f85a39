"""A corpus's lemmas and stems: derived on first use, then stored so that they never change."""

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
from lmsql.text.tokenize.tokenizer import Tokenizer


def lemma_table(session: Session, corpus: Corpus) -> Files:
    """One row per form: token, lemma and stem. It has a file for each file of the vocabulary."""
    if corpus.id not in session.derived:
        files = corpus.tables.get("lemmas", [])
        if len(files) < len(corpus.tables["vocabulary"]):
            kept = _keep(session, corpus) if session.manifest.holds(corpus) else None
            files = kept or _completed(session, corpus, session.store.scratch())
        session.derived[corpus.id] = session.files(corpus.name, files)
    return session.derived[corpus.id]


def _keep(session: Session, corpus: Corpus) -> list[DataFile] | None:
    """Store them in a commit of their own. A read-only warehouse keeps them as scratch."""
    with suppress(LmsqlError, OSError), closing(Store(session.store.root)) as store:
        files = _completed(session, corpus, store.stage())

        def change(manifest: Manifest) -> Manifest:
            current = manifest.still(corpus)
            # If another command stored lemmas first, those are kept.
            stored = current.tables.get("lemmas", [])
            tables = {**current.tables, "lemmas": stored + files[len(stored) :]}
            return manifest.holding(replace(current, tables=tables), replace=True)

        store.commit(change)
        return store.manifest.still(corpus).tables["lemmas"][: len(files)]
    return None


def _completed(session: Session, corpus: Corpus, folder: Folder) -> list[DataFile]:
    files = corpus.tables.get("lemmas", [])
    paths = session.files(corpus.name, corpus.tables["vocabulary"]).paths[len(files) :]
    work = partial(_derived, folder.portable(), corpus.tokenizer)
    return files + session.engine.distribute(work, paths, "Finding lemmas")


def _derived(folder: Folder, tokenizer: Tokenizer, vocabulary: Path) -> DataFile:
    import polars as pl

    from lmsql.text.language.lemmas import derive
    from lmsql.text.tokenize.vocabulary import describe

    forms = read_stored(vocabulary)
    given = describe(forms["given_lemma"], tokenizer)["word"]
    derived = derive(forms.select("form", "word", "is_punctuation"), tokenizer)
    table = derived.select(forms["token"], pl.coalesce(given, "lemma").alias("lemma"), "stem")
    return folder.for_an_attempt().write(table, "lemmas", 0)
