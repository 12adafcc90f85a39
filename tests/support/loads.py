"""Fixtures that read files into sentences and tokens, with no warehouse."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest

from lmsql.readers import batches
from lmsql.readers.options import Loading
from lmsql.readers.sources import decoding
from lmsql.tokenize.vocabulary import describe


@dataclass(frozen=True)
class Loaded:
    """Every batch of a load, joined."""

    documents: pl.DataFrame
    sentences: pl.DataFrame
    batches: int
    loading: Loading

    @property
    def texts(self) -> list[str]:
        return self.sentences["text"].to_list()

    @property
    def forms(self) -> list[list[str]]:
        return self.sentences["forms"].to_list()

    @property
    def words(self) -> list[str]:
        tokens = describe(self.sentences["forms"].explode(), self.loading.tokenizer)
        return tokens.filter(~pl.col("is_punctuation"))["word"].to_list()

    def text_of(self, document: int) -> str:
        rows = self.sentences.filter(document=document)
        return "".join(rows["gap"] + rows["text"]) + self.documents["tail"][document - 1]


@pytest.fixture
def read() -> Callable[..., Loaded]:
    def read(*sources: str | Path, **options: str) -> Loaded:
        loading = Loading.of(options)
        every = list(batches.read_batches(sources, loading)[0])
        documents = [batch.documents.join(batch.metadata, on="document") for batch in every]
        sentences = pl.concat((batch.sentences for batch in every), how="diagonal")
        return Loaded(
            pl.concat(documents, how="diagonal").sort("document"), sentences, len(every), loading
        )

    return read


@pytest.fixture
def load(read, tmp_path) -> Callable[..., Loaded]:
    """Read one file, book.txt, with this content."""

    def load(content: str | bytes, **options: str) -> Loaded:
        path = tmp_path / "book.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)

    return load


@pytest.fixture
def shrink(monkeypatch) -> Callable[[int, int], None]:
    """Make blocks and batches small, so that a short text crosses many."""

    def shrink(block_bytes: int, batch_tokens: int) -> None:
        monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
        monkeypatch.setattr(batches, "BATCH_TOKENS", batch_tokens)

    return shrink


@pytest.fixture
def told(caplog) -> pytest.LogCaptureFixture:
    caplog.set_level("INFO", logger="lmsql")
    return caplog
