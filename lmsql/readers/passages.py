"""Long documents cut into passages of about so many words, at the ends of sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import polars as pl

from lmsql.readers.batches import Batch
from lmsql.tokenize.tokenizer import Tokenizer

_OWN_COLUMNS = ("passage", "passage_of")
_WORD = r"[\p{L}\p{N}]"


def in_passages(
    batches: Iterable[Batch], size: int | None, tokenizer: Tokenizer
) -> Iterable[Batch]:
    """Each passage is a document, with the metadata of the one that it is from."""
    return _cut(batches, size, tokenizer) if size else batches


def _cut(batches: Iterable[Batch], size: int, tokenizer: Tokenizer) -> Iterator[Batch]:
    cutter = _Cutter(size)
    measured = ((batch, _words(batch.sentences, tokenizer)) for batch in batches)
    # The next batch shows whether enough of a document is left for another passage.
    for this, following in pairwise(chain(measured, [None])):
        assert this is not None
        batch, words = this
        seen = pl.concat([words, following[1]]) if following else words
        left = seen.select(pl.col("words").cum_sum(reverse=True).over("document")).to_series()
        sentences = cutter.sentences(batch.sentences, words["words"], left)
        documents, metadata = cutter.documents(batch)
        yield replace(batch, documents=documents, metadata=metadata, sentences=sentences)


def _words(sentences: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    words = pl.col("forms").list.eval(pl.element().str.contains(_WORD)).list.sum()
    if not tokenizer.has_spaced_tokens:
        words = pl.col("text").str.count_matches(rf"\p{{Han}}|{_WORD}[^\s\p{{Han}}]*")
    return sentences.select("document", words=words.fill_null(0).cast(pl.Int64))


class _Cutter:
    def __init__(self, size: int) -> None:
        self._size = size
        # The open passage: its number, its document, its words so far, and where that document's
        # paragraphs and characters had got to before it.
        self._passage = self._document = self._words = self._paragraphs = self._characters = 0
        # The passages of documents that have yet to end: the number, the document, and the spaces
        # between it and the next. A document's last has none.
        self._waiting: list[tuple[int, int, str | None]] = []

    def sentences(self, sentences: pl.DataFrame, words: pl.Series, left: pl.Series) -> pl.DataFrame:
        """`left` counts the words from each sentence to its document's end."""
        rows, size = [], self._size
        places = sentences.select("document", "paragraph", "start_char", "gap").iter_rows()
        for (document, paragraph, start, gap), own, rest in zip(places, words, left, strict=False):
            is_new = document != self._document
            # A sentence goes where most of it belongs, and a short remainder joins the last.
            is_full = 2 * self._words + own > 2 * size and 2 * self._words >= size
            if is_new or (is_full and 2 * rest >= size):
                self._paragraphs, self._characters = (
                    (0, 0) if is_new else (paragraph - 1, start - 1)
                )
                if not is_new:
                    self._waiting[-1], gap = (self._passage, document, gap), ""
                self._passage, self._document, self._words = self._passage + 1, document, 0
                self._waiting.append((self._passage, document, None))
            self._words += own
            rows.append(
                (self._passage, paragraph - self._paragraphs, start - self._characters, gap)
            )
        schema = sentences.select("document", "paragraph", "start_char", "gap").schema
        return sentences.with_columns(pl.DataFrame(rows, schema, orient="row"))

    def documents(self, batch: Batch) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The passages of the documents that end in the batch, and their metadata."""
        if batch.documents.is_empty():
            return batch.documents, batch.metadata
        last = batch.documents["document"][-1]
        ended = [each for each in self._waiting if each[1] <= last]
        del self._waiting[: len(ended)]
        schema = {"document": pl.Int64, "whole": pl.Int64, "gap": pl.String}
        passages = pl.DataFrame(ended, schema, orient="row")
        rows = batch.documents["document"].search_sorted(passages["whole"])
        wholes, about = batch.documents[rows], batch.metadata[rows]
        numbered = passages.select(
            passage=pl.int_range(1, pl.len() + 1).over("whole"), is_cut=pl.len().over("whole") > 1
        )
        ids = wholes["id"] + "#" + numbered["passage"].cast(pl.String)
        documents = wholes.with_columns(
            passages["document"],
            id=ids.zip_with(numbered["is_cut"], wholes["id"]),
            tail=passages["gap"].fill_null(wholes["tail"]),
        )
        about = about.rename({name: f"meta_{name}" for name in _OWN_COLUMNS}, strict=False)
        return documents, about.with_columns(
            passages["document"], numbered["passage"], passage_of=wholes["id"]
        )
