"""A corpus's lemmas and stems: a derived table, since finding them is slow."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lmsql.corpus.derived.segments import Derivation, derived_files, files_of, store_small
from lmsql.engine.relations import Files
from lmsql.engine.session import Session
from lmsql.storage.entries import LEMMAS, Corpus, DataFile, Span
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.tokenizer import Tokenizer


def lemma_table(session: Session, corpus: Corpus) -> Files:
    """One row per form: token, lemma and stem. A form keeps its row when more text is appended."""
    files = derived_files(session, corpus, _derivation(session, corpus))
    assert files is not None
    return files


def store_lemmas(session: Session, corpora: Sequence[Corpus]) -> None:
    """Before reading those of many corpora, which would otherwise take a commit each."""
    if len(corpora) > 1:
        store_small(session, [(corpus, _derivation(session, corpus)) for corpus in corpora])


def _derivation(session: Session, corpus: Corpus) -> Derivation:
    def build(_: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
        earlier = files_of(corpus.derived.get(LEMMAS, []))
        sound = [file for file in earlier if not session.store.fault_in(file)]
        known = session.files(corpus.name, sound).paths
        work = partial(_lemmatized, folder.portable(), corpus.tokenizer, known)
        vocabulary = session.files(corpus.name, corpus.tables["vocabulary"]).paths
        return [session.engine.distribute(work, vocabulary, "Finding lemmas")]

    return Derivation(LEMMAS, build, "corpus", is_needed=True)


def _lemmatized(
    folder: Folder, tokenizer: Tokenizer, known: Sequence[Path], vocabulary: Path
) -> DataFile:
    import polars as pl

    from lmsql.tokenize.vocabulary import derive, describe

    forms, tables = read_stored(vocabulary), []
    if known:
        earlier = pl.scan_parquet(list(known), glob=False, hive_partitioning=False)
        tables.append(earlier.filter(pl.col("token").is_in(forms["token"].implode())).collect())
        forms = forms.join(tables[0], on="token", how="anti", maintain_order="left")
    if forms.height or not tables:
        given = describe(forms["given_lemma"], tokenizer)["word"]
        found = derive(forms.select("form", "word", "is_punctuation"), tokenizer)
        lemma = pl.coalesce(given, "lemma").alias("lemma")
        tables.append(found.select(forms["token"], lemma, "stem"))
    return folder.for_an_attempt().write(pl.concat(tables, how="vertical_relaxed"), LEMMAS, 0)
