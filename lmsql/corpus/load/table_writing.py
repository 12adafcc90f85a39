"""Turns batches of sentences into the stored tables: tokens become integers."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from lmsql.core.progress import progress
from lmsql.core.threads import pipelined, preload
from lmsql.readers.batches import Batch
from lmsql.storage.entries import Corpus, DataFile, Tables
from lmsql.storage.folders import Folder, read_stored
from lmsql.tokenize.tokenizer import Tokenizer
from lmsql.tokenize.vocabulary import describe

SENTENCE_END = 0
# A form that comes with a lemma is keyed by both, joined by a character that no token holds.
_WITH_LEMMA = "\n"


def write_tables(
    batches: Iterable[Batch], folder: Folder, corpus: Corpus, known_forms: Sequence[Path]
) -> Tables:
    """The files to add to a corpus. Their numbers follow on from its own."""
    vocabulary = _Vocabulary(known_forms)
    tables: dict[str, list[DataFile]] = {}
    document = pl.col("document") + corpus.sizes.documents

    def write(table: str, frame: pl.DataFrame) -> None:
        files = tables.setdefault(table, [])
        files.append(folder.write(frame, table, len(files)))

    def store(batch: Batch, codes: pl.Series) -> int:
        sentences = batch.sentences.with_columns(
            document,
            pl.col("sentence") + corpus.sizes.sentences,
            tokens=pl.col("forms").list.len().cast(pl.Int32),
        ).drop("forms", "lemmas", strict=False)
        write("sentences", sentences)
        write("tokens", tokens := _token_rows(sentences, vocabulary.tokens(codes)))
        if batch.layers is not None:
            write("layers", tokens.filter(pl.col("token") != SENTENCE_END).hstack(batch.layers))
        if batch.conllu is not None and (kept := batch.conllu.drop_nulls()).height:
            write("conllu", kept.with_columns(pl.col("sentence") + corpus.sizes.sentences))
        if batch.spoken is not None:
            write("spoken", batch.spoken.with_columns(pl.col("sentence") + corpus.sizes.sentences))
        if batch.documents.height:
            write("documents", batch.documents.with_columns(document))
        if batch.metadata.width > 1:
            write("metadata", batch.metadata.with_columns(document))
        if batch.records is not None and batch.records.height:
            write("records", batch.records.with_columns(document))
        return codes.len()

    def coded(batch: Batch) -> tuple[Batch, pl.Series]:
        preload("lmsql.engine.duck")  # DuckDB is needed next, to measure the corpus.
        lemmas = batch.sentences["lemmas"].explode() if "lemmas" in batch.sentences else None
        # An empty line of exported tokens has none.
        forms = batch.sentences["forms"].explode().drop_nulls()
        return batch, vocabulary.codes(_keys(forms, lemmas))

    with progress("Tokens read") as advance:
        for tokens in pipelined(lambda each: store(*each), map(coded, batches)):
            advance(tokens)
    if (forms := vocabulary.new_rows(corpus.tokenizer)).height:
        write("vocabulary", forms)
    return tables


def _keys(forms: pl.Series, lemmas: pl.Series | None) -> pl.Series:
    return forms if lemmas is None else (forms + _WITH_LEMMA + lemmas).fill_null(forms)


class _Vocabulary:
    """Numbers forms from 1 in order of first use, so ids do not depend on batches or threads."""

    def __init__(self, stored: Sequence[Path]) -> None:
        # Polars' categories are the quickest way to match strings, but their codes vary from run
        # to run, and last only while a column uses them.
        self._dtype = pl.Categorical(pl.Categories.random())
        self._seen = pl.Series("form", [], self._dtype)
        self._token_of_code = pl.Series("token", [], pl.Int32)
        if stored:
            known = pl.concat(read_stored(path)["form", "given_lemma"] for path in stored)
            self.tokens(self.codes(_keys(known["form"], known["given_lemma"])))
        self._stored = self._seen.len()

    def codes(self, keys: pl.Series) -> pl.Series:
        return keys.cast(self._dtype)

    def tokens(self, coded: pl.Series) -> pl.Series:
        codes, known = coded.to_physical(), self._seen.len()
        new = coded.filter(codes >= known).unique(maintain_order=True)
        self._seen.append(new)
        self._token_of_code.extend(new.to_physical().arg_sort().cast(pl.Int32) + known + 1)
        return self._token_of_code.gather(codes)

    def new_rows(self, tokenizer: Tokenizer) -> pl.DataFrame:
        keys = self._seen[self._stored :].cast(pl.String).str.splitn(_WITH_LEMMA, 2).struct
        forms, lemmas = keys.unnest()
        token = pl.int_range(pl.len(), dtype=pl.Int32) + self._stored + 1
        return describe(forms, tokenizer).select(token.alias("token"), "*", given_lemma=lemmas)


def _token_rows(sentences: pl.DataFrame, tokens: pl.Series) -> pl.DataFrame:
    """A row per token, and one more that closes each sentence."""
    rows = sentences.select(
        "sentence", "tokens", position=pl.int_ranges(1, pl.col("tokens") + 2, dtype=pl.Int32)
    ).explode("position")
    places = (rows["position"] <= rows["tokens"]).arg_true()
    ends = pl.repeat(SENTENCE_END, rows.height, dtype=pl.Int32, eager=True)
    return rows.select("sentence", "position", token=ends.scatter(places, tokens))
